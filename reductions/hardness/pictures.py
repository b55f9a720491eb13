"""Pictures for the report."""

from math import cos, pi, sin
from typing import Any

from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import bits
from colt_verify.consistency import reference

from ..coloring import COLORING_TO_DNF, graph_sample

COLORS = ("#8ecae6", "#ffb703", "#b5d99c")
HOUSE = Graph.of(5, [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4), (1, 4)])


def graph_beside_sample(figure: Any) -> None:
    """A colored graph, its sample, and the DNF of that coloring."""
    graph, sample = HOUSE, graph_sample(HOUSE)
    colors = reference.coloring(graph, len(COLORS)) or ()
    left, right = figure.subplots(1, 2, width_ratios=(1, 1.3))
    places = [(sin(2 * pi * v / graph.n), cos(2 * pi * v / graph.n)) for v in range(graph.n)]
    for u, v in graph.edges:
        left.plot(*zip(places[u], places[v], strict=True), color="#555555")
    for v, place in enumerate(places):
        disc = {"boxstyle": "circle,pad=0.45", "facecolor": COLORS[colors[v]], "edgecolor": "#555555"}
        left.text(*place, v + 1, ha="center", va="center", bbox=disc)
    left.set(xlim=(-1.3, 1.3), ylim=(-1.2, 1.3), aspect="equal", title="$G$, with 3 colors")

    rows = [f"vertex {v + 1}" for v in range(graph.n)] + [f"edge {u + 1}–{v + 1}" for u, v in graph.edges]
    shades = [COLORS[color] for color in colors] + ["white"] * len(graph.edges)
    table = right.table(
        [[*bits(x, graph.n), "+" if label else "−"] for x, label in sample],
        cellColours=[[shade] * (graph.n + 1) for shade in shades],
        rowLabels=rows,
        colLabels=[*(f"$x_{v + 1}$" for v in range(graph.n)), "label"],
        cellLoc="center",
        bbox=(0.25, 0, 0.75, 1),
    )
    for cell in table.get_celld().values():
        cell.set_edgecolor("#cccccc")
    right.set_title("The sample $S_G$")
    for axes in (left, right):
        axes.axis("off")
    dnf = COLORING_TO_DNF.forward((graph, len(COLORS)), colors)
    terms = ("".join(term.literals([f"x_{v + 1}" for v in range(graph.n)])) for term in dnf.terms)
    figure.supxlabel("One term for each color: $" + r" \vee ".join(terms) + "$", fontsize="medium")
