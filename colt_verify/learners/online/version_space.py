"""Online learners for any finite class. The state is the version space, as a mask of concepts."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from colt_verify.concepts.samples import point
from colt_verify.learners.examples import Concept, label_of


class Halving:
    """Predicts as most of the version space does: at most lg|C| mistakes."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = tuple(concepts)

    def start(self) -> int:
        return (1 << len(self.concepts)) - 1

    def accepting(self, x: Any) -> int:
        return point(label_of(c(x), "a concept's value") for c in self.concepts)

    def rank(self, space: int) -> int:
        return space.bit_count()

    def predict(self, space: int, x: Any) -> bool:
        yes = self.accepting(x)
        return self.rank(space & yes) >= self.rank(space & ~yes)

    def update(self, space: int, x: Any, label: bool) -> int:
        yes = self.accepting(x)
        return space & (yes if label else ~yes)


class Optimal(Halving):
    """Littlestone's standard optimal algorithm (SOA) on the given points. It predicts the label that leaves
    the larger Littlestone dimension, so no deterministic learner has a smaller mistake bound.
    """

    def __init__(self, concepts: Iterable[Concept], points: Iterable[Any]) -> None:
        super().__init__(concepts)
        self.columns = frozenset(map(self.accepting, points))

    def rank(self, space: int) -> int:
        depth = -1
        while _forces(self.columns, space, depth + 1):
            depth += 1
        return depth


@lru_cache(maxsize=1 << 18)
def _forces(columns: frozenset[int], space: int, depth: int) -> bool:
    """Can an adversary force `depth` mistakes from this version space?"""
    if space.bit_count() < 1 << depth:
        return False
    splits = (sorted((space & yes, space & ~yes), key=int.bit_count) for yes in columns)
    return depth == 0 or any(all(_forces(columns, half, depth - 1) for half in halves) for halves in splits)
