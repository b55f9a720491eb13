"""The operations in which update rules are written, so that one rule both runs and is proved.

Here they act on numbers and numpy arrays. `suite.vectors` extends each to Z3 terms that stand for vectors
of any length. Sums run along the last axis, so a rule for one example also serves a table of them.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import singledispatch
from numbers import Rational
from operator import ge
from typing import Any

import numpy as np

from colt_verify.learners.examples import label_of


@singledispatch
def truth(prediction: Any) -> Any:
    return label_of(prediction, "a prediction")


@singledispatch
def full(n: Any, value: int) -> Any:
    """The vector of n equal entries."""
    return np.full(n, value)


@singledispatch
def where(condition: Any, a: Any, b: Any) -> Any:
    """a where the condition holds, and b elsewhere."""
    if isinstance(condition, int | np.generic):
        return a if condition else b
    return np.where(condition, a, b)


@singledispatch
def choose(condition: Any, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    """`a() if condition else b()`."""
    return a() if condition else b()


@singledispatch
def empty(subset: Any) -> Any:
    """Is this set empty? Sets are masks, with & and ~."""
    return subset == 0


@singledispatch
def total(v: Any) -> Any:
    return v.sum(axis=-1)


@singledispatch
def dot(x: Any, w: Any) -> Any:
    return np.dot(x, w)


@singledispatch
def least(v: Any) -> Any:
    return v.min(axis=-1, keepdims=True)


@singledispatch
def powers(exponents: Any, base: Any) -> Any:
    """base^e for each entry e: exact if the base is an integer or a fraction, and e an integer."""
    if isinstance(base, Rational) and exponents.dtype.kind != "f":
        return np.power(np.array(Fraction(base), dtype=object), exponents.astype(object))
    return float(base) ** exponents.astype(float, copy=False)


@singledispatch
def outweighs(x: Any, base: Any, sides: Callable[[Any, Any], tuple[Any, Any]]) -> Any:
    """Is a ≥ b, where (a, b) = sides(x, base) are sums of positive terms?

    If the base is an integer or a fraction, floats decide only the clear cases, and the answer is exact.
    """
    a, b = (np.asarray(side, dtype=float) for side in sides(x, float(base)))
    answer = a >= b
    if isinstance(base, Rational) and (close := abs(a - b) <= 1e-6 * b).any():
        if not answer.ndim:
            return ge(*sides(x, base))
        answer[close] = ge(*sides(x[close], base))
    return answer
