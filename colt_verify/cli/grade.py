from pathlib import Path

import click

from colt_verify.cli.common import PATH, finish, json_option


@click.command()
@click.argument("instance", type=PATH, help="A file that `colt generate` wrote, or its manifest.")
@click.argument("model", type=PATH, help="What a SAT, MaxSAT or SMT solver printed, or a DFA in DOT.")
@json_option
def command(instance: Path, model: Path, as_json: bool) -> None:
    """Decode a solver's model into a hypothesis, and grade its answer."""
    from colt_verify.generation.grade import grade

    result = grade(instance, model)
    finish(as_json, result.as_json(), [str(result)], result.exit_status)
