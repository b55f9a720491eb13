"""From a mistake bound M to PAC learning: return a hypothesis that lasts. Learners run conservatively."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from math import ceil
from typing import Any

from colt_verify.errors import InputError
from colt_verify.learners.arithmetic import where
from colt_verify.learners.examples import label_of
from colt_verify.learners.online.protocol import Frozen, OnlineLearner, successor
from colt_verify.learners.parameters import Number, probability

Oracle = Callable[[], tuple[Any, Any]]


def survived(streak: Any, mistake: Any) -> Any:
    """How many examples the current hypothesis has survived, after one more."""
    return where(mistake, 0, streak + 1)


@dataclass(frozen=True)
class _Conversion:
    learner: OnlineLearner
    M: int  # its mistake bound

    def streaks(self, oracle: Oracle) -> Iterator[tuple[Frozen, int]]:
        """After each example: the current hypothesis, and how many examples it has survived."""
        h, streak, mistakes = Frozen(self.learner, self.learner.start()), 0, 0
        while True:
            x, value = oracle()
            if mistake := h(x) != (label := label_of(value)):
                if (mistakes := mistakes + 1) > self.M:
                    raise InputError(
                        f"the learner made over {self.M} mistakes: M is not its mistake bound here"
                    )
                h = Frozen(self.learner, successor(self.learner, deepcopy(h.state), x, label))
            streak = survived(streak, mistake)
            yield h, streak


class FirstSurvivor(_Conversion):
    """The PAC learner that stops once a hypothesis has survived s = ⌈ln(M/δ)/ε⌉ examples."""

    def streak(self, eps: Number, delta: Number) -> int:
        return max(1, ceil(_trial_length(max(self.M, 1), eps, delta)))

    def __call__(self, oracle: Oracle, n: int, eps: Number, delta: Number, /) -> Frozen:
        s = self.streak(eps, delta)
        return next(h for h, streak in self.streaks(oracle) if streak == s)


class LongestSurvivor(_Conversion):
    """The PAC learner that keeps the longest-lived hypothesis of M + ⌈(M+1)·ln((M+1)/δ)/ε⌉ examples."""

    def examples(self, eps: Number, delta: Number) -> int:
        return self.M + max(1, ceil((self.M + 1) * _trial_length(self.M + 1, eps, delta)))

    def __call__(self, oracle: Oracle, n: int, eps: Number, delta: Number, /) -> Frozen:
        return max(islice(self.streaks(oracle), self.examples(eps, delta)), key=lambda pair: pair[1])[0]


def _trial_length(hypotheses: int, eps: Number, delta: Number) -> Fraction:
    """ln(hypotheses/δ)/ε, rounded up in the last place."""
    from flint import arb, fmpq

    eps, delta = probability(eps, "eps"), probability(delta, "delta")
    if not (eps and delta and hypotheses > 0):
        raise InputError(
            "no sample reaches eps = 0 or delta = 0, and M counts mistakes: give positive values"
        )
    mantissa, exponent = arb(fmpq(*(hypotheses / delta).as_integer_ratio())).log().upper().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent) / eps
