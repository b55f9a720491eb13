from pathlib import Path

import click

from colt_verify.cli.common import (
    FORMULAS,
    assume_option,
    certificate_option,
    claim_argument,
    finish,
    int_option,
    json_option,
    save_certificate,
    timeout_option,
)


def threshold_command(function: str, summary: str) -> click.Command:
    @click.command(help=summary, context_settings=FORMULAS)
    @click.argument("name", help="The variable to solve for.")
    @claim_argument
    @assume_option
    @int_option
    @timeout_option(default=30)
    @certificate_option
    @json_option
    def command(
        name: str,
        claim: str,
        assume: tuple[str, ...],
        integers: tuple[str, ...],
        timeout: float,
        certificate: Path | None,
        as_json: bool,
    ) -> None:
        from colt_verify.bounds import thresholds

        result = getattr(thresholds, function)(name, claim, assume, integers, timeout=timeout)
        save_certificate(certificate, result.certificate)
        finish(as_json, result.as_json(), [str(result)], 0 if result else 3)

    return command


command = threshold_command("least", "Find the least value from which on a claim holds.")
