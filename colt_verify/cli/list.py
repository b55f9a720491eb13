from pathlib import Path
from typing import Annotated

import typer

from colt_verify.cli.common import Json, finish


def command(
    kind: Annotated[
        str | None, typer.Argument(metavar="KIND", help="claims, classes, reductions or families.")
    ] = None,
    files: Annotated[list[Path] | None, typer.Argument(metavar="FILE", help="Your own claim files.")] = None,
    as_json: Json = False,
) -> None:
    """Show the claims, classes, reductions and families."""
    from colt_verify.formulas.mathml import prose_text
    from colt_verify.report.catalog import USES, listing
    from colt_verify.report.text import fitted

    if kind and Path(kind).suffix:  # colt list paper.toml
        kind, files = "claims", [Path(kind), *(files or ())]
    found = {name: listing(name, *files or ()) for name in ([kind.lower()] if kind else USES)}
    lines = []
    for name, entries in found.items():
        width = max(map(len, entries), default=0)
        lines += ["", f"{name} ({USES[name]})"]
        lines += [fitted(f"  {key:<{width}}  {prose_text(text)}") for key, text in entries.items()]
    finish(as_json, found, lines[1:])
