"""Coloring to k-term DNF, and a learner as a solver."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any

from colt_verify.concepts.boolean import DNF
from colt_verify.concepts.samples import Sample
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.formats import witnesses
from colt_verify.formats.graphs import NamedGraph, named_graph
from colt_verify.formats.samples import boolean_sample
from colt_verify.learners.pac import solve_by_learning
from colt_verify.reducibility.converter import Converter, Reduced

from ..coloring import COLORING_TO_DNF, graph_sample
from ..learning import color_by_learning, dnf_examples, dnf_learner
from .common import reduced_formula, reduced_sample, require_fit, require_room, variables_for

MOST_DRAWS = 5_000_000
DELTA = Fraction(1, 1000)
FAILED = (
    "the learner's hypothesis does not fit: had there been a witness, this had a chance of 1/1000 at most"
)


def _read(source: Any, drop_loops: bool) -> NamedGraph:
    named = named_graph(source, drop_loops=drop_loops)
    require_room(named.n + len(named.edges), named.n)
    return named


def sample(source: Any, *, size: int | None = None, drop_loops: bool = False) -> Reduced:
    named = _read(source, drop_loops)
    image = replace(graph_sample(named.graph), names=variables_for(named.names))
    return reduced_sample(image, named.notes, size, vertices=named.n, edges=len(named.edges))


def dnf_of_coloring(source: Any, coloring: Any, *, drop_loops: bool = False) -> Reduced:
    named = _read(source, drop_loops)
    graph, colors = named.graph, witnesses.read_coloring(coloring, named.names)
    for u, v in graph.edges:
        if colors[u] == colors[v]:
            raise InputError(
                f"the coloring is no witness: the edge {named.names[u]} {named.names[v]} has one color"
            )
    k = len(set(colors))
    dnf = COLORING_TO_DNF.forward((graph, k), colors)
    return reduced_formula(dnf, variables_for(named.names), named.notes, colors=k, terms=len(dnf.terms))


def coloring_of_dnf(source: Any, hypothesis: Any, *, drop_loops: bool = False) -> Reduced:
    named = _read(source, drop_loops)
    graph, dnf = named.graph, witnesses.read_dnf(hypothesis, variables_for(named.names))
    require_fit(dnf, graph_sample(graph))
    return _colored(named, COLORING_TO_DNF.backward((graph, len(dnf.terms)), dnf), terms=len(dnf.terms))


def _colored(named: NamedGraph, colors: Sequence[int], **sizes: int) -> Reduced:
    formats = {
        ".txt": partial(witnesses.coloring_text),
        ".csv": partial(witnesses.coloring_text, separator=","),
    }
    by_name = {name: color + 1 for name, color in zip(named.names, colors, strict=True)}
    return Reduced(by_name, {**sizes, "colors": len(set(colors))}, formats, named.notes)


def colored_by_learner(
    source: Any,
    *,
    size: int,
    drop_loops: bool = False,
    seed: int = 0,
    timeout: float = 600,
    learner: Any = None,
) -> Reduced:
    named = _read(source, drop_loops)
    learner = learner or _learner(size, named.n, named.n + len(named.edges), timeout)
    colors = color_by_learning(learner, named.graph, size, Random(seed), DELTA)
    if colors is None:
        return Reduced(None, {"accepted": 0}, {}, (*named.notes, FAILED))
    return _colored(named, colors, accepted=1)


def fitted_by_learner(
    source: Any,
    *,
    size: int,
    label: str | None = None,
    seed: int = 0,
    timeout: float = 600,
    learner: Any = None,
) -> Reduced:
    reading = boolean_sample(source, label=label)
    table = reading.sample
    dnf = solve_by_learning(
        learner or _learner(size, table.n, len(table), timeout), table, Random(seed), delta=DELTA
    )
    if dnf is None or len(dnf.terms) > size:
        return Reduced(None, {"accepted": 0}, {}, (*reading.notes, FAILED))
    return reduced_formula(dnf, table.names, reading.notes, accepted=1, terms=len(dnf.terms))


def _learner(k: int, n: int, examples: int, timeout: float) -> Any:
    """Occam's learner, on the exact solver."""
    from colt_verify.consistency.dnf import solve_dnf

    if (draws := dnf_examples(k, n, Fraction(1, 2 * max(examples, 1)), DELTA)) > MOST_DRAWS:
        raise InputError(
            f"the learner would draw {draws:,} examples, above the limit of {MOST_DRAWS:,}: use `colt solve`"
        )
    deadline = Deadline.after(timeout)

    def solver(drawn: Sample, k: int) -> DNF | None:
        solution = solve_dnf(drawn, k, deadline)
        if not solution.answered:
            raise OutOfTime
        return solution.hypothesis if solution else None

    return dnf_learner(k, solver)


REDUCTIONS = {
    "coloring-to-dnf": Converter(
        "A graph to a sample whose fewest DNF terms are its chromatic number.",
        sample,
        forward=dnf_of_coloring,
        backward=coloring_of_dnf,
        reduction=COLORING_TO_DNF,
    ),
    "coloring-to-learning": Converter(
        "Colors a graph with --size colors by running a PAC learner.", colored_by_learner
    ),
    "consistency-to-learning": Converter(
        "Fits a DNF of --size terms by running a PAC learner.", fitted_by_learner
    ),
}
