"""The nearest-neighbor rule."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, labels, matrix, summable


@dataclass(frozen=True, eq=False)
class NearestNeighbor:
    points: Array
    labels: Array

    def nearest(self, x: Any) -> int:
        """The position of the closest example, and the first of them on a tie."""
        n = self.points.shape[1]
        if len(query := matrix([np.atleast_1d(x)], "the point")[0]) != n:
            raise InputError(f"the point has {len(query)} coordinates, but the examples have {n}")
        gaps = self.points - summable(query, 4 * n)
        return int((gaps * gaps).sum(axis=1).argmin())

    def __call__(self, x: Any) -> bool:
        return bool(self.labels[self.nearest(x)])


def nearest_neighbor(examples: Iterable[tuple[Any, Any]]) -> NearestNeighbor:
    """1-NN in Euclidean distance, exact on integers and fractions. A point is a row or a number."""
    if not (pairs := list(examples)):
        raise InputError("nearest neighbor needs at least one example")
    points = matrix([np.atleast_1d(x) for x, _ in pairs])
    return NearestNeighbor(summable(points, 4 * points.shape[1]), labels([y for _, y in pairs], len(pairs)))
