"""Any online learner can be made conservative, and then learns in the PAC model."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random
from typing import Any

import z3
from z3 import And, If, Implies, Or, Reals

from colt_verify import (
    AllOf,
    Bound,
    Claim,
    Corroborated,
    Derivation,
    Erratum,
    EstimatedFailure,
    Exhaustive,
    Instance,
    Using,
    Valid,
)
from colt_verify.concepts.samples import ones
from colt_verify.learners import (
    Conservative,
    Disjunction,
    Elimination,
    ExampleOracle,
    FirstSurvivor,
    Game,
    Halving,
    LongestSurvivor,
    Task,
    cube,
    uniform,
    worst_case,
)
from colt_verify.learners.arithmetic import where
from colt_verify.learners.bounds import rounded
from colt_verify.learners.examples import Concept
from colt_verify.learners.online.conversions import survived
from colt_verify.learners.online.protocol import State
from colt_verify.learners.pac import OutOfExamples
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import as_real

from ..common.sample_size import RANGES
from .any_learner import one_round, small_classes


class Forgetful(Conservative):
    """A near miss: it undoes the change after a false positive too."""

    def correct(self, state: State, x: Any, label: bool) -> State:
        return where(label, self.learner.update(state, x, label), state)


def conservative(wrap: type[Conservative]) -> Check:
    def simulation() -> Implication:
        learner, state, made, x, label, M = one_round()
        wrapper = wrap(learner)
        wrong, after = wrapper.predict(state, x) != label, wrapper.update(state, x, label)
        kept = And(learner.reaches(after, made + If(wrong, 1, 0)), made <= M, Or(wrong, after == state))
        return learner.plays(state, made, x, label, M), And(
            learner.reaches(wrapper.start(), 0), Implies(learner.reaches(state, made), kept)
        )

    def holds(points: range, C: list[frozenset[int]]) -> bool:
        learner = Halving(targets := [c.__contains__ for c in C])
        plain, wrapped = (
            worst_case(Game(each, targets, points)).mistakes for each in (learner, wrap(learner))
        )
        return wrapped <= plain

    return Corroborated(
        Using(
            ["induction"],
            "So whatever the wrapper reaches, the learner reaches on some sequence, with as many mistakes.",
            Valid(
                simulation, scope="for any learner, each step of the wrapper is one of the learner, or none"
            ),
        ),
        Exhaustive(
            small_classes, holds, sizes=range(1, 4), scope="halving, for every class on up to {n} points"
        ),
    )


def streaks_add_up(proof: Proof) -> Expr:
    (t, made, streak, longest, M, s), wrong = Reals("t made streak longest M s"), z3.Bool("wrong")
    streak2 = survived(streak, wrong)
    proof.induction(
        "each example is a mistake, or counts toward the streak of one of the hypotheses",
        And(made >= 0, streak >= 0, streak <= longest, t <= made * (longest + 1) + streak),
        state=(t, made, streak, longest),
        start=(0, 0, 0, 0),
        after=(t + 1, made + as_real(wrong), streak2, If(streak2 > longest, streak2, longest)),
        inputs=[wrong],
    )
    return Implies(made <= M, And(longest * (M + 1) >= t - M, Implies(t >= (M + 1) * s, longest > s - 1)))


STREAKS = Derivation(
    streaks_add_up,
    scope="after t examples and at most M mistakes some hypothesis has survived (t − M)/(M + 1) of them, "
    "and so s of (M + 1)s",
)


def last_hypothesis_is_exact() -> Implication:
    learner, state, made, x, label, M = one_round()
    return [*learner.plays(state, made, x, label, M), learner.reaches(state, M), made == M], (
        learner.predict(state, x) == label
    )


def every_run(learn: Callable[..., Concept], task: Task) -> Iterator[tuple[Concept, Sequence[Any]]]:
    """Each output of a PAC learner, with the points that lead to it."""
    prefixes: list[tuple[Any, ...]] = [()]
    while prefixes:
        drawn = prefixes.pop()
        examples = iter(task.sample(drawn))
        try:
            yield learn(ExampleOracle(lambda rng: next(examples), Random(0), len(drawn))), drawn  # noqa: B023
        except OutOfExamples:
            prefixes += [(*drawn, x) for x in task.distribution]


def to_pac(streak: str) -> Check:
    def outcome(M: int) -> Iterator[Case]:  # halving on all functions of M points errs once on each
        learner = Halving(frozenset(ones(mask)).__contains__ for mask in range(1 << M))
        task, eps, delta = Task(lambda x: False, uniform(range(M))), Fraction(2, 5), Fraction(1, 4)
        runs = list(every_run(lambda oracle: FirstSurvivor(learner, M)(oracle, M, eps, delta), task))
        failure = sum(Fraction(1, M ** len(drawn)) for h, drawn in runs if task.error(h) > eps)
        s = rounded("ceil", streak, {"M": M, "eps": eps, "delta": delta})
        yield {
            "M": M,
            "s": s,
            "eps": eps,
            "longest": max(len(drawn) for _, drawn in runs),
            "failure": failure,
        }

    return Corroborated(
        Using(
            ["independence", "the union bound"],
            "Only the first M hypotheses can be bad, and each of those survives s fresh examples with "
            "probability at most (1 − ε)^s.",
            AllOf(
                STREAKS,
                Valid(last_hypothesis_is_exact, scope="after M mistakes the hypothesis is the target"),
                Bound("M*(1-eps)^s <= delta", assume=[*RANGES, "M >= 1", f"s >= {streak}"], integers="M"),
            ),
        ),
        Exhaustive(
            outcome,
            lambda M, s, eps, longest, failure: longest <= (M + 1) * s and failure <= M * (1 - eps) ** s,
            sizes=[1, 2],
            scope="every run with halving on all functions of up to {n} points",
        ),
    )


def examples_drawn(M: int, eps: Fraction, delta: Fraction) -> Case:
    """On one point, with a first guess that is wrong."""
    rule = FirstSurvivor(Halving([lambda x: False, lambda x: True]), M)
    rule(oracle := ExampleOracle(lambda rng: (0, False), Random(0)), 1, eps, delta)
    return {"s": rule.streak(eps, delta), "examples": oracle.calls}


def longest_survivor(examples: str) -> Check:
    rule, eps, delta = LongestSurvivor(Elimination(3), M=4), Fraction(1, 5), Fraction(1, 5)
    return Corroborated(
        Using(
            ["independence", "the union bound"],
            "Each of the M + 1 hypotheses is bad and survives s fresh examples with probability at most (1 "
            "− ε)^s.",
            AllOf(
                STREAKS,
                Bound(
                    "(M+1)*(1-eps)^s <= delta",
                    assume=[*RANGES, "M >= 0", f"t >= {examples}", "s*(M+1) >= t - M"],
                    integers="M",
                ),
            ),
        ),
        EstimatedFailure(
            lambda sample: rule(iter(sample).__next__, 3, eps, delta),
            Task(Disjunction((0,)), uniform(cube(3))),
            "M + ((M+1)/eps)*ln((M+1)/delta)",
            trials=60,
            values={"M": rule.M, "eps": eps, "delta": delta},
        ),
    )


CLAIMS = [
    Claim(
        "online.conservative",
        "Undoing a deterministic learner's change of state after each right prediction keeps its mistake "
        "bound.",
        conservative(Conservative),
        source="CS228 Prop 7.3",
        expected="proved",
        near_miss=conservative(Forgetful),
    ),
    Claim(
        "online.to-pac.as-printed",
        r"With mistake bound $M$, stopping once a hypothesis survives $s = (1/\epsilon)\ln(M/\delta)$ "
        "examples takes at most $Ms$ examples.",
        Instance(
            {"M": 1, "eps": Fraction(1, 4), "delta": Fraction(1, 4)},
            lambda M, eps, delta, s, examples: examples <= M * s,
            measure=examples_drawn,
            scope="on one point, with a first guess that is wrong, it takes more",
        ),
        source="CS228 Prop 7.4 proof",
        expected="false",
        erratum=Erratum("slip", "online.to-pac"),
    ),
    Claim(
        "online.to-pac",
        r"Run a conservative learner with mistake bound $M \ge 1$ until a hypothesis survives "
        r"$s = (1/\epsilon)\ln(M/\delta)$ examples. That takes at most $(M+1)\lceil s \rceil$ examples, and "
        r"fails with probability at most $M(1-\epsilon)^s \le \delta$.",
        to_pac("ln(M/delta)/eps"),
        source="CS228 Prop 7.4",
        expected="proved",
        near_miss=to_pac("ln(1/delta)/eps"),
    ),
    Claim(
        "online.longest-survivor",
        r"After $t \ge M + ((M+1)/\epsilon)\ln((M+1)/\delta)$ examples, the longest-lived hypothesis of a "
        "conservative learner with mistake bound $M$ has survived at least $(t-M)/(M+1)$ of them. With "
        r"probability at least $1 - \delta$ its error is at most $\epsilon$.",
        longest_survivor("M + ((M+1)/eps)*ln((M+1)/delta)"),
        source="CS228 Prop 7.5",
        expected="proved",
        near_miss=longest_survivor("M + (1/eps)*ln((M+1)/delta)"),
    ),
]
