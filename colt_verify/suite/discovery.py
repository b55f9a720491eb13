"""Finding claims: in installed packages, through entry points, and in the user's files."""

import os
import pkgutil
import runpy
import sys
import traceback
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, naming
from colt_verify.suite.claim import Claim


def registered(kind: str) -> dict[str, Any]:
    """What installed packages offer under the entry point `colt_verify.<kind>`, by name."""
    return {
        name: item
        for entry in entry_points(group=f"colt_verify.{kind}")
        for name, item in entry.load().items()
    }


def builtin_claims() -> list[Claim]:
    """The claims of every module of the registered packages, by topic, and within it as written."""
    claims: list[Claim] = []
    for entry in sorted(entry_points(group="colt_verify.claims"), key=lambda entry: entry.name):
        package = entry.load()
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            claims += getattr(import_module(module.name), "CLAIMS", [])
    return sorted(claims, key=lambda claim: claim.id.partition(".")[0])


def claims_in(path: FilePath) -> list[Claim]:
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            f"expected a Claim or the name of a file, one an argument, not a {type(path).__name__}"
        )
    suffix = Path(path).suffix.lower()
    if suffix == ".py":
        claims = _declared(_run(path))
    elif suffix in (".toml", ".jsonl"):
        from colt_verify.formats.claims import read_claims

        claims = read_claims(path)
    else:
        raise InputError(f"{path}: a file of claims ends in .toml, .jsonl or .py")
    if not claims:
        raise InputError(f"{path} holds no claims")
    return claims


def selected(claims: Sequence[Claim], patterns: Iterable[str]) -> list[Claim]:
    """The claims whose id matches one of the glob patterns; all of them if there is none."""
    for name, count in Counter(claim.id for claim in claims).items():
        if count > 1:
            raise InputError(f"{count} claims are called {name}: give each its own id")
    chosen: set[str] = set()
    for pattern in patterns:
        matches = {claim.id for claim in claims if claim.id == pattern or fnmatchcase(claim.id, pattern)}
        if not matches:
            raise InputError(f"no claim matches {pattern!r}: a pattern covers the whole id, as in 'vc.*'")
        chosen |= matches
    return [claim for claim in claims if not chosen or claim.id in chosen]


def _run(path: FilePath) -> dict[str, Any]:
    """Run the user's Python file, which may import its neighbors."""
    with naming(path, "read"):
        Path(path).read_bytes()
    if (folder := str(Path(path).resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        return runpy.run_path(str(path), run_name=Path(path).stem)
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None


def _declared(namespace: Mapping[str, Any]) -> list[Claim]:
    """The list `CLAIMS`; without it, each top-level claim, and each object that offers one (a reduction)."""
    items = namespace.get("CLAIMS", namespace.values())
    offered = (item.as_claim() if hasattr(type(item), "as_claim") else item for item in items)
    claims = list({id(item): item for item in offered if isinstance(item, Claim)}.values())
    if "CLAIMS" in namespace and len(claims) < len(items):
        raise InputError(
            f"{namespace['__file__']}: CLAIMS must list distinct claims or reductions, and nothing else"
        )
    return claims
