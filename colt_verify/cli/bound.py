from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import (
    Assumptions,
    CertificateFile,
    ClaimText,
    Integers,
    Json,
    Timeout,
    finish,
    save_certificate,
)


def command(
    claim: ClaimText,
    assume: Assumptions = None,
    integers: Integers = None,
    timeout: Timeout = 10,
    certificate: CertificateFile = None,
    latex: Annotated[bool, typer.Option("--latex", help="Write the proof's formulas in LaTeX.")] = False,
    smtlib: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the queries that Z3 answered.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Prove or refute an inequality or an identity."""
    from colt_verify.bounds.bound import bound
    from colt_verify.bounds.explaining import polynomial_queries
    from colt_verify.formats.files import write_file

    result = bound(claim, assume or (), integers or (), timeout=timeout, latex=latex)
    save_certificate(certificate, result.certificate)
    if smtlib and result.certificate:
        write_file(smtlib, "(reset)\n".join(polynomial_queries(result.certificate)))
    finish(as_json, result.as_json(), [str(result)], result.verdict.exit_status)
