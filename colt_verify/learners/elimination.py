"""Elimination: begin with every candidate, and drop those that a positive example falsifies."""

from colt_verify.concepts.boolean import CNF, Term, clauses
from colt_verify.concepts.samples import Sample


def eliminate(sample: Sample) -> Term:
    """The AND of the literals that are true on every positive example."""
    plain = negated = (1 << sample.n) - 1
    for x in sample.positives:
        plain &= x
        negated &= ~x
    return Term(plain, negated)


def eliminate_clauses(sample: Sample, k: int) -> CNF:
    """The AND of the clauses of at most k literals that are true on every positive example."""
    positives = sample.positives
    return CNF(tuple(clause for clause in clauses(sample.n, k) if all(map(clause, positives))))
