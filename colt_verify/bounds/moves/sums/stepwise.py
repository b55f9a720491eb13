"""Induction, for whatever grows by steps: sums, products, factorials and powers."""

from collections.abc import Iterator

from colt_verify.bounds.goal import Goal, Move, step
from colt_verify.bounds.moves.algebra import use_hypothesis
from colt_verify.bounds.moves.sums.cutting import align
from colt_verify.checker.bound.expressions import (
    all_atoms,
)
from colt_verify.checker.bound.intervals import NULL
from colt_verify.checker.bound.ranges import range_of

_STEPWISE = ("sum", "prod", "factorial", "binomial", "pow")


def induction(goal: Goal) -> Iterator[Move]:
    """First those whose step can use the hypothesis at once."""
    stepwise = [a for a in goal.atoms if a.op in _STEPWISE]
    stepwise = stepwise or [a for a in goal.atoms if a.op == "exp" and goal.signs == NULL]
    limits = frozenset().union(*(u.free for a in stepwise for u in (a.args[2:] or a.args)))
    assumed = (a.free for fact in goal.ctx.facts for a in all_atoms(fact.term) if a.op in _STEPWISE)
    in_terms = (a.args[1].free for a in stepwise if a.args[2:])
    doubtful = []
    for n in sorted((limits & goal.ctx.integers).difference(*assumed, *in_terms)):
        span = range_of(goal.ctx, n)
        for side, bounds in (("lower", span.lower), ("upper", span.upper)):
            starts = sorted(enumerate(bounds), key=lambda pair: -len(pair[1].value.text))
            for move in goal.first(
                *([step("induction", variable=n, side=side, **{side: i})] for i, _ in starts)
            ):
                if further := next(goal.followed(move, _induction_step), None if move.parts else move):
                    yield further
                else:
                    doubtful.append(move)
    yield from doubtful[:1]


def _induction_step(goal: Goal) -> Iterator[Move]:
    for move in align(goal):
        yield from goal.followed(move, _induction_step) if move.parts else [move]
        return
    yield from use_hypothesis(goal)
