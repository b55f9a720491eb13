"""Moves that close a goal: polynomial arithmetic and interval arithmetic. A costly failure yields None."""

from collections.abc import Iterator
from random import Random

from colt_verify.bounds.goal import Goal, Move, step
from colt_verify.bounds.refuting import Descent
from colt_verify.bounds.sampling import GUIDE_SUM, sampler
from colt_verify.checker.bound.expressions import all_atoms, single
from colt_verify.checker.bound.intervals import NULL
from colt_verify.checker.bound.polynomial import ALGEBRAIC


def is_algebraic(goal: Goal) -> bool:
    return all(a.op in ALGEBRAIC or not a.free for a in goal.atoms)


def _arithmetic(goal: Goal, tangents: bool, seconds: float) -> Iterator[Move]:
    atoms = all_atoms(*goal.s.terms)
    for integers in (False, True)[: 1 + any(goal.ctx.is_integer(single(a)) for a in atoms)]:
        yield from goal.attempt(
            step("arithmetic", tangents=tangents, integers=integers), seconds=seconds / (1 + integers)
        )


def algebraic(goal: Goal) -> Iterator[Move]:
    if is_algebraic(goal) or (
        all(a.op not in ("exp", "ln") for a in goal.atoms if a.free)
        and any(a.op == "abs" for a in goal.atoms)
    ):
        yield from _arithmetic(goal, False, 0.25)


def tangents(goal: Goal) -> Iterator[Move | None]:
    yield from _arithmetic(goal, True, 0.2)
    yield None


class Hopeless(Exception):
    """The goal is false, though it held at the sample points."""


def doubt(goal: Goal) -> Iterator[Move]:
    """Before spending more on a goal, look harder for a point at which it fails."""
    if next(Descent(sampler(goal.s), goal.s.goal, Random(2), GUIDE_SUM, goal.deadline).failures(100), None):
        raise Hopeless
    yield from ()


def constant(goal: Goal) -> Iterator[Move]:
    if not goal.f.free and goal.f.rational is None:
        yield from goal.attempt(step("intervals", boxes=1))


def _suits_boxes(goal: Goal) -> bool:
    """Boxes never settle a point of equality."""
    if len(goal.f.free or goal.s.free) > 3 or goal.f.free <= goal.ctx.integers:
        return len(goal.f.free or goal.s.free) <= 3
    return not any(
        point.sign(goal.f) in (0, NULL) and point(goal.f).is_finite() and abs(point(goal.f)) < 1e-60
        for point in goal.points
    )


def few_boxes(goal: Goal) -> Iterator[Move]:
    if len(goal.f.free) == 1 and _suits_boxes(goal):
        yield from goal.attempt(step("intervals", boxes=40))


def boxes(goal: Goal) -> Iterator[Move | None]:
    if _suits_boxes(goal):
        yield from goal.attempt(step("intervals", boxes=400), seconds=0.3)


def long_runs(goal: Goal) -> Iterator[Move | None]:
    yield from [None] * 2
    if _suits_boxes(goal):
        yield from goal.attempt(step("intervals", boxes=10_000), seconds=1.5)
    yield None
    yield from _arithmetic(goal, not is_algebraic(goal), 1.5)
