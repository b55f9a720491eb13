"""Tabu search for a coloring (Hertz and de Werra 1987; the tenure is Galinier and Hao's)."""

from typing import Any


def recolor(
    begin: int, end: int, first: Any, neighbors: Any, color: Any, around: Any, tabu: Any, dice: Any
) -> bool:
    """Takes these steps. True as soon as the coloring is proper.

    The neighbors of v are `neighbors[first[v]:first[v + 1]]`, and `around[v, c]` of them have color c.
    Vertex v may not take color c before step `tabu[v, c]`. `dice` is a numpy generator.
    """
    n, k = around.shape
    for step in range(begin, end):
        clashing = ties = new = 0
        best, vertex = n, -1
        for v in range(n):
            now = around[v, color[v]]
            if now:
                clashing += 1
                for c in range(k):
                    change = around[v, c] - now
                    if change <= best and c != color[v] and tabu[v, c] <= step:
                        ties = ties + 1 if change == best else 1
                        best = change
                        if ties == 1 or dice.random() * ties < 1:
                            vertex, new = v, c
        if not clashing:
            return True
        if vertex >= 0:
            old = color[vertex]
            color[vertex] = new
            tabu[vertex, old] = step + 2 + int(0.6 * clashing + 10 * dice.random())
            for u in neighbors[first[vertex] : first[vertex + 1]]:
                around[u, old] -= 1
                around[u, new] += 1
    return False
