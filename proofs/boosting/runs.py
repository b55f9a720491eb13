"""Small exact runs of a booster, against a weak learner that follows a script."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from colt_verify.learners.boosting.weak import Classifier

EDGE = "0 < gamma <= 1/2"

ROWS, LABELS, D = np.arange(4)[:, None], np.array([0, 0, 1, 1]), np.array([1, 2, 3, 4]) / Fraction(10)


def lookup(table: Iterable[int]) -> Classifier:
    """A hypothesis on the rows 0, 1, 2, ..."""
    return lambda X: np.array(list(table))[X[:, 0]]


def scripted(tables: Iterable[tuple[int, ...]]) -> Callable[[Any], Classifier]:
    """The weak learner that returns these hypotheses in turn."""
    hypotheses = map(lookup, tables)
    return lambda p: next(hypotheses)
