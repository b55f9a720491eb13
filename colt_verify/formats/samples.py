"""A Boolean sample from whatever holds it: a table, a PLA file, arrays or a data frame."""

import os
import re
from collections.abc import Collection
from typing import Any

from colt_verify.concepts.samples import Sample, variable_names
from colt_verify.errors import InputError
from colt_verify.formats.files import read_text
from colt_verify.formats.pla import is_pla, parse_pla
from colt_verify.formats.tables import Reading, parse_table

# How other kinds of file show themselves, and what to do with them.
OTHER_KINDS = {
    r"^p\s+(edges?|col)\s+\d": "is a graph, not a sample: `colt reduce coloring-to-dnf` makes a sample of it",
    r"^p\s+w?cnf\s+\d": "is a formula for a SAT solver, not a sample: give the table that it encodes",
    r"^\s*(strict\s+)?digraph\b.*\{": "is an automaton, not a table of examples",
}


def boolean_sample(
    data: Any,
    *,
    label: str | None = None,
    positive: str | None = None,
    ignore: Collection[str] = (),
    keep: Collection[str] = (),
) -> Reading:
    """`data` is a path, a `Sample`, a pandas data frame, or a pair (rows of 0 and 1, labels)."""
    if hasattr(data, "to_csv"):
        text, source = data.to_csv(index=False, lineterminator="\n"), "the data frame"
    elif isinstance(data, str | os.PathLike):
        text, source = read_text(data), os.fspath(data)
    elif label is not None or positive is not None or ignore or keep:
        raise InputError("label, positive, ignore and keep choose among a table's columns: give a table")
    else:
        return Reading(_checked(data) if isinstance(data, Sample) else _from_arrays(data))
    for pattern, advice in OTHER_KINDS.items():
        if re.search(pattern, text[:10_000], re.MULTILINE):
            raise InputError(f"{source} {advice}")
    if not (is_pla(text) or source.lower().endswith(".pla")):
        return parse_table(text, source, label=label, positive=positive, ignore=ignore, keep=keep)
    if positive is not None or ignore or keep:
        raise InputError(f"{source} is a PLA file: --positive, --ignore and --keep are for tables")
    return parse_pla(text, source, label=label)


def _checked(sample: Sample) -> Sample:
    if len(sample.points) != len(sample.labels) or any(x >> sample.n for x in sample.points):
        raise InputError(f"the sample needs a label for each point, and points from 0 to 2^{sample.n} - 1")
    return sample


def _from_arrays(data: Any) -> Sample:
    import numpy as np

    from colt_verify.learners import arrays

    if not isinstance(data, tuple | list) or len(data) != 2:
        raise InputError("give the sample as a file's name, a data frame, or a pair (rows, labels)")
    rows = arrays.bit_matrix(data[0])
    packed = np.packbits(rows, axis=1, bitorder="little")
    names = tuple(map(str, getattr(data[0], "columns", variable_names(rows.shape[1]))))
    points = tuple(int.from_bytes(row.tobytes(), "little") for row in packed)
    return Sample(names, points, tuple(arrays.labels(data[1], len(rows)).tolist()))
