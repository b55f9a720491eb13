"""Search problems: instances, witnesses, and the ways to list and to solve them."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass, is_dataclass
from random import Random
from typing import Any

from colt_verify.concepts.graphs import Graph
from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError
from colt_verify.reducibility.symbolic.program import Program, trace
from colt_verify.reducibility.symbolic.queries import search
from colt_verify.reducibility.symbolic.shapes import INTEGER, TRUTH, Shape, fitted, shown

INSTANCE, WITNESS = range(2)


class TooLarge(Exception):
    """The instance has too many candidates to be solved by trying them."""


@dataclass(frozen=True)
class Sizes:
    """How far the checks of a reduction go."""

    labeled: int = 4  # every instance up to this size
    unlabeled: int = 0  # beyond that, one instance of each isomorphism class
    larger: int = 8  # beyond that, random instances from Hypothesis
    draws: int = 100  # how many of those
    witnesses: int = 200_000  # candidates to try in all, before the witnesses are only sampled


@dataclass(frozen=True)
class Problem:
    """The answer to an instance is yes if some witness `solves` it.

    To be a source, a problem needs `instances`. To be solved, it needs `candidates`, `solve` or `shapes`.
    """

    name: str
    _: KW_ONLY
    solves: Callable[[Any, Any], bool]  # (instance, witness)
    size: Callable[[Any], int]  # of an instance, for size bounds
    is_instance: Callable[[Any], bool] = lambda instance: True
    candidates: Callable[[Any], Iterable[Any]] | None = None  # they include every witness of the instance
    candidates_cover: str = "every witness"  # for the scope, if one candidate stands for several
    solve: Callable[[Any], Any] | None = None  # an exact solver: a witness, or None
    nearby: Callable[[Any, Any, Random], Any] | None = None  # a random small change to a witness
    instances: Callable[[int], Iterable[Any]] | None = None  # all of size n, the simplest first
    representatives: Callable[[int], Iterable[Any]] | None = None  # those of size n, up to isomorphism
    strategy: Callable[[int], Any] | None = None  # a Hypothesis strategy of instances up to size n
    extent: str = "size {n}"  # what the size n of an instance means
    sizes: Sizes = Sizes()
    # For sweeps: (graph, k or None) -> instances.
    of_graph: Callable[[Graph, int | None], Iterable[Any]] | None = None
    # Of an instance and a witness. Then `solves`, `size` and `is_instance` are symbolic.
    shapes: tuple[Shape, Shape] | None = None

    def __post_init__(self) -> None:
        if self.shapes:
            x, w = self.shapes
            trace(self, solves=([x, w], TRUTH), size=([x], INTEGER), is_instance=([x], TRUTH))

    def witness(self, instance: Any, deadline: Deadline = NEVER, most: int | None = None) -> Any:
        """A witness; None if the answer is no. It tries no more than the `most` candidates."""
        if self.solve:
            return self.solve(instance)
        if self.candidates:
            for tried, candidate in enumerate(self.candidates(instance)):
                deadline.check()
                if tried == most:
                    raise TooLarge
                if self.solves(instance, candidate):
                    return candidate
            return None
        if not isinstance(self.solves, Program):
            raise InputError(f"{self.name} cannot be solved: give it candidates= or solve=")
        outcome = search(self.solves, deadline, [instance])
        if not (outcome.impossible or outcome.found):
            deadline.check()
            raise InputError(
                f"{self.name} could not be solved ({outcome.reason}): give it candidates= or solve="
            )
        return outcome.found and outcome.found[0]

    def show_instance(self, instance: Any) -> str:
        return shown(instance, self.shapes and self.shapes[0])

    def show_witness(self, witness: Any) -> str:
        return shown(witness, self.shapes and self.shapes[1])


def guarded(function: Callable[..., Any], owner: Any, which: int) -> Callable[..., Any]:
    """A user's map into `owner.shapes[which]`. It gets copies, so it cannot alter the instance."""
    if isinstance(function, Program):
        return function

    def call(*arguments: Any) -> Any:
        value = function(*map(_private, arguments))
        if isinstance(value, Iterator):  # it could be read only once
            value = tuple(value)
        return fitted(value, owner.shapes[which]) if owner.shapes else value

    return call


def _private(value: Any) -> Any:
    if type(value) is tuple:
        return tuple(map(_private, value))
    try:
        by_identity = hash(value) == object.__hash__(value)  # as with a networkx graph
    except TypeError:
        return deepcopy(value)
    return deepcopy(value) if by_identity and not is_dataclass(value) else value


def shapes_of(problem: Any) -> tuple[Any, ...]:
    if not problem.shapes:
        raise InputError(f"{problem.name} has no symbolic form: give it shapes=, or drop symbolic=True")
    return tuple(problem.shapes)


def require_composable(first: Any, second: Any) -> None:
    if type(first) is not type(second) or first.target.name != second.source.name:
        raise InputError(
            f"{first.name} ends at {first.target.name}, but {second.name} starts from {second.source.name}: "
            "reductions compose only end to start, and only within one kind"
        )
