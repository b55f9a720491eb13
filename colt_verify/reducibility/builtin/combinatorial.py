"""Coloring, independent sets, cliques and vertex covers; set cover and set splitting; 3-SAT."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import combinations, product
from operator import or_
from random import Random
from typing import Any

from colt_verify.concepts import boolean
from colt_verify.concepts.graphs import Graph, atlas_graphs, labeled_graphs
from colt_verify.concepts.samples import ones
from colt_verify.concepts.set_systems import SetSystem, coverings, hypergraphs
from colt_verify.consistency import reference
from colt_verify.reducibility.builtin.records import CNF, GRAPH, SET_SYSTEM, cnf_accepts, is_over
from colt_verify.reducibility.problem import Problem, Sizes
from colt_verify.reducibility.symbolic import INTEGER, SET, ListOf, count, empty, every, implies, some, upto


def _is_graph(graph: Any) -> Any:
    return (graph.n >= 0) & every(graph.edges, lambda u, v: (u >= 0) & (u < v) & (v < graph.n))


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
    is_instance=lambda instance: _is_graph(instance[0]) & (instance[1] >= 0),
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


def _largest(neighbors: list[int], allowed: int) -> int:
    """A largest independent set among the allowed vertices. It holds a given vertex or a neighbor of it."""
    if not allowed:
        return 0
    v = min(ones(allowed), key=lambda v: (neighbors[v] & allowed).bit_count())
    choices = ones(neighbors[v] & allowed | 1 << v)
    return max(
        (1 << u | _largest(neighbors, allowed & ~neighbors[u] & ~(1 << u)) for u in choices),
        key=int.bit_count,
    )


def _independent(graph: Graph) -> int:
    return _largest(graph.neighbors(), (1 << graph.n) - 1)


def _clique(graph: Graph) -> int:
    everything = (1 << graph.n) - 1
    return _largest([everything ^ mask ^ 1 << v for v, mask in enumerate(graph.neighbors())], everything)


def _vertex_sets(
    name: str, is_good: Callable[..., Any], best: Callable[[Graph], int], most: bool = False
) -> Problem:
    """Is there a good set of at least k vertices, or of at `most` k? As usual, 0 ≤ k ≤ n."""

    def meets(size: Any, k: Any) -> Any:
        return size <= k if most else size >= k

    def at_threshold(graph: Graph, k: int | None) -> list[tuple[Graph, int]]:
        size = best(graph).bit_count()
        asked = [k] if k is not None else [size - 1, size] if most else [size, size + 1]
        return [(graph, k) for k in asked if 0 <= k <= graph.n]

    def with_each_k(graphs: Callable[[int], Iterable[Graph]]) -> Callable[[int], Iterator[tuple[Graph, int]]]:
        return lambda n: product(graphs(n), range(n + 1))

    return Problem(
        name,
        shapes=((GRAPH, INTEGER), SET),
        is_instance=lambda x: _is_graph(x[0]) & (x[1] >= 0) & (x[1] <= x[0].n),
        solves=lambda x, chosen: (
            (chosen <= upto(x[0].n)) & meets(count(chosen), x[1]) & is_good(x[0], chosen)
        ),
        size=COLORING.size,
        candidates=lambda instance: range(1 << instance[0].n),
        solve=lambda x: chosen if meets((chosen := best(x[0])).bit_count(), x[1]) else None,
        instances=with_each_k(labeled_graphs),
        representatives=with_each_k(atlas_graphs),
        strategy=lambda n: _random_graphs(n).map(lambda x: (x[0], min(x[1], x[0].n))),
        of_graph=at_threshold,
        extent=COLORING.extent,
        sizes=COLORING.sizes,
    )


def _is_clique(graph: Any, chosen: Any) -> Any:
    def joined(u: Any, v: Any) -> Any:
        return implies(u < v, some(graph.edges, lambda a, b: (a == u) & (b == v)))

    return every(chosen, lambda u: every(chosen, lambda v: joined(u, v)))


INDEPENDENT_SET = _vertex_sets(
    "independent set", lambda graph, S: every(graph.edges, lambda u, v: ~(S.has(u) & S.has(v))), _independent
)
CLIQUE = _vertex_sets("clique", _is_clique, _clique)
VERTEX_COVER = _vertex_sets(
    "vertex cover",
    lambda graph, S: every(graph.edges, lambda u, v: S.has(u) | S.has(v)),
    lambda graph: (1 << graph.n) - 1 ^ _independent(graph),
    most=True,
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


def _pairs(size: int) -> list[tuple[int, int]]:
    """Those whose larger member is the size."""
    return sorted(((n, m) for n, m in product(range(size + 1), repeat=2) if size in (n, m)), key=sum)


def _cover_instances(size: int) -> Iterator[tuple[SetSystem, int]]:
    return ((system, k) for n, m in _pairs(size) for system in coverings(n, m) for k in range(m + 2))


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


def _is_three_cnf(instance: Any) -> Any:
    n, cnf = instance

    def is_clause(clause: Any) -> Any:
        width = count(clause.plain | clause.negated)
        return is_over(n, clause) & empty(clause.plain & clause.negated) & (width >= 1) & (width <= 3)

    return (n >= 0) & every(cnf.clauses, is_clause)


def _three_clauses(n: int) -> list[boolean.Clause]:
    return [clause for clause in boolean.clauses(n, 3) if clause.size]


def _three_cnfs(size: int) -> Iterator[tuple[int, boolean.CNF]]:
    return (
        (n, boolean.CNF(chosen)) for n, m in _pairs(size) for chosen in combinations(_three_clauses(n), m)
    )


def _random_three_cnfs(size: int) -> Any:
    from hypothesis import strategies as st

    def over(n: int) -> Any:
        lists = st.lists(st.sampled_from(_three_clauses(n)), max_size=size)
        return lists.map(lambda clauses: (n, boolean.CNF(tuple(clauses))))

    return st.integers(1, size).flatmap(over)


THREE_SAT = Problem(
    "3-SAT",  # n variables, and clauses of one to three of them; a witness is the set of true variables
    shapes=((INTEGER, CNF), SET),
    is_instance=_is_three_cnf,
    solves=lambda instance, x: (x <= upto(instance[0])) & cnf_accepts(instance[1], x),
    size=lambda instance: instance[0] + count(instance[1].clauses),
    candidates=lambda instance: range(1 << instance[0]),
    instances=_three_cnfs,
    strategy=_random_three_cnfs,
    extent="{n} variables and a set of {n} clauses",
    sizes=Sizes(labeled=3, larger=6),
)
