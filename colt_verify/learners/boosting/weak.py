"""What boosting runs on: a weighted sample, and a weak learner. The default one finds the best stump."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, features, labels, matrix

Classifier = Callable[[Array], Array]  # from a table of rows to their labels
WeakLearner = Callable[[Array], Classifier]  # from a distribution on the training rows to a classifier


def predictions(h: Classifier, X: Array) -> Array:
    return labels(h(X), len(X))


def weighted_sample(rows: Any, targets: Any, weights: Any, exact: bool) -> tuple[Array, Array, Array]:
    """Rows, Boolean labels, and a distribution on them (uniform by default), in fractions or floats."""
    X = features(rows)
    if not len(y := labels(targets, len(X))):
        raise InputError("there are no examples: give at least one row")
    w = np.ones(len(X), dtype=int) if weights is None else matrix([weights], "the weights")[0]
    if len(w) != len(X) or (w < 0).any() or not (w > 0).any():
        raise InputError(f"give {len(X)} weights, one for each example, none negative and not all 0")
    w = np.array([Fraction(str(value + 0)) for value in w.tolist()]) if exact else (w / w.max()).astype(float)
    return X, y, w / w.sum()


def balanced(p: Array, side: Array) -> Array:
    """The weights rescaled so that the examples with `side` true, and the others, each weigh 1/2."""
    return p / np.where(side, 2 * p[side].sum(keepdims=True), 2 * p[~side].sum(keepdims=True))


@dataclass(frozen=True)
class Stump:
    """Predicts `above` where the feature exceeds the threshold, and the other label elsewhere."""

    feature: int
    threshold: Any
    above: bool

    def __call__(self, X: Array) -> Array:
        return (np.asarray(X)[:, self.feature] > self.threshold) == self.above


def stump_learner(X: Array, y: Array) -> WeakLearner:
    """Finds a stump of least weighted error, the two constants included. Sorts the features only once."""
    orders = np.argsort(X.T, axis=1, kind="stable")
    columns, signs = np.take_along_axis(X.T, orders, axis=1), np.where(y, 1, -1)

    def best(p: Array) -> Stump:
        signed, support = p * signs, p > 0
        total, everywhere = signed.sum(), support.all()
        slack = 0 if p.dtype == object else 1e-12
        stump, most = Stump(0, -inf, bool(total >= 0)), -1
        for j, (order, column) in enumerate(zip(orders, columns, strict=True)):
            if not everywhere:
                order, column = order[support[order]], column[support[order]]
            if len(cuts := np.flatnonzero(column[:-1] < column[1:])):
                edges = total - 2 * np.cumsum(signed[order])[cuts]  # 1 − 2·error, for predicting 1 above
                edge = edges[i := np.argmax(abs(edges))]
                if abs(edge) > most and abs(edge) >= abs(total) - slack:  # a tree needs a cut, even on a tie
                    threshold = _between(*column[cuts[i] : cuts[i] + 2].tolist())
                    stump, most = Stump(j, threshold, bool(edge > 0)), abs(edge)
        return stump

    return best


def _between(low: Any, high: Any) -> Any:
    """The midpoint; or `low`, where floats cannot hold one."""
    middle = low / 2 + high / 2 if -(2**52) < low < high < 2**52 else low
    return middle if low <= middle < high else low
