from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, finish, progress_bar


def command(
    files: Annotated[list[Path] | None, typer.Argument(help="Claims in .toml, .jsonl or .py files.")] = None,
    select: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Run only these ids.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Workers; one per core by default.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Time for each claim.")] = 60,
    memory: Annotated[int, typer.Option(metavar="MB", min=1, help="Memory for each claim.")] = 4096,
    deep: Annotated[bool, typer.Option("--deep", help="Check larger sizes.")] = False,
    as_json: Json = False,
) -> None:
    """Run the built-in suite, or your own claims."""
    from colt_verify.report.text import report_lines
    from colt_verify.suite.runner import verify

    with progress_bar("claims") as progress:
        report = verify(
            *files or (),
            select=select or (),
            jobs=jobs,
            timeout=timeout,
            memory=memory,
            deep=deep,
            progress=progress,
        )
    finish(as_json, report.as_json(), report_lines(report), 130 if report.unfinished else report.exit_status)
