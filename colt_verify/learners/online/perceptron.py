"""The perceptron, with weights and with a kernel. Both are exact on integers and fractions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arithmetic import dot, full, where
from colt_verify.learners.arrays import Array, features, matrix, summable
from colt_verify.learners.online.protocol import MistakeDriven, State, on_tables, require_length

Kernel = Callable[[Array, Array], Array]  # K(rows, x): one value for each row


@dataclass(frozen=True)
class Perceptron(MistakeDriven):
    """Separators pass through the origin: for an offset, append a feature that is always 1."""

    n: Any

    def __post_init__(self) -> None:
        require_length(self.n)

    def start(self) -> State:
        zero = full(self.n, 0)
        return zero.astype(object) if isinstance(zero, np.ndarray) else zero  # Python's integers do not wrap

    @on_tables
    def predict(self, w: State, x: Any) -> Any:
        return dot(x, w) >= 0

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(label, w + x, w - x)

    def begin(self, rows: Any) -> tuple[State, Any]:
        table = features(rows, self.n)
        table = summable(table, table.size)
        if table.dtype == float and not np.isfinite(np.vdot(table, table) * len(table)):
            raise InputError("the data are too large to multiply in floats: scale them down")
        return self.start().astype(table.dtype), table

    def finish(self, w: State) -> State:
        return w if w.dtype == float else w.astype(object)


@dataclass(frozen=True)
class KernelPerceptron(MistakeDriven):
    """The perceptron in a kernel's feature space. The state holds the mistakes' rows and their signs."""

    kernel: Kernel

    def start(self) -> State:
        return None, np.zeros(0, dtype=int)

    def score(self, state: State, x: Any) -> Any:
        rows, signs = state
        return 0 if rows is None else dot(self.kernel(rows, np.asarray(x)), signs)

    def predict(self, state: State, x: Any) -> Any:
        return self.score(state, x) >= 0

    def correct(self, state: State, x: Any, label: bool) -> State:
        rows, signs = state
        return np.vstack([x] if rows is None else [rows, x]), np.append(signs, 1 if label else -1)

    def begin(self, rows: Any) -> tuple[State, Any]:
        return self.start(), matrix(rows)


def polynomial(degree: int, offset: Any = 0) -> Kernel:
    """K(x, x') = (x·x' + offset)^degree."""

    def kernel(rows: Array, x: Array) -> Array:
        products = dot(summable(rows, len(x)), summable(x, len(x)))
        return ((products if products.dtype == float else products.astype(object)) + offset) ** degree

    return kernel


def gaussian(width: float) -> Kernel:
    """K(x, x') = exp(−‖x − x'‖²/(2·width²)), in floats."""
    return lambda rows, x: np.exp(-((rows.astype(float) - x.astype(float)) ** 2).sum(axis=1) / (2 * width**2))
