"""Executing a reduction between search problems on one instance at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from random import Random
from typing import Any

from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError
from colt_verify.reducibility.faults import Fault, attempt, holds
from colt_verify.reducibility.problem import INSTANCE, WITNESS, Problem, guarded, shapes_of
from colt_verify.reducibility.reduction import Reduction
from colt_verify.reducibility.symbolic.program import Program
from colt_verify.reducibility.symbolic.queries import search
from colt_verify.reducibility.symbolic.shapes import Misfit

INSTANCE_MAP, SIZE_BOUND = "instance map", "size bound"
FORWARD, BACKWARD = "forward direction", "backward direction"
QUERY = 15_000  # a query takes about as long as listing this many candidates


@dataclass
class Examiner:
    """Each method raises a `Fault` where the reduction fails. A fault never rests on a solver's no."""

    reduction: Reduction
    deadline: Deadline = NEVER
    budget: int = 0  # candidates that may still be listed
    walk: int = 0  # random changes to try on a solver's witness, where the witnesses are not all listed
    most: int | None = None  # candidates to try on an instance that has no other solver
    rng: Random = field(default_factory=lambda: Random(0))

    def __post_init__(self) -> None:
        r = self.reduction
        self._instance_map = guarded(r.instance_map, r.target, INSTANCE)
        self._forward = guarded(r.forward, r.target, WITNESS)
        self._backward = guarded(r.backward, r.source, WITNESS)

    def examine(self, instance: Any) -> tuple[bool, bool]:
        """Whether the answer is yes, and whether every witness of the image was mapped back."""
        source, target = self.reduction.source, self.reduction.target
        if not source.is_instance(instance):
            raise InputError(
                f"{source.name} lists {source.show_instance(instance)}, which is no instance of it"
            )
        image = self.image(instance)
        ours, theirs = self._solved(source, instance), self._solved(target, image)
        for witness in self._witnesses(source, instance, ours):
            self.forward(instance, witness, image, no=theirs is None)
            if theirs is None:
                raise _misses(target, image)
        for witness in self._witnesses(target, image, theirs):
            self.backward(instance, witness, image, no=ours is None)
            if ours is None:
                raise _misses(source, instance)
        complete = self.budget > 0 if target.candidates else self._ask(instance)
        return ours is not None, complete

    def image(self, instance: Any) -> Any:
        target = self.reduction.target
        image = attempt(self._instance_map, instance)
        if not _is_value(image) or not holds(target.is_instance, image):
            raise self._fault(INSTANCE_MAP, _not_a(image, f"an instance of {target.name}"), instance, image)
        if (size := target.size(image)) > (bound := self.reduction.size_bound(instance)):
            raise self._fault(SIZE_BOUND, f"the image has size {size}, above {bound}", instance, image)
        return image

    def forward(self, instance: Any, witness: Any, image: Any = None, no: bool = False) -> None:
        source, target = self.reduction.source, self.reduction.target
        image = self.image(instance) if image is None else image
        mapped = attempt(self._forward, instance, witness)
        if not _solves(target, image, mapped):
            what = "a yes-instance maps to a no-instance" if no else _not_a(mapped, "a witness of the image")
            case = {"witness": source.show_witness(witness), "maps to": target.show_witness(mapped)}
            raise self._fault(FORWARD, what, instance, image, case)

    def backward(self, instance: Any, witness: Any, image: Any = None, no: bool = False) -> None:
        source, target = self.reduction.source, self.reduction.target
        image = self.image(instance) if image is None else image
        mapped = attempt(self._backward, instance, witness)
        if not _solves(source, instance, mapped):
            what = (
                "a no-instance maps to a yes-instance" if no else _not_a(mapped, "a witness of the instance")
            )
            case = {
                "witness of the image": target.show_witness(witness),
                "maps to": source.show_witness(mapped),
            }
            raise self._fault(BACKWARD, what, instance, image, case)

    @cached_property
    def backward_fails(self) -> Program:
        r: Any = self.reduction
        return Program(
            lambda x, w: (
                r.source.is_instance(x)
                & r.target.solves(r.instance_map(x), w)
                & ~r.source.solves(x, r.backward(x, w))
            ),
            [shapes_of(r.source)[0], shapes_of(r.target)[1]],
        )

    def _ask(self, instance: Any) -> bool:
        """Where the witnesses cannot be listed, one query over a symbolic witness covers them all."""
        if not self.reduction.symbolic or self.budget < QUERY:
            return False
        self.budget -= QUERY
        outcome = search(self.backward_fails, self.deadline.within(5), [instance])
        if outcome.found:
            self.backward(instance, *outcome.found)
        return outcome.impossible

    def _solved(self, problem: Problem, instance: Any) -> Any:
        witness = problem.witness(instance, self.deadline, self.most)
        if witness is not None and not problem.solves(instance, witness):
            raise InputError(
                f"the solver of {problem.name} gives {problem.show_witness(witness)}, "
                f"which does not solve {problem.show_instance(instance)}"
            )
        return witness

    def _witnesses(self, problem: Problem, instance: Any, solved: Any) -> Iterator[Any]:
        """All of them while the budget lasts; otherwise the solver's, and a random walk from it."""
        listed = False
        if problem.candidates and self.budget > 0:
            for candidate in islice(problem.candidates(instance), self.budget):
                self.budget -= 1
                self.deadline.check()
                if problem.solves(instance, candidate):
                    listed = True
                    yield candidate
            if self.budget > 0 and solved is not None and not listed:
                raise InputError(
                    f"the candidates of {problem.name} miss the witness {problem.show_witness(solved)}"
                )
        if solved is not None:
            yield solved
            if problem.nearby and not (problem.candidates and self.budget > 0):
                for _ in range(self.walk):
                    if problem.solves(instance, changed := problem.nearby(instance, solved, self.rng)):
                        yield (solved := changed)

    def _fault(
        self, part: str, what: str, instance: Any, image: Any, more: dict[str, str] | None = None
    ) -> Fault:
        source, target = self.reduction.source, self.reduction.target
        case = {"instance": source.show_instance(instance), "image": target.show_instance(image)}
        return Fault(part, what, case | (more or {}))


def _is_value(value: Any) -> bool:
    return value is not None and not isinstance(value, Exception)


def _solves(problem: Problem, instance: Any, witness: Any) -> bool:
    return _is_value(witness) and holds(problem.solves, instance, witness)


def _not_a(value: Any, wanted: str) -> str:
    if isinstance(value, Misfit):
        return str(value)
    if isinstance(value, Exception):
        return f"the map raises {type(value).__name__}: {value}"
    return f"what the map returns is not {wanted}"


def _misses(problem: Problem, instance: Any) -> InputError:
    return InputError(f"the solver of {problem.name} misses a witness of {problem.show_instance(instance)}")
