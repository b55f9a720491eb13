"""Top-down decision trees as boosting (Kearns and Mansour 1996), with the criterion G = Σ 2√(PN)."""

from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from colt_verify.learners.arrays import Array, features
from colt_verify.learners.boosting.weak import (
    Classifier,
    WeakLearner,
    balanced,
    predictions,
    stump_learner,
    weighted_sample,
)
from colt_verify.learners.parameters import whole


@dataclass(frozen=True)
class TopDownTree:
    """Split t moves the rows of its leaf that pass its test to the new leaf t + 1."""

    splits: tuple[tuple[int, Classifier], ...]
    masses: tuple[tuple[Any, Any], ...]  # each leaf's positive and negative training mass
    width: int

    def __call__(self, rows: Any) -> Array:
        X = features(rows, self.width)
        leaf = np.zeros(len(X), dtype=int)
        for new, (old, test) in enumerate(self.splits, 1):
            leaf[(leaf == old) & predictions(test, X)] = new
        return np.array([P > N for P, N in self.masses])[leaf]

    @property
    def error(self) -> Any:
        return sum(map(min, self.masses))

    def __str__(self) -> str:
        G = sum(2 * sqrt(P * N) for P, N in self.masses)
        return f"a tree of {len(self.masses)} leaves: training error {float(self.error):.4g} ≤ G = {G:.4g}"


def top_down_tree(
    X: Any, y: Any, leaves: int, *, weak: WeakLearner | None = None, weights: Any = None, exact: bool = False
) -> TopDownTree:
    """Keep splitting the leaf with the largest term of G by a weak hypothesis for its balanced distribution.
    A leaf stays whole if it is pure, or if that hypothesis is constant on it.
    """
    X, y, p = weighted_sample(X, y, weights, exact)
    weak = weak or stump_learner(X, y)
    leaf = np.where(p > 0, 0, -1)

    def mass(i: int) -> tuple[Any, Any]:
        return p[(leaf == i) & y].sum(), p[(leaf == i) & ~y].sum()

    splits: list[tuple[int, Classifier]] = []
    masses, unfinished = [mass(0)], [0]
    while unfinished and len(masses) < whole(leaves, "leaves"):
        old = max(unfinished, key=lambda i: masses[i][0] * masses[i][1])
        if not all(masses[old]):
            break
        test = weak(balanced(p * (here := leaf == old), y))
        if (passing := predictions(test, X))[here].all() or not passing[here].any():
            unfinished.remove(old)
            continue
        leaf[here & passing] = new = len(masses)
        splits.append((old, test))
        unfinished.append(new)
        masses[old] = mass(old)
        masses.append(mass(new))
    return TopDownTree(tuple(splits), tuple(masses), X.shape[1])
