"""Points of a context, over many scales and on its boundaries.

The variables are ordered so that each has bounds in terms of the earlier ones. A gene places a variable
within its bounds, so a point on a boundary stays on it when an earlier variable moves.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import NamedTuple

from flint import arb

from colt_verify.bounds.numeric import Ball, Point
from colt_verify.checker.bound.context import Context
from colt_verify.checker.bound.expressions import all_atoms
from colt_verify.checker.bound.intervals import NULL
from colt_verify.checker.bound.ranges import Range, Solved, range_of
from colt_verify.checker.bound.sequents import Sequent, tidied

GUIDE_POINTS = 90
GUIDE_SUM = 40  # the longest sum that a guiding point evaluates

_ANCHORS = (0, 1, 0.5, 2, -1)


class Gene(NamedTuple):
    """An offset of 10^size, upward from the lower end or downward from the upper one, or beside an anchor."""

    upward: bool
    size: float  # -inf for no offset
    relative: bool  # to the size of the end
    anchor: int | None  # a constant, or an earlier variable


def random_gene(rng: Random, spread: float) -> Gene:
    roll = rng.random()
    size = -math.inf if roll < 0.2 else rng.gauss(0, 0.7) if roll < 0.65 else rng.uniform(-spread, spread)
    return Gene(
        rng.random() < 0.5, size, rng.random() < 0.5, rng.randrange(840) if rng.random() < 0.2 else None
    )


@dataclass(frozen=True)
class Sampler:
    ctx: Context
    order: tuple[tuple[str, Range], ...]
    summed: frozenset[str]  # variables in the limits of sums, which must stay small

    def point(self, genes: Sequence[Gene], longest_sum: int, fixed: Sequence[Ball] = ()) -> Point | None:
        """The point with these genes, whose first variables have the `fixed` values, if it is admitted."""
        point = Point({}, longest_sum)
        for i, ((x, span), gene) in enumerate(zip(self.order, genes, strict=True)):
            value = fixed[i] if i < len(fixed) else self._place(point, x, span, gene)
            if value is None or not value.is_finite():
                return None
            point.values[x] = value
        return point if all(map(point.admits, self.ctx.facts)) else None

    def _place(self, point: Point, x: str, span: Range, gene: Gene) -> Ball | None:
        (lo, lo_open), (hi, hi_open) = _tightest(point, span.lower, 1), _tightest(point, span.upper, -1)
        if not all(end is None or end.is_finite() for end in (lo, hi)):
            return None
        integer = x in self.ctx.integers
        if integer:
            lo, hi = (
                None if lo is None else _ceiling(lo, lo_open),
                None if hi is None else -_ceiling(-hi, hi_open),
            )
            lo_open = hi_open = False
        size = gene.size
        if x in self.summed and size > (most := math.log10(point.longest_sum) - 0.2):
            size = most * max(size % 1, size * 7 % 1)
        offset = arb(10.0**size)
        sign = 1 if gene.upward else -1
        if gene.anchor is not None or (lo is None and hi is None):
            anchors = [*map(arb, _ANCHORS), *point.values.values(), *point.values.values()]
            anchor = anchors[(gene.anchor or 0) % len(anchors)]
            value = anchor + sign * offset * (abs(anchor) if gene.relative and anchor != 0 else 1)
            value = value.mid().floor() if integer else value
            if (lo is None or value > lo) and (hi is None or value < hi):
                return value
        sign = 1 if hi is None else -1 if lo is None else sign
        end: Ball = lo if sign > 0 else hi
        is_open = lo_open if sign > 0 else hi_open
        if is_open and size == -math.inf:
            offset = arb(1e-4 if gene.relative else 1)
        if lo is not None and hi is not None:
            offset = (
                (hi - lo + integer) * offset / (1 + offset)
                if gene.relative or not hi - lo > 2 * offset
                else offset
            )
        elif gene.relative and end != 0:
            offset *= abs(end)
        if offset == 0 or not offset.is_finite():
            return end
        return end + sign * offset.mid().floor() if integer else end + sign * offset


def _tightest(point: Point, bounds: Sequence[Solved], sign: int) -> tuple[Ball | None, bool]:
    best, is_open = None, False
    for bound in bounds:
        value = point(bound.value)
        if best is None or not value.is_finite() or (value - best) * sign > 0:
            best, is_open = value, not bound.signs & NULL
    return best, is_open


def _ceiling(x: Ball, strict: bool) -> Ball:
    return (x.upper().floor() + 1).mid() if strict else x.lower().ceil()


def sampler(s: Sequent) -> Sampler:
    limits = (u.free for a in all_atoms(*s.terms) if a.op in ("sum", "prod") for u in a.args[2:])
    return Sampler(s.ctx, _order(s.ctx, s.free), frozenset().union(*limits))


@lru_cache(maxsize=1 << 12)
def _order(ctx: Context, names: frozenset[str]) -> tuple[tuple[str, Range], ...]:
    """Last comes a variable that the facts bound most simply."""
    if not names:
        return ()

    def awkwardness(x: str) -> tuple[object, ...]:
        facts = [fact for fact in ctx.facts if x in fact.term.free]
        powers = [(a, q) for fact in facts for m, _ in fact.term.terms for a, q in m if x in a.free]
        fixed = any(fact.signs == NULL for fact in facts)
        return (
            not fixed,
            fixed and x in ctx.integers,
            sum(power != (x, 1) for power in powers),
            x in ctx.integers,
            x,
        )

    candidates = sorted(names, key=awkwardness)
    x = next((x for x in candidates if not range_of(ctx, x).unsolved), None)
    x = x or min(candidates, key=lambda x: len(range_of(ctx, x).unsolved))
    span = range_of(ctx, x)
    rest = tuple(fact for fact in span.others if fact.term.free)
    return (*_order(tidied(rest, ctx.integers - {x}), names - {x}), (x, span))


def guide(s: Sequent) -> list[Point]:
    """Points at which the search tries a step before it takes it."""
    return _guide(sampler(s))


@lru_cache(maxsize=1 << 10)
def _guide(source: Sampler) -> list[Point]:
    rng, points = Random(0), list[Point]()
    wanted = 1 if not source.order else GUIDE_POINTS * 2 // 3 if len(source.order) == 1 else GUIDE_POINTS
    for attempt in range(4 * wanted):
        genes = [random_gene(rng, (4, 4, 4, 14, 4, 40)[attempt % 6]) for _ in source.order]
        if point := source.point(genes, GUIDE_SUM):
            points.append(point)
        if len(points) == wanted or (attempt > wanted and not points):
            break
    return points
