"""Solving facts for one variable: its lower and upper bounds in terms of the others."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from colt_verify.checker.bound.context import Context, Fact, mirror, product_signs, scaled
from colt_verify.checker.bound.expressions import ZERO, Expr, collect, monomial, raised, total, variable
from colt_verify.checker.bound.factoring import factor, unfactored
from colt_verify.checker.bound.intervals import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.normal import exp, ln, power


class Solved(NamedTuple):
    """The sign of x - value is one of `signs`."""

    value: Expr
    signs: int

    def fact(self, x: Expr) -> Fact:
        return Fact(x - self.value, self.signs).upright


def solve(ctx: Context, fact: Fact, x: str, depth: int = 6) -> Solved | None:
    """A bound on x, defined and true at each point of the context where the fact is."""
    if depth and x in fact.term.free:
        for other in _consequences(ctx, fact, x):
            if x not in (value := variable(x) - other.term).free:
                return Solved(value, other.signs)
            if solved := solve(ctx, other, x, depth - 1):
                return solved
    return None


def _consequences(ctx: Context, fact: Fact, x: str) -> Iterator[Fact]:
    """Forms of the fact in which x is less wrapped up."""
    groups = collect(fact.term, lambda a: x in a.free)
    rest = groups.pop((), ZERO)
    (m, a), *others = groups.items()
    if (slope := ctx.signs(a)) in (POSITIVE, NEGATIVE):
        left, right = Expr([(m, 1)]), -rest * power(ctx, a, -1)
        signs = product_signs(fact.signs, slope)  # of left - right, if there are no others
        (atom, q), *more = m
        if all(
            len(k) == 1 and k[0][0].op == "ln" and k[0][1] == 1 and c in (a, -a) for k, c in groups.items()
        ):
            logs = total(Expr([(k, 1 if c == a else -1)]) for k, c in groups.items())
            yield Fact(exp(ctx, logs) - exp(ctx, right), signs)
        elif others:
            pass
        elif left == variable(x):
            yield Fact(left - right, signs)
        elif not more and q > 0 and q != 1 and _both(ctx, monomial([(atom, 1)]), right, signs, NONNEGATIVE):
            yield Fact(monomial([(atom, 1)]) - power(ctx, right, 1 / Fraction(q)), signs)
        elif (not more or any(b.op == "exp" for b, _ in m)) and _both(ctx, left, right, signs, POSITIVE):
            yield Fact(ln(ctx, left) - ln(ctx, right), signs)
    if simpler := _without_signed_factors(ctx, fact, x):
        yield simpler


def _both(ctx: Context, left: Expr, right: Expr, signs: int, wanted: int) -> bool:
    """Both sides have the wanted signs; the right one does if it is the larger."""
    return ctx.shows(Fact(left, wanted)) and (not signs & POSITIVE or ctx.shows(Fact(right, wanted)))


def _without_signed_factors(ctx: Context, fact: Fact, x: str) -> Fact | None:
    c, factors = factor(fact.term)
    sign, kept = scaled(POSITIVE, c), []
    for p, e in factors:
        if (signs := ctx.signs(raised(p, e))) in (POSITIVE, NEGATIVE):
            sign = product_signs(sign, signs)
        else:
            kept.append((p, e))
    if len(kept) == len(factors) or not c:
        groups = list(collect(fact.term, lambda a: x in a.free))
        if len(groups) != 2 or () in groups or ctx.signs(Expr([(groups[0], 1)])) != POSITIVE:
            return None
        return Fact(fact.term * power(ctx, Expr([(groups[0], 1)]), -1), fact.signs)
    return Fact(unfactored(1, tuple(kept)), fact.signs if sign == POSITIVE else mirror(fact.signs))


@dataclass(frozen=True)
class Range:
    """Consequences of a context: x lies between its bounds, and `others` hold, which do not mention x."""

    lower: tuple[Solved, ...]
    upper: tuple[Solved, ...]
    others: tuple[Fact, ...]
    unsolved: tuple[Fact, ...]  # facts about x that gave no bound


@lru_cache(maxsize=1 << 12)
def range_of(ctx: Context, x: str) -> Range:
    lower, upper, unsolved = [], [], []
    for fact in ctx.facts:
        if x in fact.term.free:
            solved = solve(ctx, fact, x) if fact.signs != NONZERO else None
            if solved is None:
                unsolved.append(fact)
                continue
            if solved.signs in (POSITIVE, NEGATIVE) and x in ctx.integers and ctx.is_integer(solved.value):
                solved = Solved(solved.value + (1 if solved.signs == POSITIVE else -1), solved.signs | NULL)
            lower += [Solved(solved.value, solved.signs | POSITIVE)] if not solved.signs & NEGATIVE else []
            upper += [Solved(solved.value, solved.signs | NEGATIVE)] if not solved.signs & POSITIVE else []
    signs = ctx.signs(variable(x))
    if not signs & NEGATIVE and all(bound.value.free for bound in lower):
        lower.append(Solved(ZERO, signs | POSITIVE))
    others = [fact for fact in ctx.facts if x not in fact.term.free]
    others += [Fact(b.value - a.value, POSITIVE | a.signs & b.signs & NULL) for a in lower for b in upper]
    return Range(tuple(dict.fromkeys(lower)), tuple(dict.fromkeys(upper)), tuple(others), tuple(unsolved))
