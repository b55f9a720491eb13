"""Recodings: a change of variables turns a learner for one class into a learner for another."""

from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

from colt_verify.concepts import boolean
from colt_verify.concepts.samples import ones
from colt_verify.reducibility import PredictionReduction
from colt_verify.reducibility.builtin import (
    CLAUSE,
    CNF,
    DNF,
    K_CNFS,
    K_DNFS,
    K_TERM_DNFS,
    MONOTONE_CONJUNCTIONS,
    MONOTONE_DNFS,
    STOCK_CNFS,
    TERM,
    clause_accepts,
    term_accepts,
)
from colt_verify.reducibility.symbolic import count, each, shifted, some, upto, where
from colt_verify.suite.claim import Claim


def distributed(dnf: boolean.DNF) -> boolean.CNF:
    """The AND of all clauses that take one literal from each term, less the tautologies."""
    partial = {(0, 0): None}
    for term in dnf.terms:
        literals = [(1 << j, 0) for j in ones(term.plain)] + [(0, 1 << j) for j in ones(term.negated)]
        grown = ((p | a, q | b) for (p, q), (a, b) in product(partial, literals))
        partial = dict.fromkeys(clause for clause in grown if not clause[0] & clause[1])
    return boolean.CNF(tuple(boolean.Clause(*clause) for clause in partial))


K_TERM_TO_K_CNF = PredictionReduction(
    "k-term-dnf-to-k-cnf",
    K_TERM_DNFS,
    K_CNFS,
    example_map=lambda p, x: x,
    concept_map=lambda p, dnf: distributed(dnf),
    size_bound=lambda p, terms: (2 * p[0]) ** terms,
    larger=6,
)

# One new variable for each clause in stock, which holds that clause's value.
STOCK_TO_CONJUNCTION = PredictionReduction(
    "stock-cnf-to-conjunction",
    STOCK_CNFS,
    MONOTONE_CONJUNCTIONS,
    parameter_map=lambda p: count(p[1]),
    example_map=lambda p, x: where(p[1], lambda clause: clause_accepts(clause, x)),
    concept_map=lambda p, cnf: TERM(
        where(p[1], lambda s: some(cnf.clauses, lambda clause: clause == s)), set()
    ),
    hypothesis_map=lambda p, term: CNF(each(term.plain, lambda j: p[1][j])),
    size_bound=lambda p, clauses: count(p[1]),
    symbolic=True,
    sizes=(1, 2),
    larger=6,
)


@lru_cache(maxsize=4)
def _stock(n: int, k: int) -> tuple[boolean.Clause, ...]:
    return tuple(boolean.clauses(n, k))


K_CNF_TO_CONJUNCTION = PredictionReduction(
    "k-cnf-to-stock-cnf",
    K_CNFS,
    STOCK_CNFS,
    parameter_map=lambda p: (p[0], _stock(*p)),
    example_map=lambda p, x: x,
    concept_map=lambda p, cnf: cnf,
    hypothesis_map=lambda p, cnf: cnf,
    size_bound=lambda p, clauses: clauses,
    sizes=(1, 2),
    larger=6,
).then(STOCK_TO_CONJUNCTION)


# The dual swaps AND and OR, and dual(f)(¬x) = ¬f(x).
DUALITY = PredictionReduction(
    "dnf-to-dual",
    K_DNFS,
    K_CNFS,
    example_map=lambda p, x: upto(p[0]) - x,
    concept_map=lambda p, dnf: CNF(each(dnf.terms, lambda term: CLAUSE(term.plain, term.negated))),
    hypothesis_map=lambda p, cnf: DNF(each(cnf.clauses, lambda clause: TERM(clause.plain, clause.negated))),
    size_bound=lambda p, terms: terms,
    flips_labels=True,
    symbolic=True,
    sizes=(1, 2),
    larger=6,
)


def _without_negations(p: Any, dnf: Any) -> Any:
    return DNF(each(dnf.terms, lambda term: TERM(term.plain | shifted(term.negated, p[0]), set())))


def _with_negations(p: Any, dnf: Any) -> Any:
    return DNF(each(dnf.terms, lambda term: TERM(term.plain & upto(p[0]), shifted(term.plain, -p[0]))))


# Variable n + j is the negation of variable j.
DNF_TO_MONOTONE = PredictionReduction(
    "dnf-to-monotone-dnf",
    K_TERM_DNFS,
    MONOTONE_DNFS,
    parameter_map=lambda p: (2 * p[0], p[1]),
    example_map=lambda p, x: x | shifted(upto(p[0]) - x, p[0]),
    concept_map=_without_negations,
    hypothesis_map=_with_negations,
    size_bound=lambda p, terms: terms,
    symbolic=True,
    larger=6,
)


def _recoding(name: str, statement: str, source: str, r: PredictionReduction, **mistake: Any) -> Claim:
    expected = "proved" if r.symbolic else "checked"
    near_miss = replace(r, **mistake).check()
    return Claim(
        f"hardness.{name}", statement, r.check(), source=source, expected=expected, near_miss=near_miss
    )


CLAIMS = [
    _recoding(
        "recoding-k-term",
        "Multiplied out, a $k$-term DNF is a $k$-CNF with at most $(2n)^k$ clauses. So a learner of $k$-CNF "
        "learns $k$-term DNF.",
        "CS228 Prop 4.1",
        K_TERM_TO_K_CNF,
        concept_map=lambda p, dnf: distributed(boolean.DNF(dnf.terms[:1])),
    ),
    _recoding(
        "recoding-k-cnf",
        "With one variable for each clause of a stock, such as all clauses of at most $k$ literals, a CNF "
        "over that stock is a monotone conjunction. So a learner of conjunctions learns $k$-CNF.",
        "CS228 §4.2",
        STOCK_TO_CONJUNCTION,
        example_map=lambda p, x: where(p[1], lambda clause: term_accepts(clause, x)),
    ),
    _recoding(
        "recoding-dual",
        "With every bit and every label flipped, a $k$-DNF is its dual $k$-CNF. So a learner of $k$-CNF "
        "learns $k$-DNF, with the same error.",
        "CS228 §4.2",
        DUALITY,
        example_map=lambda p, x: x,
    ),
    _recoding(
        "recoding-monotone",
        "With a new variable for each negated one, a DNF is a monotone DNF with as many terms. So a "
        "learner of monotone DNF learns DNF.",
        "Kearns, Li, Pitt and Valiant",
        DNF_TO_MONOTONE,
        example_map=lambda p, x: x | shifted(x, p[0]),
    ),
]
