"""Elimination: begin with every candidate, and drop those that a positive example falsifies."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from colt_verify.concepts.boolean import CNF, DNF, Clause, Literals, Term, clauses
from colt_verify.concepts.samples import Hypothesis, Sample, ones, point, transpose
from colt_verify.learners.arithmetic import empty
from colt_verify.learners.examples import Data, as_sample
from colt_verify.learners.parameters import whole


class Columns:
    """A sample by columns. A set of examples is a mask."""

    def __init__(self, examples: Data) -> None:
        sample = as_sample(examples)
        self.n = sample.n
        self.variables = transpose(sample.points, sample.n)
        (self.positives,) = transpose(sample.labels, 1)
        self.everything = (1 << len(sample)) - 1

    def satisfying_all(self, literals: Literals) -> int:
        examples = self.everything
        for j in ones(literals.plain):
            examples &= self.variables[j]
        for j in ones(literals.negated):
            examples &= ~self.variables[j]
        return examples

    def satisfying_some(self, literals: Literals) -> int:
        return self.everything ^ self.satisfying_all(Literals(literals.negated, literals.plain))


def survives(true_on: Any, positives: Any) -> Any:
    """Does elimination keep a candidate that is true on these examples?"""
    return empty(positives & ~true_on)


def eliminate(examples: Data) -> Term:
    """The AND of the literals that are true on every positive example."""
    table = Columns(examples)
    return Term(
        point(survives(column, table.positives) for column in table.variables),
        point(survives(~column, table.positives) for column in table.variables),
    )


def eliminate_clauses(examples: Data, k: int) -> CNF:
    """The AND of the clauses of at most k literals that are true on every positive example."""
    table = Columns(examples)
    candidates = clauses(table.n, whole(k, "k", 0))
    return CNF(tuple(c for c in candidates if survives(table.satisfying_some(c), table.positives)))


def eliminate_terms(examples: Data, k: int) -> DNF:
    """The OR of the terms of at most k literals that are false on every negative example."""
    h = by_duality(partial(eliminate_clauses, k=k), examples)
    assert isinstance(h, DNF)
    return h


def by_duality(learner: Callable[[Sample], Hypothesis], examples: Data) -> Hypothesis:
    """Flip all bits and labels, learn, and take the dual: a learner of C by H learns their duals."""
    sample = as_sample(examples)
    points = tuple(x ^ (1 << sample.n) - 1 for x in sample.points)
    return dual(learner(replace(sample, points=points, labels=tuple(not b for b in sample.labels))), sample.n)


def dual(f: Hypothesis, n: int) -> Hypothesis:
    """The function ¬f(¬x). In a formula, ∧ and ∨ change places."""
    match f:
        case Term(plain, negated):
            return Clause(plain, negated)
        case Clause(plain, negated):
            return Term(plain, negated)
        case CNF(parts):
            return DNF(tuple(Term(part.plain, part.negated) for part in parts))
        case DNF(parts):
            return CNF(tuple(Clause(part.plain, part.negated) for part in parts))
    return lambda x: not f(x ^ (1 << n) - 1)
