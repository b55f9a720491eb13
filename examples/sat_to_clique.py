"""3-SAT reduces to clique, in plain Python. Run: colt verify sat_to_clique.py"""

from itertools import combinations

from colt_verify import Reduction
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import ones
from colt_verify.reducibility.builtin import CLIQUE, THREE_SAT


def vertices(instance):
    """One for each literal of each clause: (clause, variable, the value that makes it true)."""
    clauses = enumerate(instance[1].clauses)
    return [(i, j, bool(c.plain >> j & 1)) for i, c in clauses for j in ones(c.plain | c.negated)]


def instance_map(instance):
    """Join the literals of different clauses, unless they contradict each other."""
    V = vertices(instance)
    pairs = combinations(enumerate(V), 2)
    edges = [(u, v) for (u, (i, x, a)), (v, (j, y, b)) in pairs if i != j and (x != y or a == b)]
    return Graph.of(len(V), edges), len(instance[1].clauses)


def forward(instance, assignment):
    true = {i: v for v, (i, j, value) in enumerate(vertices(instance)) if assignment >> j & 1 == value}
    return set(true.values())


def backward(instance, clique):
    return {j for v, (_, j, value) in enumerate(vertices(instance)) if value and clique >> v & 1}


reduction = Reduction(
    "3-sat-to-clique",
    THREE_SAT,
    CLIQUE,
    instance_map=instance_map,
    forward=forward,
    backward=backward,
    size_bound=lambda instance: (3 * len(instance[1].clauses)) ** 2,
)
