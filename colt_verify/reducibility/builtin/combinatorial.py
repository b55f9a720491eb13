"""Graph coloring, set cover and set splitting."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import product
from operator import or_
from random import Random
from typing import Any

from colt_verify.concepts.graphs import Graph, atlas_graphs, labeled_graphs
from colt_verify.concepts.set_systems import SetSystem, coverings, hypergraphs
from colt_verify.consistency import reference
from colt_verify.reducibility.builtin.records import GRAPH, SET_SYSTEM
from colt_verify.reducibility.problem import Problem, Sizes
from colt_verify.reducibility.symbolic import INTEGER, SET, ListOf, count, empty, every, some, upto


def _is_graph(instance: Any) -> Any:
    graph, k = instance
    return (graph.n >= 0) & (k >= 0) & every(graph.edges, lambda u, v: (u >= 0) & (u < v) & (v < graph.n))


def _is_coloring(instance: Any, colors: Any) -> Any:
    graph, k = instance
    in_range = (count(colors) == graph.n) & every(colors, lambda color: (color >= 0) & (color < k))
    return in_range & every(graph.edges, lambda u, v: colors[u] != colors[v])


def _with_each_k(graphs: Callable[[int], Iterable[Graph]]) -> Callable[[int], Iterator[tuple[Graph, int]]]:
    return lambda n: ((graph, k) for graph in graphs(n) for k in range(min(n, 1), n + 1))


def _at_threshold(graph: Graph, k: int | None) -> list[tuple[Graph, int]]:
    """Without a k: the least k with answer yes, and the greatest with answer no."""
    if k is not None:
        return [(graph, k)]
    least = reference.chromatic_number(graph)
    return [(graph, k) for k in (least - 1, least) if k >= 0]


def _recolored(instance: tuple[Graph, int], colors: tuple[int, ...], rng: Random) -> tuple[int, ...]:
    chosen = rng.randrange(len(colors) + 1)
    return tuple(rng.randrange(instance[1]) if v == chosen else color for v, color in enumerate(colors))


def _random_graphs(n: int) -> Any:
    from hypothesis import strategies as st

    from colt_verify.strategies import graphs

    return st.tuples(graphs(max_vertices=n), st.integers(1, n // 2 + 1))


COLORING = Problem(
    "k-coloring",
    shapes=((GRAPH, INTEGER), ListOf(INTEGER)),
    is_instance=_is_graph,
    solves=_is_coloring,
    size=lambda instance: instance[0].n + count(instance[0].edges),
    candidates=lambda instance: product(range(instance[1]), repeat=instance[0].n),
    solve=lambda instance: reference.coloring(*instance),
    nearby=_recolored,
    instances=_with_each_k(labeled_graphs),
    representatives=_with_each_k(atlas_graphs),
    strategy=_random_graphs,
    of_graph=_at_threshold,
    extent="{n} vertices, with k ≤ n",
    sizes=Sizes(labeled=4, unlabeled=6, larger=10),
)


def _is_system(system: Any) -> Any:
    return (system.n >= 0) & every(system.sets, lambda items: items <= upto(system.n))


def _covers(system: Any, chosen: Any) -> Any:
    return every(upto(system.n), lambda item: some(chosen, lambda j: system.sets[j].has(item)))


def _is_covering(instance: Any) -> Any:
    system, k = instance
    return _is_system(system) & (k >= 0) & _covers(system, upto(count(system.sets)))


def _is_cover(instance: Any, chosen: Any) -> Any:
    system, k = instance
    return (chosen <= upto(count(system.sets))) & (count(chosen) <= k) & _covers(system, chosen)


def _cover_instances(size: int) -> Iterator[tuple[SetSystem, int]]:
    shapes = sorted(((n, m) for n, m in product(range(size + 1), repeat=2) if size in (n, m)), key=sum)
    return ((system, k) for n, m in shapes for system in coverings(n, m) for k in range(m + 2))


def _random_systems(n: int, least: int) -> Any:
    """Up to n sets of `least` or more items."""
    from hypothesis import strategies as st

    def systems(items: int) -> Any:
        sets = st.lists(st.sets(st.integers(0, items - 1), min_size=least), max_size=n)
        return sets.map(lambda chosen: SetSystem.of(items, chosen))

    return st.integers(2, max(n, 2)).flatmap(systems)


def _random_coverings(n: int) -> Any:
    from hypothesis import strategies as st

    def completed(system: SetSystem) -> SetSystem:
        missed = (1 << system.n) - 1 & ~reduce(or_, system.sets, 0)
        return SetSystem(system.n, (*system.sets, missed)) if missed else system

    return st.tuples(_random_systems(n, 0).map(completed), st.integers(0, n))


SET_COVER = Problem(
    "set cover",  # at most k of the sets, named by their positions, cover all items
    shapes=((SET_SYSTEM, INTEGER), SET),
    is_instance=_is_covering,
    solves=_is_cover,
    size=lambda instance: instance[0].n + count(instance[0].sets),
    candidates=lambda instance: range(1 << len(instance[0].sets)),
    instances=_cover_instances,
    strategy=_random_coverings,
    extent="{n} items and {n} sets",
    sizes=Sizes(labeled=3, larger=5),
)

SET_SPLITTING = Problem(
    "set splitting",  # a set of items that holds some, but not all, of each set of the system
    shapes=(SET_SYSTEM, SET),
    is_instance=lambda system: (
        _is_system(system) & every(system.sets, lambda s: some(s, lambda i: ~(s <= {i})))
    ),
    solves=lambda system, red: (
        (red <= upto(system.n)) & every(system.sets, lambda s: ~empty(s & red) & ~(s <= red))
    ),
    size=lambda system: system.n + count(system.sets),
    candidates=lambda system: range(1 << system.n),
    instances=hypergraphs,
    strategy=lambda n: _random_systems(n, 2),
    of_graph=lambda graph, k: [SetSystem.of(graph.n, graph.edges)],
    extent="{n} items",
    sizes=Sizes(labeled=3, larger=6),
)
