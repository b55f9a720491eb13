"""Moves by the sign of a derivative."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from itertools import combinations, pairwise
from typing import NamedTuple

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.algebra import quotient
from colt_verify.bounds.numeric import Point
from colt_verify.checker.bound.calculus import derivative
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    ZERO,
    Expr,
    Unsupported,
    collect,
    constant,
    total,
    variable,
)
from colt_verify.checker.bound.factoring import factor, primitive, shortened
from colt_verify.checker.bound.intervals import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE, REALS
from colt_verify.checker.bound.ranges import Solved, range_of, solve
from colt_verify.checker.bound.rules import Step
from colt_verify.formulas.evaluate import to_fraction


class View(NamedTuple):
    """The goal, perhaps divided by a positive term, as a function g of x."""

    before: tuple[Step, ...]
    g: Expr
    x: str
    slope: Expr


@lru_cache(maxsize=256)
def views(goal: Goal) -> list[View]:
    """The goal itself, and its quotients that leave a logarithm or an exponential alone, so that the
    derivative loses it. Those with the simplest derivatives come first.
    """
    found = []
    for x in sorted(goal.f.free):
        groups = collect(goal.f, lambda a, x=x: x in a.free and a.op in ("ln", "exp"))  # type: ignore[misc]
        divisors = [ONE]
        for m, c in groups.items() if groups.keys() != {()} else ():
            exponential = Expr([(tuple(power for power in m if power[0].op == "exp"), 1)])
            if x in (divisor := primitive(c * exponential)[1]).free and (
                m or any(a.op == "exp" for k in groups for a, _ in k)
            ):
                divisors.append(divisor * goal.sign(divisor))
        for divisor in list(dict.fromkeys(filter(None, divisors)))[:4]:
            with suppress(Unsupported):
                g, before = goal.f, tuple[Step, ...]()
                if divisor != ONE:
                    if any(a.op == "sum" for a in divisor.atoms) or not goal.plausible(divisor, POSITIVE):
                        continue
                    g = total(Expr([(m, 1)]) * quotient(goal, c, divisor) for m, c in groups.items())
                    before = (step("scale", times=divisor, term=g),)
                found.append(View(before, g, x, shortened(derivative(g, x))))
    powers = [power for fact in goal.ctx.facts for m, _ in fact.term.terms for power in m]
    tangle = {x: 10 * sum(x in a.free and (a, q) != (x, 1) for a, q in powers) for x in goal.f.free}
    return sorted(found, key=lambda view: _size(view.slope) + 20 * len(view.before) + tangle[view.x])


def _size(u: Expr) -> float:
    return len(u.text) / 4 + 40 * sum(a.op in ("ln", "exp") and bool(a.free) for a in u.atoms)


def _ends(goal: Goal, x: str, side: str) -> tuple[list[int], list[int]]:
    """The bounds on one side that are the tightest at every sample point, and at some."""
    bounds: tuple[Solved, ...] = getattr(range_of(goal.ctx, x), side)
    sign = 1 if side == "lower" else -1
    always, sometimes = [], []
    for i, end in enumerate(bounds):
        looser = [
            any(point(other.value) * sign > point(end.value) * sign for other in bounds)
            for point in goal.points
        ]
        always += [i] * (not any(looser))
        sometimes += [i] * (not all(looser))
    return always, sorted(sometimes, key=lambda i: -len(bounds[i].value.text))


def monotone(goal: Goal, only: View | None = None) -> Iterator[Move]:
    done: set[object] = set()
    for before, _, x, slope in [only] if only else views(goal):
        seen = goal.seen(slope) & NONZERO
        for side in [
            side for side, against in (("lower", NEGATIVE), ("upper", POSITIVE)) if not seen & against
        ]:
            if (x, side, bool(before)) in done:
                continue
            bounds: tuple[Solved, ...] = getattr(range_of(goal.ctx, x), side)
            always, sometimes = _ends(goal, x, side)
            plans = []
            for i in always or sometimes if bounds else [None]:
                is_open = i is None or not bounds[i].signs & NULL
                for limit in (False, True)[: 1 + (is_open and i is not None)]:
                    for strict in (False, True)[: 1 + (is_open and goal.signs == POSITIVE)]:
                        plans.append(
                            [
                                *before,
                                step(
                                    "monotone", variable=x, side=side, limit=limit, strict=strict, **{side: i}
                                ),
                            ]
                        )
            for move in goal.first(*plans):
                done.add((x, side, bool(before)))
                yield move
            if not always and (x, side) not in done:
                done.add((x, side))
                for i, j in list(combinations(sometimes, 2))[:1]:
                    yield from goal.attempt(
                        about("split", Fact(bounds[i].value - bounds[j].value, NONNEGATIVE))
                    )


def concave(goal: Goal) -> Iterator[Move]:
    for before, _, x, slope in views(goal):
        span = range_of(goal.ctx, x)
        if (
            span.lower
            and span.upper
            and not goal.sign(slope)
            and not goal.seen(derivative(slope, x)) & POSITIVE
        ):
            ends = [(i, j) for i in _ends(goal, x, "lower")[1] for j in _ends(goal, x, "upper")[1]]
            yield from goal.first(
                *([*before, step("concave", variable=x, lower=i, upper=j)] for i, j in ends)
            )


def turning_points(goal: Goal) -> Iterator[Move]:
    """Split where a derivative vanishes: first at a minimum, then where the goal is an equality."""
    found: dict[tuple[str, Expr], tuple[int, Expr, View]] = {}
    for view in views(goal):
        _, g, x, slope = view
        for t in [] if goal.sign(slope) else _special_values(goal, x, slope):
            gap = variable(x) - t
            if goal.seen(gap) & NONZERO == NONZERO and _vanishes_at(goal, slope, x, t):
                rank = 0 if goal.sign(gap * slope) > 0 else 1 if _vanishes_at(goal, g, x, t) else 2
                key, entry = (x, primitive(gap)[1]), (rank + (len(t.text) > 120), gap, view)
                found[key] = min(found.get(key, entry), entry, key=lambda row: row[0])
    for _, gap, view in sorted(found.values(), key=lambda row: (row[0], len(row[1].text)))[:3]:
        for move in goal.attempt(about("split", Fact(gap, NONNEGATIVE))):
            for side in range(len(move.parts)):
                move = next(goal.followed(move, partial(monotone, only=view), side), move)
            yield move


def _vanishes_at(goal: Goal, u: Expr, x: str, t: Expr) -> bool:
    values = [Point({**point.values, x: point(t)}, point.longest_sum)(u) for point in goal.points[:6]]
    return any(value.is_finite() for value in values) and not any(value > 0 or value < 0 for value in values)


def _special_values(goal: Goal, x: str, slope: Expr) -> list[Expr]:
    roots = [p for p, e in factor(slope)[1] if e > 0]
    roots += [a.args[0] - int(a.op == "ln") for a in goal.atoms if a.op in ("ln", "exp")]
    solved = [solve(goal.ctx, Fact(p, NULL), x) for p in roots if x in p.free]
    others = [variable(y) for y in sorted(goal.f.free - {x})]
    simple = [ZERO, ONE, constant(Fraction(1, 2)), *others, *(ONE - y for y in others), *(-y for y in others)]
    return list(dict.fromkeys(simple + [root.value for root in solved if root]))


def near_the_ends(goal: Goal) -> Iterator[Move]:
    """In one variable: cut off an end that boxes cannot settle, so close to it that a view is monotone."""
    if len(goal.f.free) != 1:
        return
    (x,) = goal.f.free
    points = sorted(goal.points, key=lambda point: point.values[x].mid())
    lo, hi, lo_open, hi_open = goal.ctx.box.get(x, REALS)
    for ordered, is_open in (
        (points[::-1], hi_open or not hi.is_finite()),
        (points, lo_open or not lo.is_finite()),
    ):
        terms = ordered[0].terms(goal.f)
        if not is_open and sum(terms) > sum(map(abs, terms)) * 1e-12:
            continue
        cuts: list[tuple[int, Fraction, Fraction]] = []
        for view in views(goal):
            signed = [(point, sign) for point in ordered if (sign := point.sign(view.slope) & NONZERO)]
            turn = next((k for k, (a, b) in enumerate(pairwise(signed)) if a[1] != b[1]), None)
            if turn:
                a, b = (to_fraction(signed[k][0].values[x]) for k in (max(0, turn - 8), turn - 1))
                cuts.append((turn, a, b))
        for _, a, b in sorted(cuts, reverse=True)[:1] + cuts[:1]:
            yield from goal.attempt(
                about("split", Fact(variable(x) - simplest_between(a, b, toward=b), NONNEGATIVE))
            )
            break


def simplest_between(a: Fraction, b: Fraction, toward: Fraction) -> Fraction:
    """A short decimal between a and b, as near to `toward` as its length allows."""
    lo, hi = sorted((a, b))
    unit = Fraction(10) ** (len(str(int(abs(toward)))))
    while lo < hi:
        unit /= 10
        for q in (toward // unit * unit, -(-toward // unit) * unit):
            if lo <= q <= hi and q:
                return q
    return lo


def halves(goal: Goal) -> Iterator[Move]:
    """Split at a plain value, on one side of which a derivative keeps its sign."""
    tried = set()
    for _, _, x, slope in views(goal):
        if goal.sign(slope):
            continue
        for y in sorted(goal.f.free, key=lambda y: y != x):
            for t in (1, Fraction(1, 2), 0, 2, 3, Fraction(1, 4), 10):
                gap = variable(y) - t
                sides = [
                    [point for point in goal.points if point.sign(gap) == sign]
                    for sign in (POSITIVE, NEGATIVE)
                ]
                if (
                    (x, y) not in tried
                    and min(map(len, sides)) > 8
                    and any(goal.seen(slope, side) & NONZERO != NONZERO for side in sides)
                ):
                    tried.add((x, y))
                    yield from goal.attempt(about("split", Fact(gap, NONNEGATIVE)))
