"""Sparse graphs that are hard to color, or hard to prove not colorable."""

import heapq
from collections.abc import Sequence
from math import isqrt
from random import Random
from typing import TypeVar

from colt_verify.concepts.graphs import Graph

Item = TypeVar("Item")


def cycle(n: int) -> Graph:
    return Graph.of(n, ((v, (v + 1) % n) for v in range(n)))


def klein_grid(width: int, height: int) -> Graph:
    """The 4-regular grid whose rows are cycles, and whose top is glued to its bottom in reverse.

    With an odd width it has no 3-coloring. Give a step along an edge the value ±1 that is the difference
    of the colors mod 3. Round a 4-cycle the sum is 0, so all rows have the same sum, and the gluing makes
    it its own negative. But a sum of an odd number of ±1 is not 0.
    """

    def vertex(i: int, j: int) -> int:
        return i % width + j * width if j < height else -i % width

    cells = [(i, j) for i in range(width) for j in range(height)]
    steps = ((vertex(i, j), w) for i, j in cells for w in (vertex(i + 1, j), vertex(i, j + 1)))
    return Graph.of(width * height, steps)


def mycielski(length: int, levels: int) -> Graph:
    """The generalized Mycielski graph over a cycle. If that is odd, it has no 3-coloring (Stiebitz 1985)."""
    base, apex = cycle(length).edges, length * levels
    arcs = [*base, *((v, u) for u, v in base)]
    between = [(i * length + u, (i + 1) * length + v) for i in range(levels - 1) for u, v in arcs]
    return Graph.of(apex + 1, [*base, *between, *((v, apex) for v in range(apex - length, apex))])


def obstruction(n: int, m: int, colors: int) -> tuple[Graph, str]:
    """A large graph within n vertices and m edges that 2 or 3 colors do not suffice for, and the reason."""
    if colors == 2:
        length = n - 1 + n % 2
        return cycle(length), f"a cycle of odd length {length}, which has no 2-coloring"
    if n >= 25:  # near-square, since a narrow grid is refuted column by column
        root = isqrt(n)
        shapes = [(w, n // w) for w in range(max(5, root - root // 8 - 1) | 1, root + root // 8 + 2, 2)]
        width, height = max(shapes, key=lambda shape: (shape[0] * shape[1], min(shape)))
        return klein_grid(width, height), (
            f"the {width} by {height} grid on the Klein bottle, an odd quadrangulation, which has no "
            "3-coloring: the colors would wind round an odd row as often forward as backward"
        )
    shapes = [(c, k) for c in range(3, n, 2) for k in range(1, n) if c * k < n and 2 * c * k <= m]
    length, levels = max(shapes, key=lambda shape: (min(shape[0] - 1, 2 * shape[1]), shape[0] * shape[1]))
    return mycielski(length, levels), (
        f"the generalized Mycielski graph with {levels} levels over a cycle of length {length}, "
        "which has no 3-coloring (Stiebitz 1985)"
    )


def padded(core: Graph, m: int, classes: Sequence[int], rng: Random) -> Graph:
    """The core with random edges between different classes, up to m in all, on len(classes) vertices.

    Where there is room, the degrees are as even as they can be and no new edge closes a triangle.
    """
    n = len(classes)
    neighbors: list[set[int]] = [set() for _ in range(n)]

    def join(u: int, v: int) -> tuple[int, int]:
        neighbors[u].add(v)
        neighbors[v].add(u)
        return u, v

    def take(items: list[Item]) -> Item:
        i = rng.randrange(len(items))
        items[i], items[-1] = items[-1], items[i]
        return items.pop()

    for edge in core.edges:
        join(*edge)
    degrees = sorted((len(neighbors[v]), rng.random(), v) for v in range(n))
    stubs = []  # the ends of the edges to come
    for _ in range(2 * (m - len(core.edges))):
        degree, tie, v = degrees[0]
        heapq.heapreplace(degrees, (degree + 1, tie, v))
        stubs.append(v)
    added: list[tuple[int, int]] = []
    patience = 100 * n + 2000
    for step in range(2 * patience):
        if not stubs:
            break
        u, v = take(stubs), take(stubs)
        free = classes[u] != classes[v] and v not in neighbors[u]
        if free and (step >= patience or neighbors[u].isdisjoint(neighbors[v])):
            added.append(join(u, v))
            continue
        stubs += u, v
        if added and len(stubs) <= 2 + step // n and rng.random() < 0.05:  # out of a dead end
            u, v = take(added)
            neighbors[u].remove(v)
            neighbors[v].remove(u)
            stubs += u, v
    while len(core.edges) + len(added) < m:
        u, v = rng.sample(range(n), 2)
        if classes[u] != classes[v] and v not in neighbors[u]:
            added.append(join(u, v))
    return Graph.of(n, [*core.edges, *added])
