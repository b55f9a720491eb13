"""Prediction-preserving reductions (Pitt and Warmuth): g(c)(f(x)) = c(x) for every concept and point."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from colt_verify.reducibility.problem import guarded, require_composable, shapes_of
from colt_verify.reducibility.symbolic.program import trace
from colt_verify.reducibility.symbolic.shapes import INTEGER, TRUTH, Shape
from colt_verify.suite.claim import Check, Claim

LAYER, CONCEPT, POINT = range(3)


@dataclass(frozen=True)
class ConceptClass:
    """Concepts are callable on points. Both come in layers, named by a parameter p that the learner knows:
    the number of variables, say, or that number with a bound on the size.
    """

    name: str
    _: KW_ONLY
    contains: Callable[[Any, Any], bool]  # (p, c): is c a concept of this layer?
    size: Callable[[Any], int]  # of a concept
    is_point: Callable[[Any, Any], bool] = lambda p, x: True  # (p, x); this bounds the length of x
    # A class that is only ever a target needs none of these:
    concepts: Callable[[Any], Iterable[Any]] | None = None  # all of layer p
    points: Callable[[Any], Iterable[Any]] | None = None  # all of layer p
    parameters: Callable[[int], Iterable[Any]] = lambda n: [n]  # the layers of size n
    strategy: Callable[[int], Any] | None = None  # Hypothesis strategy of (p, c, x), up to size n
    value: Callable[[Any, Any], bool] = lambda c, x: c(x)
    shapes: tuple[Shape, Shape, Shape] | None = None  # of p, c and x: then the functions above are symbolic

    def __post_init__(self) -> None:
        if self.shapes:
            p, c, x = self.shapes
            trace(
                self,
                contains=([p, c], TRUTH),
                size=([c], INTEGER),
                is_point=([p, x], TRUTH),
                value=([c, x], TRUTH),
            )


@dataclass(frozen=True)
class PredictionReduction:
    """A learner for `target` learns `source`: it is shown f(x) for x, and its hypothesis is pulled back."""

    name: str
    source: ConceptClass
    target: ConceptClass
    _: KW_ONLY
    example_map: Callable[[Any, Any], Any]  # f(p, x); it never sees the concept
    concept_map: Callable[[Any, Any], Any]  # g(p, c)
    size_bound: Callable[[Any, int], int]  # (p, size of c) -> the most that g(c) may measure
    parameter_map: Callable[[Any], Any] = lambda p: p  # the target's layer
    hypothesis_map: Callable[[Any, Any], Any] | None = None  # (p, h) -> x ↦ h(f(x)), as a representation
    flips_labels: bool = False  # then it owes g(c)(f(x)) = ¬c(x)
    symbolic: bool = False  # the maps are written in the symbolic language
    sizes: Sequence[int] = (1, 2, 3)  # checked on every concept and point
    deep: Sequence[int] = ()
    larger: int = 8  # tested by Hypothesis up to this size

    def __post_init__(self) -> None:
        if self.symbolic:
            (p, c, x), (q, d, y) = shapes_of(self.source), shapes_of(self.target)
            trace(
                self,
                example_map=([p, x], y),
                concept_map=([p, c], d),
                size_bound=([p, INTEGER], INTEGER),
                parameter_map=([p], q),
                hypothesis_map=([p, d], c),
            )

    def pull_back(self, p: Any, h: Callable[[Any], bool]) -> Any:
        """The hypothesis x ↦ h(f(x)), which errs exactly where h does."""
        if self.hypothesis_map:
            return self.hypothesis_map(p, h)
        return lambda x: bool(h(self.example_map(p, x))) != self.flips_labels

    def then(self, second: "PredictionReduction") -> "PredictionReduction":
        """This reduction, followed by one that starts where it ends."""
        require_composable(self, second)
        layer = self.parameter_map
        f, g = guarded(self.example_map, self.target, POINT), guarded(self.concept_map, self.target, CONCEPT)
        return PredictionReduction(
            f"{self.name}+{second.name}",
            self.source,
            second.target,
            example_map=lambda p, x: second.example_map(layer(p), f(p, x)),
            concept_map=lambda p, c: second.concept_map(layer(p), g(p, c)),
            size_bound=lambda p, size: second.size_bound(layer(p), self.size_bound(p, size)),
            parameter_map=lambda p: second.parameter_map(layer(p)),
            hypothesis_map=(lambda p, h: self.pull_back(p, second.pull_back(layer(p), h)))
            if self.hypothesis_map and second.hypothesis_map
            else None,
            flips_labels=self.flips_labels != second.flips_labels,
            symbolic=self.symbolic and second.symbolic,
            sizes=self.sizes,
            larger=self.larger,
        )

    def check(self) -> Check:
        from colt_verify.reducibility.prediction_check import PreservesPredictions

        return PreservesPredictions(self)

    def as_claim(self) -> Claim:
        statement = f"Learning {self.source.name} reduces to learning {self.target.name}."
        return Claim(self.name, statement, self.check())
