"""The moves worth trying on a goal, the most promising first. Sample points choose; the rules decide."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from colt_verify.bounds.goal import Goal, Move
from colt_verify.bounds.moves import algebra, calculus, cases, estimates, leaves
from colt_verify.bounds.moves.sums import comparing, cutting, known, stepwise
from colt_verify.checker.bound.expressions import Unsupported
from colt_verify.checker.bound.intervals import NONZERO, NULL

Tactic = Callable[[Goal], Iterator[Move | None]]  # None stands for effort spent without a move

# These lose nothing, so a goal that admits one needs no other move.
_FORCED: list[Callable[[Goal], Iterator[Move]]] = [algebra.eliminate, cutting.align, cases.signs_of_arguments]

_INEQUALITY: list[Tactic] = [
    leaves.constant,
    algebra.use_hypothesis,
    algebra.drop_factors,
    cases.signs_of_factors,
    cases.floors,
    cases.narrow_ranges,
    algebra.round_up,
    algebra.forget,
    algebra.logarithms,
    algebra.lone_root,
    estimates.shares,
    cutting.pieces,
    known.closed_forms,
    comparing.known_bounds,
    known.binomial_tails,
    known.series,
    comparing.integrals,
    comparing.simpler_terms,
    cutting.one_term,
    estimates.binomials,
    estimates.factorials,
    leaves.few_boxes,
    calculus.monotone,
    algebra.invert,
    stepwise.induction,
    calculus.turning_points,
    calculus.concave,
    algebra.exponentials,
    leaves.doubt,
    cases.few_values,
    algebra.use_facts,
    estimates.logarithms,
    estimates.exponentials,
    leaves.boxes,
    calculus.near_the_ends,
    algebra.change_variables,
    algebra.squares,
    cases.first_values,
    algebra.contrapose,
    leaves.tangents,
    calculus.halves,
    leaves.long_runs,
]
_EQUATION: list[Tactic] = [
    algebra.use_hypothesis,
    cases.signs_of_factors,
    cases.floors,
    cases.narrow_ranges,
    known.closed_forms,
    known.binomial_tails,
    stepwise.induction,
    algebra.use_facts,
    algebra.logarithms,
    algebra.both_ways,
    cases.few_values,
    cases.first_values,
    leaves.long_runs,
]
_INEQUATION: list[Tactic] = [algebra.one_way, algebra.by_contradiction, leaves.long_runs]
_NO_POINTS: list[Tactic] = [
    algebra.absurd,
    cases.floors,
    leaves.tangents,
    algebra.contrapose,
    leaves.boxes,
    leaves.long_runs,
]


def moves(goal: Goal) -> Iterator[Move | None]:
    yield from leaves.algebraic(goal)
    for forced in _FORCED:
        with suppress(Unsupported):
            if move := next(forced(goal), None):
                yield move
                yield from cases.unsettled(goal, move)
                return
    tactics = {NULL: _EQUATION, NONZERO: _INEQUATION}.get(goal.signs, _INEQUALITY)
    for tactic in tactics if goal.points else _NO_POINTS:
        with suppress(Unsupported):
            yield from tactic(goal)
