"""Graph coloring reduces to finding a consistent k-term DNF (Pitt and Valiant, 1988)."""

from typing import Any

from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Sample
from colt_verify.reducibility import Reduction
from colt_verify.reducibility.builtin import COLORING, DNF, K_TERM_DNF, SAMPLE, TERM, term_accepts
from colt_verify.reducibility.symbolic import count, each, empty, least, upto, where


def instance_map(instance: Any) -> Any:
    """A positive example for each vertex, and a negative one for each edge: all ones, but for its ends."""
    graph, k = instance
    V = upto(graph.n)
    return SAMPLE(graph.n, each(V, lambda v: V - {v}), each(graph.edges, lambda u, v: V - {u, v})), k


def forward(instance: Any, colors: Any) -> Any:
    """For each nonempty color class, the AND of the variables outside it."""
    graph, k = instance
    classes = each(upto(k), lambda c: where(colors, lambda color: color == c))
    return DNF(each(classes, lambda C: TERM(upto(graph.n) - C, set()), only=lambda C: ~empty(C)))


def backward(instance: Any, dnf: Any) -> Any:
    """Each vertex gets the first term that accepts its example."""
    V = upto(instance[0].n)
    return each(V, lambda v: least(where(dnf.terms, lambda term: term_accepts(term, V - {v}))))


COLORING_TO_DNF = Reduction(
    "coloring-to-dnf",
    COLORING,
    K_TERM_DNF,
    instance_map=instance_map,
    forward=forward,
    backward=backward,
    size_bound=lambda instance: instance[0].n + count(instance[0].edges),
    symbolic=True,
)


def graph_sample(graph: Graph) -> Sample:
    """The sample S_G, which is the same for every k."""
    sample: Sample = COLORING_TO_DNF.instance_map((graph, 0))[0]
    return sample
