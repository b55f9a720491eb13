"""A learner for the bits of cube roots inverts cubing. Nothing here sees the factors of N."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, log
from random import Random
from typing import Any

from colt_verify.concepts.samples import Hypothesis, point
from colt_verify.learners.pac import ExampleOracle, Learner
from colt_verify.reducibility.prediction import PredictionReduction

from .keys import random_unit, units


def example(x: int, N: int, i: int) -> tuple[int, bool]:
    """Pick the root first: then its bits are known."""
    return pow(x, 3, N), bool(x >> i & 1)


def tolerance(n: int) -> Fraction:
    """The ε and the δ with which each of the n bits is learned."""
    return Fraction(1, 4 * n)


def inverter(learner: Learner[int, Hypothesis], N: int, rng: Random) -> Callable[[int], int | None]:
    """Learns every bit. The result gives a cube root of y, or None: for a uniform unit y, it gives the
    root with probability at least 1/2.
    """
    n = N.bit_length()

    def learn(i: int) -> Hypothesis:
        oracle = ExampleOracle(lambda rng: example(random_unit(N, rng), N, i), rng)
        return learner(oracle, n, tolerance(n), tolerance(n))

    hypotheses = [learn(i) for i in range(n)]

    def invert(y: int) -> int | None:
        guess = point(h(y) for h in hypotheses)
        return guess if guess < N and pow(guess, 3, N) == y else None

    return invert


def through(reduction: PredictionReduction, N: int, learner: Learner[Any, Any]) -> Learner[int, Hypothesis]:
    """A learner for the bits, from one for the class that they reduce to. It is told the n of the modulus."""

    def learn(oracle: ExampleOracle[int], n: int, eps: Fraction, delta: Fraction) -> Hypothesis:
        def draw(_: Random) -> tuple[Any, bool]:
            y, label = oracle()
            return reduction.example_map(N, y), label

        h: Hypothesis = reduction.pull_back(N, learner(ExampleOracle(draw, oracle.rng), n, eps, delta))
        return h

    return learn


def success(learner: Learner[int, Hypothesis], N: int, rng: Random) -> Fraction:
    """The exact share of the units that one run of the learner inverts."""
    invert, roots = inverter(learner, N, rng), units(N)
    return Fraction(sum(invert(pow(x, 3, N)) == x for x in roots), len(roots))


def memorizer(oracle: ExampleOracle[Any], n: int, eps: Fraction, delta: Fraction) -> Hypothesis:
    """A PAC learner for all 2^(2^n) functions on 2^n points, by Occam's bound, in exponential time."""
    table = dict(oracle() for _ in range(ceil((2**n * log(2) + log(1 / delta)) / eps)))
    return lambda y: table.get(y, False)
