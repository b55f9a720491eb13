from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, Timeout, finish


def command(
    name: Annotated[str, typer.Argument(metavar="ID", help="An id from `colt list claims`.")],
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help="Your own claim files.")] = None,
    timeout: Timeout = 60,
    as_json: Json = False,
) -> None:
    """Run one claim, and show it with its proof or its counterexample."""
    from colt_verify.report.catalog import explain
    from colt_verify.suite.runner import Report

    explanation = explain(name, *files or (), timeout=timeout)
    finish(as_json, explanation.as_json(), [str(explanation)], Report((explanation.outcome,)).exit_status)
