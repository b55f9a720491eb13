"""Checks by enumeration and by experiment, and the ways to combine checks."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from random import Random
from typing import Any

from colt_verify.checker.theorems import THEOREMS
from colt_verify.errors import InputError
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result, Verdict, trusting, weakest

ENUMERATION = "exhaustive search"
WRITTEN = "the written step that applies the named theorems"

Case = Mapping[str, Any]


def shown(case: Case) -> dict[str, str]:
    return {name: _text(value) for name, value in case.items()}


def _text(value: object) -> str:
    """As `str`, also inside containers, where Python would use `repr`."""
    if isinstance(value, tuple | list) and not hasattr(value, "_fields"):
        return f"({', '.join(map(_text, value))})"
    if isinstance(value, set | frozenset):
        return f"{{{', '.join(sorted(map(_text, value)))}}}"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_text(key)}: {_text(item)}' for key, item in value.items())}}}"
    return str(value)


def sizes_for(effort: Effort, sizes: Iterable[int], deep: Iterable[int]) -> list[int]:
    if not (chosen := [*sizes, *(deep if effort.deep else ())]):
        raise InputError("there are no sizes to check: give some, as in sizes=range(1, 5)")
    return chosen


def decided(answer: object) -> bool | None:
    """What a predicate said; None for an unknown result. A list or a forgotten `return` says nothing."""
    if isinstance(answer, Result):
        return None if answer.verdict in (Verdict.UNKNOWN, Verdict.OBSERVED) else bool(answer)
    if isinstance(answer, Hashable) and answer in {False, True}:
        return bool(answer)
    raise InputError(f"the check's predicate returned {answer!r:.60}: return True or False")


@dataclass(frozen=True)
class Exhaustive(Check):
    """`holds(**case)` for each case in `cases(n)`, for each n in `sizes`: `checked`, or `refuted` by the
    first case that fails. `holds` computes exactly, and `scope` names the cases, with {n} for the last size.
    """

    cases: Callable[[int], Iterable[Case]]
    holds: Callable[..., bool]
    _: KW_ONLY
    sizes: Sequence[int]
    scope: str
    deep: Sequence[int] = ()  # further sizes, for --deep

    def run(self, effort: Effort) -> Result:
        sizes = sizes_for(effort, self.sizes, self.deep)
        count = 0
        for n in sizes:
            for case in self.cases(n):
                if effort.deadline.passed:
                    return Result(Verdict.UNKNOWN, f"out of time at size {n}; {count:,} instances held")
                if (holds := decided(self.holds(**case))) is None:
                    return Result(Verdict.UNKNOWN, f"undecided at size {n}, on {_text(dict(case))}")
                if not holds:
                    return Result(Verdict.REFUTED, f"fails at size {n}", counterexample=shown(case))
                count += 1
        if not count:
            return Result(Verdict.VACUOUS, "there is no instance to check")
        scope = self.scope.replace("{n}", str(sizes[-1]))
        return Result(Verdict.CHECKED, f"{scope} ({count:,} instance{'s' * (count > 1)})", (ENUMERATION,))


@dataclass(frozen=True)
class Instance(Check):
    """`holds(**case)` on one case, computed exactly: the way to run a known counterexample."""

    case: Case
    holds: Callable[..., bool]
    _: KW_ONLY
    scope: str
    measure: Callable[..., Case] | None = None  # quantities computed from the case, passed on and shown

    def run(self, effort: Effort) -> Result:
        case = {**self.case, **(self.measure(**self.case) if self.measure else {})}
        if (holds := decided(self.holds(**case))) is None:
            return Result(Verdict.UNKNOWN, f"undecided: {self.scope}")
        if holds:
            return Result(Verdict.CHECKED, f"{self.scope} (1 instance)")
        return Result(Verdict.REFUTED, self.scope, counterexample=shown(case))


@dataclass(frozen=True)
class Experiment(Check):
    """A seeded experiment: `observed` if `agrees(**measure(rng))`, and otherwise `unknown`."""

    measure: Callable[[Random], Case]
    agrees: Callable[..., bool]
    _: KW_ONLY
    scope: str
    seed: int = 0

    def run(self, effort: Effort) -> Result:
        figures = self.measure(Random(self.seed))
        found = ", ".join(
            f"{k} = {v:.4g}" if isinstance(v, float) else f"{k} = {v}" for k, v in figures.items()
        )
        scope = f"{self.scope} (seed {self.seed}: {found})"
        if decided(self.agrees(**figures)):
            return Result(Verdict.OBSERVED, scope)
        return Result(Verdict.UNKNOWN, f"the experiment disagrees: {scope}")


class AllOf(Check):
    """A claim made of parts gets its weakest part's verdict."""

    def __init__(self, first: Check, *rest: Check) -> None:
        self.parts = (first, *rest)

    def run(self, effort: Effort) -> Result:
        results = []
        for part in self.parts:
            results.append(part.run(effort))
            if results[-1].verdict is Verdict.REFUTED:
                break
        return weakest(results)


@dataclass(frozen=True)
class Corroborated(Check):
    """A proof, and a test of the same statement on running code. If the test holds, the proof's verdict
    stands; if not, the test's does. The test is no part of the claim: for parts, use `AllOf`.
    """

    proof: Check
    test: Check

    def run(self, effort: Effort) -> Result:
        test = self.test.run(effort)
        if test.verdict.exit_status == 1:
            return test
        proof = self.proof.run(effort)
        if not (proof and test):
            return weakest([proof, test])
        return replace(proof, scope=f"{proof.scope}; also {test.verdict}: {test.scope}")


@dataclass(frozen=True)
class Using(Check):
    """A check, and the argument from named general theorems that links it to the claim.

    The check is one step of that argument, so a counterexample to it leaves the claim `unknown`.
    """

    theorems: Sequence[str]
    argument: str
    check: Check

    def __post_init__(self) -> None:
        for name in self.theorems:
            if name not in THEOREMS:
                raise InputError(f"{name!r} is not a named theorem: use one of {', '.join(THEOREMS)}")

    def run(self, effort: Effort) -> Result:
        result = self.check.run(effort)
        if result.verdict is Verdict.REFUTED:
            scope = f"a step of the argument has a countermodel: {result.scope}"
            return Result(Verdict.UNKNOWN, scope, counterexample=result.counterexample, steps=result.steps)
        if not result:
            return result
        return trusting(replace(result, steps=(*result.steps, self.argument)), [*self.theorems, WRITTEN])
