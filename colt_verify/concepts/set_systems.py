"""Families of subsets of a finite set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from colt_verify.concepts.samples import ones


@dataclass(frozen=True)
class SetSystem:
    """Subsets of the items 0..n-1, each as a mask."""

    n: int
    sets: tuple[int, ...]

    @classmethod
    def of(cls, n: int, sets: Iterable[Iterable[int]]) -> "SetSystem":
        return cls(n, tuple(sum(1 << item for item in set(items)) for items in sets))

    def __str__(self) -> str:
        sets = ", ".join("{" + ", ".join(str(item + 1) for item in ones(mask)) + "}" for mask in self.sets)
        return f"items 1..{self.n}, sets {sets or 'none'}"


def hypergraphs(n: int) -> Iterator[SetSystem]:
    """Every family of subsets with at least two of n items, those with fewer subsets first."""
    subsets = [mask for mask in range(1 << n) if mask.bit_count() > 1]
    return (SetSystem(n, sets) for m in range(len(subsets) + 1) for sets in combinations(subsets, m))
