"""Simple graphs on the vertices 0..n-1."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Any

from colt_verify.errors import InputError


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
    """Those with fewer edges first."""
    pairs = list(combinations(range(n), 2))
    return (Graph(n, edges) for m in range(len(pairs) + 1) for edges in combinations(pairs, m))


def atlas_graphs(n: int) -> list[Graph]:
    """The graphs with n ≤ 7 vertices up to isomorphism, those with fewer edges first."""
    if n > 7:
        raise InputError("the atlas ends at 7 vertices: for more, pipe `geng` into `colt sweep`")
    return [graph for graph in _atlas() if graph.n == n]


@cache
def _atlas() -> list[Graph]:
    import networkx

    return [Graph.from_networkx(graph) for graph in networkx.graph_atlas_g()]
