from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import CertificateFile, Json, Timeout, finish, note, save_certificate

Columns = list[str] | None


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
    from colt_verify.formats.files import refuse_overwriting

    refuse_overwriting(file, certificate)
    result = solve(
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
    for message in result.notes:
        note(message)
    save_certificate(certificate, result.certificate)
    lines = [str(result)]
    if result.certificate is not None:
        lines.append(f"certified: {result.certificate['statement']}")
    finish(as_json, result.as_json(), lines, result.exit_status)
