"""Lower bounds on the number of terms of a consistent DNF.

The box of some points is the smallest term that accepts them all. A consistent k-term DNF sorts the
positive examples into k groups whose boxes hold no negative example. So two positives whose box holds a
negative, their blocker, are in conflict: they lie in different groups.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.rows import agreeing, natural, rows_labeled
from colt_verify.concepts.samples import Sample, bits, ones, transpose
from colt_verify.deadline import Deadline


def clique(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    """Positives in pairwise conflict need a term each."""
    positives, conflicts = conflict_graph(sample, evidence, deadline)
    require(all(mask.bit_count() == len(positives) - 1 for mask in conflicts), "two rows are not in conflict")
    return len(positives)


def drat(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    """A refutation of the clauses of `Grouping`, for some of the examples, rules out k terms."""
    from colt_verify.checker.drat import require_refutation

    positives, conflicts = conflict_graph(sample, evidence, deadline)
    negatives = rows_labeled(sample, evidence["negatives"], False)
    k = natural(evidence["terms"])
    require(k < len(positives), "a term for each positive example always suffices")
    grouping = Grouping(sample.n, k)
    clauses = []
    for r, mask in enumerate(conflicts):
        deadline.check()
        clauses += grouping.place([s for s in ones(mask) if s < r])
        if negatives:
            clauses += grouping.accept(r, positives[r])
    for x in negatives:
        clauses += grouping.reject(x)
    require_refutation(clauses, evidence["proof"], deadline)
    return k + 1


class Grouping:
    """Clauses on sorting positives 0, 1, ... into k groups, with a term for each group.

    Take any consistent DNF of k terms, put each positive in the group of one term that accepts it, and
    number the groups in the order of their first members. That satisfies all these clauses, so the
    symmetry breaking loses nothing.
    """

    ORDERED = 30  # beyond k, the number of positives for which the order of the groups is spelled out

    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = n, k
        self.choices: list[set[int]] = []  # for each positive, the groups that it may be in

    def has(self, t: int, j: int, value: int) -> int:
        """Term t has the literal of variable j that is false where that variable has this value."""
        return 2 * (t * self.n + j) + value + 1

    def member(self, r: int, t: int) -> int:
        """Positive r is in group t."""
        return (2 * self.n + r) * self.k + t + 1

    def place(self, rivals: Sequence[int]) -> list[list[int]]:
        """The next positive is in some group, without the earlier ones with which it is in conflict."""
        r, choices, member = len(self.choices), self.choices, self.member
        taken = {t for s in rivals if len(choices[s]) == 1 for t in choices[s]}
        mine = set(range(min(r + 1, self.k))) - taken
        clauses = [[member(r, t) for t in sorted(mine)]]
        clauses += [[-member(r, t), -member(s, t)] for s in rivals for t in mine & choices[s]]
        if r < self.k + self.ORDERED:  # group t - 1 begins before group t
            clauses += [
                [-member(r, t), *(member(s, t - 1) for s in range(r) if t - 1 in choices[s])]
                for t in sorted(mine - {0})
                if choices[t - 1] != {t - 1}
            ]
        choices.append(mine)
        return clauses

    def accept(self, r: int, x: int) -> Iterator[list[int]]:
        """The term of the group of positive r, the point x, has no literal that is false at x."""
        values = list(enumerate(bits(x, self.n)))
        return ([-self.member(r, t), -self.has(t, j, value)] for t in self.choices[r] for j, value in values)

    def reject(self, x: int) -> Iterator[list[int]]:
        """Every term has a literal that is false at x."""
        values = list(enumerate(bits(x, self.n)))
        return ([self.has(t, j, value) for j, value in values] for t in range(self.k))


def symmetric(masks: Sequence[int]) -> list[int]:
    return [a | b for a, b in zip(masks, transpose(masks, len(masks)), strict=True)]


def conflict_graph(
    sample: Sample, evidence: Mapping[str, Any], deadline: Deadline
) -> tuple[list[int], list[int]]:
    """The positives of the evidence, each with the mask of those that the blockers part from it.

    The box of p and q holds x exactly if q agrees with x wherever p does not.
    """
    positives = rows_labeled(sample, evidence["positives"], True)
    columns, everyone = transpose(positives, sample.n), (1 << len(positives)) - 1
    conflicts = [0] * len(positives)
    for r, (p, blockers) in enumerate(zip(positives, evidence["blockers"], strict=True)):
        deadline.check()
        for x in rows_labeled(sample, blockers, False):
            conflicts[r] |= agreeing(columns, everyone ^ 1 << r, x, p ^ x)
    return positives, symmetric(conflicts)
