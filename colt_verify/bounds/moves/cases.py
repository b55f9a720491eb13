"""Moves that split into cases."""

from collections.abc import Iterator
from itertools import product

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import Atom, Expr, all_atoms, variable
from colt_verify.checker.bound.factoring import factor
from colt_verify.checker.bound.intervals import (
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    REALS,
    Interval,
)
from colt_verify.checker.bound.ranges import range_of

FEW = 64  # so many values of an integer are tried one by one


def settle(goal: Goal, fact: Fact) -> Iterator[Move]:
    """Prove the fact or its negation if the samples agree on one, and otherwise take both cases."""
    yield from goal.first(
        *([about("have", one)] for one in (fact, fact.negation) if goal.plausible(*one)),
        [about("split", fact)],
    )


def unsettled(goal: Goal, move: Move) -> Iterator[Move | None]:
    """The samples may have missed the case that a move set out to exclude."""
    if move.step["rule"] == "have":
        yield from [None] * 2
        yield from goal.attempt({**move.step, "rule": "split"})


def _deep_atoms(*terms: Expr) -> Iterator[Atom]:
    for a in all_atoms(*terms):
        yield from _deep_atoms(a.args[1]) if a.op in ("sum", "prod") else ()
        yield a


def signs_of_arguments(goal: Goal) -> Iterator[Move]:
    """Settle a sign that keeps an absolute value, a power or a binomial from simplifying."""
    return _settle_first(goal, ("abs", "pow", "binomial"))


def signs_of_factors(goal: Goal) -> Iterator[Move]:
    """Settle a sign that keeps a logarithm or a root of a product from splitting."""
    return _settle_first(goal, ("ln", "base"))


def _settle_first(goal: Goal, ops: tuple[str, ...]) -> Iterator[Move]:
    for a in _deep_atoms(*goal.s.terms):
        for fact in _wanted(goal, a) if a.op in ops else ():
            known = goal.ctx.shows(fact) or goal.ctx.shows(fact.negation)
            if fact.term.free <= goal.s.free and not known:
                yield from settle(goal, fact)
                return


def _wanted(goal: Goal, a: Atom) -> list[Fact]:
    match a.op, a.args:
        case "abs", (u,) if a.free <= goal.s.free:
            return [Fact(-u if goal.plausible(u, NONPOSITIVE) else u, NONNEGATIVE)]
        case "pow", (b, y):
            return [Fact(b, POSITIVE), Fact(b, NONNEGATIVE), *[Fact(y, POSITIVE)] * (not b)]
        case "binomial", (n, k):
            return [Fact(n - k, NONNEGATIVE), Fact(k, NONNEGATIVE)]
        case "ln" | "base", (u,) if len(factors := factor(u)[1]) > 1:
            return [Fact(p * (goal.sign(p) or 1), POSITIVE) for p, _ in factors if p.free <= goal.s.free]
    return []


def floors(goal: Goal) -> Iterator[Move]:
    for a in all_atoms(*goal.s.terms):
        if a.op == "floor":
            yield from named(goal, a, "kjn")
            return


def named(goal: Goal, a: Atom, letters: str) -> Iterator[Move]:
    if a in all_atoms(*goal.s.terms):
        yield from goal.attempt(
            step("name", which=goal.which(a, "floor", "sum"), variable=goal.fresh(letters))
        )


def integer_range(goal: Goal, n: str) -> tuple[int | None, int | None]:
    lo, hi, *_ = goal.ctx.box.get(n, REALS)
    return Interval(lo, lo).integer, Interval(hi, hi).integer


def few_values(goal: Goal) -> Iterator[Move]:
    for n in sorted(goal.f.free & goal.ctx.integers):
        lo, hi = integer_range(goal, n)
        if lo is not None and hi is not None and 0 < hi - lo < FEW:
            yield from goal.attempt(about("split", Fact(variable(n) - (lo + hi + 1) // 2, NONNEGATIVE)))
            return


def narrow_ranges(goal: Goal) -> Iterator[Move]:
    """An integer between bounds that differ by a small constant, as n is between 2⌊n/2⌋ and 2⌊n/2⌋ + 1."""
    for n in sorted(goal.f.free & goal.ctx.integers):
        span = range_of(goal.ctx, n)
        for low, high in product(span.lower, span.upper):
            width = (high.value - low.value).rational
            if width in (1, 2, 3) and low.value.free and goal.ctx.is_integer(low.value):
                yield from goal.attempt(about("split", Fact(variable(n) - low.value - 1, NONNEGATIVE)))
                return


def first_values(goal: Goal) -> Iterator[Move | None]:
    """Treat the first values of an integer apart: a bound for large values often misses them."""
    integers = sorted(goal.s.free & goal.ctx.integers)
    for count in (1, 8) if integers else ():
        yield None
        for n in integers:
            span = range_of(goal.ctx, n)
            for end, side in [(end, 1) for end in span.lower] + [
                (end, -1) for end in span.upper if count == 1
            ]:
                if goal.ctx.is_integer(end.value) and (count == 1 or not end.value.free):
                    yield from goal.attempt(
                        about("split", Fact((variable(n) - end.value) * side - count, NONNEGATIVE))
                    )
