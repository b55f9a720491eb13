"""Prediction with expert advice. Both learners are exact if β is a fraction and the losses are 0 or 1.

The state counts the losses charged to each expert, whose weight is β^count/N. Only ratios of weights
matter, so decisions divide by the largest, and no run is long enough to underflow.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arithmetic import dot, full, least, outweighs, powers, total, where
from colt_verify.learners.arrays import Array, features, refuse, summable
from colt_verify.learners.online.protocol import State, on_tables, require_length
from colt_verify.learners.online.winnow import OnBits


@dataclass(frozen=True)
class Weighted:
    n: Any
    beta: Any

    def __post_init__(self) -> None:
        require_length(self.n)
        if isinstance(self.beta, str) or (isinstance(self.beta, Real) and not 0 < float(self.beta) < 1):
            raise InputError(f"beta is {self.beta!r}: give a number strictly between 0 and 1")

    def start(self) -> State:
        return full(self.n, 0)

    def weights(self, charged: State) -> Any:
        return powers(charged, self.beta) / self.n


def relative_weights(charged: State, beta: Any) -> Any:
    return powers(charged - least(charged), beta)


@dataclass(frozen=True)
class WeightedMajority(Weighted, OnBits):
    """An online learner whose x is the experts' advice. Its mistakes cost the wrong experts a factor β."""

    beta: Any = Fraction(1, 2)

    @on_tables
    def predict(self, charged: State, advice: Any) -> Any:
        def votes(advice: Any, beta: Any) -> tuple[Any, Any]:
            w = relative_weights(charged, beta)
            return 2 * dot(advice, w), total(w)

        return outweighs(advice, self.beta, votes)

    def correct(self, charged: State, advice: Any, label: bool) -> State:
        return charged + where(advice, where(label, 0, 1), where(label, 1, 0))


@dataclass(frozen=True)
class Losses:
    rounds: Array = field(repr=False)  # what Hedge paid in each round
    experts: Array  # each expert's total

    @property
    def total(self) -> Any:
        return self.rounds.sum()

    @property
    def regret(self) -> Any:
        return self.total - self.experts.min()

    def __str__(self) -> str:
        best = f"the best expert lost {float(self.experts.min()):.6g}"
        return f"loss {float(self.total):.6g} in {len(self.rounds):,} rounds; {best}"


class Hedge(Weighted):
    """Plays the experts in proportion to their weights, and charges each its loss in [0,1]."""

    def play(self, charged: State) -> Any:
        w = relative_weights(charged, self.beta)
        return w / total(w)

    def pay(self, charged: State, losses: Any) -> Any:
        w = relative_weights(charged, self.beta)
        return total(w * losses) / total(w)

    def update(self, charged: State, losses: Any) -> State:
        return charged + losses

    def run(self, losses: Any) -> Losses:
        """One row of losses for each round."""
        table = features(losses, self.n, "the losses")
        refuse(table, (table < 0) | (table > 1), "the losses", "scale them to lie between 0 and 1")
        table = summable(table, len(table))
        state, paid = self.start(), [np.zeros(0, dtype=int)]
        for block in np.split(table, range(512, len(table), 512)):
            states = np.array(list(accumulate(block, self.update, initial=state)))
            paid.append(self.pay(states[:-1], block))
            state = states[-1]
        return Losses(np.concatenate(paid), state)
