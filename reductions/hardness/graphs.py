"""Claims about the sample of a graph."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from colt_verify.concepts.boolean import Term
from colt_verify.concepts.graphs import Graph, atlas_graphs
from colt_verify.concepts.samples import Sample, consistent
from colt_verify.consistency import reference
from colt_verify.reducibility import Sizes
from colt_verify.reducibility.builtin import COLORING, DNF, GRAPH, K_TERM_DNF
from colt_verify.reducibility.symbolic import (
    INTEGER,
    ForAll,
    ListOf,
    empty,
    every,
    implies,
)
from colt_verify.suite.checks import AllOf, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Claim, Erratum

from ..coloring import COLORING_TO_DNF, graph_sample
from .pictures import graph_beside_sample


def on_graphs(holds: Callable[[Graph], bool], n: int = 6) -> Exhaustive:
    return Exhaustive(
        lambda n: ({"graph": graph} for graph in atlas_graphs(n)),
        lambda graph: holds(graph),
        sizes=range(n + 1),
        deep=range(n + 1, 8),
        scope="every graph on up to {n} vertices, up to isomorphism",
    )


def fewest_terms(sample: Sample) -> int | None:
    dnf = reference.fewest_terms(sample)
    return None if dnf is None else len(dnf.terms)


def without_last_edge(instance: Any) -> Any:
    graph, k = instance
    return graph_sample(Graph(graph.n, graph.edges[:-1])), k


def sample_of(graph: Any) -> Any:
    return COLORING_TO_DNF.instance_map((graph, 0))[0]


def terms_are_colors(graph: Any, k: Any, colors: Any, ell: Any, dnf: Any) -> Any:
    """One sample serves for all k and ℓ."""
    r, sample = COLORING_TO_DNF, sample_of(graph)
    return implies(
        COLORING.is_instance((graph, k)),
        implies(
            COLORING.solves((graph, k), colors), K_TERM_DNF.solves((sample, k), r.forward((graph, k), colors))
        )
        & implies(
            K_TERM_DNF.solves((sample, ell), dnf), COLORING.solves((graph, ell), r.backward((graph, k), dnf))
        ),
    )


SAME_OPTIMUM = ForAll(
    [GRAPH, INTEGER, ListOf(INTEGER), INTEGER, DNF],
    terms_are_colors,
    scope="all graphs and all k and ℓ: k colors give k terms, and ℓ terms give ℓ colors",
)


def negations_can_go(graph: Any, k: Any, colors: Any) -> Any:
    return every(COLORING_TO_DNF.forward((graph, k), colors).terms, lambda term: empty(term.negated))


def round_trip_is_monotone(graph: Graph, spare: int = 0) -> bool:
    """A least DNF, sent to a coloring and back, has no negation and `spare` fewer terms."""
    r, sample = COLORING_TO_DNF, graph_sample(graph)
    dnf = reference.fewest_terms(sample)
    assert dnf is not None
    k = len(dnf.terms)
    again = r.forward((graph, k), r.backward((graph, k), dnf))
    return (
        consistent(again, sample)
        and len(again.terms) <= k - spare
        and not any(t.negated for t in again.terms)
    )


def has_monotone_form(truth_table: tuple[bool, bool]) -> bool:
    """On one variable, the DNFs without negation are false, true and x1."""
    return any((h(0), h(1)) == truth_table for h in (lambda x: False, Term(), Term(1)))


CLAIMS = [
    Claim(
        "hardness.coloring",
        "For every $k$, a graph $G$ is $k$-colorable iff some $k$-term DNF, with or without negations, is "
        "consistent with its sample $S_G$. A coloring and a DNF each yield the other.",
        replace(
            COLORING_TO_DNF, sizes=Sizes(labeled=4, unlabeled=7, larger=10, draws=30, witnesses=3000)
        ).check(),
        source="CS228 §5.1; Kearns",
        expected="proved",
        near_miss=replace(COLORING_TO_DNF, instance_map=without_last_edge, symbolic=False).check(),
        picture=graph_beside_sample,
    ),
    Claim(
        "hardness.approximate-coloring",
        r"The fewest terms of a DNF consistent with $S_G$ is the chromatic number of $G$. So whoever finds "
        r"$\ell \ge k$ terms when $k$ suffice also colors each $k$-colorable graph with $\ell$ colors.",
        Corroborated(
            SAME_OPTIMUM, on_graphs(lambda g: fewest_terms(graph_sample(g)) == reference.chromatic_number(g))
        ),
        source="Kearns",
        expected="proved",
        near_miss=on_graphs(
            lambda g: (
                (fewest_terms(graph_sample(g)) or 0) <= max(map(int.bit_count, g.neighbors()), default=0)
            )
        ),
    ),
    Claim(
        "boolean.negation-free.as-printed",
        "Every 3-term DNF is equivalent to one without negations.",
        Instance({"truth_table": (True, False)}, has_monotone_form, scope="¬x1 has no DNF without negation"),
        source="CS228 §5.1 note",
        expected="false",
        erratum=Erratum("missing condition", "boolean.negation-free"),
    ),
    Claim(
        "boolean.negation-free",
        "On the sample $S_G$ of a graph, a consistent $k$-term DNF exists iff one without negations does.",
        Corroborated(
            Using(
                [],
                "Send the DNF to a k-coloring, and that coloring to a k-term DNF, which has no negation.",
                AllOf(
                    SAME_OPTIMUM,
                    ForAll(
                        [GRAPH, INTEGER, ListOf(INTEGER)],
                        negations_can_go,
                        scope="a coloring's DNF has no negation",
                    ),
                ),
            ),
            on_graphs(round_trip_is_monotone),
        ),
        source="CS228 §5.1",
        expected="proved",
        near_miss=on_graphs(lambda graph: not graph.n or round_trip_is_monotone(graph, spare=1)),
    ),
]
