from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, finish


def command(
    instance: Annotated[Path, typer.Argument(help="A file that `colt generate` wrote, or its manifest.")],
    model: Annotated[Path, typer.Argument(help="What a SAT, MaxSAT or SMT solver printed, or a DFA in DOT.")],
    as_json: Json = False,
) -> None:
    """Decode a solver's model into a hypothesis, and grade its answer."""
    from colt_verify.generation.grade import grade

    result = grade(instance, model)
    finish(as_json, result.as_json(), [str(result)], result.exit_status)
