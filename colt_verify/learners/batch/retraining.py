"""Repeated risk minimization (Perdomo, Zrnic, Mendler-Dünner and Hardt 2020)."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from colt_verify.learners.parameters import whole


@dataclass(frozen=True, eq=False)
class Retraining:
    """True only if the last round moved no coordinate by more than the tolerance."""

    iterates: tuple[Any, ...]
    settled: bool

    def __bool__(self) -> bool:
        return self.settled

    def __str__(self) -> str:
        state = "settled at" if self.settled else "still moving, at"
        return f"{state} {self.iterates[-1]} after {len(self.iterates) - 1} rounds"


def retrain(
    fit: Callable[[Any], Any], deploy: Callable[[Any], Any], theta: Any, rounds: int = 100, tolerance: Any = 0
) -> Retraining:
    """Repeat θ ← fit(deploy(θ)): `deploy` gives the data or distribution that θ brings about, and `fit` the
    parameter of least risk on it, a number or an array. With tolerance 0, it settles only at a stable point.
    """
    iterates = [theta]
    for _ in range(whole(rounds, "rounds")):
        iterates.append(deepcopy(fit(deploy(deepcopy(iterates[-1])))))  # both may work in place
        if np.all(abs(np.asarray(iterates[-1]) - np.asarray(iterates[-2])) <= tolerance):
            return Retraining(tuple(iterates), True)
    return Retraining(tuple(iterates), False)
