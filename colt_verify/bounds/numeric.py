"""Quick values of normal forms at sample points. They only suggest: nothing here decides a verdict."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from flint import arb, fmpq

from colt_verify.bounds.proposals import antiderivative
from colt_verify.checker.bound.context import Fact, context
from colt_verify.checker.bound.expressions import Atom, Expr, Rational, Unsupported, variable
from colt_verify.checker.bound.intervals import MAX_SUMMED, NEGATIVE, NULL, POSITIVE
from colt_verify.formulas.evaluate import binomial

Ball = Any  # an arb; nan where a term is undefined or out of reach

MAX_UNSHARED = 1500  # terms of a sum with parameters, which each point adds up anew
ESTIMATED = 10**60  # as the longest sum: long sums are estimated, and not added up
HEAD = 20  # terms that an estimate does add up
NAN = arb("nan")


class Point:
    """Values of the variables, and a memory of the atoms evaluated there."""

    def __init__(self, values: dict[str, Ball], longest_sum: int) -> None:
        self.values, self.longest_sum = values, longest_sum
        self.known: dict[Any, Ball] = {}

    def __call__(self, u: Expr) -> Ball:
        return sum(self.terms(u), arb(0))

    def terms(self, u: Expr) -> list[Ball]:
        values = []
        for x, powers in _compiled(u):
            for key, a, q in powers:
                if (y := self.known.get(key)) is None:
                    y = self.known[key] = _power(self.atom(a), q)
                x = x * y
            values.append(x)
        return values

    def atom(self, a: Atom) -> Ball:
        if a.op == "variable":
            return self.values[a]
        if a not in self.known:
            self.known[a] = self.fold(a) if a.op in ("sum", "prod") else _function(a.op, *map(self, a.args))
        return self.known[a]

    def fold(self, a: Atom) -> Ball:
        index, body, low, high = a.args
        first, last = _integer(self(low)), _integer(self(high))
        if first is None or last is None:
            return NAN
        if self.longest_sum == ESTIMATED:
            return self.estimate(a, first, last) if last - first > 2 * HEAD else self.partial(a, first, last)
        if not a.free:
            return (
                self.estimate(a, first, last) if last - first > MAX_SUMMED else self.partial(a, first, last)
            )
        longest = self.longest_sum if body.free == index.free else min(self.longest_sum, MAX_UNSHARED)
        return NAN if last - first > longest else self.partial(a, first, last)

    def partial(self, a: Atom, first: int, last: int) -> Ball:
        index, body = a.args[:2]
        results = (
            _shared_results(a.op, body, first) if body.free == index.free else [arb(int(a.op == "prod"))]
        )
        for i in range(first + len(results) - 1, last + 1):
            term = self.at(index, i)(body)
            results.append(results[-1] + term if a.op == "sum" else results[-1] * term)
        return results[max(0, last + 1 - first)]

    def estimate(self, a: Atom, first: int, last: int) -> Ball:
        """The first terms, and an integral by the midpoint rule, with twice its likely error."""
        index, body = a.args[:2]
        if a.op != "sum" or (integral := _integral(body, index.atoms[0])) is None:
            return NAN
        ends = first + HEAD, last
        error = sum(abs(self.at(index, i + 1)(body) - self.at(index, i)(body)) for i in ends) / 12
        start, end = (self.at(index, arb(i) + 0.5)(integral) for i in ends)
        return self.partial(a, first, first + HEAD) + end - start + error * arb(0, 1)

    def at(self, index: Expr, i: Ball) -> "Point":
        return Point({**self.values, index.atoms[0]: arb(i)}, self.longest_sum)

    def sign(self, u: Expr) -> int:
        """The sign if it is certain, and otherwise no sign at all."""
        x = self(u)
        return POSITIVE if x > 0 else NEGATIVE if x < 0 else NULL if x == 0 else 0

    def admits(self, fact: Fact) -> bool:
        """Is the fact true here, or too close to call and not strict? Integers are rarely on a boundary."""
        x = self(fact.term)
        if x > 0 or x < 0:
            return bool(fact.signs & (POSITIVE if x > 0 else NEGATIVE))
        blurred = x.rad() > 1e-6 and all(self.values[name].is_integer() for name in fact.term.free)
        return bool(fact.signs & NULL) and x.is_finite() and not blurred

    def violates(self, fact: Fact) -> bool:
        return bool(self.sign(fact.term) & ~fact.signs)


@lru_cache(maxsize=32)
def _shared_results(op: str, body: Expr, first: int) -> list[Ball]:
    """All points share the partial sums of a term without parameters."""
    return [arb(int(op == "prod"))]


@lru_cache(maxsize=64)
def _integral(body: Expr, i: str) -> Expr | None:
    with suppress(Unsupported):
        return antiderivative(context(tuple(Fact(variable(x), POSITIVE) for x in sorted(body.free))), body, i)
    return None


def ball(q: Rational) -> Ball:
    return arb(fmpq(q.numerator, q.denominator))


@lru_cache(maxsize=1 << 13)
def _compiled(u: Expr) -> list[tuple[Ball, list[tuple[str, Atom, Rational]]]]:
    return [(ball(c), [(f"{a}^{q}", a, q) for a, q in m]) for m, c in u.terms]


def _power(x: Ball, q: Rational) -> Ball:
    if q == 1 or (q > 0 and x == 0):
        return x
    if q == 2:
        return x * x
    return x**q if isinstance(q, int) else x ** ball(q)


def _integer(x: Ball) -> int | None:
    """The integer that x seems to be."""
    if not (abs(x) < 1e70 and x.rad() < 1e-9) or (n := (x + 0.5).floor().unique_fmpz()) is None:
        return None
    return None if x != n else int(n)


def _function(op: str, *args: Ball) -> Ball:
    match op, args:
        case "pi", _:
            return arb.pi()
        case "base", (x,):
            return x
        case "abs", (x,):
            return abs(x)
        case "exp", (x,):
            return x.exp()
        case "ln", (x,):
            return x.log()
        case "floor", (x,):
            return x.floor() if (n := _integer(x)) is None else arb(n)
        case "factorial", (x,):
            return (x + 1).gamma()
        case "binomial", (x, y):
            n, k = _integer(x), _integer(y)
            if n is None or k is None or n < 0:
                return NAN
            return (
                arb(binomial(n, k))
                if n < 200 or not 0 < k < n
                else (x + 1).gamma() / ((y + 1).gamma() * (x - y + 1).gamma())
            )
    base, y = args
    return base**y if (k := _integer(y)) is None else base**k
