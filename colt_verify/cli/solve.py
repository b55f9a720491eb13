from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from colt_verify.cli.common import (
    PATH,
    certificate_option,
    finish,
    json_option,
    note,
    number_option,
    option,
    save_certificate,
    timeout_option,
)

T = TypeVar("T")


@click.command()
@click.argument("problem", help="dnf, cnf, dfa, tree, list, conjunction, halfspace or parity.")
@click.argument("file", type=PATH, help="A table or a PLA file; for dfa, labeled words.")
@number_option("--size", metavar="K", help="Only decide whether K suffices (K errors, if those count).")
@number_option("--depth", metavar="D", help="For tree: find the fewest errors within this depth.")
@option("--errors", is_flag=True, help="For parity: find the fewest errors.")
@option("--label", metavar="COLUMN", help="The label column: first, last or its name.")
@option("--positive", metavar="VALUE", help="The label of the positive class.")
@option("--ignore", multiple=True, metavar="COLUMN", help="Leave this column out.")
@option(
    "--keep", multiple=True, metavar="COLUMN", help="Encode this column, though it looks like an identifier."
)
@timeout_option(default=600)
@certificate_option
@json_option
def command(problem: str, file: Path, certificate: Path | None, as_json: bool, **options: Any) -> None:
    """Find the smallest hypothesis that fits a sample.

    The size of a dnf is its terms, of a cnf its clauses, of a dfa its states, of a tree its depth, of a
    list the literals in its widest rule, and of a parity its variables. A conjunction has its errors counted.
    """
    from colt_verify.consistency.solve import solve
    from colt_verify.formats.files import refuse_overwriting, require_folders

    refuse_overwriting(file, certificate)
    require_folders(certificate)
    result = _until_interrupted(partial(solve, problem, file, certify=certificate is not None, **options))
    for message in result.notes:
        note(message)
    save_certificate(certificate, result.certificate)
    lines = [str(result)]
    if result.certificate is not None:
        lines.append(f"certified: {result.certificate['statement']}")
    finish(as_json, result.as_json(), lines, result.exit_status)


def _until_interrupted(search: Callable[..., T]) -> T:
    """Ctrl-C stops the search as a timeout does. In the main thread, PySAT would take the signal."""
    from concurrent.futures import Future
    from threading import Event, Thread

    stop, outcome = Event(), Future[T]()

    def run() -> None:
        try:
            outcome.set_result(search(stop=stop))
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return outcome.result()
    except KeyboardInterrupt:
        note("stopping; press Ctrl-C again to quit without the bounds")
        stop.set()
        return outcome.result()
