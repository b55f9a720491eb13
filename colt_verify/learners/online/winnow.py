"""Online learners over n Boolean features: elimination for disjunctions, and Littlestone's Winnow."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

from colt_verify.errors import InputError
from colt_verify.learners.arithmetic import choose, dot, full, outweighs, powers, where
from colt_verify.learners.arrays import bit_matrix, features
from colt_verify.learners.online.protocol import MistakeDriven, State, on_tables, require_length


@dataclass(frozen=True)
class OnBits(MistakeDriven):
    n: Any

    def __post_init__(self) -> None:
        require_length(self.n)

    def begin(self, rows: Any) -> tuple[State, Any]:
        table = features(bit_matrix(rows), self.n)
        return self.start(), table


class Elimination(OnBits):
    """The OR of the literals that no negative example made true. The state marks which remain."""

    def start(self) -> State:
        return full(self.n, 1), full(self.n, 1)

    @on_tables
    def predict(self, state: State, x: Any) -> Any:
        plain, negated = state
        return dot(x, plain) + dot(where(x, 0, 1), negated) >= 1

    def correct(self, state: State, x: Any, label: bool) -> State:
        plain, negated = state
        return choose(label, lambda: state, lambda: (where(x, 0, plain), where(x, negated, 0)))


class Winnow1(OnBits):
    """A false negative doubles the weights of the features that are on; a false positive zeroes them."""

    def start(self) -> State:
        return full(self.n, 1)

    @on_tables
    def predict(self, w: State, x: Any) -> Any:
        return dot(x, w) >= self.n

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(x, where(label, 2 * w, 0), w)


@dataclass(frozen=True)
class Winnow2(OnBits):
    """Weights are multiplied or divided by α: exactly if α is an integer or a fraction.

    The state holds their exponents, so a weight that is too small for a float can still recover.
    """

    alpha: Any
    theta: Any

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value, floor in ("alpha", self.alpha, 1), ("theta", self.theta, 0):
            if isinstance(value, str) or (isinstance(value, Real) and not float(value) > floor):
                raise InputError(f"{name} is {value!r}: give a number above {floor}")

    def start(self) -> State:
        return full(self.n, 0)

    def weights(self, exponents: State) -> Any:
        return powers(exponents, self.alpha)

    @on_tables
    def predict(self, exponents: State, x: Any) -> Any:
        return outweighs(x, self.alpha, lambda x, alpha: (dot(x, powers(exponents, alpha)), self.theta))

    def correct(self, exponents: State, x: Any, label: bool) -> State:
        return where(x, exponents + where(label, 1, -1), exponents)
