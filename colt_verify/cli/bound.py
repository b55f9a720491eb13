from pathlib import Path

import click

from colt_verify.cli.common import (
    FORMULAS,
    assume_option,
    certificate_option,
    claim_argument,
    file_option,
    finish,
    int_option,
    json_option,
    option,
    save_certificate,
    timeout_option,
)


@click.command(context_settings=FORMULAS)
@claim_argument
@assume_option
@int_option
@timeout_option(default=10)
@certificate_option
@option("--latex", is_flag=True, help="Write the proof's formulas in LaTeX.")
@file_option("--smtlib", help="Write the queries that Z3 answered.")
@json_option
def command(
    claim: str,
    assume: tuple[str, ...],
    integers: tuple[str, ...],
    timeout: float,
    certificate: Path | None,
    latex: bool,
    smtlib: Path | None,
    as_json: bool,
) -> None:
    """Prove or refute an inequality or an identity."""
    from colt_verify.bounds.bound import bound
    from colt_verify.bounds.explaining import polynomial_queries
    from colt_verify.formats.files import write_file

    result = bound(claim, assume, integers, timeout=timeout, latex=latex)
    save_certificate(certificate, result.certificate)
    if smtlib and result.certificate:
        write_file(smtlib, "(reset)\n".join(polynomial_queries(result.certificate)))
    finish(as_json, result.as_json(), [str(result)], result.verdict.exit_status)
