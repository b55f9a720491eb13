"""A half-space that fits the sample, or Farkas multipliers that show there is none.

Write an example as a = ±(2x - 1, 1), with the sign of its label. If the convex hull of these holds 0, the
multipliers that show it refute every half-space. Otherwise its point z nearest to 0 has a·z > 0 for all a.
Both come from nonnegative least squares (Lawson and Hanson 1974): the λ >= 0 that minimizes
|Σ λ a|² + (Σ λ - 1)². Floats guess its support, and exact arithmetic decides.
"""

import math
from contextlib import suppress
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from colt_verify.checker.consistency.rows import bit_rows
from colt_verify.concepts.boolean import Threshold
from colt_verify.consistency.findings import Lower, Question
from colt_verify.deadline import Deadline, OutOfTime

Array = Any  # a numpy array
SMALL = 1500  # entries; below this, floats save less time than importing SciPy takes


def separate(question: Question) -> tuple[Lower, Threshold | None]:
    sample, deadline = question.sample, question.deadline
    labels = np.array(sample.labels, bool)
    if labels.all() or not labels.any():
        return Lower(1), Threshold((0,) * sample.n, int(not labels.all()))
    x = bit_rows(sample.points, sample.n).astype(np.int8)
    a = np.hstack([2 * x - 1, np.ones((len(x), 1), np.int8)])
    a[~labels] *= -1
    with suppress(OutOfTime):
        support: list[int] = []
        if a.size > SMALL:
            support, guess = _guess(a.astype(float), deadline)
            if guess is not None and (h := _rounded(x, labels, [int(w * 2**40) for w in guess[:-1]])):
                return Lower(1), h
        multipliers, z = _nearest(a, support, deadline)
        if any(z):
            return Lower(1), _rounded(x, labels, z[:-1])
        reason = f"the convex hulls of the two classes meet, already on {question.places(list(multipliers))}"
        evidence = {"method": "farkas", "multipliers": [[row, f"{m:x}"] for row, m in multipliers.items()]}
        return Lower(math.inf, reason, lambda: evidence), None
    return Lower(1), None


def _guess(a: Array, deadline: Deadline) -> tuple[list[int], Array | None]:
    """In floats, adding the rows of least margin as needed: the support, and a direction if it separates."""
    from scipy.optimize import nnls

    m, d = a.shape
    rows = np.arange(0, m, 1 + m // (4 * d))
    for _ in range(1000):
        deadline.check()
        try:
            weights, _ = nnls(
                np.vstack([a[rows].T, np.ones(len(rows))]), np.eye(1, d + 1, d)[0], maxiter=50 * len(rows)
            )
        except RuntimeError:  # no convergence
            break
        support, z = rows[weights > 1e-12], weights @ a[rows]
        if z @ z < 1e-20:
            return support.tolist(), None
        margins = a @ z / (z @ z / weights.sum())  # 1 on the support
        if margins.min() > 0.5:
            return support.tolist(), z / np.abs(z).max()
        worst = np.argsort(margins)[: 2 * d]
        if np.isin(worst[margins[worst] <= 0.5], support).all():
            return support.tolist(), None
        rows = np.union1d(support, worst)
    return [], None


def _nearest(a: Array, support: list[int], deadline: Deadline) -> tuple[dict[int, int], list[int]]:
    """Exactly: integer multipliers, and their sum z, which is 0 or separates."""
    if fmpz_mat([[*row, 1] for row in a[support].tolist()]).rank() < len(support):
        support = []
    weights = dict.fromkeys(support or [0], fmpq(1))
    while True:
        deadline.check()
        rows = a[list(weights)].astype(np.int64)
        gram = fmpq_mat((rows @ rows.T + 1).tolist())
        free = dict(zip(weights, gram.solve(fmpq_mat([[1]] * len(weights))).entries(), strict=True))
        if any(value <= 0 for value in free.values()):  # move toward that optimum until a weight is 0
            step = min(w / (w - free[i]) for i, w in weights.items() if free[i] <= 0)
            moved = {i: w + step * (free[i] - w) for i, w in weights.items()}
            weights = {i: w for i, w in moved.items() if w > 0}
            continue
        scale = math.lcm(*(int(value.q) for value in free.values()))
        multipliers = {i: int((value * scale).p) for i, value in free.items()}
        z = _product(rows.T, list(multipliers.values())).tolist()
        if not any(z) or (margins := _product(a, z)).min() > 0:
            return multipliers, z
        weights = free | {int(margins.argmin()): fmpq(0)}


def _rounded(x: Array, labels: Array, weights: list[int]) -> Threshold | None:
    """Small integer weights in nearly this direction that separate the classes, if even these do."""
    largest, scale = max(map(abs, weights)), 1
    floats = x.astype(float)
    while largest:
        scale = min(scale, largest)
        small = [(2 * w * scale + largest) // (2 * largest) for w in weights]
        scores = floats @ np.array(small, float) if scale * len(small) < 2**53 else _product(x, small)
        if scores[labels].min() > scores[~labels].max():
            return Threshold(tuple(small), int(scores[labels].min()))
        if scale == largest:
            break
        scale += 1 + scale // 4
    return None


def _product(matrix: Array, vector: list[int]) -> Array:
    return matrix.astype(object) @ np.array(vector, object)
