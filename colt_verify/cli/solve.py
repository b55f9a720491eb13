from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from colt_verify.cli.common import CertificateFile, Json, Timeout, finish, note, save_certificate

Columns = list[str] | None
T = TypeVar("T")


def command(
    problem: Annotated[
        str, typer.Argument(help="dnf, cnf, dfa, tree, list, conjunction, halfspace or parity.")
    ],
    file: Annotated[Path, typer.Argument(help="A table or a PLA file; for dfa, labeled words.")],
    size: Annotated[
        int | None,
        typer.Option(metavar="K", help="Only decide whether K suffices (K errors, if those count)."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(metavar="D", help="For tree: find the fewest errors within this depth.")
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="For parity: find the fewest errors.")] = False,
    label: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The label column: first, last or its name.")
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="VALUE", help="The label of the positive class.")
    ] = None,
    ignore: Annotated[Columns, typer.Option(metavar="COLUMN", help="Leave this column out.")] = None,
    keep: Annotated[
        Columns,
        typer.Option(metavar="COLUMN", help="Encode this column, though it looks like an identifier."),
    ] = None,
    timeout: Timeout = 600,
    certificate: CertificateFile = None,
    as_json: Json = False,
) -> None:
    """Find the smallest hypothesis that fits a sample.

    The size of a dnf is its terms, of a cnf its clauses, of a dfa its states, of a tree its depth, of a
    list the literals in its widest rule, and of a parity its variables. A conjunction has its errors counted.
    """
    from colt_verify.consistency.solve import solve
    from colt_verify.formats.files import refuse_overwriting, require_folders

    refuse_overwriting(file, certificate)
    require_folders(certificate)
    search = partial(
        solve,
        problem,
        file,
        size=size,
        depth=depth,
        errors=errors,
        label=label,
        positive=positive,
        ignore=ignore or (),
        keep=keep or (),
        timeout=timeout,
        certify=certificate is not None,
    )
    result = _until_interrupted(search)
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
