from pathlib import Path
from typing import Annotated, Any

import typer

from colt_verify.cli.common import Json, finish, note
from colt_verify.deadline import OutOfTime
from colt_verify.errors import InputError


def command(
    name: Annotated[str, typer.Argument(help="A reduction, such as coloring-to-dnf; see `colt list`.")],
    source: Annotated[str, typer.Argument(metavar="INPUT", help="Your instance.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The extension names the format.")
    ] = None,
    forward: Annotated[
        Path | None, typer.Option(metavar="WITNESS", help="Map a witness of INPUT to one of its image.")
    ] = None,
    backward: Annotated[
        Path | None, typer.Option(metavar="WITNESS", help="Map a witness of the image to one of INPUT.")
    ] = None,
    size: Annotated[int | None, typer.Option(metavar="K", min=0, help="The k of the problem.")] = None,
    label: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of labels.")] = None,
    drop_loops: Annotated[bool, typer.Option("--drop-loops", help="Ignore a graph's self-loops.")] = False,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="An option of this reduction.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For those that run a learner.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Apply a reduction to your instance, or carry a witness along it."""
    from colt_verify.reducibility.converter import reduce

    named = {"size": size, "label": label, "timeout": timeout, "drop_loops": drop_loops or None}
    options: dict[str, Any] = {key: value for key, value in named.items() if value is not None}
    for setting in option or ():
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
