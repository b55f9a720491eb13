from pathlib import Path
from typing import Any

import click

from colt_verify.cli.common import file_option, finish, json_option, note, option, timeout_option
from colt_verify.deadline import OutOfTime
from colt_verify.errors import InputError


@click.command()
@click.argument("name", help="A reduction, such as coloring-to-dnf; see `colt list`.")
@click.argument("source", metavar="INPUT", help="Your instance.")
@file_option("--output", "-o", help="The extension names the format.")
@file_option("--forward", metavar="WITNESS", help="Map a witness of INPUT to one of its image.")
@file_option("--backward", metavar="WITNESS", help="Map a witness of the image to one of INPUT.")
@option("--size", type=click.IntRange(0), metavar="K", help="The k of the problem.")
@option("--label", metavar="COLUMN", help="The column of labels.")
@option("--drop-loops", is_flag=True, default=None, help="Ignore a graph's self-loops.")
@option("--option", "settings", multiple=True, metavar="NAME=VALUE", help="An option of this reduction.")
@timeout_option(help="For those that run a learner.")
@json_option
def command(
    name: str,
    source: str,
    output: Path | None,
    forward: Path | None,
    backward: Path | None,
    settings: tuple[str, ...],
    as_json: bool,
    **named: Any,
) -> None:
    """Apply a reduction to your instance, or carry a witness along it."""
    from colt_verify.reducibility.converter import reduce

    options = {key: value for key, value in named.items() if value is not None}
    for setting in settings:
        key, equals, value = setting.replace("-", "_", setting.partition("=")[0].count("-")).partition("=")
        if not equals or key in (*named, "name", "source", "output", "forward", "backward"):
            raise InputError(f"--option {setting}: give NAME=VALUE, for a name that has no flag of its own")
        options[key] = int(value) if value.isdecimal() and len(value) < 1000 else value
    try:
        reduced = reduce(name, source, output, forward=forward, backward=backward, **options)
    except OutOfTime:
        finish(as_json, {"reduction": name, "accepted": None}, ["unknown: stopped at the time limit"], 3)
    for message in reduced.notes:
        note(message)
    last = (
        "nothing was written"
        if reduced.value is None
        else f"wrote {output}"
        if output
        else "to write it, give -o FILE"
    )
    finish(as_json, {"reduction": name, **reduced.as_json()}, [str(reduced), last])
