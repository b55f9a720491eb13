"""Families of subsets of a finite set."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product
from operator import or_


@dataclass(frozen=True)
class SetSystem:
    """Subsets of the items 0..n-1, each as a mask."""

    n: int
    sets: tuple[int, ...]

    @classmethod
    def of(cls, n: int, sets: Iterable[Iterable[int]]) -> "SetSystem":
        return cls(n, tuple(sum(1 << item for item in set(items)) for items in sets))


def hypergraphs(n: int) -> Iterator[SetSystem]:
    """Every family of subsets with at least two of n items, those with fewer subsets first."""
    subsets = [mask for mask in range(1 << n) if mask.bit_count() > 1]
    return (SetSystem(n, sets) for m in range(len(subsets) + 1) for sets in combinations(subsets, m))


def coverings(n: int, m: int) -> Iterator[SetSystem]:
    """Every list of m sets whose union is all n items."""
    everything = (1 << n) - 1
    lists = product(range(everything + 1), repeat=m)
    return (SetSystem(n, sets) for sets in lists if reduce(or_, sets, 0) == everything)
