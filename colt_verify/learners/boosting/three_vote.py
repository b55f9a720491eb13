"""Boosting by a recursive majority of three (Schapire 1990)."""

from dataclasses import dataclass
from typing import Any

from colt_verify.errors import InputError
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

MOST_DEPTH = 12


def amplified(beta: Any) -> Any:
    """The error of the majority, if each of the three hypotheses has error β."""
    return 3 * beta * beta - 2 * beta * beta * beta


@dataclass(frozen=True)
class Majority:
    voters: tuple[Classifier, ...]
    width: int

    def __call__(self, rows: Any) -> Array:
        X = features(rows, self.width)
        return 2 * sum(predictions(h, X) for h in self.voters) > len(self.voters)

    @property
    def size(self) -> int:
        return sum(h.size if isinstance(h, Majority) else 1 for h in self.voters)

    def __str__(self) -> str:
        return f"nested majorities of {self.size} hypotheses"


def three_way_vote(
    X: Any, y: Any, depth: int, *, weak: WeakLearner | None = None, weights: Any = None, exact: bool = False
) -> Majority:
    """A tree of majorities of at most 3^depth hypotheses from `weak`, by default the best stump."""
    if whole(depth, "depth", 0) > MOST_DEPTH:
        raise InputError(f"depth {depth} needs up to 3^{depth} hypotheses: use at most {MOST_DEPTH}")
    X, y, start = weighted_sample(X, y, weights, exact)
    learn = weak or stump_learner(X, y)

    def boost(p: Array, levels: int) -> tuple[Classifier, Array]:
        """A hypothesis, with its labels for the training rows."""
        if not levels:
            return (h := learn(p.copy())), predictions(h, X)
        h1, first = boost(p, levels - 1)
        if not (p[first != y].any() and p[first == y].any()):
            return h1, first
        h2, second = boost(balanced(p, first != y), levels - 1)
        if not (disputed := p * (first != second)).any():
            return h1, first
        h3, third = boost(disputed / disputed.sum(), levels - 1)
        return Majority((h1, h2, h3), X.shape[1]), first & second | third & (first | second)

    h, _ = boost(start, depth)
    return h if isinstance(h, Majority) else Majority((h,), X.shape[1])
