"""The exact worst case of an online learner, by search over every target and every sequence."""

import pickle
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from math import inf
from typing import Any, NamedTuple

import numpy as np

from colt_verify.concepts.samples import ones, point
from colt_verify.deadline import NEVER, Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.learners.examples import Concept, Example, label_of
from colt_verify.learners.online.protocol import OnlineLearner, State, prediction, require_learner, successor

MOST_STEPS = 3 * 10**6  # of the learner, each of which is remembered


def cube(n: int) -> list[tuple[int, ...]]:
    """{0,1}^n, as tuples."""
    return list(product((0, 1), repeat=n))


@dataclass(frozen=True)
class Disjunction:
    """An OR of literals, on tuples. Features are numbered from 0, and shown from x1."""

    plain: tuple[int, ...] = ()
    negated: tuple[int, ...] = ()

    def __call__(self, x: Sequence[int]) -> bool:
        return any(x[j] for j in self.plain) or not all(x[j] for j in self.negated)

    def __str__(self) -> str:
        literals = [f"x{j + 1}" for j in self.plain] + [f"not x{j + 1}" for j in self.negated]
        return " or ".join(literals) or "false"


def monotone_disjunctions(n: int, k: int) -> list[Disjunction]:
    """The ORs of at most k of the n features."""
    return [Disjunction(chosen) for size in range(k + 1) for chosen in combinations(range(n), size)]


