"""The maximum-margin separator through the origin: found in floats by SciPy, then made exact and verified.

Let p be the point of least norm in the convex hull of the y_i·x_i. If p ≠ 0 the margin is ‖p‖, in the
direction of p; if p = 0 there is no separator. A convex combination p is that point iff y_i·x_i·p ≥ p·p
for all i, which is checked exactly. A float stands for its exact binary value.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from colt_verify.deadline import Deadline
from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, labels, matrix, summable

SMALL = 200  # entries; below this, a guess saves less time than importing SciPy takes


@dataclass(frozen=True)
class Separator:
    """True if the examples are separable. Either way `support` shows that no larger margin exists."""

    squared_margin: Fraction
    weights: tuple[Fraction, ...] | None = field(repr=False)  # the shortest v with all y_i·(v·x_i) ≥ 1
    support: Mapping[int, Fraction] = field(repr=False)  # by example: its share in p

    @property
    def margin(self) -> float:
        return float(arb(fmpq(*self.squared_margin.as_integer_ratio())).sqrt())

    def __bool__(self) -> bool:
        return self.weights is not None

    def __call__(self, x: Any) -> bool:
        if self.weights is None:
            raise InputError("the examples are not separable, so there is no separator to apply")
        return sum(w * Fraction(t) for w, t in zip(self.weights, np.asarray(x).tolist(), strict=True)) >= 0

    def __str__(self) -> str:
        if self:
            return f"margin {self.margin:.6g}, with {len(self.support)} support vectors"
        return (
            f"not separable through the origin: examples {', '.join(map(str, sorted(self.support)))} conflict"
        )


def maximum_margin(X: Any, y: Any, timeout: float | None = None) -> Separator:
    """The hard-margin support vector machine. For an offset, append a feature that is always 1."""
    deadline, table = Deadline.after(timeout), summable(matrix(X), 1)
    if not len(table):
        raise InputError("there are no examples: give at least one")
    p, shares = nearest_point(np.where(labels(y, len(table))[:, None], table, -table), deadline)
    norm = Fraction(sum(t * t for t in p))
    return Separator(norm, tuple(t / norm for t in p) if norm else None, shares)


def nearest_point(signed: Array, deadline: Deadline) -> tuple[list[Fraction], dict[int, Fraction]]:
    """The point of least norm in the convex hull of the rows, and the rows' shares in it."""
    rough = (signed / (abs(signed).max() or 1)).astype(float)
    shares = _guess(rough) if signed.size > SMALL else {0: Fraction(1)}
    while True:  # Wolfe's method, which from a good guess ends at once
        deadline.check()
        shares = _nearest_on_face(signed, shares)
        p = _fractions(_exact([list(shares.values())]) * _exact(signed[list(shares)].tolist()))
        if (violator := _violator(signed, rough, p)) is None:
            return p, shares
        shares[violator] = Fraction(0)


def _guess(rough: Array) -> dict[int, Fraction]:
    """Nonnegative least squares, on a working set that grows by the examples of least margin."""
    from scipy.optimize import nnls

    m, n = rough.shape
    working, support, shares = np.arange(min(m, 4 * n)), np.arange(1), np.ones(1)
    for _ in range(100):
        try:
            u, _ = nnls(np.vstack([rough[working].T, np.ones(len(working))]), np.eye(1, n + 1, n)[0])
        except RuntimeError:  # its iterations ran out; the exact method goes on from the last guess
            break
        support, shares = working[u > 0], u[u > 0] / u.sum()
        p = shares @ rough[support]
        slack = rough @ p - p @ p
        if slack.min() > -1e-14:
            break
        working = np.union1d(support, np.argsort(slack)[: 4 * n + 50])
    exact = [Fraction(share) for share in shares.tolist()]
    whole = sum(exact)
    return {i: share / whole for i, share in zip(support.tolist(), exact, strict=True)}


def _nearest_on_face(signed: Array, shares: dict[int, Fraction]) -> dict[int, Fraction]:
    """Move toward the least point of the affine hull, and drop rows until their convex hull holds it."""
    while True:
        lifted = _exact([[*row, 1] for row in signed[list(shares)].tolist()])
        try:
            u = _fractions((lifted * lifted.transpose()).solve(_exact([[1]] * len(shares))))
        except ZeroDivisionError:  # a guess whose points are affinely dependent
            return {next(iter(shares)): Fraction(1)}
        whole = sum(u)
        goal = {i: t / whole for i, t in zip(shares, u, strict=True)}
        if all(t > 0 for t in goal.values()):
            return goal
        step = min(shares[i] / (shares[i] - t) for i, t in goal.items() if t <= 0)
        shares = {i: moved for i, t in goal.items() if (moved := shares[i] + step * (t - shares[i]))}


def _violator(signed: Array, rough: Array, p: list[Fraction]) -> int | None:
    """An example with y·x·p < p·p, if there is one. Floats clear those that are far from it."""
    if not (size := max(map(abs, p))):
        return None
    norm, scale = sum(t * t for t in p), Fraction(abs(signed).max(keepdims=True).item())
    slack = rough @ np.array([float(t / size) for t in p]) - float(norm / size / scale)
    # Each of the n products is at most 1, so rounding moves the slack by less than this.
    close = np.flatnonzero(slack <= (len(p) + 4) ** 2 * 2.0**-50)
    close = close[np.argsort(slack[close])]
    denominator = lcm(*(t.denominator for t in p))
    whole, floor = _exact([[t * denominator] for t in p]), _exact([[norm * denominator]])[0, 0]
    for block in np.split(close, range(256, len(close), 256)):
        for i, product in zip(
            block.tolist(), (_exact(signed[block].tolist()) * whole).entries(), strict=True
        ):
            if product < floor:
                return int(i)
    return None


def _exact(rows: list[list[Any]]) -> Any:
    return fmpq_mat([[fmpq(*t.as_integer_ratio()) for t in row] for row in rows])


def _fractions(entries: Any) -> list[Fraction]:
    return [Fraction(int(t.p), int(t.q)) for t in entries.entries()]
