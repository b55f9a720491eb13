from collections.abc import Callable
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


def threshold_command(function: str, summary: str) -> Callable[..., None]:
    def command(
        name: Annotated[str, typer.Argument(metavar="NAME", help="The variable to solve for.")],
        claim: ClaimText,
        assume: Assumptions = None,
        integers: Integers = None,
        timeout: Timeout = 30,
        certificate: CertificateFile = None,
        as_json: Json = False,
    ) -> None:
        from colt_verify.bounds import thresholds

        result = getattr(thresholds, function)(name, claim, assume or (), integers or (), timeout=timeout)
        save_certificate(certificate, result.certificate)
        finish(as_json, result.as_json(), [str(result)], 0 if result else 3)

    command.__doc__ = summary
    return command


command = threshold_command("least", "Find the least value from which on a claim holds.")