@dataclass(frozen=True)
class Game:
    """A learner against an adversary, who picks a target and then any sequence of the points."""

    learner: OnlineLearner
    targets: Iterable[Concept]
    points: Iterable[Any]

    def __post_init__(self) -> None:
        for name in ("targets", "points"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
            if not getattr(self, name):
                raise InputError(f"the game has no {name}: give at least one")
        require_learner(self.learner)


@dataclass(frozen=True)
class Attack:
    """A shortest sequence, labeled by the target, on which the learner makes this many mistakes."""

    mistakes: int
    target: Concept
    target_name: str
    sequence: tuple[Example, ...]
    loop: range | None = None  # the positions of examples that can be repeated for ever more mistakes

    @property
    def shown(self) -> str:
        points = [x.tolist() if isinstance(x, np.ndarray) else x for x, _ in self.sequence]
        if all(isinstance(x, tuple | list) and all(t in (0, 1) for t in x) for x in points):
            points = ["".join(str(int(t)) for t in x) for x in points]
        return ", ".join(f"{x} → {label:d}" for x, (_, label) in zip(points, self.sequence, strict=True))


@dataclass(frozen=True)
class WorstCase:
    """The mistake bound lies between `lower` and `upper`, which are equal if the search ended."""

    lower: float
    upper: float
    attack: Attack = field(repr=False)

    @property
    def mistakes(self) -> float:
        """The exact bound, which may be infinite."""
        if self.lower != self.upper:
            raise OutOfTime(f"the search stopped at {self.lower} mistakes: the bound is not known")
        return self.lower

    def __bool__(self) -> bool:
        """Is there certainly a finite bound?"""
        return self.upper < inf

    def __str__(self) -> str:
        count = f"{self.lower} mistakes" if self else f"at least {self.lower} mistakes (search unfinished)"
        if loop := self.attack.loop:
            count = f"no mistake bound (repeat examples {loop.start + 1} to {loop.stop})"
        return f"{count}, with target {self.attack.target_name}: {self.attack.shown}"


def worst_case(game: Game, timeout: float | None = 60) -> WorstCase:
    """The learner's mistake bound in this game, with a shortest sequence that attains it."""
    search = attacks(game, Deadline.after(timeout))
    best = next(search)
    try:
        for best in search:
            if best.loop:
                return WorstCase(inf, inf, best)
    except OutOfTime:
        return WorstCase(best.mistakes, inf, best)
    return WorstCase(best.mistakes, best.mistakes, best)


class _Node(NamedTuple):
    state: int
    mistakes: int
    targets: int  # those that agree with the sequence so far, and for which nothing as good came sooner
    parent: "_Node | None" = None
    example: tuple[int, bool] = (0, False)


def attacks(game: Game, deadline: Deadline = NEVER) -> Iterator[Attack]:
    """Shortest attacks with 0, 1, 2, ... mistakes, while there are any, by breadth-first search."""
    targets, points = list(game.targets), list(game.points)
    accepting = [point(label_of(c(x), "a target's value") for c in targets) for x in points]
    machine = _Machine(game.learner, points)
    root = _Node(machine.number(deepcopy(game.learner.start())), 0, (1 << len(targets)) - 1)
    reached = {root.state: [root.targets]}  # by state and count: the targets that got there with no fewer
    queue, record = deque([root]), 0
    yield Attack(0, *_named(targets, 0), ())
    while queue:
        deadline.check()
        node = queue.popleft()
        for j, yes in enumerate(accepting):
            for label, alive in (True, node.targets & yes), (False, node.targets & ~yes):
                if not alive:
                    continue
                state, mistake = machine.step(node.state, j, label)
                count = node.mistakes + mistake
                earlier = reached.setdefault(state, [])
                earlier += [0] * (count + 1 - len(earlier))
                if alive := alive & ~earlier[count]:
                    earlier[: count + 1] = [mask | alive for mask in earlier[: count + 1]]
                    queue.append(child := _Node(state, count, alive, node, (j, label)))
                    if count > record:
                        record = count
                        yield _attack(child, game.learner, _named(targets, next(ones(alive))), points)
    machine.confirm()


def _attack(
    last: _Node, learner: OnlineLearner, target: tuple[Concept, str], points: Sequence[Any]
) -> Attack:
    """The sequence that leads to a node, confirmed by running it from the start."""
    path = [last]
    while path[-1].parent:
        path.append(path[-1].parent)
    path.reverse()
    sequence = tuple((points[j], label) for j, label in (node.example for node in path[1:]))
    state, mistakes = deepcopy(learner.start()), 0
    for x, label in sequence:
        mistakes += prediction(learner, state, x) != label
        state = successor(learner, state, x, label)
    if mistakes != last.mistakes:
        raise _hidden_state(learner)
    first: dict[int, int] = {}
    for t, node in enumerate(path):
        if path[first.setdefault(node.state, t)].mistakes < node.mistakes:
            return Attack(mistakes, *target, sequence, range(first[node.state], t))
    return Attack(mistakes, *target, sequence)


class _Machine:
    """A learner as an automaton with numbered states, built as it is explored."""

    def __init__(self, learner: OnlineLearner, points: Sequence[Any]) -> None:
        self.learner, self.points, self.before = learner, points, _snapshot(learner)
        self.states: list[State] = []
        self.numbers: dict[Hashable, int] = {}
        self.steps: dict[tuple[int, int, bool], tuple[int, bool]] = {}

    def number(self, state: State) -> int:
        if (number := self.numbers.setdefault(_key(state), len(self.states))) == len(self.states):
            self.states.append(state)
        return number

    def step(self, state: int, j: int, label: bool) -> tuple[int, bool]:
        """The next state, and whether the learner erred."""
        if (step := self.steps.get((state, j, label))) is None:
            if len(self.steps) == MOST_STEPS:
                raise OutOfTime
            step = self.steps[state, j, label] = self._run(state, j, label)
        return step

    def _run(self, number: int, j: int, label: bool) -> tuple[int, bool]:
        state = self.states[number]  # copied, since the learner may change it in place
        state = state.copy() if type(state) is np.ndarray and state.dtype != object else deepcopy(state)
        mistake = prediction(self.learner, state, self.points[j]) != label
        return self.number(successor(self.learner, state, self.points[j], label)), mistake

    def confirm(self) -> None:
        """Repeat some steps: a learner that tosses coins, or remembers outside its state, varies."""
        steps = list(self.steps.items())
        again = steps[:64] + steps[:: len(steps) // 64 + 1]
        if _snapshot(self.learner) != self.before:
            raise _hidden_state(self.learner)
        if self.number(self.learner.start()) or any(self._run(*move) != step for move, step in again):
            raise _hidden_state(self.learner)


def _snapshot(learner: OnlineLearner) -> dict[str, Any]:
    """Those of the learner's own attributes that can be compared."""
    keys = {}
    for name, value in getattr(learner, "__dict__", {}).items():
        with suppress(InputError):
            keys[name] = _key(value)
    return keys


def _hidden_state(learner: OnlineLearner) -> InputError:
    return InputError(
        f"{type(learner).__name__} changes itself, or acts differently in the same state: "
        "keep all that it remembers in the state, its random generator too"
    )


def _key(state: State) -> Any:
    """States with equal keys act alike."""
    kind = type(state)
    if kind in (int, bool, str, Fraction, frozenset):
        return kind, state
    if kind is np.ndarray and state.dtype != object:
        return state.dtype.str, state.shape, state.tobytes()
    if kind is np.ndarray:
        return state.shape, *map(_key, state.flat)
    if kind in (tuple, list, dict):
        return kind, *map(_key, state.items() if kind is dict else state)
    try:
        return pickle.dumps(state)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        if hasattr(state, "__dict__") and not callable(state):  # its class is local to a function or a script
            return kind, _key(vars(state))
        raise InputError(
            f"states cannot be compared ({error}): keep numbers and containers in them"
        ) from None


def _named(targets: Sequence[Concept], j: int) -> tuple[Concept, str]:
    """A target, with its text or, if that is only an address, its place in the list."""
    return targets[j], f"number {j + 1}" if " at 0x" in (text := str(targets[j])) else text
