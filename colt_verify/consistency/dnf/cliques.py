"""Large cliques and greedy colorings of a graph given by its masks of neighbors."""

from collections.abc import Iterator, Sequence

from colt_verify.concepts.samples import ones


def cliques(neighbors: Sequence[int], vertices: int) -> Iterator[tuple[list[int], int]]:
    """Branch and bound with a coloring as the bound (Tomita and Seki 2003).

    Keeps giving the largest clique so far, with the work done since; the last one is a maximum.
    """
    best: list[int] = []
    candidates = vertices
    while candidates:
        best.append(next(ones(candidates)))
        candidates &= neighbors[best[-1]]
    yield best, 0
    clique: list[int] = []
    stack = [(vertices, colored(neighbors, vertices))]
    while stack:
        candidates, order = stack.pop()
        del clique[len(stack) :]
        if not order or len(clique) + order[-1][1] <= len(best):
            continue
        v, _ = order.pop()
        stack.append((candidates ^ 1 << v, order))
        clique.append(v)
        if common := candidates & neighbors[v]:
            stack.append((common, colored(neighbors, common)))
        elif len(clique) > len(best):
            best = clique.copy()
        yield best, 2 + common.bit_count() // 2


def colored(neighbors: Sequence[int], vertices: int) -> list[tuple[int, int]]:
    """The vertices with their colors from 1, in the order of the colors."""
    order, color = [], 0
    while vertices:
        color, free = color + 1, vertices
        while free:
            bit = free & -free
            v = bit.bit_length() - 1
            order.append((v, color))
            vertices ^= bit
            free &= ~neighbors[v] ^ bit
    return order


def periphery(neighbors: Sequence[int], vertices: int, k: int) -> list[int]:
    """The vertices outside the k-core, each with fewer than k neighbors in the core and before it."""
    doubtful, removed = vertices, []
    while doubtful:
        v = doubtful.bit_length() - 1
        doubtful ^= 1 << v
        if (around := neighbors[v] & vertices).bit_count() < k:
            vertices ^= 1 << v
            doubtful |= around
            removed.append(v)
    return removed[::-1]
