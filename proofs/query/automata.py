"""Observation tables, and L*."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import combinations
from random import Random

from colt_verify import AllOf, Claim, Erratum, Exhaustive, Instance
from colt_verify.concepts.automata import DFA, Word, dfas, minimal, words
from colt_verify.learners import Teacher, dfa_teacher, lstar_table, query_runs
from colt_verify.learners.queries.lstar import ObservationTable
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check

BINARY = ("0", "1")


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
