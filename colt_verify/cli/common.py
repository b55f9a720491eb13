"""The options and the output that all commands share."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="Stop searching after this long.")]
CertificateFile = Annotated[
    Path | None, typer.Option("--certificate", metavar="FILE", help="Write evidence for `colt check`.")
]
ClaimText = Annotated[
    str, typer.Argument(metavar="CLAIM", help="An inequality or an identity, as text or LaTeX.")
]
Assumptions = Annotated[
    list[str] | None, typer.Option("--assume", metavar="A", help="An assumption; repeat for more.")
]
Integers = Annotated[
    list[str] | None, typer.Option("--int", metavar="m,d", help="The variables that are integers.")
]


def finish(as_json: bool, data: Mapping[str, Any], lines: Iterable[str], status: int = 0) -> NoReturn:
    try:
        print(json.dumps(data) if as_json else "\n".join(lines), flush=True)
    except BrokenPipeError:  # the reader has seen enough, and the status is still the verdict's
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    raise typer.Exit(status)


def note(message: str) -> None:
    print(f"colt: {message}", file=sys.stderr)


def save_certificate(path: Path | None, certificate: Mapping[str, Any] | None) -> None:
    if path is None:
        return
    if certificate is None:
        note(f"there is nothing to certify, so {path} was not written")
        return
    from colt_verify.certificates import write_certificate

    write_certificate(path, certificate)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int | None], None]]:
    """Gives `update(done, total)`. The bar shows on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    # No refresh thread: workers are forked while the bar shows.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
