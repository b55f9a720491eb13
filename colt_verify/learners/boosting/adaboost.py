"""AdaBoost (Freund and Schapire 1997). Its three rules take numbers, arrays and Z3 terms alike."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, features
from colt_verify.learners.boosting.weak import (
    Classifier,
    WeakLearner,
    predictions,
    stump_learner,
    weighted_sample,
)
from colt_verify.learners.parameters import whole

MOST_BITS = 50_000  # exact weights can double in length each round


def discount(wrong: Any, right: Any) -> Any:
    """β = ε/(1 − ε), from the weights of the examples that a hypothesis gets wrong and right."""
    return wrong / right


def reweigh(weight: Any, beta: Any, loss: Any) -> Any:
    """A correct example (loss 0) is multiplied by β; a wrong one (loss 1) keeps its weight."""
    return weight * (loss + (1 - loss) * beta)


def ballot(beta: Any, vote: Any) -> Any:
    """The factor 1/β for a vote of 1, and β for a vote of 0. The output is 1 iff their product is ≥ 1."""
    return vote / beta + (1 - vote) * beta


@dataclass(frozen=True)
class Vote:
    """Predicts 1 iff Σ a_t·h_t(x) ≥ ½ Σ a_t, where a_t = ln(1/β_t)."""

    hypotheses: tuple[Classifier, ...]
    betas: tuple[Any, ...]
    width: int | None = None

    def __call__(self, rows: Any) -> Array:
        if not all(isinstance(beta, Fraction) for beta in self.betas):
            return self.score(rows) >= 0
        X = features(rows, self.width)
        votes = [predictions(h, X).astype(int) for h in self.hypotheses]
        return np.prod(list(map(ballot, self.betas, votes)), axis=0) >= 1

    def score(self, rows: Any) -> Array:
        """The vote in [−1, 1], as floats. Its product with a ±1 label is the normalized margin."""
        X = features(rows, self.width)
        a = [-math.log(beta) for beta in self.betas]
        total = sum(np.where(predictions(h, X), a_t, -a_t) for h, a_t in zip(self.hypotheses, a, strict=True))
        return total / (sum(map(abs, a)) or 1)

    def first(self, rounds: int) -> "Vote":
        return Vote(self.hypotheses[: whole(rounds, "rounds")], self.betas[:rounds], self.width)


@dataclass(frozen=True, eq=False)
class Boosted:
    """The vote, each round's error ε_t, and the final weights, not normalized."""

    vote: Vote
    errors: tuple[Any, ...]
    weights: Array

    def __call__(self, rows: Any) -> Array:
        return self.vote(rows)

    def __str__(self) -> str:
        bound = math.prod(2 * math.sqrt(eps * (1 - eps)) for eps in self.errors)
        return f"AdaBoost after {len(self.errors)} rounds: the training error is at most {bound:.4g}"


def adaboost(
    X: Any, y: Any, rounds: int, *, weak: WeakLearner | None = None, weights: Any = None, exact: bool = False
) -> Boosted:
    """Boost `weak`, by default the best stump. A hypothesis of error 0 or 1 ends the run and votes alone."""
    X, y, p = weighted_sample(X, y, weights, exact)
    weak = weak or stump_learner(X, y)
    support, scale = p > 0, 1
    hypotheses, betas, errors = [], [], []
    for t in range(whole(rounds, "rounds")):
        h = weak(p.copy())
        loss = predictions(h, X) != y
        wrong, right = p[loss].sum(), p[~loss].sum()
        errors.append(wrong if exact else float(wrong / (wrong + right)))
        if not (wrong and right):
            alone = Vote((h,), (Fraction(2) if wrong else Fraction(1, 2),), X.shape[1])
            return Boosted(alone, tuple(errors), p * scale)
        if exact and wrong.denominator.bit_length() > MOST_BITS:
            raise InputError(f"exact weights pass {MOST_BITS:,} bits: use {t} rounds, or exact=False")
        hypotheses.append(h)
        betas.append(discount(wrong, right))
        w = reweigh(p, betas[-1], loss.astype(int))
        p, scale = w / w.sum(), scale * w.sum()
        if not exact:
            p = np.maximum(p, 1e-300 * support)  # an example must not vanish by underflow
    return Boosted(Vote(tuple(hypotheses), tuple(betas), X.shape[1]), tuple(errors), p * scale)
