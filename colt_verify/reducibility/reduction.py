"""Reductions between search problems."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from colt_verify.reducibility.problem import (
    INSTANCE,
    WITNESS,
    Problem,
    Sizes,
    guarded,
    require_composable,
    shapes_of,
)
from colt_verify.reducibility.symbolic.program import trace
from colt_verify.reducibility.symbolic.shapes import INTEGER
from colt_verify.suite.claim import Check, Claim


@dataclass(frozen=True)
class Reduction:
    """An instance has a witness iff its image has one, and the two witness maps show it."""

    name: str
    source: Problem
    target: Problem
    _: KW_ONLY
    instance_map: Callable[[Any], Any]
    forward: Callable[[Any, Any], Any]  # (instance, its witness) -> a witness of the image
    backward: Callable[[Any, Any], Any]  # (instance, a witness of the image) -> a witness of the instance
    size_bound: Callable[[Any], int]  # instance -> the most that its image may measure
    symbolic: bool = False  # the maps are written in the symbolic language
    sizes: Sizes | None = None  # by default, those of the source

    def __post_init__(self) -> None:
        if self.symbolic:
            (x, w), (y, v) = shapes_of(self.source), shapes_of(self.target)
            trace(
                self,
                instance_map=([x], y),
                forward=([x, w], v),
                backward=([x, v], w),
                size_bound=([x], INTEGER),
            )

    def then(self, second: "Reduction") -> "Reduction":
        """This reduction, followed by one that starts where it ends."""
        require_composable(self, second)
        middle = guarded(self.instance_map, self.target, INSTANCE)
        there, back = (
            guarded(self.forward, self.target, WITNESS),
            guarded(second.backward, self.target, WITNESS),
        )
        return Reduction(
            f"{self.name}+{second.name}",
            self.source,
            second.target,
            instance_map=lambda x: second.instance_map(middle(x)),
            forward=lambda x, w: second.forward(middle(x), there(x, w)),
            backward=lambda x, w: self.backward(x, back(middle(x), w)),
            size_bound=lambda x: second.size_bound(middle(x)),
            symbolic=self.symbolic and second.symbolic,
            sizes=self.sizes,
        )

    def check(self) -> Check:
        from colt_verify.reducibility.reduction_check import PreservesWitnesses

        return PreservesWitnesses(self)

    def as_claim(self) -> Claim:
        statement = f"{self.source.name} reduces to {self.target.name}, and witnesses map both ways."
        return Claim(self.name, statement[0].upper() + statement[1:], self.check())
