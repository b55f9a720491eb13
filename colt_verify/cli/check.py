from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, Timeout, finish


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A certificate.")],
    timeout: Timeout = 600,
    as_json: Json = False,
) -> None:
    """Replay a certificate and print what it establishes."""
    from colt_verify.certificates import check

    result = check(file, timeout=timeout)
    finish(as_json, result.as_json(), [str(result)], {True: 0, False: 1, None: 3}[result.valid])
