"""Classes of Boolean concepts. A layer is n, the number of variables, or a pair that begins with n."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, combinations
from typing import Any

from colt_verify.concepts import boolean
from colt_verify.consistency.reference import conjunctions
from colt_verify.reducibility.builtin.records import (
    CLAUSE,
    CNF,
    DNF,
    TERM,
    cnf_accepts,
    dnf_accepts,
    is_over,
    term_accepts,
)
from colt_verify.reducibility.prediction import ConceptClass
from colt_verify.reducibility.symbolic import INTEGER, SET, ListOf, count, empty, every, some, upto


def _subsets(items: Iterable[Any], most: int | None = None) -> Iterator[tuple[Any, ...]]:
    pool = list(items)
    return chain.from_iterable(
        combinations(pool, m) for m in range((len(pool) if most is None else most) + 1)
    )


def _two_level(
    name: str,
    form: Any,
    *,
    admits: Callable[[Any, Any], Any],
    pool: Callable[[Any], Iterable[Any]],
    most: Callable[[Any], int | None] = lambda p: None,
    second: Any = INTEGER,
    layers: Callable[[int], Sequence[Any]] = lambda n: [(n, 1), (n, 2)],
) -> ConceptClass:
    """DNFs or CNFs with at most `most(p)` parts from `pool(p)`. `admits(p, parts)` says so symbolically."""
    (field,) = form.fields

    def random_cases(size: int) -> Any:
        from hypothesis import strategies as st

        def cases(p: Any) -> Any:
            parts = st.lists(st.sampled_from(list(pool(p))), max_size=most(p)).map(tuple)
            return st.tuples(st.just(p), parts.map(form.kind), st.integers(0, (1 << p[0]) - 1))

        return st.integers(1, size).flatmap(lambda n: st.sampled_from(layers(n))).flatmap(cases)

    return ConceptClass(
        name,
        shapes=((INTEGER, second), form, SET),
        contains=lambda p, c: (
            (p[0] >= 0)
            & every(getattr(c, field), lambda part: is_over(p[0], part))
            & admits(p, getattr(c, field))
        ),
        size=lambda c: count(getattr(c, field)),
        is_point=lambda p, x: x <= upto(p[0]),
        value=dnf_accepts if form is DNF else cnf_accepts,
        parameters=layers,
        concepts=lambda p: map(form.kind, _subsets(pool(p), most(p))),
        points=lambda p: range(1 << p[0]),
        strategy=random_cases,
    )


def _are_narrow(p: Any, parts: Any) -> Any:
    return every(parts, lambda c: (count(c.plain) + count(c.negated) <= p[1]) & empty(c.plain & c.negated))


K_DNFS = _two_level("k-DNF", DNF, admits=_are_narrow, pool=lambda p: boolean.terms(*p))
K_CNFS = _two_level("k-CNF", CNF, admits=_are_narrow, pool=lambda p: boolean.clauses(*p))
K_TERM_DNFS = _two_level(
    "k-term DNF",
    DNF,
    admits=lambda p, terms: count(terms) <= p[1],
    pool=lambda p: conjunctions(p[0]),
    most=lambda p: p[1],
)
MONOTONE_DNFS = _two_level(
    "monotone k-term DNF",
    DNF,
    admits=lambda p, terms: (count(terms) <= p[1]) & every(terms, lambda term: empty(term.negated)),
    pool=lambda p: map(boolean.Term, range(1 << p[0])),
    most=lambda p: p[1],
)
# A layer is n with a stock of clauses. k-CNF is the case where the stock holds all of at most k literals.
STOCK_CNFS = _two_level(
    "CNF over a stock of clauses",
    CNF,
    admits=lambda p, clauses: (
        every(clauses, lambda clause: some(p[1], lambda stocked: stocked == clause))
        & every(p[1], lambda stocked: is_over(p[0], stocked))
    ),
    pool=lambda p: p[1],
    second=ListOf(CLAUSE),
    layers=lambda n: [(n, tuple(boolean.clauses(n, k))) for k in (1, 2)],
)


def _conjunctions(
    name: str, admits: Callable[[Any], Any], pool: Callable[[int], Iterable[Any]]
) -> ConceptClass:
    return ConceptClass(
        name,
        shapes=(INTEGER, TERM, SET),
        contains=lambda n, term: (n >= 0) & is_over(n, term) & admits(term),
        size=lambda term: count(term.plain) + count(term.negated),
        is_point=lambda n, x: x <= upto(n),
        value=term_accepts,
        concepts=pool,
        points=lambda n: range(1 << n),
    )


CONJUNCTIONS = _conjunctions("conjunctions", lambda term: True, conjunctions)
MONOTONE_CONJUNCTIONS = _conjunctions(
    "monotone conjunctions", lambda term: empty(term.negated), lambda n: map(boolean.Term, range(1 << n))
)
