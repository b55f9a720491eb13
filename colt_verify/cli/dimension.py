import os
from pathlib import Path
from typing import Any

import click

from colt_verify.cli.common import (
    FORMULAS,
    certificate_option,
    file_option,
    finish,
    json_option,
    note,
    number_option,
    option,
    save_certificate,
    timeout_option,
)

MEASURES = "vc, littlestone, teaching, recursive-teaching, sq, growth or rademacher."


@click.command(context_settings=FORMULAS)
@click.argument(
    "concepts", metavar="CLASS", help="Built in (monomials:n=6), a matrix or graph file, or a formula."
)
@option("--measure", default="vc", metavar="NAME", help=MEASURES)
@option("--point", metavar="x,y", help="The formula's variables that are the instance.")
@option("--domain", "--points", metavar="POINTS", help="Only these points: a file, or '0,0; 1,2'.")
@option("--neighborhoods", metavar="closed|open", help="For a graph; closed by default.")
@option("--correlation", metavar="R", help="For sq; 1/d by default.")
@number_option("--size", metavar="M", help="For growth: the most points.")
@number_option("--seed", metavar="S", help="For rademacher's random signs.")
@file_option("--plot", help="Draw the result, as .png, .svg or .pdf.")
@certificate_option
@timeout_option(default=60)
@json_option
def command(
    concepts: str,
    measure: str,
    domain: str | None,
    plot: Path | None,
    certificate: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """The VC dimension of a class, or one of its relatives."""
    from colt_verify.dimensions.api import dimension
    from colt_verify.dimensions.plot import require_plottable
    from colt_verify.formats.files import refuse_overwriting

    for source in filter(os.path.exists, [concepts, domain or ""]):
        refuse_overwriting(source, plot, certificate)
    if plot:
        require_plottable(plot, measure)
    result = dimension(concepts, measure, domain=domain, **options)
    if certificate:
        save_certificate(certificate, result.certificate)
        if result.certificate:
            note(f"{certificate} certifies that {result.certificate['statement']}")
    if plot:
        result.plot(plot)
    finish(as_json, result.as_json(), [str(result)], result.exit_status)
