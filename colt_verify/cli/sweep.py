import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, finish, note, progress_bar
from colt_verify.errors import InputError

LOG_EVERY = 10  # seconds between lines of progress, where there is no terminal for a bar


def command(
    reduction: Annotated[str, typer.Argument(help="A reduction, such as coloring-to-dnf, or your .py file.")],
    graphs: Annotated[str, typer.Argument(help="A graph6 file; standard input by default.")] = "-",
    size: Annotated[int | None, typer.Option(metavar="K", min=0, help="Ask only about this k.")] = None,
    select: Annotated[str | None, typer.Option(metavar="NAME", help="One reduction of the file.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Workers; one per core by default.")] = None,
    checkpoint: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save progress here, and resume from it.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    timeout: Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this long.")] = None,
    as_json: Json = False,
) -> None:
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

        swept = sweep(
            reduction,
            graphs,
            size=size,
            select=select,
            jobs=jobs,
            checkpoint=checkpoint,
            scheduler=scheduler,
            timeout=timeout,
            progress=progress,
        )
    finish(
        as_json, swept.as_json(), [str(swept)], 130 if swept.interrupted else swept.result.verdict.exit_status
    )
