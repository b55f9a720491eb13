"""Pictures: the labelings of a shattered set, and the growth function against its bound."""

import io
from collections.abc import Callable, Sequence
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from colt_verify.concepts.finite import FiniteClass
from colt_verify.concepts.shapes import RealClass, Vector
from colt_verify.dimensions.result import Found
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, write_file

FORMATS = ("png", "svg", "pdf")
MOST_PANELS = 128
INK, SHADE, ACCENT = "#1f4e79", "#cfe2f3", "#b45f06"


def require_plottable(path: FilePath, measure: str = "vc") -> None:
    if Path(path).suffix.lower()[1:] not in FORMATS:
        raise InputError(f"cannot draw {path}: end its name in .png, .svg or .pdf")
    if measure.strip().lower() not in ("vc", "growth"):
        raise InputError("--plot is for --measure vc and --measure growth")
    if find_spec("matplotlib") is None:
        raise InputError("pictures need matplotlib: pip install matplotlib")


def save(drawing: Callable[[Any], None], path: FilePath) -> None:
    require_plottable(path)
    from matplotlib.figure import Figure

    figure, image = Figure(), io.BytesIO()
    drawing(figure)
    figure.savefig(image, format=Path(path).suffix.lower()[1:], dpi=150, bbox_inches="tight")
    write_file(path, image.getvalue())


def nothing(figure: Any) -> None:
    figure.text(0.5, 0.5, "nothing was established", ha="center")


def draw(cls: FiniteClass | RealClass, measure: str, found: Found, figure: Any) -> None:
    if measure not in ("vc", "growth"):
        raise InputError("there are pictures for the measures vc and growth")
    if found.evidence is None or not found.witness:
        nothing(figure)
    elif measure == "growth":
        draw_growth(figure, found.details["values"], found.details["sauer_shelah"], "labelings")
    elif isinstance(cls, RealClass) and len(cls.point) <= 2:
        points, hypotheses = (
            [tuple(map(Fraction, v)) for v in found.evidence[key]] for key in ("points", "hypotheses")
        )
        _draw_regions(figure, cls, points, hypotheses)
    else:
        _draw_table(figure, found)


def draw_growth(figure: Any, values: Sequence[int], bounds: Sequence[int], name: str) -> None:
    axes, sizes = figure.subplots(), range(1, len(bounds) + 1)
    axes.plot(
        sizes,
        [2.0**m for m in sizes[:1000]] + [np.nan] * (len(sizes) - 1000),
        ":",
        color="gray",
        label="$2^m$",
    )
    axes.plot(sizes, list(map(float, bounds)), "--", color=ACCENT, label="Sauer–Shelah bound")
    axes.plot(sizes[: len(values)], values, "o-", color=INK, label=name)
    axes.set(xlabel="points $m$", ylabel=r"$\Pi(m)$", yscale="log", ylim=(1, 3.0 * bounds[-1]))
    axes.xaxis.get_major_locator().set_params(integer=True)
    axes.legend()


def _draw_regions(
    figure: Any, cls: RealClass, points: Sequence[Vector], hypotheses: Sequence[Vector]
) -> None:
    """One panel for each labeling: the concept is shaded, and its points are filled."""
    from colt_verify.dimensions.sampling import memberships

    flat = len(cls.point) == 1
    spots = np.array([[float(x[0]), 0 if flat else float(x[1])] for x in points])
    middle, reach = (spots.max(0) + spots.min(0)) / 2, 0.85 * (np.ptp(spots, axis=0).max() or 2)
    xs, ys = (np.linspace(center - reach, center + reach, 161) for center in middle)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)[:, : len(cls.point)]
    panels = min(len(hypotheses), MOST_PANELS)
    across = 1 << (
        panels.bit_length() // 2 if flat else min(panels.bit_length() - 1, (panels.bit_length() + 1) // 2)
    )
    figure.set_size_inches(
        min(1.3 * across, 14), min(1.3 * across, 14) / across * panels / across * (0.4 if flat else 1)
    )
    for labeling, axes in enumerate(figure.subplots(panels // across, across, squeeze=False).flat):
        inside = memberships(cls, np.array([hypotheses[labeling]], float), grid).reshape(len(ys), len(xs))
        axes.contourf(xs, ys, inside, [0.5, 1.5], colors=[SHADE])
        faces = [INK if labeling >> i & 1 else "white" for i in range(len(points))]
        axes.scatter(*spots.T, s=24, c=faces, edgecolors=INK)
        axes.set(xticks=[], yticks=[], aspect="auto" if flat else "equal")
    if panels < len(hypotheses):
        figure.suptitle(f"the first {panels} of {len(hypotheses):,} labelings")


def _draw_table(figure: Any, found: Found) -> None:
    """A row for each labeling, with its hypothesis."""
    rows = list(found.details["hypotheses"].items())[:MOST_PANELS]
    figure.set_size_inches(1 + 0.4 * len(found.witness), 1 + 0.2 * len(rows))
    axes = figure.subplots()
    axes.pcolormesh(
        [list(map(int, labels)) for labels, _ in rows], cmap="Blues", vmin=-0.1, vmax=1.2, edgecolors="white"
    )
    names = [f"({', '.join(x)})" if isinstance(x, list) else str(x) for x in found.witness]
    axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90, parse_math=False)
    axes.set_yticks(np.arange(len(rows)) + 0.5, [text[:80] for _, text in rows], parse_math=False)
    axes.yaxis.tick_right()
    axes.invert_yaxis()
