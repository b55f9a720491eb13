"""A ReLU network with one hidden layer, N(x) = Σ u_i·ReLU(w_i·x), and the random features of its gates.

There is no bias: append a constant feature for one. Evaluation is exact on integers and fractions.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, features, labels
from colt_verify.learners.parameters import whole


@dataclass(frozen=True, eq=False)
class Network:
    u: Array  # one output weight for each unit
    w: Array  # one row of input weights for each unit

    def __post_init__(self) -> None:
        u, w = _unbounded(features([self.u]))[0], _unbounded(features(self.w))
        if len(u) != len(w):
            raise InputError(
                f"u has {len(u)} entries and w has {len(w)} rows: give one of both for each unit"
            )
        object.__setattr__(self, "u", u)
        object.__setattr__(self, "w", w)

    def rows(self, X: Any) -> Array:
        table = features(X, self.w.shape[1])
        return table.astype(float, copy=False) if self.w.dtype == float else _unbounded(table)

    def __call__(self, X: Any) -> Array:
        return np.maximum(self.rows(X) @ self.w.T, 0) @ self.u

    def gates(self, X: Any) -> Array:
        """[w_i·x ≥ 0], with a row for each x."""
        return self.rows(X) @ self.w.T >= 0

    def frozen(self, X: Any, initial: "Network") -> Array:
        """The output with the gates of `initial`."""
        return (self.rows(X) @ self.w.T * initial.gates(X)) @ self.u

    def features(self, X: Any) -> Array:
        """φ_i(x) = x·[w_i·x ≥ 0] for all units, side by side."""
        return (self.gates(X)[:, :, None] * self.rows(X)[:, None, :]).reshape(-1, self.w.size)

    def kernel(self, X: Any, Z: Any) -> Array:
        """⟨φ(x), φ(z)⟩: x·z times the number of units that are active on both."""
        return (self.rows(X) @ self.rows(Z).T) * (self.gates(X).astype(float) @ self.gates(Z).T).astype(int)


def _unbounded(table: Array) -> Array:
    """Python's integers do not wrap."""
    return table if table.dtype == float else table.astype(object)


def random_network(inputs: int, width: int, seed: int = 0) -> Network:
    """Standard Gaussian input weights, and output weights ±1/√width."""
    rng = np.random.default_rng(seed)
    w = rng.standard_normal((whole(width, "width"), whole(inputs, "inputs")))
    return Network(rng.choice([-1, 1], width) / np.sqrt(width), w)


def train_network(network: Network, X: Any, y: Any, steps: int, step_size: float = 1.0) -> Network:
    """Gradient descent on the mean logistic loss, over the input weights. The sign of N(x) is the label."""
    X = network.rows(X).astype(float)
    signs = np.where(labels(y, len(X)), 1, -1)
    if not 0 < step_size < np.inf:
        raise InputError(f"step_size is {step_size}: give a positive number")
    u, w = network.u.astype(float), network.w.astype(float)
    for _ in range(whole(steps, "steps", 0)):
        inner = X @ w.T
        margins = signs * (np.maximum(inner, 0) @ u)
        pull = signs * (1 - np.tanh(margins / 2)) / (2 * len(X))  # −∂loss/∂N
        w += step_size * u[:, None] * ((inner >= 0).T @ (pull[:, None] * X))
    return Network(u, w)


@dataclass(frozen=True, eq=False)
class RandomFeatures:
    """A function that is linear in the features of `gates`."""

    gates: Network
    weights: Network

    def __call__(self, X: Any) -> Array:
        return self.weights.frozen(X, self.gates)


def fit_random_features(network: Network, X: Any, values: Any, ridge: float = 1e-6) -> RandomFeatures:
    """Ridge regression on the network's features, solved through their kernel."""
    X, values = network.rows(X).astype(float), features([values])[0].astype(float)
    if len(values) != len(X) or not ridge > 0:
        raise InputError(f"give a value for each of the {len(X)} rows, and a positive ridge")
    dual = np.linalg.solve(network.kernel(X, X) + ridge * np.eye(len(X)), values)
    return RandomFeatures(network, Network(np.ones(len(network.u)), (network.gates(X).T * dual) @ X))
