"""The objects of the theory in the symbolic language. A point is the set of its true variables."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from colt_verify.concepts import boolean, three_node
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Sample, digits, variable_names
from colt_verify.concepts.set_systems import SetSystem
from colt_verify.reducibility.symbolic import (
    INTEGER,
    REAL,
    SET,
    ListOf,
    Record,
    empty,
    every,
    some,
    total,
    upto,
    where,
)

_names = lru_cache(maxsize=16)(variable_names)


def _sample(n: int, positives: Sequence[int], negatives: Sequence[int]) -> Any:
    if n < 0:  # no sample has so few variables, and `is_sample` must see that
        return SimpleNamespace(n=n, positives=positives, negatives=negatives)
    return Sample(_names(n), (*positives, *negatives), (True,) * len(positives) + (False,) * len(negatives))


class _Samples(Record):
    def _builder(self) -> Callable[..., Any]:
        return _sample


def _rows(sample: Sample) -> str:
    return "[" + " ".join(digits(x, sample.n) + "-+"[label] for x, label in sample) + "]"


def _formula(formula: Any) -> str:
    parts = getattr(formula, "terms", getattr(formula, "clauses", [formula]))
    return str(
        formula.show(variable_names(max(((p.plain | p.negated).bit_length() for p in parts), default=0)))
    )


GRAPH = Record(Graph, n=INTEGER, edges=ListOf((INTEGER, INTEGER)))
SET_SYSTEM = Record(SetSystem, n=INTEGER, sets=ListOf(SET))
SAMPLE = _Samples(Sample, show=_rows, n=INTEGER, positives=ListOf(SET), negatives=ListOf(SET))
TERM = Record(boolean.Term, show=_formula, plain=SET, negated=SET)
CLAUSE = Record(boolean.Clause, show=_formula, plain=SET, negated=SET)
DNF = Record(boolean.DNF, show=_formula, terms=ListOf(TERM))
CNF = Record(boolean.CNF, show=_formula, clauses=ListOf(CLAUSE))
THRESHOLD = Record(boolean.Threshold, weights=ListOf(REAL), theta=REAL)
NETWORK = Record(three_node.Network, first=THRESHOLD, second=THRESHOLD, output=THRESHOLD)


def term_accepts(term: Any, x: Any) -> Any:
    return (term.plain <= x) & empty(term.negated & x)


def clause_accepts(clause: Any, x: Any) -> Any:
    return ~empty(clause.plain & x) | ~(clause.negated <= x)


def dnf_accepts(dnf: Any, x: Any) -> Any:
    return some(dnf.terms, lambda term: term_accepts(term, x))


def cnf_accepts(cnf: Any, x: Any) -> Any:
    return every(cnf.clauses, lambda clause: clause_accepts(clause, x))


def fires(unit: Any, x: Any) -> Any:
    return total(x, lambda j: unit.weights[j]) >= unit.theta


def network_accepts(network: Any, x: Any) -> Any:
    hidden = [fires(network.first, x), fires(network.second, x)]
    return fires(network.output, where(upto(2), lambda i: ((i == 0) & hidden[0]) | ((i == 1) & hidden[1])))


def is_over(n: Any, literals: Any) -> Any:
    """Does the term or clause use only the first n variables?"""
    return (literals.plain | literals.negated) <= upto(n)


def is_sample(sample: Any) -> Any:
    return (sample.n >= 0) & every(sample.positives + sample.negatives, lambda x: x <= upto(sample.n))


def fits(sample: Any, accepts: Any, h: Any) -> Any:
    return every(sample.positives, lambda x: accepts(h, x)) & ~some(sample.negatives, lambda x: accepts(h, x))
