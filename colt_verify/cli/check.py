from pathlib import Path

import click

from colt_verify.cli.common import PATH, finish, json_option, timeout_option


@click.command()
@click.argument("file", type=PATH, help="A certificate.")
@timeout_option(default=600)
@json_option
def command(file: Path, timeout: float, as_json: bool) -> None:
    """Replay a certificate and print what it establishes."""
    from colt_verify.certificates import check

    result = check(file, timeout=timeout)
    finish(as_json, result.as_json(), [str(result)], {True: 0, False: 1, None: 3}[result.valid])
