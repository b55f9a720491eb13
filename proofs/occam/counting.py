"""Finite classes, and the sizes of two of them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import factorial

import z3
from z3 import And, Bools, Consts, ForAll, If, Implies, Not

from colt_verify import (
    AllOf,
    Bound,
    Claim,
    Corroborated,
    Derivation,
    Erratum,
    Exhaustive,
    FailureBound,
    Instance,
    Using,
    Valid,
)
from colt_verify.concepts.boolean import Term
from colt_verify.concepts.samples import Hypothesis, Sample
from colt_verify.learners import LearningCurve, Task, eliminate, failure_probability, greedy_list, uniform
from colt_verify.learners.arithmetic import total
from colt_verify.learners.batch.elimination import survives
from colt_verify.learners.bounds import holds_at
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import INDEX, subsets

from ..common.cube import all_positive, k_lists, memorize, tables
from ..common.sample_size import RANGES, enough
from ..common.sets import NONE, POINT, VARIABLE, satisfies


def finite_class(examples: str) -> Check:
    in_bits = Bound(
        "(log2(H) + log2(1/delta))/(log2(e)*eps) == (ln(H) + ln(1/delta))/eps", assume=[*RANGES, "H >= 1"]
    )
    small = {"H": [16], "eps": ["1/5", "1/2"], "delta": ["1/100", "1/2"]}
    return Corroborated(
        AllOf(enough(examples, "H", "H >= 1", integers="H"), in_bits),
        FailureBound(memorize, all_positive(2), examples, depends_on="set", values=small),
    )


def some_is_at_most_all(proof: Proof) -> Expr:
    bad, fits = subsets("bad fits")  # one entry for each hypothesis
    proof.within_sum("One hypothesis that is bad and fits counts toward their number", And(bad, fits))
    return Implies(And(bad, fits), total(And(bad, fits)) >= 1)


def error_shells(extra: int = 0) -> Check:
    masses = [Fraction(k, 10) for k in (1, 2, 3, 4)]

    def classes(m: int) -> Iterator[Case]:  # a hypothesis is the set of the points where it errs
        return (
            {"m": m, "H": H, "eps": Fraction(3, 10)} for H in product(range(1, 16, 2), range(2, 16, 3), [12])
        )

    def holds(m: int, H: Sequence[int], eps: Fraction) -> bool:
        task = Task(lambda x: False, dict(enumerate(masses)))
        errors = {h: error for h in H if (error := task.error(lambda x: h >> x & 1)) >= eps}  # noqa: B023

        def unlucky(sample: Sequence[tuple[int, bool]]) -> Hypothesis:  # errs everywhere if a bad h fits
            some_fits = any(all(not h >> x & 1 for x, _ in sample) for h in errors)
            return lambda x: some_fits

        bound = sum((1 - error) ** (m + extra) for error in errors.values())
        return failure_probability(unlucky, task, m, 0, "set") <= bound

    return Corroborated(
        Using(
            ["linearity of expectation", "independence"],
            "Take expectations over the sample: h fits it with probability (1 − err h)^m.",
            Derivation(
                some_is_at_most_all, scope="on every sample, 1[some bad h fits] ≤ Σ over bad h of 1[h fits]"
            ),
        ),
        Exhaustive(
            classes, holds, sizes=[1, 2, 5], scope="classes of 3 hypotheses on 4 points, up to m = {n}"
        ),
    )


def terms_are_distinct() -> Implication:
    plain, negated, plain2, negated2, x = Consts("plain negated plain2 negated2 x", POINT)
    probes = plain, plain2, z3.SetComplement(negated), z3.SetComplement(negated2)
    agree = And(*(satisfies(p, plain, negated) == satisfies(p, plain2, negated2) for p in probes))
    satisfiable = z3.SetIntersect(plain, negated) == NONE
    return [], And(
        If(satisfiable, satisfies(plain, plain, negated), Not(satisfies(x, plain, negated))),
        Implies(And(satisfiable, agree), And(plain == plain2, negated == negated2)),
    )


def nothing_is_dropped() -> Implication:
    value, positive = subsets("value positive")
    return [ForAll([INDEX], Not(positive))], And(survives(value, positive), survives(Not(value), positive))


def conjunctions(count: str) -> Check:
    def outputs(n: int) -> int:  # elimination's, from no positive example or from two
        pairs = ([(x, True), (y, True)] for x in range(1 << n) for y in range(x + 1))
        return len(tables((eliminate(Sample.of(n, pair)) for pair in ([], *pairs)), n))

    return Corroborated(
        AllOf(
            Using(
                ["the product rule"],
                "Each variable is plain, negated or absent, which gives 3^n terms.",
                Valid(
                    terms_are_distinct,
                    scope="distinct satisfiable terms differ, and all others are constant 0",
                ),
            ),
            Valid(nothing_is_dropped, scope="without positives, elimination keeps both x and ¬x"),
            enough(f"(ln({count}) + ln(1/delta))/eps", "3^n + 1", "n >= 1", integers="n"),
        ),
        Exhaustive(
            lambda n: [{"n": n, "outputs": outputs(n)}],
            partial(holds_at, f"outputs == {count}"),
            sizes=range(1, 6),
            deep=[6],
            scope="the functions that elimination outputs, counted up to n = {n}",
        ),
    )


def list_restricts() -> Implication:
    """Where the first rule's literal is false, a later rule on its variable is void or is a default."""
    x, v = z3.Const("x", POINT), z3.Const("v", VARIABLE)
    first, sign, label, rest = Bools("first sign label rest")
    return [x[v] != first], If(x[v] == sign, label, rest) == If(sign == first, rest, label)


