from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, Timeout, finish


def command(
    problem: str,
    file: Path,
    size: Annotated[int | None, typer.Option(metavar="K")] = None,
    timeout: Timeout = 600,
    as_json: Json = False,
) -> None:
    """Find the smallest hypothesis that fits a sample."""
    from colt_verify.consistency.solve import solve

    result = solve(problem, file, size=size, timeout=timeout)
    finish(as_json, result.as_json(), [str(result)], result.exit_status)
