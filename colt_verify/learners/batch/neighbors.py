"""The nearest-neighbor rule."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, matrix, summable
from colt_verify.learners.examples import Data, pairs


@dataclass(frozen=True, eq=False)
class NearestNeighbor:
    points: Array
    labels: Array

    def nearest(self, x: Any) -> int:
        """The position of the closest example, and the first of them on a tie."""
        n = self.points.shape[1]
        if len(query := matrix([_row(x)], "the point")[0]) != n:
            raise InputError(f"the point has {len(query)} coordinates, but the examples have {n}")
        gaps = self.points - summable(query, 4 * n)
        return int((gaps * gaps).sum(axis=1).argmin())

    def __call__(self, x: Any) -> bool:
        return bool(self.labels[self.nearest(x)])


def nearest_neighbor(examples: Data) -> NearestNeighbor:
    """1-NN in Euclidean distance, exact on integers and fractions. A point is a row or a number."""
    if not (rows := pairs(examples)):
        raise InputError("nearest neighbor needs at least one example")
    points = matrix([_row(x) for x, _ in rows])
    return NearestNeighbor(summable(points, 4 * points.shape[1]), np.array([y for _, y in rows]))


def _row(x: Any) -> Any:
    return x if np.ndim(x) else [x]
