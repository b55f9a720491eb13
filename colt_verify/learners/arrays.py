"""The user's rows and labels as numpy arrays, checked once."""

from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.examples import require_two_classes

Array = Any  # a numpy array


def matrix(rows: Any, name: str = "the data") -> Array:
    """One row of finite numbers for each example. Fractions and large integers stay exact."""
    try:
        table = np.asarray(rows.toarray() if hasattr(rows, "toarray") else rows)
    except ValueError:
        raise InputError(f"the rows of {name} differ in length: give each the same features") from None
    if table.ndim != 2 or not table.shape[1]:
        raise InputError(f"{name} has shape {table.shape}: give a table with one row for each example")
    if table.dtype == float and isinstance(rows, list | tuple) and (abs(table) >= 2**63).any():
        table = np.asarray(rows, dtype=object)  # numpy rounds integers of 64 bits beside signed ones
    if table.dtype == object and all(isinstance(value, Real) for value in table.flat):
        if not all(isinstance(value, Integral | Fraction) for value in table.flat):
            return matrix(table.astype(float), name)
        return np.frompyfunc(lambda value: int(value) if isinstance(value, Integral) else value, 1, 1)(table)
    if table.dtype.kind not in "biuf":
        raise InputError(f"{name} holds something other than numbers: encode text as 0/1 columns")
    if table.dtype.kind == "f" and not np.isfinite(table).all():
        refuse(table, ~np.isfinite(table), name, "drop the row or fill it in")
    return table


def features(rows: Any, width: int | None = None, name: str = "the data") -> Array:
    """As `matrix`, for a learner or a hypothesis that takes `width` features."""
    table = matrix(rows, name)
    if width not in (None, table.shape[1]):
        raise InputError(f"{name} has {table.shape[1]} features, but the learner was made for {width}")
    return table.astype(float, copy=False) if table.dtype.kind == "f" else table


def refuse(table: Array, wrong: Array, name: str, fix: str) -> None:
    """Raise an error for the first wrong entry, if there is one."""
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        raise InputError(f"{name} has {table[row, column]} at [{row}, {column}]: {fix}")


def bit_matrix(rows: Any, name: str = "the data") -> Array:
    table = matrix(rows, name)
    refuse(table, (table != 0) & (table != 1), name, "this learner takes only 0 and 1")
    return table.astype(np.int8)


def labels(values: Any, count: int) -> Array:
    """`count` labels, as Booleans."""
    column = np.asarray(values)
    if column.shape not in ((count,), (count, 1)):
        raise InputError(f"the labels have shape {column.shape}: give one for each of the {count} examples")
    require_two_classes(set(column.ravel().tolist()))
    return column.ravel() == 1


def summable(table: Array, terms: int) -> Array:
    """The table in a type in which `terms` products of two entries add up without overflow."""
    if table.dtype.kind not in "biu":
        return table if table.dtype == object else table.astype(float, copy=False)
    largest = max(int(table.max(initial=0)), -int(table.min(initial=0)))
    return table.astype(np.int64 if terms * largest**2 < 2**63 else object, copy=False)
