"""Elimination learns conjunctions, k-CNF, k-DNF and k-term DNF."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement

import z3
from z3 import And, Exists, ForAll, Implies, Not

from colt_verify import AllOf, Bound, Claim, Corroborated, FailureBound, Using, Valid
from colt_verify.concepts.boolean import CNF, Clause, Term, terms
from colt_verify.concepts.samples import Hypothesis, Sample, ones
from colt_verify.learners import LearningCurve, Task, eliminate, eliminate_clauses, eliminate_terms, uniform
from colt_verify.learners.batch.elimination import dual, survives
from colt_verify.solvers.smt import Expr
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import vectors

from ..boolean.formulas import DE_MORGAN, DISTRIBUTIVE_LAW
from ..common.cube import Tables, fits, k_cnfs, k_dnfs, tables
from ..common.sample_size import RANGES, SMALL
from ..common.sets import BOOL

INSTANCE, CANDIDATE = z3.DeclareSort("Instance"), z3.DeclareSort("Candidate")


def elimination_is_safe(keeps: Callable[[Expr, Expr], Expr] = survives) -> Implication:
    """The candidates are literals or clauses, and the target is the AND of some of them."""
    value = z3.Function("value", CANDIDATE, INSTANCE, BOOL)
    in_target = z3.Function("in_target", CANDIDATE, BOOL)
    z, x, (drawn,) = z3.Const("z", CANDIDATE), z3.Const("x", INSTANCE), vectors("drawn", INSTANCE)

    def conjunction(members: Expr, x: Expr) -> Expr:
        return ForAll([z], Implies(members, value(z, x)))

    c = partial(conjunction, in_target(z))
    h = partial(conjunction, kept := keeps(value(z, drawn), c(drawn)))
    return [], And(
        Implies(in_target(z), kept),
        Implies(h(x), c(x)),
        h(drawn) == c(drawn),
        Implies(h(x) != c(x), Exists([z], And(kept, c(x), Not(value(z, x))))),
        Implies(And(c(drawn), Not(value(z, drawn))), Not(kept)),
    )


def elimination(candidates: str, examples: str, size: str = "n") -> Check:
    return Using(
        ["the union bound", "independence"],
        "So the error is at most Σ p(z) over the kept z. It exceeds ε only if some z with p(z) > "
        f"ε/({candidates}) is kept, and each of those is with probability at most (1 − ε/({candidates}))^m.",
        AllOf(
            Valid(
                elimination_is_safe,
                scope="elimination keeps the target's candidates, fits the sample, and errs only on "
                "positives that falsify a kept candidate",
            ),
            Bound(
                f"{candidates}*(1-eps/({candidates}))^m <= delta",
                assume=[*RANGES, f"{size} >= 1", f"m >= {examples}"],
                integers=f"m,{size}",
            ),
        ),
    )


def conjunctions(n: int) -> Tables:
    return tables(terms(n), n) | {0}


def two_term_dnfs(n: int) -> Tables:
    return frozenset(a | b for a, b in combinations_with_replacement(conjunctions(n), 2))


def rare_zeros(n: int, eps: str) -> Task:
    """The target is 1, and each variable is 0 on one point of mass just over ε."""
    mass, top = Fraction(eps) * Fraction(101, 100), (1 << n) - 1
    return Task(Term(), {top: 1 - n * mass} | {top ^ 1 << j: mass for j in range(n)}, n)


def learns_conjunctions(examples: str) -> Check:
    values = {"n": [1, 2, 4], "eps": ["1/10", "1/5"], "delta": ["1/20", "1/2"]}
    return Corroborated(
        elimination("2*n", examples),
        AllOf(
            FailureBound(eliminate, rare_zeros, examples, depends_on="set", values=values),
            fits(eliminate, conjunctions, "a conjunction"),
        ),
    )


K_CNF = AllOf(
    elimination("clauses", "(clauses/eps)*(ln(clauses) + ln(1/delta))", size="clauses"),
    Using(
        ["counting subsets", "the product rule", "induction"],
        "A clause of j literals is j of the variables, each with a sign. There are 2n for k = 1, and the "
        "2^(k+1)·C(n,k+1) longer ones keep the total within (2n)^(k+1).",
        AllOf(
            Bound("binomial(n, k) <= n^k/factorial(k)", assume=["n >= 1", "k >= 1"], integers="n,k"),
            Bound(
                "(2*n)^k + (2*n)^(k+1)/factorial(k+1) <= (2*n)^(k+1)",
                assume=["n >= 1", "k >= 1"],
                integers="k",
            ),
        ),
    ),
)


def learns_by_clauses(k: int, targets: Callable[[int], Tables], name: str, *lemmas: Check) -> Check:
    """The proof for all k, and elimination over clauses of k literals run on targets of width 2."""
    learner, task = partial(eliminate_clauses, k=k), Task(lambda x: x in (0, 3), uniform(range(4)), 2)
    examples = "(8/eps)*(ln(8) + ln(1/delta))"  # two variables have 8 clauses
    return Corroborated(
        AllOf(K_CNF, *lemmas),
        AllOf(
            fits(learner, targets, name),
            FailureBound(learner, task, examples, depends_on="set", values=SMALL),
        ),
    )


def flipping_keeps_errors() -> Implication:
    flip, x = z3.Function("flip", INSTANCE, INSTANCE), z3.Const("x", INSTANCE)
    c, h = z3.Function("c", INSTANCE, BOOL), z3.Function("h", INSTANCE, BOOL)

    def star(f: Callable[[Expr], Expr]) -> Callable[[Expr], Expr]:
        return lambda x: Not(f(flip(x)))

    return [flip(flip(x)) == x], And(
        Not(star(c)(x)) == c(flip(x)),  # a flipped example of c* is an example of c
        (star(h)(x) != star(c)(x)) == (h(flip(x)) != c(flip(x))),
        star(star(c))(x) == c(x),
    )


def duality(learner: Callable[[Sample], Hypothesis]) -> Check:
    flipping = Valid(
        flipping_keeps_errors,
        scope="flipped examples of c* are examples of c, and h* errs at x iff h errs at ¬x",
    )
    return Corroborated(AllOf(flipping, DE_MORGAN, K_CNF), fits(learner, lambda n: k_dnfs(n, 1), "a 1-DNF"))


def larger_class(included: Callable[[Expr, Expr], Expr]) -> Check:
    def same_learner() -> Implication:
        sample, h = z3.Const("sample", z3.DeclareSort("Sample")), z3.Const("h", z3.DeclareSort("Hypothesis"))
        output = z3.Function("output", sample.sort(), h.sort())(sample)
        small, large, good = (z3.Function(name, h.sort(), BOOL) for name in ("small", "large", "good"))
        succeeds = [And(member(output), good(output)) for member in (small, large)]
        return [ForAll([h], included(small(h), large(h)))], Implies(*succeeds)

    def as_cnf(sample: Sample) -> CNF:
        h = eliminate(sample)
        return CNF(
            (*(Clause(1 << j, 0) for j in ones(h.plain)), *(Clause(0, 1 << j) for j in ones(h.negated)))
        )

    return Corroborated(
        Valid(same_learner, scope="on every sample on which a learner succeeds with H, it succeeds with H′"),
        fits(as_cnf, conjunctions, "a conjunction, with CNFs as hypotheses,"),
    )


CLAIMS = [
    Claim(
        "pac.elimination",
        "Elimination keeps every literal of the target and has no false positives. Its error is at most "
        "the sum, over the kept literals $z$, of the mass $p(z)$ of the positives on which $z$ is false. "
        r"So $(2n/\epsilon)(\ln 2n + \ln(1/\delta))$ examples suffice.",
        learns_conjunctions("(2*n/eps)*(ln(2*n) + ln(1/delta))"),
        source="CS228 Thm 2.4",
        expected="proved",
        near_miss=learns_conjunctions("ln(1/delta)/eps"),
        picture=LearningCurve(
            eliminate,
            rare_zeros(4, "1/20"),
            "(8/m)*(ln(8) + ln(1/delta))",
            sizes=[10, 20, 40, 80, 160, 320],
            trials=100,
        ),
    ),
    Claim(
        "pac.k-cnf",
        "For fixed $k$, elimination over the clauses of at most $k$ literals learns $k$-CNF. There are "
        r"$\sum_{j=1}^{k} 2^j \binom{n}{j} \le (2n)^k$ of them, which is $8n^3$ for $k = 3$.",
        learns_by_clauses(2, partial(k_cnfs, k=2), "a 2-CNF"),
        source="CS228 §4.2",
        expected="proved",
        near_miss=learns_by_clauses(1, partial(k_cnfs, k=2), "a 2-CNF"),
    ),
    Claim(
        "pac.duality",
        "Flipping all input bits and labels turns a learner of $C$ by $H$ into a learner of their duals "
        "with the same error. So $k$-DNF is learnable.",
        duality(partial(eliminate_terms, k=1)),
        source="CS228 §4.2",
        expected="proved",
        near_miss=duality(lambda sample: dual(eliminate_clauses(sample, 1), sample.n)),  # no flip
    ),
    Claim(
        "pac.k-term-by-cnf",
        "For fixed $k$, clause elimination finds a $k$-CNF consistent with any sample of a $k$-term DNF, "
        "by testing polynomially many clauses on each example. So it learns $k$-term DNF.",
        learns_by_clauses(2, two_term_dnfs, "a 2-term DNF", DISTRIBUTIVE_LAW),
        source="CS228 Prop 4.1; Kearns",
        expected="proved",
        near_miss=learns_by_clauses(1, two_term_dnfs, "a 2-term DNF", DISTRIBUTIVE_LAW),
    ),
    Claim(
        "pac.larger-class",
        r"What is learnable by $H$ is learnable by any $H' \supseteq H$.",
        larger_class(Implies),
        source="CS228 Prop 4.2",
        expected="proved",
        near_miss=larger_class(lambda small, large: Implies(large, small)),
    ),
]
