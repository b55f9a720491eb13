"""Interval branch and bound: boxes cover the context, and on each the goal holds or a fact fails."""

from typing import Any

from flint import arb

from colt_verify.checker.bound import intervals
from colt_verify.checker.bound.calculus import derivative
from colt_verify.checker.bound.context import Fact, context
from colt_verify.checker.bound.expressions import Expr, Unsupported
from colt_verify.checker.bound.intervals import REALS, Box, Enclosure, Interval
from colt_verify.checker.bound.normal import domain
from colt_verify.checker.bound.sequents import Sequent
from colt_verify.deadline import Deadline


def covered(s: Sequent, most: int, deadline: Deadline) -> bool:
    """Do at most this many boxes settle the sequent?"""
    f, signs = s.goal
    names = sorted(f.free or s.free)
    facts = [fact for fact in s.ctx.facts if len(fact.term.free) > 1 or len(fact.term.atoms) > 1]
    slopes, smooth = _gradient(f)
    boxes = [({x: s.ctx.box.get(x, REALS) for x in s.free}, 0)]
    for _ in range(most):
        if not boxes:
            break
        deadline.check()
        box, depth = boxes.pop()
        enclose = Enclosure(box)
        if not enclose(f).signs & ~signs or any(not enclose(term).signs & known for term, known in facts):
            continue
        if slopes and all(not enclose(term).signs & ~wanted for term, wanted in smooth):
            gradient = {x: enclose(slope) for x, slope in slopes.items()}
            if not _mean_value_form(f, box, gradient).signs & ~signs:
                continue
        wide = [x for x in names if box[x].lo < box[x].hi]
        if not wide or depth > 60 * len(names):
            return False
        x = wide[depth % len(wide)]
        middle = _middle(box[x])
        for half in (box[x]._replace(hi=middle, hi_open=False), box[x]._replace(lo=middle, lo_open=True)):
            part = intervals.whole(half) if x in s.ctx.integers else half
            boxes += [] if part.empty else [({**box, x: part}, depth + 1)]
    return not boxes


def _gradient(f: Expr) -> tuple[dict[str, Expr], list[Fact]]:
    """The partial derivatives, and the facts that make f defined and differentiable on a box."""
    try:
        needs = [need for x in sorted(f.free) for need in domain(context(), f, smooth_in=x)]
        slopes = {x: derivative(f, x) for x in sorted(f.free)}
    except Unsupported:
        return {}, []
    return (
        ({}, []) if any(where.facts for where, _ in needs) else (slopes, list({fact: 0 for _, fact in needs}))
    )


def _mean_value_form(f: Expr, box: Box, gradient: dict[str, Interval]) -> Interval:
    """f(c) + ∇f(box)·(box - c), with c at the end where f is least if it is monotone."""
    center, change = {}, intervals.exactly(0)
    for x, slope in gradient.items():
        lo, hi, lo_open, hi_open = box[x]
        if slope.lo >= 0 and lo.is_finite() and not lo_open:
            c = lo
        elif slope.hi <= 0 and hi.is_finite() and not hi_open:
            c = hi
        elif lo < (c := _middle(box[x])) < hi:
            pass
        elif lo == hi:
            c = lo
        else:
            return REALS
        center[x] = Interval(c, c)
        change = intervals.plus(change, intervals.times(slope, intervals.plus(box[x], Interval(-c, -c))))
    return intervals.plus(Enclosure(center)(f), change)


def _middle(a: Interval) -> Any:
    """An exact point inside; far apart ends are split by their magnitudes."""
    if a.lo < 0 < a.hi and not (a.lo.is_finite() and a.hi.is_finite()):
        return arb(0)
    if a.lo < 0 and a.hi <= 0:
        return -_middle(intervals.negative(a))
    if not a.hi.is_finite():
        return (a.lo * a.lo + a.lo + 1).mid()
    return ((a.lo * a.hi).sqrt() if a.lo > 0 and a.hi > 16 * a.lo else (a.lo + a.hi) / 2).mid()
