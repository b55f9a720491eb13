"""Greedy Occam algorithms: Rivest's for decision lists, and the cover for short conjunctions."""

from collections.abc import Iterable, Iterator
from typing import Any

from colt_verify.concepts.boolean import DecisionList, Term, terms
from colt_verify.learners.arithmetic import empty
from colt_verify.learners.batch.elimination import Columns, survives
from colt_verify.learners.examples import Data, as_sample
from colt_verify.learners.parameters import whole


def qualifies(caught: Any, labeled: Any) -> Any:
    """May a rule that catches these remaining examples give the label that the `labeled` ones have?"""
    return (empty(caught) ^ True) & empty(caught & ~labeled)


def greedy_list(examples: Data, k: int, order: Iterable[Term] | None = None) -> DecisionList | None:
    """A consistent k-decision list, or None if there is none. Terms are tried in `order`, or by size."""
    table = Columns(examples)
    candidates = list(terms(table.n, whole(k, "k", 0)) if order is None else order)
    labeled = {True: table.positives, False: table.everything ^ table.positives}
    remaining, rules = table.everything, []
    while remaining:
        for term in candidates:
            caught = table.satisfying_all(term) & remaining
            if qualifies(caught, labeled[label := bool(caught & table.positives)]):
                break
        else:
            return None
        rules.append((term, label))
        remaining ^= caught
    return DecisionList(tuple(rules), False)


def cover_steps(examples: Data) -> Iterator[tuple[int, int]]:
    """Each variable that the greedy cover picks, and how many negative examples are still uncovered."""
    table = Columns(examples)
    kept = {j: column for j, column in enumerate(table.variables) if survives(column, table.positives)}
    uncovered = table.everything ^ table.positives
    while uncovered and kept:
        left, j = min(((uncovered & column).bit_count(), j) for j, column in kept.items())
        if left == uncovered.bit_count():
            return
        uncovered &= kept.pop(j)
        yield j, left


def greedy_cover(examples: Data) -> Term | None:
    """A short consistent monotone conjunction, or None if none is consistent. If one of k variables fits
    m ≥ 1 negative examples, this one has at most ⌊k ln m⌋ + 1.
    """
    steps = list(cover_steps(sample := as_sample(examples)))
    uncovered = steps[-1][1] if steps else len(sample.negatives)
    return None if uncovered else Term(sum(1 << j for j, _ in steps))
