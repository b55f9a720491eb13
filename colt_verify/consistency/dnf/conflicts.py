"""The conflict graph: two positives are in conflict if their box holds a negative, their blocker."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from colt_verify.checker.consistency.boxes import Examples
from colt_verify.checker.consistency.dnf import symmetric
from colt_verify.checker.consistency.rows import agreeing
from colt_verify.concepts.samples import ones, transpose
from colt_verify.consistency.dnf.cliques import colored
from colt_verify.deadline import Deadline

MOST_VERTICES = 8192


@dataclass(frozen=True)
class Conflicts:
    """Some of the conflicts, and usually all. Positives of high degree come first."""

    positives: Examples
    negatives: Examples
    rivals: list[int]  # for each positive, a mask of positives
    blockers: list[list[int]]  # for each positive, negatives; they show each conflict from one of its ends

    @cached_property
    def is_coloring(self) -> bool:
        """Do conflicts seem to be all that matters, as in the sample of a graph?"""
        if len(self.rivals) > MOST_VERTICES:
            return False
        groups = defaultdict(list)
        for p, color in colored(self.rivals, self.positives.all):
            groups[color].append(p)
        return not any(self.negatives.accepted(self.positives.box(group)) for group in groups.values())


def conflict_graph(positives: list[int], negatives: Examples, n: int, deadline: Deadline) -> Conflicts:
    vertices = Examples(positives[:MOST_VERTICES], n)
    masks, blockers = _blocked(vertices, negatives, deadline)
    masks = symmetric(masks)
    order = sorted(range(len(masks)), key=lambda p: -masks[p].bit_count())
    masks = transpose([masks[p] for p in order], len(masks))
    rest = positives[MOST_VERTICES:]
    return Conflicts(
        Examples([positives[p] for p in order] + rest, n),
        negatives,
        [masks[p] for p in order] + [0] * len(rest),
        [blockers[p] for p in order] + [[] for _ in rest],
    )


def _blocked(
    positives: Examples, negatives: Examples, deadline: Deadline
) -> tuple[list[int], list[list[int]]]:
    """If a box holds a negative, each literal of that negative is true at one of the two positives.

    So only the positives that share a negative's rarest literal try it as their blocker. The search ends
    early if it finds little: most pairs of points of many random bits have no conflict.
    """
    tries = [0] * len(positives.points)
    left = negatives.all
    for literal, sharing in sorted(enumerate(positives.true_at), key=lambda pair: pair[1].bit_count()):
        if rarest := left & negatives.true_at[literal]:
            left ^= rarest
            for p in ones(sharing):
                tries[p] |= rarest
    masks = [0] * len(tries)
    blockers: list[list[int]] = [[] for _ in tries]
    patience, price = 20_000, 1 + (len(tries) + len(negatives.points)) // 3000
    for p, (point, left) in enumerate(zip(positives.points, tries, strict=True)):
        while left and patience > 0 and not deadline.passed:
            e = left.bit_length() - 1
            x = negatives.points[e]
            left ^= 1 << e
            left ^= agreeing(negatives.columns, left, x, point ^ x)  # a box that holds one of these holds x
            patience -= price
            if new := agreeing(positives.columns, positives.all ^ masks[p], x, point ^ x):
                masks[p] |= new
                blockers[p].append(e)
                patience += 20 + price
    return masks, blockers
