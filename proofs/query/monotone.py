"""Monotone DNF, with queries and from examples."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement

import z3

from colt_verify import AllOf, Bound, Claim, Corroborated, Erratum, Exhaustive, Instance, Using, Valid
from colt_verify.concepts.boolean import DNF, Term, terms
from colt_verify.concepts.samples import point, truth_table
from colt_verify.learners import learn_monotone_dnf, query_runs
from colt_verify.learners.queries.adversary import Dialogue
from colt_verify.learners.queries.monotone import descend
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from ..common.cube import monotone_dnfs


def printed_descent(implicants: tuple[str, ...], counterexample: str) -> Case:
    """Terms and points are strings of the variables that they set."""
    target = DNF(tuple(Term(point(v in term for v in counterexample)) for term in implicants))
    x = (1 << len(counterexample)) - 1
    return {"term": "".join(v for j, v in enumerate(counterexample) if not target(x ^ 1 << j)) or "true"}


def monotone_dnf(cumulative: bool = True) -> Check:
    def invariant() -> Implication:
        """Points are sets of variables. j is any variable that has had its turn, and now it is i's."""
        i, j = z3.Ints("i j")
        start, x, above, old = (
            z3.Const(name, z3.SetSort(z3.IntSort())) for name in ("start", "x", "above", "old")
        )
        c = z3.Function("c", x.sort(), z3.BoolSort())

        def needs(y: Expr, k: Expr) -> Expr:
            return z3.Implies(z3.IsMember(k, y), z3.Not(c(z3.SetDel(y, k))))

        after = z3.If(c(z3.SetDel(x if cumulative else start, i)), z3.SetDel(x, i), x)
        pairs = [(z3.SetDel(after, j), z3.SetDel(x, j)), (x, above)]
        monotone = [z3.Implies(z3.And(z3.IsSubset(a, b), c(a)), c(b)) for a, b in pairs]
        kept = z3.And(
            c(after), z3.IsSubset(after, start), needs(after, i), z3.Implies(needs(x, j), needs(after, j))
        )
        implies_c = z3.Implies(z3.IsSubset(x, above), c(above))
        new = z3.Implies(z3.Not(z3.IsSubset(old, start)), old != x)
        return [*monotone, c(x), z3.IsSubset(x, start)], z3.And(kept, implies_c, new)

    return Using(
        ["induction", "the pigeonhole principle"],
        "As h implies c, a counterexample is a true point above no term of h. Each round asks at most n "
        "membership queries and adds a new prime implicant, and h equals c only when it has all s of them.",
        Valid(invariant, scope="for any monotone c, descent ends at a minimal true point that h lacks"),
    )


def monotone_runs(n: int) -> Iterator[Case]:
    return ({"n": n, "run": run} for run in query_runs(learn_monotone_dnf, monotone_dnfs(n), range(1 << n)))


def within_budget(n: int, run: Dialogue) -> bool:
    assert isinstance(run.target, DNF)
    s = len(run.target.terms)
    return run.correct and run.count("equivalence") == s + 1 and run.count("membership") <= s * n


def true_points(n: int) -> Iterator[Case]:
    return ({"target": c, "x": x} for c in monotone_dnfs(n) for x in range(1 << n) if c(x))


def doubling(lift: Callable[[int, int], int]) -> Exhaustive:
    def holds(n: int, dnf: DNF) -> bool:
        monotone = DNF(tuple(Term(t.plain | t.negated << n) for t in dnf.terms))
        return truth_table(dnf, n) == truth_table(lambda x: monotone(lift(x, n)), n)

    return Exhaustive(
        lambda n: ({"n": n, "dnf": DNF(chosen)} for chosen in combinations_with_replacement(terms(n), 3)),
        holds,
        sizes=range(1, 4),
        scope="every DNF of one to three terms on up to {n} variables",
    )


def eq_to_pac(share: str = "2^(-i)") -> Check:
    return Using(
        ["independence", "the union bound"],
        "The i-th hypothesis is tested on fresh examples, and any that it gets wrong is a counterexample. "
        "The learner fails only if some hypothesis with error ε passes its test.",
        AllOf(
            Bound(
                f"(1 - eps)^m <= delta*{share}",
                assume=["0 < eps < 1", "0 < delta < 1", "i >= 1", "m >= (ln(1/delta) + i*ln(2))/eps"],
                integers="m,i",
            ),
            Bound("sum(delta*(1/2)^i, i, 1, q) <= delta", assume=["delta > 0", "q >= 1"], integers="q"),
        ),
    )


CLAIMS = [
    Claim(
        "query.monotone-dnf.as-printed",
        "Dropping each variable whose removal alone leaves the counterexample true gives a prime implicant.",
        Instance(
            {"implicants": ("a", "b"), "counterexample": "ab"},
            lambda implicants, counterexample, term: term in implicants,
            measure=printed_descent,
            scope="a ∨ b at the point 11: both variables go, which leaves the constant 1",
        ),
        source="CS228 §17.1",
        expected="false",
        erratum=Erratum("missing condition", "query.monotone-dnf"),
    ),
    Claim(
        "query.monotone-dnf",
        "If cleared bits stay cleared, $h$ always implies the monotone target, and each round adds a new "
        "prime implicant. For $s$ of them, that is $s + 1$ equivalence and at most $sn$ membership queries.",
        Corroborated(
            monotone_dnf(),
            AllOf(
                Exhaustive(
                    monotone_runs,
                    within_budget,
                    sizes=range(1, 4),
                    deep=(4,),
                    scope="every target and adversary for n ≤ {n}",
                ),
                Exhaustive(
                    true_points,
                    lambda target, x: Term(descend(x, target)) in target.terms,
                    sizes=(4,),
                    deep=(5,),
                    scope="the descent from every true point for n = {n}",
                ),
            ),
        ),
        source="CS228 Prop 15.4",
        expected="proved",
        near_miss=monotone_dnf(cumulative=False),
    ),
    Claim(
        "query.monotone-dnf-pac",
        "Learning monotone DNF from examples alone is open, and as hard as learning DNF: "
        r"$x \mapsto (x, \neg x)$ turns any DNF into a monotone one of the same size.",
        doubling(lambda x, n: x | (~x % (1 << n)) << n),
        source="CS228 §15.3, §17.1",
        expected="checked",
        assumes=("DNF is not PAC learnable in polynomial time",),
        near_miss=doubling(lambda x, n: x | x << n),
    ),
    Claim(
        "query.eq-to-pac",
        r"Testing the $i$-th hypothesis on $(\ln(1/\delta) + i\ln 2)/\epsilon$ examples, in place of an "
        r"equivalence query, gives PAC learning with membership queries. It fails with probability at most "
        r"$\sum_i \delta 2^{-i}$.",
        eq_to_pac(),
        source="CS228 Prop 17.3",
        expected="proved",
        near_miss=eq_to_pac(share="3^(-i)"),
    ),
]
