from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from colt_verify.cli.common import (
    claim_files,
    file_option,
    finish,
    jobs_option,
    json_option,
    note,
    option,
    progress_bar,
    scheduler_option,
    timeout_option,
)
from colt_verify.errors import InputError


@click.command()
@claim_files
@option("--select", multiple=True, metavar="GLOB", help="Run only these ids.")
@jobs_option
@timeout_option(default=60, help="Time for each claim.")
@option("--memory", type=click.IntRange(1), default=4096, metavar="MB", help="Memory for each claim.")
@option("--deep", is_flag=True, help="Check larger sizes.")
@scheduler_option
@file_option("--html", help="Write a self-contained page.")
@option("--title", metavar="TEXT", help="The heading of that page.")
@file_option("--junit", help="Write JUnit XML.")
@json_option
def command(
    files: tuple[Path, ...],
    html: Path | None,
    title: str | None,
    junit: Path | None,
    as_json: bool,
    **options: Any,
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
    for file in files:
        refuse_overwriting(file, *writers)
    require_folders(*writers)
    with progress_bar("claims") as progress:
        report = verify(*files, progress=progress, **options)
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
