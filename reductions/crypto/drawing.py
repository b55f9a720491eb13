"""A picture of the DFA of a formula."""

from collections import defaultdict
from graphlib import TopologicalSorter
from typing import Any

from colt_verify.concepts.formulas import from_syntax
from colt_verify.formulas.parser import parse_boolean

from .automata import short_circuit_dfa


def draw_dfa(text: str, figure: Any) -> None:
    """The short-circuit DFA with its states in a row: apart from loops, every edge leads to the right."""
    from matplotlib.patches import Circle, FancyArrowPatch

    formula, names = from_syntax(parse_boolean(text))
    dfa = short_circuit_dfa(formula, len(names))
    rejects = {q for q, row in enumerate(dfa.delta) if set(row) == {q}} - dfa.accepting
    labels = defaultdict(list)
    for q, row in enumerate(dfa.delta):
        for symbol, target in zip(dfa.alphabet, row, strict=True):
            if target not in rejects:
                labels[q, target].append(symbol.replace("$", r"\$"))
    sources = {q: [a for a, b in labels if b == q != a] for _, q in labels}
    place = {q: x for x, q in enumerate(TopologicalSorter(sources).static_order())}
    axes = figure.subplots()

    def arrow(start: tuple[float, float], end: tuple[float, float], bend: float) -> None:
        style: dict[str, Any] = {
            "arrowstyle": "-|>",
            "mutation_scale": 9,
            "shrinkA": 0,
            "shrinkB": 0,
            "color": "0.25",
        }
        axes.add_patch(FancyArrowPatch(start, end, connectionstyle=f"arc3,rad={bend}", **style))

    for q, x in place.items():
        for radius in (0.24, 0.19)[: 1 + (q in dfa.accepting)]:
            axes.add_patch(Circle((x, 0), radius, facecolor="#e3edf7", edgecolor="0.25"))
        axes.text(x, 0, str(x), ha="center", va="center")
    arrow((-0.7, 0), (-0.24, 0), 0)
    for (q, target), symbols in labels.items():
        a, b = place[q], place[target]
        if a == b:
            arrow((a - 0.13, 0.2), (a + 0.13, 0.2), -2.4)
            height = 0.57
        elif b == a + 1:
            arrow((a + 0.24, 0), (b - 0.24, 0), 0)
            height = 0.07
        else:
            arrow((a + 0.1, -0.22), (b - 0.1, -0.22), 0.3)
            height = -0.15 * (b - a) - 0.12
        axes.text((a + b) / 2, height, ",".join(symbols), ha="center", va="bottom", fontsize="small")
    axes.set(xlim=(-0.8, len(place) - 0.4), ylim=(-1, 0.9), aspect="equal")
    axes.set_title(f"The DFA of {text}\nreads (x\\$)$^{{{formula.leaves}}}$; a missing edge rejects")
    axes.set_axis_off()
