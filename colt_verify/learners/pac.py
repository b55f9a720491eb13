"""The PAC protocol: a learner draws labeled examples from an oracle, and returns a hypothesis."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Generic, Protocol, TypeVar

from colt_verify.concepts.samples import Hypothesis, Sample, consistent
from colt_verify.errors import InputError

X = TypeVar("X")
H = TypeVar("H", bound=Hypothesis)
H_co = TypeVar("H_co", covariant=True)


class OutOfExamples(Exception):
    """The learner asked for more examples than its bound allows."""


@dataclass
class ExampleOracle(Generic[X]):
    """EX(c, D): each call gives an independent example (x, c(x)), and is counted."""

    draw: Callable[[Random], tuple[X, bool]]
    rng: Random
    limit: int | None = None
    calls: int = field(default=0, init=False)

    def __call__(self) -> tuple[X, bool]:
        if self.calls == self.limit:
            raise OutOfExamples
        self.calls += 1
        return self.draw(self.rng)


class Learner(Protocol[X, H_co]):
    """With probability at least 1 − δ, the hypothesis errs on at most ε of the oracle's distribution."""

    def __call__(self, oracle: ExampleOracle[X], n: int, eps: Fraction, delta: Fraction, /) -> H_co: ...


def uniform_on(examples: Iterable[tuple[X, bool]], rng: Random, limit: int | None = None) -> ExampleOracle[X]:
    """The oracle of the uniform distribution on the given examples."""
    rows: Sequence[tuple[X, bool]] = list(examples)
    if not rows:
        raise InputError("there is no distribution on an empty sample: give at least one example")
    return ExampleOracle(lambda rng: rng.choice(rows), rng, limit)


def occam_learner(
    fit: Callable[[Sample], H], examples: Callable[[int, Fraction, Fraction], int]
) -> Learner[int, H]:
    """The learner that draws `examples(n, ε, δ)` examples and fits them."""

    def learn(oracle: ExampleOracle[int], n: int, eps: Fraction, delta: Fraction) -> H:
        return fit(Sample.of(n, (oracle() for _ in range(examples(n, eps, delta)))))

    return learn


def solve_by_learning(
    learner: Learner[int, H],
    sample: Sample,
    rng: Random,
    *,
    delta: Fraction = Fraction(1, 2),
    limit: int | None = None,
) -> H | None:
    """A learner as a consistency solver. Under the uniform distribution on the sample, one mistake
    already costs more than ε = 1/(2|S|). The learner is cut off after `limit` examples.

    A hypothesis that is returned always fits. None is wrong with probability at most δ.
    """
    try:
        h = learner(uniform_on(sample, rng, limit), sample.n, Fraction(1, 2 * len(sample)), delta)
    except OutOfExamples:
        return None
    return h if consistent(h, sample) else None
