"""Membership and equivalence queries: monotone DNF, and regular languages."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations, combinations_with_replacement
from random import Random

import z3

from colt_verify.concepts.automata import DFA, Word, dfas, minimal, words
from colt_verify.concepts.boolean import DNF, Term, terms
from colt_verify.concepts.samples import point, truth_table
from colt_verify.learners.queries.adversary import Dialogue, query_runs
from colt_verify.learners.queries.lstar import ObservationTable, lstar_table
from colt_verify.learners.queries.monotone import descend, learn_monotone_dnf
from colt_verify.learners.queries.teachers import Teacher, dfa_teacher
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.solver_checks import Implication, Valid

from .cube import monotone_dnfs

BINARY = ("0", "1")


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


@cache
def languages(n: int) -> list[DFA]:
    """The minimal binary DFAs with exactly n states."""
    return [dfa for dfa in dfas(BINARY, n) if minimal(dfa) == dfa]


def prefix_closed(longest: int) -> Iterator[list[Word]]:
    others = list(words(BINARY, longest))[1:]
    chosen = ([(), *some] for k in range(len(others) + 1) for some in combinations(others, k))
    return (S for S in chosen if all(s[:-1] in S for s in S))


def tables(n: int) -> Iterator[Case]:
    """Beyond two states, only the tables of words of length at most 1."""
    rows, columns = list(prefix_closed(2 if n < 3 else 1)), list(prefix_closed(1))
    return ({"target": c, "S": S, "E": E} for c in languages(n) for S in rows for E in columns)


def defines_dfa(target: DFA, S: list[Word], E: list[Word], *, consistent: bool) -> bool:
    table = ObservationTable(BINARY, target, S, E)
    if table.missing_prefix() or (consistent and table.missing_suffix()):
        return True
    h, entries = table.dfa(), ((*s, *a, *e) for s in S for a in words(BINARY, 1) for e in E)
    return h.size <= 2 ** len(E) and all(h(word) == target(word) for word in entries)


def has_table(target: DFA) -> bool:
    short = list(words(BINARY, target.size - 1))
    table = ObservationTable(BINARY, cache(target), short, short[:3] if target.size < 4 else short)
    return not table.repair() and table.dfa() == target


def table_dfa(consistent: bool = True) -> Check:
    return AllOf(
        Exhaustive(
            tables,
            partial(defines_dfa, consistent=consistent),
            sizes=range(1, 4),
            scope="the tables of short words for every binary language of up to {n} states",
        ),
        Exhaustive(
            lambda n: ({"target": c} for c in languages(n)),
            has_table,
            sizes=range(1, 4),
            scope="a table that gives the minimal DFA of each",
        ),
    )


def lstar_counts(target: DFA, answers: Iterable[Word | None] | None = None) -> dict[str, int]:
    """A run of L*, against these counterexamples or else shortest ones."""
    given: list[Word] = []
    script, shortest = None if answers is None else iter(answers), dfa_teacher(target).search

    def search(h: DFA) -> Word | None:
        word = shortest(h) if script is None else next(script)
        given.extend([word] if word else [])
        return word

    table = lstar_table(teacher := Teacher(target, search), target.alphabet)
    return {
        "minimal": table.dfa().size == target.size and minimal(table.dfa()) == target,
        "EQs": teacher.equivalence_queries,
        "MQs": teacher.membership_queries,
        "repairs": table.repairs,
        "S": len(table.prefixes),
        "E": len(table.suffixes),
        "L": max(map(len, given), default=0),
    }


def lstar_runs(n: int) -> Iterator[Case]:
    """Every choice of counterexamples of length at most 3, which tell apart any two DFAs of two states."""
    for run in query_runs(lambda teacher: lstar_table(teacher, BINARY).dfa(), languages(n), words(BINARY, 3)):
        yield {"target": run.target, "answers": [q.answer for q in run.queries if q.kind == "equivalence"]}


def random_languages(n: int) -> Iterator[Case]:
    rng = Random(n)
    for alphabet in [BINARY, ("a", "b", "c")] * 2:
        delta = tuple(tuple(rng.randrange(n) for _ in alphabet) for _ in range(n))
        yield {"target": minimal(DFA(alphabet, delta, frozenset(q for q in range(n) if rng.random() < 0.5)))}


def lstar_bounds(spare_repairs: int = -1) -> Check:
    def holds(target: DFA, answers: list[Word | None] | None = None) -> bool:
        run, n, k = lstar_counts(target, answers), target.size, len(target.alphabet)
        rows = n + run["L"] * (n - 1)
        limits = {
            "EQs": n,
            "repairs": max(0, n + spare_repairs),
            "E": n,
            "S": rows,
            "MQs": (k + 1) * n * rows,
        }
        return bool(run["minimal"]) and all(run[name] <= most for name, most in limits.items())

    return AllOf(
        Exhaustive(
            lambda n: ({"target": c} for c in languages(n)),
            holds,
            sizes=range(1, 4),
            scope="every binary language of up to {n} states, with shortest counterexamples",
        ),
        Exhaustive(
            lstar_runs, holds, sizes=(1, 2), scope="up to {n} states, with all counterexamples of length ≤ 3"
        ),
        Exhaustive(
            random_languages,
            holds,
            sizes=range(4, 21),
            deep=range(21, 61),
            scope="seeded random DFAs of up to {n} states",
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
    Claim(
        "query.table-dfa",
        "A closed and consistent observation table defines a DFA with at most $2^{|E|}$ states that agrees "
        "with every entry. Each regular language has such a table that gives its minimal DFA.",
        table_dfa(),
        source="CS228 §17.2",
        expected="checked",
        near_miss=table_dfa(consistent=False),
    ),
    Claim(
        "query.lstar.as-printed",
        "L* takes as many steps as the minimal DFA has states.",
        Instance(
            {"target": DFA(("a",), ((1,), (2,), (0,)), frozenset({0}))},
            lambda target, repairs, EQs, MQs, **_: target.size in (repairs, EQs, repairs + EQs, MQs),
            measure=lstar_counts,
            scope="lengths divisible by 3 take 3 states, but 2 repairs, 2 equivalence and 6 membership "
            "queries",
        ),
        source="CS228 §17.2",
        expected="false",
        erratum=Erratum("wrong", "query.lstar"),
    ),
    Claim(
        "query.lstar",
        "For $n$ states, $k$ symbols and counterexamples of length at most $L$, L* returns the minimal DFA "
        r"after at most $n$ equivalence queries and $n - 1$ repairs, with $|E| \le n$, "
        r"$|S| \le n + L(n-1)$, and at most $(k+1)n(n + L(n-1))$ distinct membership queries.",
        lstar_bounds(),
        source="CS228 §17.2",
        expected="checked",
        near_miss=lstar_bounds(spare_repairs=-2),
    ),
]
