"""k-term DNF consistency from graph coloring."""

from collections.abc import Sequence
from random import Random

from colt_verify.concepts.graphs import Graph
from colt_verify.generation.family import Candidate, Clausal, Instance, require_between, require_small

from ..coloring import COLORING_TO_DNF, graph_sample
from .dnf import candidate, question, textbook_encoding
from .graphs import obstruction, padded
from .shuffling import permutation, shuffled_rows

# Twice the edges per vertex. At 5, just below the threshold for regular graphs, a planted 3-coloring
# leaves no trace in the local structure.
DEGREE = {2: 3, 3: 5}


def build(n: int, yes: bool, rng: Random, *, terms: int = 3) -> Instance:
    """Each term beyond the third is one more vertex that is joined to all others."""
    require_between("terms", terms, 2, n - 2)
    colors = min(terms, 3)
    inner = n - (terms - colors)
    m = min(DEGREE[colors] * inner // 2, inner**2 // 4)
    require_small(n * (n + m + n * (n - inner)), "the sample", "entries")
    planted = [v % colors for v in range(inner)]
    if yes:
        base, reason = padded(Graph(0, ()), m, planted, rng), ""
    else:
        core, reason = obstruction(inner, m, colors)
        base = padded(core, m, range(inner), rng)
    name = permutation(n, rng)
    cone = [(u, v) for v in range(inner, n) for u in range(v)]
    graph = Graph.of(n, ((name[u], name[v]) for u, v in [*base.edges, *cone]))
    coloring = [color for _, color in sorted(zip(name, [*planted, *range(colors, terms)], strict=True))]
    universal = sorted(name[inner:])
    clique = [*next(edge for edge in graph.edges if not {*edge} & {*universal}), *universal]
    sample = shuffled_rows(graph_sample(graph), rng)
    joined = f", and {n - inner} more vertices are joined to all others" if universal else ""
    theorem = f"The graph contains {reason}{joined}. A consistent DNF would color it (hardness.coloring)."
    return Instance(
        sample,
        question(terms),
        bound=terms,
        unit="terms",
        witness=_formula(graph, terms, coloring) if yes else None,
        theorem=None if yes else theorem,
        details={"edges": len(graph.edges), **({"coloring": coloring} if yes else {})},
        encodings={
            "coloring": lambda: coloring_encoding(graph, terms, clique),
            "textbook": lambda: textbook_encoding(sample, terms),
        },
        graph=graph,
    )


def coloring_encoding(graph: Graph, k: int, clique: Sequence[int]) -> Clausal:
    """The variable vk + c + 1 gives vertex v the color c. The colors of the clique are fixed."""
    require_small(2 * k * len(graph.edges), "the encoding", "literals")
    has = [range(v * k + 1, v * k + k + 1) for v in range(graph.n)]
    proper = [[-has[u][c], -has[v][c]] for u, v in graph.edges for c in range(k)]

    def decode(true: frozenset[int]) -> Candidate:
        return _formula(graph, k, [next((c for c, x in enumerate(row) if x in true), 0) for row in has])

    fixed = [[has[v][c]] for c, v in enumerate(clique)]
    return Clausal(graph.n * k, proper + fixed, [(1, row) for row in has], decode)


def _formula(graph: Graph, k: int, coloring: Sequence[int]) -> Candidate:
    return candidate(COLORING_TO_DNF.forward((graph, k), tuple(coloring)), graph.n)
