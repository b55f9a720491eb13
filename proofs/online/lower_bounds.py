"""Mistakes that no learner can avoid."""

import z3
from z3 import And, If, Implies, Not, Or

from colt_verify import AllOf, Claim, Corroborated, Exhaustive, Using, Valid
from colt_verify.concepts.samples import ones
from colt_verify.learners import Game, Interval, Optimal, worst_case
from colt_verify.solvers.smt import Expr
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from .any_learner import BOOL, POINT, STATE, AnyLearner, small_classes


def bisection(sort: Expr) -> Check:
    def step() -> Implication:
        """So far the positives lie in [0, low], and the negatives at high or beyond."""
        (low, high, old), (guess, old_label) = z3.Consts("low high old", sort), z3.Bools("guess old_label")
        new = (low + high) / 2
        low2, high2 = If(guess, low, new), If(guess, new, high)

        def separated(low: Expr, high: Expr, x: Expr, label: Expr) -> Expr:
            return And(low >= 0, low < high, label == Interval(0, low)(x), Or(label, x >= high))

        after = [separated(low2, high2, *example) for example in ((old, old_label), (new, Not(guess)))]
        return [separated(low, high, old, old_label)], And(*after)

    def forced(points: int) -> int:
        learner = Optimal(
            [Interval(), *(Interval(a, b) for b in range(points) for a in range(b + 1))], range(points)
        )
        return learner.rank(learner.start())

    return Corroborated(
        Using(
            ["induction"],
            "So every prediction of any number can be contradicted, and one interval fits all the labels.",
            Valid(
                step,
                scope="contradicting the prediction at the midpoint leaves a consistent interval and a gap",
            ),
        ),
        Exhaustive(
            lambda points: [{"points": points, "forced": forced(points)}],
            lambda points, forced: 2**forced > points,
            sizes=range(1, 10),
            scope="intervals on n ≤ {n} points force more than lg n mistakes",
        ),
    )


def vc_lower(excess: int = 0) -> Check:
    def contradiction() -> Implication:
        """Round t shows the t-th point of a shattered set, so some concept has the adversary's labels."""
        learner, t = AnyLearner(), z3.Int("t")
        point, state = z3.Function("point", t.sort(), POINT), z3.Function("state", t.sort(), STATE)
        label, c, d = z3.Function("label", t.sort(), BOOL), z3.Function("c", POINT, BOOL), z3.Int("d")
        guess, against_c = (
            learner.predict(state(t), point(t)),
            learner.update(state(t), point(t), c(point(t))),
        )
        adversary = [label(t) == Not(guess), state(t + 1) == learner.update(state(t), point(t), label(t))]
        shattered = Implies(And(t >= 0, t < d), c(point(t)) == label(t))
        return [*adversary, shattered, t >= 0, t < d + excess], And(
            guess != c(point(t)), state(t + 1) == against_c
        )

    def holds(points: range, C: list[frozenset[int]]) -> bool:
        sets = (frozenset(ones(mask)) for mask in range(1 << len(points)))
        d = max(len(S) for S in sets if len({c & S for c in C}) == 2 ** len(S))
        learner = Optimal([c.__contains__ for c in C], points)
        return learner.rank(learner.start()) >= d + excess

    def is_attained(points: range, C: list[frozenset[int]]) -> bool:
        learner = Optimal(targets := [c.__contains__ for c in C], points)
        return worst_case(Game(learner, targets, points)).mistakes == learner.rank(learner.start())

    return Corroborated(
        Using(
            ["induction"],
            "So the learner's run against that concept is the adversary's run, and it errs on all d points.",
            Valid(contradiction, scope="any deterministic learner errs on each point of a shattered set"),
        ),
        AllOf(
            Exhaustive(
                small_classes,
                holds,
                sizes=range(1, 4),
                deep=[4],
                scope="the game value of every class on up to {n} points",
            ),
            Exhaustive(small_classes, is_attained, sizes=range(1, 4), scope="SOA attains it on up to {n}"),
        ),
    )


CLAIMS = [
    Claim(
        "online.intervals-unbounded",
        "Intervals of the real line have no finite mistake bound.",
        bisection(z3.RealSort()),
        source="CS228 Ex 6.7",
        expected="proved",
        near_miss=bisection(z3.IntSort()),
    ),
    Claim(
        "online.vc-lower",
        "The mistake bound of every deterministic learner is at least the VC dimension of the class.",
        vc_lower(),
        source="CS228 §9.3",
        expected="proved",
        near_miss=vc_lower(excess=1),
    ),
]
