"""Lower bounds on the errors of a conjunction, by a search tree over its literals.

The steps come in preorder. A literal branches: first the conjunctions with it, then those without. A list
drops literals that cost too much, and 0 closes a node whose bound has reached the goal.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.rows import natural
from colt_verify.concepts.samples import Sample, transpose
from colt_verify.deadline import Deadline

Kills = tuple[int, int]  # the positives and the negatives at which a literal is false
MOST_CORES = 200


@dataclass(frozen=True)
class Node:
    """The conjunctions of the literals taken so far and of any of the `open` ones."""

    lost: int  # the number of positives that the literals taken reject
    positives: int  # the mask of those that they accept
    negatives: int
    open: Mapping[int, Kills]  # of those positives and negatives
    floor: int  # errors that all these conjunctions make

    @classmethod
    def of(cls, lost: int, positives: int, negatives: int, literals: Mapping[int, Kills]) -> "Node":
        """A literal that rejects no positive is taken, and one that rejects no negative is dropped."""
        for good, bad in literals.values():
            if not good & positives:
                negatives &= ~bad
        useful = {
            l: (good & positives, bad & negatives) for l, (good, bad) in literals.items() if bad & negatives
        }
        hopeless = negatives
        for _, bad in useful.values():
            hopeless &= ~bad
        return cls(lost, positives, negatives, useful, lost + hopeless.bit_count())

    def taking(self, literal: int) -> "Node":
        good, bad = self.open[literal]
        return Node.of(self.lost + good.bit_count(), self.positives ^ good, self.negatives ^ bad, self.open)

    def without(self, literals: Iterable[int]) -> "Node":
        dropped = set(literals)
        rest = {l: kills for l, kills in self.open.items() if l not in dropped}
        return Node.of(self.lost, self.positives, self.negatives, rest)

    def too_costly(self, literal: int, goal: int) -> bool:
        return self.floor + self.open[literal][0].bit_count() >= goal

    def bound(self, goal: int) -> int:
        """The floor plus a number of disjoint cores; it stops counting at the goal.

        A core is a negative with some positives, one of which is rejected by each literal that rejects the
        negative. Every conjunction errs somewhere in it.
        """
        if not 0 < goal - self.floor <= MOST_CORES:
            return self.floor
        bound, unspent, candidates = self.floor, self.positives, 0
        for _, bad in self.open.values():
            candidates |= bad
        while candidates and bound < goal:
            negative, core = candidates & -candidates, 0
            for good, bad in self.open.values():
                if bad & negative and not good & core:
                    core |= good & unspent & -(good & unspent)
            bound, unspent, candidates = bound + 1, unspent ^ core, candidates ^ negative
            for good, bad in self.open.values():
                if not good & unspent:
                    candidates &= ~bad
        return bound


def literal_kills(sample: Sample) -> dict[int, Kills]:
    """Negatives that few literals reject come first, since they make small cores."""
    positives, negatives = sample.positives, sample.negatives
    common = sum(
        1 << j for j, c in enumerate(transpose(positives, sample.n)) if 2 * c.bit_count() > len(positives)
    )
    negatives.sort(key=lambda x: (x ^ common).bit_count())
    every_positive, every_negative = (1 << len(positives)) - 1, (1 << len(negatives)) - 1
    kills = {}
    for j, (p, q) in enumerate(
        zip(transpose(positives, sample.n), transpose(negatives, sample.n), strict=True), 1
    ):
        kills[j], kills[-j] = (every_positive ^ p, every_negative ^ q), (p, q)
    return kills


def root(sample: Sample, kills: Mapping[int, Kills]) -> Node:
    positives = sum(sample.labels)
    return Node.of(0, (1 << positives) - 1, (1 << len(sample) - positives) - 1, kills)


def search(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    goal = natural(evidence["errors"])
    stack = [root(sample, literal_kills(sample))]
    for step in evidence["steps"]:
        deadline.check()
        node = stack.pop()
        if isinstance(step, list):
            require(
                all(node.too_costly(literal, goal) for literal in step), "a dropped literal may be useful"
            )
            stack.append(node.without(step))
        elif step:
            stack += node.without([step]), node.taking(step)
        else:
            require(node.bound(goal) >= goal, "a closed node may hold a better conjunction")
    require(not stack, "the search tree is incomplete")
    return goal
