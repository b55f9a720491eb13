"""Guessing hypotheses and shattered sets of a real class, in floating point. Nothing here is believed."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

import numpy as np

from colt_verify.checker.dimension.encoding import spelled_out
from colt_verify.concepts.finite import Array
from colt_verify.concepts.shapes import RealClass, Vector
from colt_verify.formulas.syntax import Apply, Node, Number, Variable

SCALES = (1, 1), (2, 1), (4, 1), (6, 2), (12, 1), (24, 4), (64, 1), (256, 32)  # numerators up to, denominator
MARGIN = 1 / 8

_FUNCTIONS: dict[str, Any] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "not": np.logical_not,
    "implies": np.less_equal,
    "min": np.minimum,
    "max": np.maximum,
    "ln": np.log,
    **{
        name: getattr(np, name)
        for name in ("log2", "exp", "sqrt", "abs", "floor", "ceil", "cosh", "sinh", "tanh")
    },
}
_CONSTANTS = {"e": np.e, "pi": np.pi, "true": True, "false": False}


def memberships(cls: RealClass, hypotheses: Array, points: Array) -> Array:
    """A row for each hypothesis, and a column for each point."""
    values = {name: hypotheses[:, [j]] for j, name in enumerate(cls.parameters)}
    values |= {name: points[:, j] for j, name in enumerate(cls.point)}
    with np.errstate(all="ignore"):
        return np.broadcast_to(_evaluate(cls.formula, values), (len(hypotheses), len(points)))


def _evaluate(node: Node, values: Mapping[str, Array]) -> Any:
    match spelled_out(node):
        case Number(value):
            return rounded(value)
        case Variable(name):
            return values[name]
        case Apply("if", args):
            return np.where(*(_evaluate(arg, values) for arg in args))
        case Apply(op, ()):
            return _CONSTANTS[op]
        case Apply(op, args) if op in _FUNCTIONS:
            parts = [_evaluate(arg, values) for arg in args]
            return reduce(_FUNCTIONS[op], parts) if parts[1:] else _FUNCTIONS[op](*parts)
    return np.nan


def rounded(value: Fraction) -> float:
    return float(value) if abs(value) < 10**300 else 1e300 if value > 0 else -1e300


def random_vectors(rng: np.random.Generator, count: int, length: int, scales: int = len(SCALES)) -> Array:
    """About `count` vectors of short binary fractions, the simplest first."""
    each = count // scales + 1, length
    parts = (rng.integers(-most, most + 1, each) / unit for most, unit in SCALES[:scales])
    return np.concatenate([part[np.argsort((part < 0).sum(axis=1), kind="stable")] for part in parts])


def as_vector(row: Array) -> Vector:
    return tuple(map(Fraction, row.tolist()))


def guesses(cls: RealClass, hypotheses: Array, points: Sequence[Vector]) -> dict[int, Array]:
    """The first hypothesis that seems to give each labeling. In a picture, it should do so with a margin."""
    spots, bits = np.array([list(map(rounded, x)) for x in points]), 1 << np.arange(len(points))
    given, close = memberships(cls, hypotheses, spots) @ bits, np.zeros(len(hypotheses), bool)
    for nudge in product((-MARGIN, MARGIN), repeat=len(cls.point)) if len(cls.point) <= 2 else ():
        close |= memberships(cls, hypotheses, spots + nudge) @ bits != given
    order = np.argsort(close, kind="stable")
    labelings, first = np.unique(given[order], return_index=True)
    return dict(zip(labelings.tolist(), hypotheses[order[first]], strict=True))


def likely_points(cls: RealClass, hypotheses: Array, rng: np.random.Generator, scales: int) -> list[Vector]:
    """Random points, added greedily so that the rarest labelings stay as common as they can. Each prefix but
    the whole list seems to be shattered.
    """
    pool = np.unique(random_vectors(rng, 40, len(cls.point), scales), axis=0)
    pool = pool[np.argsort(abs(pool).sum(axis=1), kind="stable")]
    columns = np.ascontiguousarray(memberships(cls, hypotheses, pool).T)
    chosen, cells = list[int](), np.zeros(len(hypotheses), np.int64)
    while len(chosen) < len(pool):
        counts = np.array([np.bincount(2 * cells + column, minlength=2 << len(chosen)) for column in columns])
        cost = (1 / (counts + 1e-3)).sum(axis=1) * rng.uniform(1, 1.5, len(pool))
        cost[chosen] = np.inf
        chosen.append(best := int(cost.argmin()))
        if not counts[best].all():
            break
        cells = 2 * cells + columns[best]
    return [as_vector(pool[i]) for i in chosen]
