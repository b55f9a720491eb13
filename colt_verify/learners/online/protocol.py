"""The online protocol: predict, then see the label."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Protocol, TypeVar, cast

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners import arrays
from colt_verify.learners.arithmetic import choose, truth
from colt_verify.learners.examples import count
from colt_verify.learners.parameters import whole

State = Any
Method = TypeVar("Method", bound=Callable[..., Any])


class OnlineLearner(Protocol):
    """A deterministic learner. All that it remembers is in its state."""

    def start(self) -> State: ...

    def predict(self, state: State, x: Any, /) -> Any: ...

    def update(self, state: State, x: Any, label: bool, /) -> State:
        """The next state. Called after every example, whether the prediction was right or not."""


class MistakeDriven(ABC):
    """A conservative learner: `correct` gives the state after a mistake, and nothing else changes it."""

    @abstractmethod
    def start(self) -> State: ...

    @abstractmethod
    def predict(self, state: State, x: Any) -> Any: ...

    @abstractmethod
    def correct(self, state: State, x: Any, label: bool) -> State: ...

    def update(self, state: State, x: Any, label: bool) -> State:
        return choose(
            prediction(self, state, x) == label, lambda: state, lambda: self.correct(state, x, label)
        )

    def begin(self, rows: Any) -> tuple[State, Any]:
        """The first state for a pass over the user's data, and those data, checked."""
        return self.start(), rows

    def finish(self, state: State) -> State:
        """The last state of that pass, fit for any further example."""
        return state


def on_tables(predict: Method) -> Method:
    """Marks a `predict` that also takes a table of examples, which lets `run` skip to the next mistake."""
    vars(predict)["on_tables"] = True
    return predict


def require_length(n: Any) -> None:
    """In a proof, n is a symbolic term."""
    if isinstance(n, Real | str):
        whole(n, "n")


@dataclass(frozen=True)
class Conservative(MistakeDriven):
    """A learner that is shown only the examples on which it errs. Its mistake bound is no larger."""

    learner: OnlineLearner

    def start(self) -> State:
        return self.learner.start()

    def predict(self, state: State, x: Any) -> Any:
        return prediction(self.learner, state, x)

    def correct(self, state: State, x: Any, label: bool) -> State:
        return self.learner.update(state, x, label)

    def begin(self, rows: Any) -> tuple[State, Any]:
        return _begin(self.learner, rows)

    def finish(self, state: State) -> State:
        return _finish(self.learner, state)


@dataclass(frozen=True)
class Stateful:
    """A learner from an object that changes itself: `make()` has `predict(x)` and `update(x, label)`."""

    make: Callable[[], Any]

    def start(self) -> State:
        return self.make()

    def predict(self, state: State, x: Any) -> Any:
        return state.predict(x)

    def update(self, state: State, x: Any, label: bool) -> State:
        state.update(x, label)
        return state


def require_learner(learner: object) -> None:
    if isinstance(learner, type) or not all(
        hasattr(learner, name) for name in ("start", "predict", "update")
    ):
        raise InputError(
            "a learner is an object with start(), predict(state, x) and update(state, x, label); "
            "wrap a class that changes itself in Stateful"
        )


def prediction(learner: OnlineLearner, state: State, x: Any) -> Any:
    """The prediction as a Boolean, whether the learner answers in Booleans, 0/1 or ±1."""
    return truth(learner.predict(state, x))


def successor(learner: OnlineLearner, state: State, x: Any, label: bool) -> State:
    if (after := learner.update(state, x, label)) is None and state is not None:
        raise InputError(f"{type(learner).__name__}.update returned None: return the next state")
    return after


@dataclass(frozen=True)
class Frozen:
    """What a learner predicts in one state, as a hypothesis."""

    learner: OnlineLearner
    state: State

    def __call__(self, x: Any) -> bool:
        return bool(prediction(self.learner, self.state, x))


@dataclass(frozen=True)
class Run:
    hypothesis: Frozen
    examples: int
    mistakes: tuple[int, ...] = field(repr=False)  # the positions of the examples that were mispredicted

    @property
    def state(self) -> State:
        return self.hypothesis.state

    def __str__(self) -> str:
        return f"{len(self.mistakes):,} mistakes in {self.examples:,} examples"


def run(learner: OnlineLearner, X: Any, y: Any) -> Run:
    """One pass over the examples X, in order. The labels y are Booleans, 0/1 or ±1."""
    require_learner(learner)
    state, rows = _begin(learner, X.to_numpy() if hasattr(X, "to_numpy") else X)
    labels = arrays.labels(y, count(rows))
    only_corrects = getattr(learner.update, "__func__", None) is MistakeDriven.update
    driven = cast(MistakeDriven, learner) if only_corrects else None
    if driven and hasattr(driven.predict, "on_tables"):
        state, mistakes = _from_mistake_to_mistake(driven, state, rows, labels)
    else:
        mistakes = []
        for t, (x, label) in enumerate(zip(rows, labels.tolist(), strict=True)):
            if wrong := prediction(learner, state, x) != label:
                mistakes.append(t)
            if not driven:
                state = successor(learner, state, x, label)
            elif wrong:
                state = driven.correct(state, x, label)
    return Run(Frozen(learner, _finish(learner, state)), len(rows), tuple(mistakes))


def _begin(learner: OnlineLearner, rows: Any) -> tuple[State, Any]:
    state, rows = learner.begin(rows) if isinstance(learner, MistakeDriven) else (learner.start(), rows)
    return deepcopy(state), rows


def _finish(learner: OnlineLearner, state: State) -> State:
    return learner.finish(state) if isinstance(learner, MistakeDriven) else state


def _from_mistake_to_mistake(
    learner: MistakeDriven, state: State, rows: arrays.Array, labels: arrays.Array
) -> tuple[State, list[int]]:
    """Predict a block at a time, of about twice the recent distance between mistakes."""
    predict, correct, answers = learner.predict, learner.correct, labels.tolist()
    mistakes: list[int] = []
    t, block = 0, 8
    while t < len(answers):
        wrong: np.ndarray[Any, Any] = predict(state, rows[t : t + block]) != labels[t : t + block]
        if (gap := wrong.tobytes().find(1)) < 0:
            t, block = t + block, min(2 * block, 4096)
        else:
            t += gap
            mistakes.append(t)
            state = correct(state, rows[t], answers[t])
            t, block = t + 1, block // 2 + gap + 2
    return state, mistakes
