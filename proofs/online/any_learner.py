"""An arbitrary deterministic learner for Z3, and all small classes for the search."""

from collections.abc import Iterator

import z3
from z3 import If, Implies

from colt_verify.concepts.samples import ones
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case

STATE, POINT, BOOL = z3.DeclareSort("State"), z3.DeclareSort("Instance"), z3.BoolSort()


class AnyLearner:
    """A learner about which Z3 knows nothing, with a mistake bound M on the target c."""

    predict = z3.Function("predict", STATE, POINT, BOOL)
    update = z3.Function("update", STATE, POINT, BOOL, STATE)
    reaches = z3.Function("reaches", STATE, z3.IntSort(), BOOL)  # this state, with so many mistakes

    def start(self) -> Expr:
        return z3.Const("start", STATE)

    def plays(self, state: Expr, made: Expr, x: Expr, label: Expr, M: Expr) -> list[Expr]:
        after = self.update(state, x, label), made + If(self.predict(state, x) != label, 1, 0)
        bounded = (Implies(self.reaches(s, count), count <= M) for s, count in ((state, made), after))
        return [
            self.reaches(self.start(), 0),
            Implies(self.reaches(state, made), self.reaches(*after)),
            *bounded,
        ]


def one_round() -> tuple[AnyLearner, Expr, Expr, Expr, Expr, Expr]:
    made, M = z3.Ints("made M")
    return AnyLearner(), z3.Const("state", STATE), made, z3.Const("x", POINT), z3.Bool("label"), M


def small_classes(points: int) -> Iterator[Case]:
    """A concept is the set of its positive points."""
    concepts = [frozenset(ones(mask)) for mask in range(1 << points)]
    for chosen in range(1, 1 << len(concepts)):
        yield {"points": range(points), "C": [concepts[j] for j in ones(chosen)]}
