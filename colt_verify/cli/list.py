from pathlib import Path

import click

from colt_verify.cli.common import claim_files, finish, json_option


@click.command()
@click.argument("kind", required=False, help="claims, classes, reductions or families.")
@claim_files
@json_option
def command(kind: str | None, files: tuple[Path, ...], as_json: bool) -> None:
    """Show the claims, classes, reductions and families."""
    from colt_verify.formulas.mathml import prose_text
    from colt_verify.report.catalog import USES, listing
    from colt_verify.report.text import fitted

    if kind and Path(kind).suffix:  # colt list paper.toml
        kind, files = "claims", (Path(kind), *files)
    found = {name: listing(name, *files) for name in ([kind.lower()] if kind else USES)}
    lines = []
    for name, entries in found.items():
        width = max(map(len, entries), default=0)
        lines += ["", f"{name} ({USES[name]})"]
        lines += [fitted(f"  {key:<{width}}  {prose_text(text)}") for key, text in entries.items()]
    finish(as_json, found, lines[1:])
