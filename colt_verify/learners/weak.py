"""What boosting runs on: a weighted sample, and a weak learner. The default one finds the best stump."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, labels, matrix

Classifier = Callable[[Array], Array]  # from a table of rows to their labels
WeakLearner = Callable[[Array], Classifier]  # from a distribution on the training rows to a classifier


def features(rows: Any, width: int | None = None) -> Array:
    table = matrix(rows)
    if width not in (None, table.shape[1]):
        raise InputError(f"the data has {table.shape[1]} features, but the model was trained on {width}")
    return table.astype(float, copy=False) if table.dtype.kind == "f" else table


def predictions(h: Classifier, X: Array) -> Array:
    return labels(h(X), len(X))


def weighted_sample(rows: Any, targets: Any, weights: Any, exact: bool) -> tuple[Array, Array, Array]:
    """Rows, Boolean labels, and a distribution on them (uniform by default), in fractions or floats."""
    X = features(rows)
    y = labels(targets, len(X))
    w = np.ones(len(X), dtype=int) if weights is None else matrix([weights], "the weights")[0]
    if len(w) != len(X) or (w < 0).any() or not (w > 0).any():
        raise InputError(f"give {len(X)} weights, one for each example, none negative and not all 0")
    w = np.array([Fraction(value) for value in w.tolist()]) if exact else (w / w.max()).astype(float)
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
    order = np.argsort(X.T, axis=1, kind="stable")
    columns = np.take_along_axis(X.T, order, axis=1)
    cuts = columns[:, :-1] < columns[:, 1:]
    signs = np.where(y, 1, -1)

    def best(p: Array) -> Stump:
        signed = p * signs
        total = signed.sum()
        stump, most = Stump(0, -inf, bool(total >= 0)), abs(total)
        for j in np.flatnonzero(cuts.any(axis=1)):
            edges = (total - 2 * np.cumsum(signed[order[j, :-1]])) * cuts[j]  # 1 − 2·error, for `above`
            if abs(edges[i := np.argmax(abs(edges))]) > most:
                stump, most = (
                    Stump(int(j), _between(*columns[j, i : i + 2].tolist()), bool(edges[i] > 0)),
                    abs(edges[i]),
                )
        return stump

    return best


def _between(low: Any, high: Any) -> Any:
    """The midpoint; or `low`, where floats cannot hold one."""
    middle = low / 2 + high / 2 if -(2**52) < low < high < 2**52 else low
    return middle if low <= middle < high else low
