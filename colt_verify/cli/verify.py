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
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a self-contained page.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    as_json: Json = False,
) -> None:
    """Run the built-in suite, or your own claims."""
    from colt_verify.formats.files import refuse_overwriting, require_folders, write_files
    from colt_verify.report.text import report_lines
    from colt_verify.suite.runner import verify

    writers = {}
    if html:
        from colt_verify.report.html import html_report

        writers[html] = html_report
    if junit:
        from colt_verify.report.junit import junit_xml

        writers[junit] = junit_xml
    for file in files or ():
        refuse_overwriting(file, *writers)
    require_folders(*writers)
    with progress_bar("claims") as progress:
        report = verify(
            *files or (),
            select=select or (),
            jobs=jobs,
            timeout=timeout,
            memory=memory,
            deep=deep,
            scheduler=scheduler,
            progress=progress,
        )
    write_files({path: write(report) for path, write in writers.items()})
    finish(as_json, report.as_json(), report_lines(report), 130 if report.unfinished else report.exit_status)
