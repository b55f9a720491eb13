"""Simple graphs on the vertices 0..n-1."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from colt_verify.concepts.samples import ones


@dataclass(frozen=True)
class Graph:
    n: int
    edges: tuple[tuple[int, int], ...]  # sorted, each with u < v

    @classmethod
    def of(cls, n: int, edges: Iterable[tuple[int, int]]) -> "Graph":
        return cls(n, tuple(sorted({(min(u, v), max(u, v)) for u, v in edges})))

    @classmethod
    def from_networkx(cls, graph: Any) -> "Graph":
        index = {vertex: i for i, vertex in enumerate(graph)}
        return cls.of(len(index), ((index[u], index[v]) for u, v in graph.edges()))

    def neighbors(self) -> list[int]:
        """For each vertex, the mask of its neighbors."""
        masks = [0] * self.n
        for u, v in self.edges:
            masks[u] |= 1 << v
            masks[v] |= 1 << u
        return masks


def is_coloring(graph: Graph, colors: Sequence[int]) -> bool:
    return len(colors) == graph.n and all(colors[u] != colors[v] for u, v in graph.edges)


def labeled_graphs(n: int) -> Iterator[Graph]:
    pairs = list(combinations(range(n), 2))
    return (Graph(n, tuple(pairs[i] for i in ones(mask))) for mask in range(1 << len(pairs)))
