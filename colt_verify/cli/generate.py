from typing import Any

import click

from colt_verify.cli.common import (
    file_option,
    finish,
    json_option,
    note,
    number_option,
    option,
    progress_bar,
    timeout_option,
)


@click.command()
@click.argument("problem", help="A family, such as dnf or dfa; `colt list` shows all.")
@number_option("--size", required=True, help="The number of variables; of states, for dfa.")
@file_option("--output", "-o", required=True, help=".csv .pla .txt .cnf .wcnf .smt2 or .col")
@option("--answer", default="yes", metavar="yes|no", help="With --count, also mixed.")
@number_option("--seed", default=0, metavar="S", help="The same seed gives the same bytes.")
@number_option("--terms", help="The k of k-term DNF.  [default: 3]")
@number_option("--rows", help="The number of examples, where the family lets you choose.")
@option("--noise", type=float, metavar="RATE", help="For parity.  [default: 0.125]")
@option("--option", "settings", multiple=True, metavar="NAME=NUMBER", help="Another of its options.")
@option("--encoding", metavar="NAME", help="For .cnf, .wcnf and .smt2.")
@number_option("--count", help="Write a numbered set whose sizes rise to --size.")
@number_option("--smallest", help="The first size of that set.")
@number_option("--min-conflicts", help="Keep only what takes CaDiCaL so many conflicts.")
@timeout_option(default=600)
@json_option
def command(
    problem: str,
    size: int,
    answer: str,
    terms: int | None,
    rows: int | None,
    noise: float | None,
    settings: tuple[str, ...],
    count: int | None,
    smallest: int | None,
    as_json: bool,
    **common: Any,
) -> None:
    """Write a hard instance with a known answer, and its manifest as FILE.json."""
    from colt_verify.deadline import OutOfTime
    from colt_verify.errors import InputError
    from colt_verify.generation.generate import Generated, family_named, generate, generate_set

    named = {"terms": terms, "rows": rows, "noise": noise}
    options: dict[str, Any] = {key: value for key, value in named.items() if value is not None}
    options |= map(_pair, settings)
    family_named(problem).parameters(options)
    options |= common
    if count is None and smallest is not None:
        raise InputError("--smallest is the first size of a set: give --count too")
    done: list[Generated] = []
    try:
        if count is None:
            done.append(generate(problem, size, answer, **options))
        else:
            with progress_bar("instances") as update:

                def each(generated: Generated) -> None:
                    done.append(generated)
                    update(len(done), count)

                generate_set(problem, size, answer, count=count, smallest=smallest, each=each, **options)
    except OutOfTime as error:
        note(f"wrote {len(done)} of {count or 1}: {str(error) or 'the time ran out; raise --timeout'}")
    entries = [{**generated.manifest, "path": str(generated.path)} for generated in done]
    data = done[0].manifest if done and count is None else {"instances": entries}
    finish(as_json, data, map(str, done), 0 if len(done) == (count or 1) else 3)


def _pair(text: str) -> tuple[str, Any]:
    from colt_verify.errors import InputError

    name, _, value = text.partition("=")
    try:
        return name.strip().replace("-", "_"), int(value) if value.strip().isdecimal() else float(value)
    except ValueError:
        raise InputError(f"--option {text}: write it as NAME=NUMBER, such as symbols=4") from None
