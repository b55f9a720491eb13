from pathlib import Path

import click

from colt_verify.cli.common import claim_files, finish, json_option, timeout_option


@click.command()
@click.argument("name", metavar="ID", help="An id from `colt list claims`.")
@claim_files
@timeout_option(default=60)
@json_option
def command(name: str, files: tuple[Path, ...], timeout: float, as_json: bool) -> None:
    """Run one claim, and show it with its proof or its counterexample."""
    from colt_verify.report.catalog import explain
    from colt_verify.suite.runner import Report

    explanation = explain(name, *files, timeout=timeout)
    finish(as_json, explanation.as_json(), [str(explanation)], Report((explanation.outcome,)).exit_status)
