"""A claim says what to check and what to expect. Only a `Check` of the engine makes a verdict."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError
from colt_verify.shown import Shown
from colt_verify.verdicts import Result, Verdict

EXPECTATIONS = ("holds", "false", *(verdict.value for verdict in Verdict))


@dataclass(frozen=True)
class Effort:
    deadline: Deadline = NEVER
    deep: bool = False  # check larger sizes


class Check(ABC):
    """Frozen data that is cheap to build; all work happens in `run`."""

    @abstractmethod
    def run(self, effort: Effort) -> Result: ...


@dataclass(frozen=True)
class Erratum:
    """Why a printed statement is false, and the id of the claim that repairs it."""

    kind: Literal["slip", "missing condition", "wrong"]
    repair: str


@dataclass(frozen=True)
class Claim:
    id: str
    statement: str  # prose, with LaTeX between dollar signs
    check: Check
    _: KW_ONLY
    source: str = ""
    expected: str = "holds"  # "holds", "false", or one verdict
    assumes: tuple[str, ...] = ()  # unproved hypotheses, such as RP ≠ NP
    near_miss: Check | None = None  # a slightly wrong variant, which must not hold
    erratum: Erratum | None = None
    picture: Callable[[Any], None] | None = None  # draws on a matplotlib Figure, for the report

    def __post_init__(self) -> None:
        if self.expected not in EXPECTATIONS:
            raise InputError(f"claim {self.id} expects {self.expected!r}: use {', '.join(EXPECTATIONS)}")
        if not isinstance(self.check, Check):
            raise InputError(f"claim {self.id} has no check: give one, such as Bound(...) or Exhaustive(...)")

    def is_met_by(self, verdict: Verdict) -> bool:
        if self.expected == "holds":
            return verdict.holds
        return verdict == (Verdict.REFUTED if self.expected == "false" else self.expected)


@dataclass(frozen=True)
class Outcome(Shown):
    claim: Claim
    result: Result
    seconds: float

    def __bool__(self) -> bool:
        """Did the claim come out as expected?"""
        return self.claim.is_met_by(self.result.verdict)

    def __str__(self) -> str:
        return f"{self.claim.id} (expected: {self.claim.expected})\n{self.result}"

    @property
    def contradicts(self) -> bool:
        return not self and self.result.verdict is not Verdict.UNKNOWN

    def as_json(self) -> dict[str, Any]:
        claim, erratum = self.claim, self.claim.erratum
        return {
            "id": claim.id,
            "expected": claim.expected,
            **self.result.as_json(),
            "assumes": list(claim.assumes),
            "seconds": round(self.seconds, 3),
            "statement": claim.statement,
            "source": claim.source,
            "erratum": erratum and {"kind": erratum.kind, "repair": erratum.repair},
        }
