"""The protocol of query learning: a learner is a function that takes a `Teacher` and returns a hypothesis."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Any, Generic, TypeVar

from colt_verify.concepts.automata import DFA, Word, difference
from colt_verify.errors import InputError
from colt_verify.learners.examples import label_of
from colt_verify.learners.parameters import Number, rate

X = TypeVar("X")


@dataclass
class Teacher(Generic[X]):
    """Answers membership and equivalence queries, and counts them.

    `target(x)` is the label of x, and `search(h)` a point where h differs from the target, or None.
    """

    target: Callable[[X], Any]
    search: Callable[[Any], X | None]
    membership_queries: int = 0
    equivalence_queries: int = 0

    def member(self, x: X) -> bool:
        self.membership_queries += 1
        return label_of(self.target(x))

    def counterexample(self, h: Callable[[X], Any]) -> X | None:
        """The equivalence query. Test the answer with `is None`: 0 and the empty word are points."""
        self.equivalence_queries += 1
        x = self.search(h)
        if x is not None and not differs(h, self.target, x):
            raise InputError(f"{x!r} is no counterexample: the hypothesis agrees with the target there")
        return x


def differs(h: Callable[[X], Any], target: Callable[[X], Any], x: X) -> bool:
    if isinstance(h, DFA) and not (isinstance(x, Iterable) and all(a in h.column for a in x)):
        raise InputError(f"{x!r} is no word over the learner's alphabet {h.alphabet}: use those symbols")
    return label_of(h(x)) != label_of(target(x))


def first_difference(h: Callable[[X], Any], target: Callable[[X], Any], points: Iterable[X]) -> X | None:
    return next((x for x in points if differs(h, target, x)), None)


def finite_teacher(target: Callable[[X], Any], domain: Iterable[X]) -> Teacher[X]:
    """Its counterexample is the first point of the domain on which the hypothesis is wrong."""
    points = list(domain)
    return Teacher(target, lambda h: first_difference(h, target, points))


def dfa_teacher(target: DFA) -> Teacher[Word]:
    """Its counterexamples are shortest words."""

    def search(h: DFA) -> Word | None:
        if set(h.alphabet) != set(target.alphabet):
            raise InputError(f"the learner's alphabet is {h.alphabet}: use the target's, {target.alphabet}")
        return difference(h, target)

    return Teacher(target, search)


def examples_for_query(i: int, eps: Number, delta: Number) -> int:
    """How many examples stand in for the i-th equivalence query, counting from 1."""
    return math.ceil((math.log(1 / delta) + i * math.log(2)) / eps)


def sampling_teacher(
    target: Callable[[X], Any], draw: Callable[[], X], eps: Number, delta: Number
) -> Teacher[X]:
    """Simulates equivalence queries by random examples from `draw()`. With probability at least 1 − δ, every
    hypothesis that it accepts has error below ε.
    """
    eps, delta = rate(eps, "eps"), rate(delta, "delta")
    sizes = (examples_for_query(i, eps, delta) for i in count(1))
    return Teacher(target, lambda h: first_difference(h, target, (draw() for _ in range(next(sizes)))))
