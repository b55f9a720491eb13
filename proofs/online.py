"""The mistake-bound model, and what it gives in the PAC model."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import Any

import z3
from z3 import And, If, Implies, Not, Or, Reals

from colt_verify.concepts.samples import ones
from colt_verify.learners.arithmetic import where
from colt_verify.learners.batch.failure import Task, uniform
from colt_verify.learners.batch.geometric import Interval
from colt_verify.learners.bounds import approximately, rounded
from colt_verify.learners.examples import Concept
from colt_verify.learners.online.adversary import Disjunction, Game, cube, monotone_disjunctions, worst_case
from colt_verify.learners.online.conversions import FirstSurvivor, LongestSurvivor, survived
from colt_verify.learners.online.protocol import Conservative, State
from colt_verify.learners.online.version_space import Halving, Optimal
from colt_verify.learners.online.winnow import Elimination, Winnow1, Winnow2
from colt_verify.learners.pac import ExampleOracle, OutOfExamples
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.learner_checks import EstimatedFailure, MistakeBound
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import as_real

from .occam import RANGES
from .winnow import WINNOW1, WINNOW2, literals_run_out, winnow1_potential, winnow2_potential

STATE, POINT, BOOL = z3.DeclareSort("State"), z3.DeclareSort("Instance"), z3.BoolSort()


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


def elimination_games(bound: str) -> MistakeBound:
    def game(n: int) -> Game:
        sets = [tuple(ones(mask)) for mask in range(1 << n)]
        return Game(Elimination(n), (Disjunction(*sides) for sides in product(sets, sets)), cube(n))

    return MistakeBound(game, bound, values={"n": range(1, 5)}, deep={"n": range(1, 6)})


def elimination(bound: str) -> Check:
    script = partial(literals_run_out, make=Elimination, bound=bound)
    scope = f"at most {bound} mistakes, the first of which drops n literals, for every n, target and sequence"
    return Corroborated(Derivation(script, scope=scope), elimination_games(bound))


class Backward(Winnow1):
    """A near miss: a false positive zeroes the features that are off."""

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(label, where(x, 2 * w, w), where(x, w, 0))


class Stalls(Winnow1):
    """A near miss: a promotion adds 1."""

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(x, where(label, w + 1, 0), w)


def winnow1_games(make: Callable[[int], Winnow1]) -> MistakeBound:
    return MistakeBound(
        lambda n, k: Game(make(n), monotone_disjunctions(n, k), cube(n)),
        WINNOW1,
        values={"n": range(1, 5), "k": [1, 2]},
        deep={"n": range(1, 7)},
    )


def winnow1_steps(make: Callable[[Any], Winnow1]) -> Check:
    def holds(w: Any, x: tuple[int, ...]) -> bool:
        learner, n = make(len(x)), len(x)
        before = learner.start() * w
        after = learner.update(before, x, label := not learner.predict(before, x))
        doubled = all(new == 2 * old < 2 * n for new, old, on in zip(after, w, x, strict=True) if on)
        return bool(doubled and sum(after) < sum(w) + n if label else sum(after) <= sum(w) - n)

    return Corroborated(
        Derivation(
            partial(winnow1_potential, make=make),
            scope="relevant weights stay positive, only weights below n are doubled, promotions ≤ k⌈lg n⌉ "
            "and eliminations ≤ promotions + 1, for every n, k, target and sequence",
        ),
        Exhaustive(
            lambda n: ({"w": w, "x": x} for w in product((0, 1, 2, 4), repeat=n) for x in cube(n)),
            holds,
            sizes=range(1, 4),
            deep=[4, 5],
            scope="every mistake with up to {n} weights of at most 4",
        ),
    )


def winnow1(make: Callable[[Any], Winnow1]) -> Check:
    script = partial(winnow1_potential, make=make, bound=WINNOW1)
    scope = f"at most {WINNOW1} mistakes, for every n, k, target and sequence"
    return Corroborated(Derivation(script, scope=scope), winnow1_games(make))


def winnow2(make: Callable[[Any, Any, Any], Winnow2]) -> Check:
    def game(n: int, delta: Fraction, theta: int, mu: int) -> Game:
        """The target needs 1/δ of the first μ/δ features."""
        voters = int(mu / delta)
        return Game(
            make(n, 1 + Fraction(delta) / 2, theta), [lambda x: sum(x[:voters]) * delta >= 1], cube(n)
        )

    values = {"n": [2, 3], "delta": [Fraction(1), Fraction(1, 2)], "theta": [1, 3], "mu": [1]}
    return Corroborated(
        Derivation(
            partial(winnow2_potential, make=make, bound=WINNOW2),
            scope=f"at most {WINNOW2} mistakes, where mu is Σμ_i, for all parameters and sequences",
        ),
        MistakeBound(game, WINNOW2, values=values, deep={"n": [2, 3, 4]}),
    )


def printed_winnow2(**at: Any) -> Case:
    def mistakes(alpha: Fraction, theta: int) -> float:
        return worst_case(Game(Winnow2(1, alpha, theta), [Disjunction((0,))], cube(1))).mistakes

    slow = mistakes(Fraction(101, 100), 2)
    repaired = approximately(WINNOW2, {**at, "delta": 1, "theta": 2})
    return {
        "mistakes": mistakes(1 + at["delta"] / 2, at["theta"]),
        "bound": rounded("ceil", WINNOW2.replace("ln(theta)", "ln(delta)"), at),
        "with ln θ, at δ = 1, θ = 2, α = 1.01": f"{slow} mistakes against {repaired:.1f}",
    }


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
        learner = Optimal(targets := [c.__contains__ for c in C], points)
        return (
            worst_case(Game(learner, targets, points)).mistakes == learner.rank(learner.start()) >= d + excess
        )

    return Corroborated(
        Using(
            ["induction"],
            "So the learner's run against that concept is the adversary's run, and it errs on all d points.",
            Valid(contradiction, scope="any deterministic learner errs on each point of a shattered set"),
        ),
        Exhaustive(
            small_classes, holds, sizes=range(1, 4), deep=[4], scope="every class on up to {n} points"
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
        "online.elimination",
        "Elimination learns disjunctions with at most $n + 1$ mistakes. The first drops $n$ literals.",
        elimination("n + 1"),
        source="CS228 Ex 6.8",
        expected="proved",
        near_miss=elimination("n"),
        picture=elimination_games("n + 1").draw,
    ),
    Claim(
        "online.winnow-steps",
        "On a monotone disjunction of at most $k$ variables, Winnow1 never zeroes a relevant weight, "
        "doubles one in each promotion, and promotes no weight of $n$ or more. So it makes at most "
        r"$k\lceil\lg n\rceil$ promotions. A promotion adds less than $n$ to the total weight and an "
        "elimination removes at least $n$, so eliminations exceed promotions by at most 1.",
        winnow1_steps(Winnow1),
        source="CS228 §7.1",
        expected="proved",
        near_miss=winnow1_steps(Stalls),
    ),
    Claim(
        "online.winnow",
        r"Winnow1 makes at most $2k\lceil\lg n\rceil + 1$ mistakes on a monotone disjunction of at most $k$ "
        "of $n$ variables.",
        winnow1(Winnow1),
        source="CS228 Prop 7.1",
        expected="proved",
        near_miss=winnow1(Backward),
        picture=winnow1_games(Winnow1).draw,
    ),
    Claim(
        "online.winnow2.as-printed",
        r"For any $\alpha > 1$, Winnow2 makes at most "
        r"$8n/(\delta^2\theta) + (5/\delta + 14\ln\delta/\delta^2)\sum_i \mu_i$ mistakes, where "
        r"$\mu_i \ge \theta$.",
        Instance(
            {"n": 1, "mu": 1, "theta": 1, "delta": Fraction(1, 4)},
            lambda mistakes, bound, **_: mistakes <= bound,
            measure=printed_winnow2,
            scope="ln δ should be ln θ, and makes the bound negative; even with ln θ, α is not free",
        ),
        source="CS228 §7.1",
        expected="false",
        erratum=Erratum("slip", "online.winnow2"),
    ),
    Claim(
        "online.winnow2",
        r"Let $\mu_i \ge 0$ and $0 < \delta \le 1$, with $\mu \cdot x \ge 1$ on positives and "
        r"$\mu \cdot x \le 1 - \delta$ on negatives. With $\alpha = 1 + \delta/2$ and $\theta \ge 1$, "
        r"Winnow2 makes at most $8n/(\delta^2\theta) + (5/\delta + 14\ln\theta/\delta^2)\sum_i \mu_i$ "
        "mistakes.",
        winnow2(Winnow2),
        source="Littlestone; CS228 §7.1",
        expected="proved",
        near_miss=winnow2(lambda n, alpha, theta: Winnow2(n, (99 + alpha) / 100, theta)),  # α is not free
    ),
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
    Claim(
        "online.vc-lower",
        "The mistake bound of every deterministic learner is at least the VC dimension of the class.",
        vc_lower(),
        source="CS228 §9.3",
        expected="proved",
        near_miss=vc_lower(excess=1),
    ),
]
