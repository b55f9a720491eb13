from pathlib import Path
from typing import Annotated, Any

import typer

from colt_verify.cli.common import Json, Timeout, finish, note, progress_bar


def _number(help: str) -> Any:
    return typer.Option(metavar="N", help=help)


def command(
    problem: Annotated[str, typer.Argument(help="A family, such as dnf or dfa; `colt list` shows all.")],
    size: Annotated[int, _number("The number of variables; of states, for dfa.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help=".csv .pla .txt .cnf .wcnf .smt2 or .col")
    ],
    answer: Annotated[str, typer.Option(metavar="yes|no", help="With --count, also mixed.")] = "yes",
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same bytes.")] = 0,
    terms: Annotated[int | None, _number("The k of k-term DNF.  [default: 3]")] = None,
    rows: Annotated[int | None, _number("The number of examples, where the family lets you choose.")] = None,
    noise: Annotated[float | None, typer.Option(metavar="RATE", help="For parity.  [default: 0.125]")] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=NUMBER", help="Another of its options.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="For .cnf, .wcnf and .smt2.")] = None,
    count: Annotated[int | None, _number("Write a numbered set whose sizes rise to --size.")] = None,
    smallest: Annotated[int | None, _number("The first size of that set.")] = None,
    min_conflicts: Annotated[int | None, _number("Keep only what takes CaDiCaL so many conflicts.")] = None,
    timeout: Timeout = 600,
    as_json: Json = False,
) -> None:
    """Write a hard instance with a known answer, and its manifest as FILE.json."""
    from colt_verify.deadline import OutOfTime
    from colt_verify.errors import InputError
    from colt_verify.generation.generate import Generated, family_named, generate, generate_set

    named = {"terms": terms, "rows": rows, "noise": noise}
    options: dict[str, Any] = {key: value for key, value in named.items() if value is not None} | dict(
        map(_pair, option or [])
    )
    family_named(problem).parameters(options)
    options |= {"seed": seed, "output": output, "encoding": encoding}
    options |= {"min_conflicts": min_conflicts, "timeout": timeout}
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
