"""The least value from which on a claim holds: a sample size, or a best constant.

Counterexamples alone narrow the bracket, since they come quickly. The prover then starts from the simplest
value just above it.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, count, takewhile
from typing import Any

from colt_verify.bounds.bound import BoundResult, accepted, decide, reading
from colt_verify.bounds.deciding import search_against
from colt_verify.checker.bound import statement_in
from colt_verify.checker.certificate import Certificate, envelope
from colt_verify.checker.threshold import AND
from colt_verify.deadline import Deadline
from colt_verify.errors import InputError
from colt_verify.formulas.evaluate import to_fraction, value
from colt_verify.formulas.parser import parse_name, parse_term
from colt_verify.formulas.printer import show
from colt_verify.formulas.statement import Formula, Statement, read_statement
from colt_verify.formulas.syntax import Apply, Variable, apply, number, variables
from colt_verify.limits import Stopped, run_limited
from colt_verify.shown import Shown
from colt_verify.verdicts import Verdict, distinct

TOLERANCE = Fraction(1, 1000)
SMALLEST, LARGEST = Fraction(1, 10**60), Fraction(10**60)

End = Fraction | float | None  # a float is infinite; None is no bound at all


@dataclass(frozen=True)
class Threshold(Shown):
    """The value lies between `lower` and `upper`. True only if they are equal or within the tolerance."""

    name: str
    lower: End
    upper: End
    reading: str
    evidence: tuple[BoundResult, ...] = ()
    certificate: Certificate | None = field(default=None, repr=False)
    integer: bool = False

    def __bool__(self) -> bool:
        if self.lower is None or self.upper is None:
            return False
        return self.lower == self.upper or (not self.integer and _close(self.lower, self.upper, TOLERANCE))

    @property
    def trusts(self) -> tuple[str, ...]:
        return distinct(name for part in self.evidence for name in part.trusts)

    @property
    def counterexample(self) -> dict[str, str] | None:
        return next((dict(part.counterexample) for part in self.evidence if part.counterexample), None)

    def as_json(self) -> dict[str, Any]:
        ends = {"lower": _text(self.lower), "upper": _text(self.upper)}
        return {
            "name": self.name,
            **ends,
            "reading": self.reading,
            "counterexample": self.counterexample,
            "trusts": list(self.trusts),
        }

    def __str__(self) -> str:
        lower, upper = _text(self.lower), _text(self.upper)
        found = (
            f"{self.name} = {lower}"
            if lower and lower == upper
            else " <= ".join(filter(None, (lower, self.name, upper)))
        )
        lines = [
            f"reading: {self.reading}",
            found if self else f"unknown: {found if lower or upper else 'no bound was found'}",
        ]
        for part in self.evidence:
            point = ", ".join(f"{name} = {text}" for name, text in (part.counterexample or {}).items())
            lines.append(f"  {part.verdict} at {point}" if point else f"  {part.verdict}: {part.scope}")
        return "\n".join(lines + [f"trusts: {', '.join(self.trusts)}"] * bool(self.trusts))


def _text(end: End) -> str | None:
    return None if end is None else str(end) if isinstance(end, float) else show(number(end))


def _close(a: Fraction | float, b: Fraction | float, tolerance: Fraction) -> bool:
    if isinstance(a, float) or isinstance(b, float):  # infinite
        return False
    return abs(b - a) <= max(SMALLEST, tolerance * min(abs(a), abs(b)))


def least(
    name: str,
    claim: Formula,
    assume: Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    *,
    timeout: float = 30,
) -> Threshold:
    """The least value of `name` from which on the claim holds for all other variables.

    >>> least("m", "0.9^m <= 0.01", integers="m").upper
    Fraction(44, 1)
    """
    return _threshold(name, read_statement(claim, assume, integers), 1, timeout)


def greatest(
    name: str,
    claim: Formula,
    assume: Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    *,
    timeout: float = 30,
) -> Threshold:
    """The greatest value of `name` up to which the claim holds for all other variables."""
    return _threshold(name, read_statement(claim, assume, integers), -1, timeout)


def _threshold(name: str, statement: Statement, sign: int, timeout: float) -> Threshold:
    name, deadline = parse_name(str(name)), Deadline.after(timeout)
    if name not in statement.variables:
        raise InputError(
            f"{name} is not a variable of the claim: choose one of {', '.join(statement.variables) or 'none'}"
        )
    bracket = _Bracket(statement_in(statement.as_json()), name, sign, deadline.within(timeout * 0.95))
    found = run_limited(lambda: (reading(statement), *bracket.run()), seconds=timeout + 0.5)
    read, lower, upper, evidence = (str(statement), None, None, ()) if isinstance(found, Stopped) else found
    if sign < 0:
        lower, upper = (None if end is None else -end for end in (upper, lower))
    parts = [part.certificate for part in evidence if part.certificate]
    certificate = (
        envelope("threshold", AND.join(part["statement"] for part in parts), parts=parts) if parts else None
    )
    return Threshold(name, lower, upper, read, evidence, certificate, name in statement.integers)


@dataclass
class _Bracket:
    """The search for the least t = sign·name from which on the claim holds."""

    statement: Statement
    name: str
    sign: int
    deadline: Deadline
    fails: Fraction | None = None  # the largest t with a counterexample
    counterexample: BoundResult | None = None

    def run(self) -> tuple[End, End, tuple[BoundResult, ...]]:
        if not self.refutes(None, rounds=2):
            whole = decide(self.statement, self.deadline.within(self.deadline.left / 2))
            if whole.verdict is Verdict.VACUOUS:
                raise InputError("the assumptions contradict each other")
            if whole:
                return self.least_admitted(whole)
            self.record(whole)
        start, proof = self.prove()
        evidence = tuple(part for part in (self.counterexample, proof) if part is not None)
        lower = None if self.fails is None else self.fails + self.integer
        if proof is not None and proof.verdict is Verdict.VACUOUS:  # it fails up to the last admitted value
            return (math.inf, math.inf, evidence) if lower == start else (lower, None, evidence)
        return lower, start, evidence

    @property
    def integer(self) -> bool:
        return self.name in self.statement.integers

    def least_admitted(self, whole: BoundResult) -> tuple[End, End, tuple[BoundResult, ...]]:
        """The claim always holds, so the assumptions alone bound the value."""
        if self.name not in variables(*self.statement.assumptions):
            return -math.inf, -math.inf, (whole,)
        integers = self.statement.integers.intersection(variables(*self.statement.assumptions))
        impossible = replace(self.statement, claim=Apply("false"), integers=integers)
        mirror = _Bracket(impossible, self.name, -self.sign, self.deadline)
        mirror.refutes(None, rounds=3)
        start, proof = mirror.prove()
        lower = None if start is None else self.integer - start
        return (
            lower,
            None if mirror.fails is None else -mirror.fails,
            tuple(part for part in (whole, proof) if part is not None),
        )

    def beyond(self, t: Fraction | None) -> Statement:
        if t is None:
            return self.statement
        limit = apply(">=" if self.sign > 0 else "<=", Variable(self.name), number(t * self.sign))
        return replace(self.statement, assumptions=(*self.statement.assumptions, limit))

    def refutes(self, t: Fraction | None, rounds: int) -> bool:
        return self.record(accepted(search_against(self.beyond(t), self.deadline, rounds), self.deadline), t)

    def record(self, result: BoundResult, t: Fraction | None = None) -> bool:
        if result.counterexample is None:
            return False
        x = value(parse_term(result.counterexample[self.name]), {}) * self.sign
        found = to_fraction(x.lower() if hasattr(x, "lower") else x)
        found = found if t is None else max(found, t)
        if self.fails is None or found > self.fails:
            self.fails, self.counterexample = found, result
        return True

    def narrow(self, rounds: int) -> Fraction | None:
        """Raise `fails` until it is next to a value from which on no counterexample shows."""
        quiet: Fraction | None = None
        while self.fails is not None and not self.deadline.passed:
            if quiet is not None and quiet <= self.fails:
                quiet = None
            if quiet is None:
                if self.fails > LARGEST:
                    return None
                t = simplest(2 * self.fails + 1, 4 * self.fails**2 + 1) if self.fails >= 0 else Fraction(0)
                t = max(t, Fraction(10) ** (2 * len(str(int(t))) - 4))
            elif quiet - self.fails <= 1 if self.integer else _close(self.fails, quiet, TOLERANCE / 3):
                return quiet
            else:
                t = _between(self.fails, quiet, self.integer)
            t = Fraction(math.ceil(t)) if self.integer else t
            if not self.refutes(t, rounds):
                quiet = t
        return None

    def prove(self) -> tuple[Fraction | None, BoundResult | None]:
        """Try ever more slack, until a proof is found; a counterexample restarts the narrowing."""
        rounds = 1
        while (quiet := self.narrow(rounds)) is not None and self.fails is not None:
            fails, scale = self.fails, max(abs(self.fails), SMALLEST)
            first = (
                quiet
                if self.integer
                else simplest(fails, max(quiet, fails + scale * TOLERANCE * Fraction(99, 100)), open_=True)
            )
            starts = [
                first,
                *(
                    simplest(quiet + scale * slack, quiet + 2 * scale * slack)
                    for slack in (TOLERANCE / 2, Fraction(1, 100), Fraction(1, 4), 1)
                ),
            ]
            for t in dict.fromkeys(Fraction(math.ceil(t)) if self.integer else t for t in starts):
                if self.deadline.passed:
                    return None, None
                result = decide(self.beyond(t), self.deadline.within(self.deadline.left / 2.5))
                if result.verdict in (Verdict.PROVED, Verdict.VACUOUS):
                    return t, result
                if self.record(result, t):
                    break
            else:
                break
            rounds = min(rounds + 1, 3)
        return None, None


def simplest(a: Fraction, b: Fraction, open_: bool = False) -> Fraction:
    """A simple fraction from a to b, or else a short decimal; not a itself, if `open_`."""
    a = a + (b - a) / 10**6 if open_ else a
    decimals = (Fraction(10) ** k for k in count(_magnitude(abs(a) + abs(b) + 1) + 1, -1))
    units = chain(
        takewhile(lambda unit: unit > 1, decimals), (Fraction(1, d) for d in range(1, 17)), decimals
    )
    return next(q for unit in units if (q := math.ceil(a / unit) * unit) <= b)


def _between(a: Fraction, b: Fraction, integer: bool) -> Fraction:
    """A short decimal near the middle; far apart ends are split by their magnitudes."""
    if a < 0 < b:
        return Fraction(0)
    if b <= 0:
        return -_between(-b, -a, integer)
    small = max(a, 1 if integer else SMALLEST / 2)
    if b > 1000 * small:
        return Fraction(10) ** ((_magnitude(small) + _magnitude(b)) // 2)
    unit = Fraction(10) ** (_magnitude(b - a) - 1)
    middle = round((a + b) / 2 / unit) * unit
    return Fraction(math.floor((a + b) / 2)) if integer else middle


def _magnitude(q: Fraction | int) -> int:
    return math.floor(math.log10(q.numerator) - math.log10(q.denominator))
