"""The moves worth trying on a goal, the most promising first. Sample points choose; the rules decide."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from colt_verify.bounds.goal import Goal, Move
from colt_verify.bounds.moves import algebra, calculus, cases, estimates, leaves, sums
from colt_verify.checker.bound.expressions import Unsupported
from colt_verify.checker.bound.intervals import NONZERO, NULL

Tactic = Callable[[Goal], Iterator[Move | None]]

_INEQUALITY: list[Tactic] = [
    leaves.constant,
    algebra.drop_factors,
    leaves.algebraic,
    sums.align,
    algebra.use_hypothesis,
    cases.signs_of_arguments,
    cases.floors,
    algebra.forget,
    algebra.logarithms,
    sums.closed_forms,
    estimates.stirling,
    leaves.few_boxes,
    calculus.monotone,
    sums.induction,
    calculus.turning_points,
    calculus.concave,
    cases.few_values,
    algebra.use_facts,
    sums.binomial_tails,
    sums.integrals,
    estimates.logarithms,
    estimates.exponentials,
    leaves.boxes,
    calculus.near_the_ends,
    algebra.change_variables,
    algebra.squares,
    cases.first_values,
    algebra.contrapose,
    leaves.tangents,
    sums.peel,
    calculus.halves,
    leaves.long_runs,
]
_EQUATION: list[Tactic] = [
    leaves.algebraic,
    sums.align,
    algebra.use_hypothesis,
    cases.signs_of_arguments,
    cases.floors,
    sums.closed_forms,
    sums.induction,
    algebra.use_facts,
    algebra.logarithms,
    algebra.both_ways,
    cases.few_values,
    leaves.long_runs,
]
_INEQUATION: list[Tactic] = [algebra.one_way, leaves.algebraic, cases.signs_of_arguments, algebra.by_contradiction]
_NO_POINTS: list[Tactic] = [leaves.algebraic, algebra.absurd, cases.floors, leaves.tangents, algebra.contrapose, leaves.boxes, leaves.long_runs]


def moves(goal: Goal) -> Iterator[Move | None]:
    for move in algebra.eliminate(goal):
        yield move
        yield from leaves.algebraic(goal)
        return
    tactics = {NULL: _EQUATION, NONZERO: _INEQUATION}.get(goal.signs, _INEQUALITY)
    for tactic in tactics if goal.points else _NO_POINTS:
        with suppress(Unsupported):
            yield from tactic(goal)
