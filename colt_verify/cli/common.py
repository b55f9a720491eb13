"""The options and the output that all commands share."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import click

PATH = click.Path(path_type=Path, readable=False)  # the readers have their own messages
FORMULAS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}  # one may begin with a minus

option = partial(click.option, show_default=True)
file_option = partial(option, type=PATH, metavar="FILE")
number_option = partial(option, type=int, metavar="N")
timeout_option = partial(
    option, "--timeout", type=float, metavar="SECONDS", help="Stop searching after this long."
)
json_option = option("--json", "as_json", is_flag=True, help="Print one JSON object.")
certificate_option = file_option("--certificate", help="Write evidence for `colt check`.")
jobs_option = number_option("--jobs", help="Workers; one per core by default.")
scheduler_option = option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
claim_argument = click.argument("claim", help="An inequality or an identity, as text or LaTeX.")
assume_option = option("--assume", multiple=True, metavar="A", help="An assumption; repeat for more.")
int_option = option(
    "--int", "integers", multiple=True, metavar="m,d", help="The variables that are integers."
)
claim_files = click.argument(
    "files", nargs=-1, type=PATH, metavar="[FILE]...", help="Your own claims: .toml, .jsonl or .py."
)


def finish(as_json: bool, data: Mapping[str, Any], lines: Iterable[str], status: int = 0) -> NoReturn:
    try:
        print(json.dumps(data) if as_json else "\n".join(lines), flush=True)
    except BrokenPipeError:  # the reader has seen enough, and the status is still the verdict's
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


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
