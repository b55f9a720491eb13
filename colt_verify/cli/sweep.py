import sys
import time
from typing import Any

import click

from colt_verify.cli.common import (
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

LOG_EVERY = 10  # seconds between lines of progress, where there is no terminal for a bar


@click.command()
@click.argument("reduction", help="A reduction, such as coloring-to-dnf, or your .py file.")
@click.argument("graphs", default="-", help="A graph6 file; standard input by default.")
@option("--size", type=click.IntRange(0), metavar="K", help="Ask only about this k.")
@option("--select", metavar="NAME", help="One reduction of the file.")
@jobs_option
@file_option("--checkpoint", help="Save progress here, and resume from it.")
@scheduler_option
@timeout_option(help="Stop after this long.")
@json_option
def command(reduction: str, graphs: str, as_json: bool, **options: Any) -> None:
    """Check a reduction on every graph of a file or a pipe."""
    from colt_verify.reducibility.sweep import sweep

    if graphs == "-" and sys.stdin.isatty():
        raise InputError(f"give a graph6 file, or a pipe: geng 7 | colt sweep {reduction}")
    logged = time.monotonic()
    with progress_bar("graphs") as bar:

        def progress(done: int) -> None:
            nonlocal logged
            bar(done, None)
            if not sys.stderr.isatty() and time.monotonic() - logged > LOG_EVERY:
                logged = time.monotonic()
                note(f"{done:,} graphs held so far")

        swept = sweep(reduction, graphs, progress=progress, **options)
    finish(
        as_json, swept.as_json(), [str(swept)], 130 if swept.interrupted else swept.result.verdict.exit_status
    )
