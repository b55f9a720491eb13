"""What there is to check, apply and generate; and one claim in full."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from colt_verify.checker.theorems import THEOREMS
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath
from colt_verify.formulas.mathml import prose_text
from colt_verify.report.text import result_lines
from colt_verify.shown import Shown
from colt_verify.suite.claim import Claim, Outcome
from colt_verify.suite.discovery import builtin_claims, claims_in, registered, selected
from colt_verify.suite.runner import verify

USES = {
    "claims": "colt verify --select ID, colt explain ID",
    "classes": "colt dimension CLASS",
    "reductions": "colt reduce NAME INPUT -o FILE",
    "families": "colt generate NAME --size N --answer yes|no -o FILE",
}


def listing(kind: str, *files: FilePath) -> dict[str, str]:
    """The claims, classes, reductions or families: a line of description by name. `files` hold claims."""
    if kind not in USES:
        raise InputError(f"cannot list '{kind}': choose from {', '.join(USES)}")
    if kind == "claims":
        return {claim.id: claim.statement for claim in _claims(files)}
    if files:
        raise InputError(f"files hold claims, not {kind}: write `colt list claims FILE`")
    if kind == "classes":
        from colt_verify.concepts.classes import CLASSES

        return {name: entry.summary for name, entry in CLASSES.items()}
    return {name: entry.summary for name, entry in registered(kind).items()}


@dataclass(frozen=True)
class Explanation(Shown):
    """A claim that was run. True only if it holds."""

    outcome: Outcome
    repair: Claim | None

    def __bool__(self) -> bool:
        return bool(self.outcome.result)

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        claim, result = self.outcome.claim, self.outcome.result
        yield f"{claim.id} ({claim.source})" if claim.source else claim.id
        yield prose_text(claim.statement)
        if claim.assumes:
            yield f"assumes: {prose_text('; '.join(claim.assumes))}"
        yield ""
        yield from result_lines(result)
        yield from (f"  {name}: {THEOREMS[name]}" for name in result.trusts if name in THEOREMS)
        if claim.erratum:
            yield f"erratum: {claim.erratum.kind}; repaired by {claim.erratum.repair}"
        if self.repair:
            yield f"  {prose_text(self.repair.statement)}"
        if not self.outcome:
            yield f"NOT AS EXPECTED (expected: {claim.expected})"

    def as_json(self) -> dict[str, Any]:
        return self.outcome.as_json()


def explain(name: str, *files: FilePath, timeout: float = 60) -> Explanation:
    """Run the claim with this id, from the files or else from the built-in suite."""
    claims = {claim.id: claim for claim in _claims(files)}
    if name not in claims:
        near = [other for other in claims if name.lower() in other.lower()] or get_close_matches(name, claims)
        advice = f"did you mean {', '.join(near[:8])}?" if near else "`colt list claims` shows the ids"
        raise InputError(f"there is no claim called '{name}': {advice}")
    claim = claims[name]
    report = verify(claim, jobs=1, timeout=timeout)
    if report.unfinished:
        raise KeyboardInterrupt
    return Explanation(report.outcomes[0], claims.get(claim.erratum.repair) if claim.erratum else None)


def _claims(files: tuple[FilePath, ...]) -> list[Claim]:
    return selected([claim for file in files for claim in claims_in(file)] if files else builtin_claims(), ())
