"""Samples and formulas as results, and the limit on their size."""

from collections.abc import Callable, Sequence
from typing import Any

from colt_verify.concepts.samples import Sample, variable_names
from colt_verify.consistency import textbook
from colt_verify.errors import InputError
from colt_verify.formats.cnf import cnf_text
from colt_verify.formats.pla import pla_text
from colt_verify.formats.tables import csv_text
from colt_verify.reducibility.converter import Reduced

MOST_CELLS = 250_000_000  # examples times variables


def require_room(examples: int, variables: int) -> None:
    if examples * max(variables, 10) > MOST_CELLS:
        raise InputError(
            f"the result would have {examples:,} rows of {variables:,} variables, "
            f"and the limit is {MOST_CELLS:,} cells: give a smaller instance"
        )


def unique(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names) if len({*names, "label"}) > len(names) else variable_names(len(names))


def variables_for(items: Sequence[object]) -> tuple[str, ...]:
    return unique([f"x{name}" if name.isdecimal() else f"x_{name}" for name in map(str, items)])


def reduced_sample(sample: Sample, notes: Sequence[str], k: int | None = None, **sizes: int) -> Reduced:
    """With a k, the question whether a k-term DNF fits can be written for a SAT solver too."""
    formats: dict[str, Callable[[Any], str]] = {".csv": csv_text, ".pla": pla_text}
    if k is not None:

        def question(sample: Sample) -> str:
            require_room(4 * k * len(sample), sample.n)
            return cnf_text(textbook.variable_count(sample, k), textbook.encode(sample, k))

        formats[".cnf"] = question
    positives = sum(sample.labels)
    counts = {
        "variables": sample.n,
        "examples": len(sample),
        "positives": positives,
        "negatives": len(sample) - positives,
    }
    return Reduced(sample, sizes | counts, formats, tuple(notes))


def reduced_formula(formula: Any, names: Sequence[str], notes: Sequence[str], **sizes: int) -> Reduced:
    return Reduced(formula, sizes, {".txt": lambda f: f.show(names) + "\n"}, tuple(notes))


def require_fit(h: Callable[[int], bool], sample: Sample) -> None:
    for row, (x, label) in enumerate(sample, 1):
        if h(x) != label:
            raise InputError(
                f"the hypothesis is no witness: it mislabels example {row} of the reduced sample"
            )
