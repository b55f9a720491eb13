"""Batch learners on the line and in R^n."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from numbers import Real
from typing import Any

from colt_verify.errors import InputError
from colt_verify.learners.examples import Data, positives


@dataclass(frozen=True)
class Interval:
    """The closed interval [low, high]. `Interval()` is empty."""

    low: Any = inf
    high: Any = -inf

    def __call__(self, x: Any) -> Any:
        return (self.low <= x) & (x <= self.high)

    def __str__(self) -> str:
        return f"[{self.low}, {self.high}]" if self.low <= self.high else "∅"


@dataclass(frozen=True)
class Rectangle:
    """A product of intervals; with no sides, the empty set."""

    sides: tuple[Interval, ...] = ()

    def __call__(self, x: Sequence[Any]) -> bool:
        if self.sides and len(x) != len(self.sides):
            raise InputError(f"the point has {len(x)} coordinates, but the rectangle has {len(self.sides)}")
        return bool(self.sides) and all(side(t) for side, t in zip(self.sides, x, strict=True))

    def __str__(self) -> str:
        return " × ".join(map(str, self.sides)) or "∅"


def tightest_interval(examples: Data) -> Interval:
    """From the least positive example to the greatest."""
    return trimmed_interval(examples, 0)


def trimmed_interval(examples: Data, k: int) -> Interval:
    """The tightest interval without the k lowest and the k highest positives, which an adversary may have
    put there. Under malicious noise at rate ε/8, take k = ⌊εm/4⌋.

    >>> print(trimmed_interval([(x, True) for x in (-99, 2, 3, 5, 8)], 1))
    [2, 5]
    """
    if k < 0:
        raise InputError(f"k is {k}: give the number of points to drop at each end, 0 or more")
    points = [x.item() if getattr(x, "size", 0) == 1 else x for x in positives(examples)]
    for x in points:
        if not isinstance(x, Real) or x != x:
            raise InputError(f"an example is {x!r}: intervals take one number for each")
    points.sort()
    return Interval(points[k], points[-1 - k]) if len(points) > 2 * k else Interval()


def tightest_rectangle(examples: Data) -> Rectangle:
    """The least axis-parallel box around the positive examples."""
    from colt_verify.learners.arrays import matrix

    if not (rows := positives(examples)):
        return Rectangle()
    points = matrix(rows)
    return Rectangle(tuple(map(Interval, points.min(axis=0).tolist(), points.max(axis=0).tolist())))
