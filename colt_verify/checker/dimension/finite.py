"""Witnesses for finite classes. Each function checks one, and returns the value that it shows."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from colt_verify.checker.certificate import require
from colt_verify.concepts.finite import Array, FiniteClass, masks

EXACT_POINTS = 24


def indices(values: Any, count: int) -> list[int]:
    """Distinct numbers below `count`."""
    require(isinstance(values, list), "a list of numbers is missing")
    require(all(type(i) is int and 0 <= i < count for i in values), "a point or concept is out of range")
    require(len(set(values)) == len(values), "a point or concept is repeated")
    return list(values)


def shattered(cls: FiniteClass, points: Any, hypotheses: Any) -> int:
    """Hypothesis j gives point i the label that is bit i of j."""
    points, hypotheses = indices(points, len(cls.points)), indices(hypotheses, len(cls))
    require(len(hypotheses) == 1 << len(points), "there is not one hypothesis for each labeling")
    for labeling, c in enumerate(hypotheses):
        held = set(cls.concept(c).tolist())
        fits = all((x in held) == bool(labeling >> i & 1) for i, x in enumerate(points))
        require(fits, f"hypothesis {labeling} does not give its labeling")
    return len(points)


def tree_depth(cls: FiniteClass, tree: Any, concepts: int) -> int:
    """A tree is a concept that fits the path to it, or [point, tree for label 0, tree for label 1]."""
    if not isinstance(tree, list):
        require(concepts >> indices([tree], len(cls))[0] & 1, "a leaf's concept does not fit its path")
        return 0
    x, zero, one = tree
    column = cls.columns[indices([x], len(cls.points))[0]]
    return 1 + min(tree_depth(cls, zero, concepts & ~column), tree_depth(cls, one, concepts & column))


def lesson_size(cls: FiniteClass, lessons: Sequence[Any], recursive: bool) -> int:
    """Each concept, with points that set it apart from all others; if recursive, from the later ones."""
    require(len(indices([c for c, _ in lessons], len(cls))) == len(cls), "a concept is not taught")
    rivals = cls.everything
    for c, points in lessons:
        fitting = rivals
        for x in indices(points, len(cls.points)):
            fitting &= cls.columns[x] if cls.matrix[c, x] else ~cls.columns[x]
        require(fitting == 1 << c, f"the teaching set of concept {c} fits another")
        rivals ^= recursive << c
    return max(len(points) for _, points in lessons)


def tolerated(d: int, m: int, correlation: Fraction | None) -> int:
    """The largest inner product allowed between two of d vectors of m signs. It has the parity of m."""
    most = int(m * (Fraction(1, d) if correlation is None else correlation))
    return most - (m - most) % 2


def gram_bound(d: int, m: int, correlation: Fraction | None) -> bool:
    """Does this rule out d ≥ 2 such vectors? Their Gram matrix G has rank at most m, so (tr G)² ≤ m·tr G²."""
    slack = tolerated(d, m, correlation)
    return slack < 0 or d * m > m * m + (d - 1) * slack * slack


def uncorrelated(cls: FiniteClass, concepts: Any, correlation: Fraction | None) -> int:
    rows, m = masks(cls.matrix[indices(concepts, len(cls))]), len(cls.points)
    slack = tolerated(len(rows), m, correlation)
    for i, a in enumerate(rows):
        require(
            all(abs(m - 2 * (a ^ b).bit_count()) <= slack for b in rows[:i]), "two concepts are correlated"
        )
    return len(rows)


def labelings(cls: FiniteClass, points: Any) -> int:
    packed = np.packbits(cls.matrix[:, indices(points, len(cls.points))], axis=1)
    return len(np.unique(np.ascontiguousarray(packed).view(f"V{packed.shape[1]}"))) if points else 1


def exact_rademacher(matrix: Array) -> Fraction:
    """With values ±1, for a 0/1 matrix with a row per concept. The best correlation with σ is 1 − 2·dist/m,
    where dist is the Hamming distance from σ to the class; one pass per coordinate finds all distances.
    """
    m = matrix.shape[1]
    require(0 < m <= EXACT_POINTS, f"the exact value needs from 1 to {EXACT_POINTS} points")
    distance = np.full(1 << m, m + 1, np.uint8)
    distance[np.asarray(matrix, np.int64) @ (1 << np.arange(m))] = 0
    for _ in range(m):
        zero, one = distance.reshape(2, -1)
        distance = np.stack([np.minimum(zero, one + 1), np.minimum(one, zero + 1)], axis=1).ravel()
    return 1 - Fraction(2 * int(distance.sum(dtype=np.int64)), m << m)
