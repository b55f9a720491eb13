import os
from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import CertificateFile, Json, Timeout, finish, note, save_certificate

MEASURES = "vc, littlestone, teaching, recursive-teaching, sq, growth or rademacher."


def command(
    concepts: Annotated[
        str,
        typer.Argument(
            metavar="CLASS", help="Built in (monomials:n=6), a matrix or graph file, or a formula."
        ),
    ],
    measure: Annotated[str, typer.Option(metavar="NAME", help=MEASURES)] = "vc",
    point: Annotated[
        str | None, typer.Option(metavar="x,y", help="The formula's variables that are the instance.")
    ] = None,
    domain: Annotated[
        str | None,
        typer.Option(
            "--domain", "--points", metavar="POINTS", help="Only these points: a file, or '0,0; 1,2'."
        ),
    ] = None,
    neighborhoods: Annotated[
        str | None, typer.Option(metavar="closed|open", help="For a graph; closed by default.")
    ] = None,
    correlation: Annotated[str | None, typer.Option(metavar="R", help="For sq; 1/d by default.")] = None,
    size: Annotated[int | None, typer.Option(metavar="M", help="For growth: the most points.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="For rademacher's random signs.")] = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the result, as .png, .svg or .pdf.")
    ] = None,
    certificate: CertificateFile = None,
    timeout: Timeout = 60,
    as_json: Json = False,
) -> None:
    """The VC dimension of a class, or one of its relatives."""
    from colt_verify.dimensions.api import dimension
    from colt_verify.dimensions.plot import require_plottable
    from colt_verify.formats.files import refuse_overwriting

    for source in filter(os.path.exists, [concepts, domain or ""]):
        refuse_overwriting(source, plot, certificate)
    if plot:
        require_plottable(plot, measure)
    result = dimension(
        concepts,
        measure,
        point=point,
        domain=domain,
        neighborhoods=neighborhoods,
        correlation=correlation,
        size=size,
        seed=seed,
        timeout=timeout,
    )
    if certificate:
        save_certificate(certificate, result.certificate)
        if result.certificate:
            note(f"{certificate} certifies that {result.certificate['statement']}")
    if plot:
        result.plot(plot)
    finish(as_json, result.as_json(), [str(result)], result.exit_status)
