"""Finite classes as 0/1 matrices: a row for each concept, and a column for each point."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from colt_verify.concepts.finite import Array, FiniteClass, from_matrix, require_small
from colt_verify.errors import InputError
from colt_verify.formats.cells import NUMBER, Row, split_table
from colt_verify.formats.files import FilePath, naming, read_text

_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0}
_INDEX = ("id", "index", "concept", "hypothesis", "name", "row", "no", "no.", "nr", "#")
_OTHER = 2  # stands for a cell that is no label


def read_matrix(path: FilePath) -> FiniteClass:
    if Path(path).suffix.lower() != ".npy":
        return _table_class(read_text(path), path)
    with naming(path, "read"):
        try:
            array = np.lib.format.open_memmap(path, mode="r")
        except (ValueError, EOFError, SyntaxError) as error:
            raise InputError(
                f"{path} is not a .npy array of numbers ({error}): write it with numpy.save"
            ) from None
    return array_class(array, str(path))


def array_class(rows: Any, place: str = "the matrix") -> FiniteClass:
    """A data frame's columns and index name the points and the concepts."""
    matrix = bit_matrix(rows, place)
    if hasattr(rows, "columns"):
        return from_matrix(matrix, list(map(str, rows.columns)), lambda c: f"row {rows.index[c]}")
    return from_matrix(matrix, range(matrix.shape[1]), "row {}".format).noting(
        "rows and columns count from 0"
    )


def bit_matrix(rows: Any, place: str) -> Array:
    """Labels are 0 and 1, or −1 and 1."""
    try:
        array = np.asarray(rows)
    except ValueError:
        raise InputError(
            f"the rows of {place} differ in length: give each concept a label for every point"
        ) from None
    if array.shape == (0,):
        array = array.reshape(0, 0)
    if array.ndim != 2 or array.dtype.kind not in "biufO":
        raise InputError(
            f"{place} is not a table of numbers: give a row of 0s and 1s for each concept, or sets"
        )
    require_small(*array.shape)
    if (wrong := _wrong_entry(array)) is not None:
        raise InputError(f"{place} has {array[wrong]} at {list(wrong)}: use 0 and 1, or -1 and 1")
    return array == 1


def _wrong_entry(array: Array) -> tuple[int, int] | None:
    wrong = (array != 1) & (array != (0 if (array == 0).any() else -1))
    return divmod(int(wrong.argmax()), array.shape[1]) if wrong.any() else None


def _label(cell: str) -> int:
    cell = cell.strip().lower().replace("−", "-")
    if number := re.fullmatch(r"([-+]?[01])([.,]0*)?(e[-+]?0+)?", cell):
        return int(number[1])
    return _WORDS.get(cell, _OTHER)


def _labels(rows: Sequence[Row]) -> Array:
    known: dict[str, int] = {}
    table = np.empty((len(rows), len(rows[0])), np.int8)
    for i, row in enumerate(rows):
        if isinstance(row, str):
            table[i] = np.frombuffer(row.encode(), np.int8) - ord("0")
        else:
            known.update((cell, _label(cell)) for cell in set(row) - known.keys())
            table[i] = [known[cell] for cell in row]
    return np.minimum(table, _OTHER)


def _counts_up(cells: Sequence[str]) -> bool:
    numbers = [cell.strip() for cell in cells]
    return any(numbers == list(map(str, range(first, first + len(cells)))) for first in (0, 1))


def _is_header(first: Sequence[str], unlabeled: Array) -> bool:
    """No cell is a label; or the cells count up, perhaps after a corner above the concepts' names."""
    if unlabeled[0].all() or (unlabeled[0].any() and _counts_up(first)):
        return True
    return _counts_up(first[1:]) and (not first[0] or bool(unlabeled[0, 0] and unlabeled[0, 1:].any()))


def _names_concepts(corner: str | None, side: Sequence[str]) -> bool:
    """A first column of words does. One of numbers needs a header, and must count up or hold no label."""
    unlabeled = [_label(cell) == _OTHER for cell in side]
    if corner is None:
        return all(unlabeled) and not any(NUMBER.fullmatch(cell) for cell in side)
    return not corner or all(unlabeled) or (any(unlabeled) and _counts_up(side) and corner.lower() in _INDEX)


def _table_class(text: str, path: FilePath) -> FiniteClass:
    cells = split_table(text, path)
    rows, lines, notes = list(cells.rows), list(cells.lines), list(cells.notes)
    if all(len(row) == 1 and re.fullmatch(r"\s*[01]{2,}\s*", row[0]) for row in rows):  # 0110, unseparated
        return _table_class(
            "\n".join(",".join(line.strip()) if line.strip().isdigit() else "" for line in text.split("\n")),
            path,
        )
    table, first = _labels(rows), [cell.strip() for cell in rows[0]]
    header = _is_header(first, table == _OTHER)
    side = [row[0].strip() for row in rows[header:]]
    named = len(first) > 1 and _names_concepts(first[0] if header else None, side)
    table, skip = table[int(header) :, int(named) :], int(named)
    if (wrong := _wrong_entry(table)) is not None:
        i, j = wrong[0] + header, wrong[1] + skip
        hint = ". For an edge list, add --neighborhoods closed" * (len(first) <= 3)
        raise InputError(
            f"{path}, line {lines[i]}, column {j + 1}: {rows[i][j].strip()[:30]!r} is not a label; "
            f"use 0 and 1, or -1 and 1{hint}"
        )
    points: Sequence[Any] = first[skip:] if header else range(table.shape[1])
    if len(set(points)) < len(points):
        repeated = next(name for name in points if points.count(name) > 1)
        raise InputError(
            f"{path}, line {lines[0]}: two points are called {repeated!r}; "
            "give each its own name, or labels 0 and 1"
        )
    notes.append(f"line {lines[0]} names the points" if header else "points are the columns, counted from 0")
    notes += ["the first column names the concepts"] * named
    return from_matrix(
        table == 1, points, lambda c: side[c] if named else f"line {lines[c + header]}"
    ).noting(*notes)
