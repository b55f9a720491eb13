from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, finish, note, progress_bar
from colt_verify.errors import InputError


def command(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE", help="Claims in .toml, .jsonl or .py files.")
    ] = None,
    select: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Run only these ids.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Workers; one per core by default.")] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Time for each claim.")] = 60,
    memory: Annotated[int, typer.Option(metavar="MB", min=1, help="Memory for each claim.")] = 4096,
    deep: Annotated[bool, typer.Option("--deep", help="Check larger sizes.")] = False,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a self-contained page.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The heading of that page.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    as_json: Json = False,
) -> None:
    """Run the built-in suite, or your own claims."""
    from colt_verify.formats.files import refuse_overwriting, require_folders, write_files
    from colt_verify.report.text import report_lines
    from colt_verify.suite.runner import Report, verify

    if html and junit and html.resolve() == junit.resolve():
        raise InputError(f"--html and --junit both name {html}: give each its own file")
    writers: dict[Path, Callable[[Report], str]] = {}
    if html:
        from colt_verify.report.html import html_report, require_extra

        require_extra()
        subject = ", ".join(file.name for file in files) if files else "Computational learning theory"
        writers[html] = partial(html_report, title=title or f"{subject}, machine-checked")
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
    status = 130 if report.unfinished else report.exit_status
    try:
        if not report.unfinished:  # an interrupted run does not replace a whole report
            write_files({path: write(report) for path, write in writers.items()})
    except InputError as error:  # the verdicts are still worth printing
        note(str(error))
        status = 2
    except KeyboardInterrupt:
        status = 130
    finish(as_json, report.as_json(), report_lines(report), status)
