"""Verifying a prediction-preserving reduction: exhaustively, then at random, then for all sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from colt_verify.deadline import OutOfTime
from colt_verify.errors import InputError
from colt_verify.reducibility.faults import Fault, Obligation, attempt, concluded, drawn, holds, hunt
from colt_verify.reducibility.prediction import CONCEPT, LAYER, POINT, ConceptClass, PredictionReduction
from colt_verify.reducibility.problem import guarded, shapes_of
from colt_verify.reducibility.symbolic.program import Program
from colt_verify.reducibility.symbolic.shapes import shown
from colt_verify.suite.checks import ENUMERATION
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result, Verdict

EXAMPLE_MAP, CONCEPT_MAP, SIZE_BOUND = "example map", "concept map", "size bound"
EQUATION, PULL_BACK = "equation g(c)(f(x)) = c(x)", "pull-back"
HYPOTHESES = 3000  # of each layer of the target, to pull back
DRAWS = 50


@dataclass(frozen=True)
class PreservesPredictions(Check):
    reduction: PredictionReduction

    def run(self, effort: Effort) -> Result:
        r = self.reduction
        tested = self._exhaust([*r.sizes, *(r.deep if effort.deep else ())], effort)
        if tested.verdict is Verdict.REFUTED:
            return tested
        if r.source.strategy and r.larger and not effort.deadline.passed:
            try:
                draws = hunt(
                    r.source.strategy(r.larger), lambda case: self._examine(*case), DRAWS, effort.deadline
                )
            except Fault as fault:
                return fault.result("found by Hypothesis, and shrunk")
            tested = drawn(tested, draws, f"size {r.larger}")
        if not r.symbolic:
            return tested
        source: Any = r.source
        premise = Program(lambda p, c, x: source.contains(p, c) & source.is_point(p, x), shapes_of(source))
        return concluded(tested, self._obligations(r), premise, "concepts and points", effort.deadline)

    def _exhaust(self, sizes: Sequence[int], effort: Effort) -> Result:
        r, source = self.reduction, self.reduction.source
        pairs = hypotheses = 0
        for n in sizes if source.concepts and source.points else ():
            assert source.concepts and source.points
            try:
                for p in source.parameters(n):
                    images = self._images(p, list(source.points(p)))
                    for c in source.concepts(p):
                        effort.deadline.check()
                        self._concept(p, c, images)
                        pairs += len(images)
                    if r.hypothesis_map and r.target.concepts:
                        for h in islice(r.target.concepts(r.parameter_map(p)), HYPOTHESES):
                            effort.deadline.check()
                            self._hypothesis(p, h, images)
                            hypotheses += 1
            except Fault as fault:
                return fault.result("the smallest failing instance")
            except OutOfTime:
                return Result(Verdict.UNKNOWN, f"out of time at size {n}, after {pairs:,} pairs held")
        if not pairs:
            return Result(
                Verdict.UNKNOWN, f"{source.name} lists nothing to check: give it concepts= and points="
            )
        span = (
            f"up to size {sizes[-1]}"
            if list(sizes) == [*range(sizes[0], sizes[-1] + 1)] and sizes[0] < 2
            else (f"of size {', '.join(map(str, sizes))}")
        )
        scope = f"every concept of {source.name} {span}, on every point ({pairs:,} pairs)"
        if hypotheses:
            scope += f"; the pull-back also on {hypotheses:,} hypotheses of the target"
        return Result(Verdict.CHECKED, scope, (ENUMERATION,))

    def _examine(self, p: Any, c: Any, *points: Any) -> None:
        self._concept(p, c, self._images(p, points))

    def _images(self, p: Any, points: Sequence[Any]) -> list[tuple[Any, Any]]:
        r = self.reduction
        q = r.parameter_map(p)
        images = [(x, attempt(guarded(r.example_map, r.target, POINT), p, x)) for x in points]
        for x, y in images:
            if isinstance(y, Exception) or not holds(r.target.is_point, q, y):
                case = {"x": _shown(x, r.source, POINT), "f(x)": _shown(y, r.target, POINT)}
                raise self._fault(EXAMPLE_MAP, f"f(x) is not a point of {r.target.name}", p, case)
        return images

    def _concept(self, p: Any, c: Any, images: Sequence[tuple[Any, Any]]) -> None:
        r, source, target = self.reduction, self.reduction.source, self.reduction.target
        if not source.contains(p, c):
            raise InputError(f"{source.name} lists {_shown(c, source, CONCEPT)}, but does not contain it")
        g = attempt(guarded(r.concept_map, target, CONCEPT), p, c)

        def fault(part: str, what: str, more: dict[str, str]) -> Fault:
            return self._fault(
                part, what, p, {"c": _shown(c, source, CONCEPT), "g(c)": _shown(g, target, CONCEPT), **more}
            )

        if isinstance(g, Exception) or not holds(target.contains, r.parameter_map(p), g):
            raise fault(CONCEPT_MAP, f"g(c) is not in {target.name}", {})
        if (size := target.size(g)) > (bound := r.size_bound(p, source.size(c))):
            raise fault(SIZE_BOUND, f"g(c) has size {size}, above {bound}", {})
        for x, y in images:
            label, predicted = bool(source.value(c, x)), attempt(target.value, g, y)
            if isinstance(predicted, Exception) or bool(predicted) != (label != r.flips_labels):
                case = {"x": _shown(x, source, POINT), "f(x)": _shown(y, target, POINT)}
                flipped = ", though the labels flip" * r.flips_labels
                raise fault(EQUATION, f"c(x) is {label}, and g(c)(f(x)) is {predicted!r}{flipped}", case)
        if r.hypothesis_map:
            self._hypothesis(p, g, images)

    def _hypothesis(self, p: Any, h: Any, images: Sequence[tuple[Any, Any]]) -> None:
        r = self.reduction
        pulled = attempt(guarded(r.pull_back, r.source, CONCEPT), p, h)
        for x, y in images:
            value = pulled if isinstance(pulled, Exception) else attempt(r.source.value, pulled, x)
            if isinstance(value, Exception) or bool(value) != (bool(r.target.value(h, y)) != r.flips_labels):
                case = {"h": _shown(h, r.target, CONCEPT), "pulled back": _shown(pulled, r.source, CONCEPT)}
                what = "on x, the hypothesis that comes back does not predict as h does on f(x)"
                raise self._fault(PULL_BACK, what, p, case | {"x": _shown(x, r.source, POINT)})

    def _fault(self, part: str, what: str, p: Any, case: dict[str, str]) -> Fault:
        return Fault(part, what, {"parameter": _shown(p, self.reduction.source, LAYER), **case})

    def _obligations(self, r: Any) -> list[Obligation]:
        source, target, layer = r.source, r.target, r.parameter_map
        (P, C, X), H = shapes_of(source), shapes_of(target)[CONCEPT]
        f, g = r.example_map, r.concept_map

        def differ(a: Any, b: Any) -> Any:
            return a == b if r.flips_labels else a != b

        obligations = [
            Obligation(
                EXAMPLE_MAP,
                f"f(x) is a point of {target.name}",
                Program(lambda p, x: source.is_point(p, x) & ~target.is_point(layer(p), f(p, x)), [P, X]),
                lambda p, x: self._images(p, [x]),
            ),
            Obligation(
                CONCEPT_MAP,
                f"g(c) is in {target.name}",
                Program(lambda p, c: source.contains(p, c) & ~target.contains(layer(p), g(p, c)), [P, C]),
                self._examine,
            ),
            Obligation(
                SIZE_BOUND,
                "g(c) meets the size bound",
                Program(
                    lambda p, c: (
                        source.contains(p, c) & (target.size(g(p, c)) > r.size_bound(p, source.size(c)))
                    ),
                    [P, C],
                ),
                self._examine,
            ),
            Obligation(
                EQUATION,
                f"g(c)(f(x)) = {'¬' * r.flips_labels}c(x)",
                Program(
                    lambda p, c, x: (
                        source.contains(p, c)
                        & source.is_point(p, x)
                        & differ(source.value(c, x), target.value(g(p, c), f(p, x)))
                    ),
                    [P, C, X],
                ),
                self._examine,
            ),
        ]
        if r.hypothesis_map:
            fails = Program(
                lambda p, h, x: (
                    target.contains(layer(p), h)
                    & source.is_point(p, x)
                    & differ(source.value(r.hypothesis_map(p, h), x), target.value(h, f(p, x)))
                ),
                [P, H, X],
            )
            statement = "the pull-back of h predicts on x as h does on f(x)"
            obligations.append(
                Obligation(
                    PULL_BACK, statement, fails, lambda p, h, x: self._hypothesis(p, h, self._images(p, [x]))
                )
            )
        return obligations


def _shown(value: Any, concepts: ConceptClass, which: int) -> str:
    if isinstance(value, Exception):
        return f"raises {type(value).__name__}: {value}"
    return shown(value, concepts.shapes and concepts.shapes[which])