def list_count(count: str) -> Check:
    recurrence = f"4*(n+1)*({count}) <= {count.replace('(n)', '(n+1)').replace('^n', '^(n+1)')}"
    return Corroborated(
        AllOf(
            Using(
                ["induction", "the product rule"],
                "One variable has 4 functions. A list on n + 1 variables is one of 4(n + 1) first rules, "
                "and on the other half of the cube a list on the other n variables.",
                AllOf(
                    Valid(
                        list_restricts,
                        scope="a 1-DL restricted to half of the cube needs no rule on that variable",
                    ),
                    Bound(f"{recurrence} and (n == 1 implies {count} >= 4)", assume=["n >= 1"], integers="n"),
                ),
            ),
            enough("(n*ln(4*n) + ln(1/delta))/eps", count, "n >= 1", integers="n"),
        ),
        Exhaustive(
            lambda n: [{"n": n, "functions": len(k_lists(n, 1))}],
            partial(holds_at, f"functions <= {count}"),
            sizes=range(1, 6),
            scope="the 1-decision lists, counted up to n = {n}",
        ),
    )


CLAIMS = [
    Claim(
        "occam.finite",
        r"Fix $H$ before sampling. Some $h \in H$ with error at least $\epsilon$ fits $m$ examples with "
        r"probability at most $|H|(1-\epsilon)^m$, which is at most $\delta$ once "
        r"$m \ge (\ln|H| + \ln(1/\delta))/\epsilon$. In bits, that is "
        r"$(\lg|H| + \lg(1/\delta))/(B\epsilon)$ with $B = \lg e$.",
        finite_class("(ln(H) + ln(1/delta))/eps"),
        source="CS228 Thm 5.2; Kearns",
        expected="proved",
        near_miss=finite_class("ln(1/delta)/eps"),
    ),
    Claim(
        "occam.error-shells",
        r"Some $h \in H$ with error at least $\epsilon$ fits $m$ examples with probability at most the sum "
        r"of $(1 - \mathrm{err}(h))^m$ over those $h$.",
        error_shells(),
        source="Kearns",
        expected="proved",
        near_miss=error_shells(extra=1),
    ),
    Claim(
        "occam.conjunctions",
        "There are $3^n$ satisfiable conjunctions, and the constant 0, which elimination can output. So "
        r"$(\ln(3^n+1) + \ln(1/\delta))/\epsilon$ examples suffice.",
        conjunctions("3^n + 1"),
        source="CS228 §5.3",
        expected="proved",
        near_miss=conjunctions("3^n"),
        picture=LearningCurve(
            eliminate,
            Task(Term(0b01, 0b10), uniform(range(64)), 6),
            "(ln(3^6 + 1) + ln(1/delta))/m",
            sizes=[10, 15, 20, 30, 40, 60],
            trials=100,
        ),
    ),
    Claim(
        "occam.list-count.as-printed",
        r"There are exactly $n! \cdot 4^n$ 1-decision lists.",
        Instance(
            {"n": 2},
            lambda n, functions, claimed: functions == claimed,
            measure=lambda n: {"functions": len(k_lists(n, 1)), "claimed": factorial(n) * 4**n},
            scope="fewer functions arise than claimed",
        ),
        source="CS228 Prop 6.4",
        expected="false",
        erratum=Erratum("slip", "occam.list-count"),
    ),
    Claim(
        "occam.list-count",
        r"At most $n! \cdot 4^n$ functions are 1-decision lists, so $(n\ln(4n) + \ln(1/\delta))/\epsilon$ "
        "examples suffice.",
        list_count("factorial(n)*4^n"),
        source="CS228 Prop 6.4",
        expected="proved",
        near_miss=list_count("factorial(n)*2^n"),
        picture=LearningCurve(
            partial(greedy_list, k=1),
            Task(lambda x: (x & -x).bit_length() % 2 == 1, uniform(range(64)), 6),  # is the first 1 odd?
            "(6*ln(24) + ln(1/delta))/m",
            sizes=[10, 20, 40, 80, 160],
            trials=100,
        ),
    ),
]
