"""A lower bound on the terms of a DNF from weights on its positive examples: a fractional clique.

If no term without a negative accepts more weight than `most`, the total weight needs total / most terms.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.boxes import Examples
from colt_verify.checker.consistency.dnf import conflict_graph
from colt_verify.checker.consistency.rows import natural
from colt_verify.concepts.samples import Sample, ones
from colt_verify.deadline import Deadline


def fractional(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    points, rivals = conflict_graph(sample, evidence, deadline)
    weights, most = [natural(weight) for weight in evidence["weights"]], natural(evidence["most"])
    require(len(weights) == len(points) and most, "give a weight for each positive, and a positive limit")
    positives, negatives = Examples(points, sample.n), Examples(sample.negatives, sample.n)
    for box in heavier(positives, negatives, rivals, weights, most):
        deadline.check()
        require(box is None, "a term accepts more weight than the limit")
    return -(-sum(weights) // most)


def heavier(
    positives: Examples, negatives: Examples, rivals: Sequence[int], weights: Sequence[int], most: int
) -> Iterator[int | None]:
    """For each step of the search, None or a box that weighs more than `most`. Meets one if there is one.

    A case stands for the terms that accept the positives inside its box, and else only some candidates.
    """
    stack = [(positives.box([]), 0, positives.all)]
    while stack:
        box, inside, candidates = stack.pop()
        room = most - sum(weights[p] for p in ones(inside))
        yield box if room < 0 else None
        if not 0 <= room < _capacity(candidates, rivals, weights):
            continue
        p = next(ones(candidates))
        stack.append((box, inside, candidates ^ 1 << p))
        box &= positives.literals[p]
        wider = positives.accepted(box)
        if not wider & ~(inside | candidates):
            others = ones(candidates & ~wider & ~rivals[p])
            fitting = (q for q in others if not negatives.accepted(box & positives.literals[q]))
            stack.append((box, wider, sum(1 << q for q in fitting)))


def _capacity(candidates: int, rivals: Sequence[int], weights: Sequence[int]) -> int:
    """Splits the candidates into cliques of conflicts. A term accepts at most one of each."""
    total = 0
    while candidates:
        common, heaviest = candidates, 0
        while common:
            p = (common & -common).bit_length() - 1
            candidates ^= 1 << p
            common &= rivals[p] & candidates
            heaviest = max(heaviest, weights[p])
        total += heaviest
    return total
