"""The Fourier transform on {0,1}^n, and the search for large coefficients (Kushilevitz and Mansour 1993).

The character χ_z(x) is (−1)^(z·x), and the coefficient α_z is E[f·χ_z]. A prefix of z is its low bits.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from random import Random
from typing import Any

import numpy as np

from colt_verify.errors import InputError
from colt_verify.learners.arrays import Array, matrix, summable
from colt_verify.learners.examples import label_of
from colt_verify.learners.parameters import Number, probability, rate, whole

Weight = Callable[[int, int], Any]  # B(u) = Σ_v α_uv², from a prefix u and its length

MOST_PAIRS = 10**7


def character(z: int, x: int) -> int:
    return -1 if (z & x).bit_count() % 2 else 1


def butterfly(a: Any, b: Any) -> tuple[Any, Any]:
    """The transform in one variable, times 2: on numbers, arrays and Z3 terms alike."""
    return a + b, a - b


def walsh_hadamard(values: Any) -> Array:
    """2^n·α_z for each z, from f(0), ..., f(2^n − 1), in n·2^n steps. Integers and fractions stay exact.

    >>> walsh_hadamard([1, 1, 1, -1]).tolist()
    [2, 2, 2, -2]
    """
    table = matrix([values], "the table of values")[0]
    if len(table).bit_count() != 1:
        raise InputError(f"there are {len(table)} values: give 2^n, one for each point of the cube")
    table = summable(table, len(table))
    for _ in range(len(table).bit_length() - 1):  # transform the lowest bit, and rotate it to the top
        table = np.concatenate(butterfly(table[::2], table[1::2]))
    return table


def spectrum(f: Callable[[int], Any], n: int) -> list[Fraction]:
    """The exact coefficients of a Boolean function, read with true as +1 and false as −1."""
    if whole(n, "n", 0) > 24:
        raise InputError(f"n is {n}: beyond 24 variables, use heavy_coefficients")
    return [Fraction(a, 1 << n) for a in walsh_hadamard(_signs(f, range(1 << n))).tolist()]


def prefix_search(weight: Weight, n: int, least: Any) -> list[list[int]]:
    """For each length from 0 to n, the prefixes that survive: those with B(u) ≥ `least`."""
    levels = [[0]]
    for k in range(n):
        levels.append([v for u in levels[-1] for v in (u, u | 1 << k) if weight(v, k + 1) >= least])
    return levels


def heavy_coefficients(
    f: Callable[[int], Any], n: int, theta: Number, *, delta: Number = 0.01, seed: int = 0
) -> dict[int, float]:
    """Estimates of the large coefficients of a Boolean function (true is +1), from membership queries.

    With probability at least 1 − δ it finds each z with |α_z| ≥ θ and none with |α_z| < θ/2, and each
    estimate is within 3θ²/8. It asks O(n·θ⁻⁴·log(n/(θδ))) queries, or all 2^n if those are fewer.
    """
    n, theta, delta = whole(n, "n"), probability(theta, "theta"), rate(delta, "delta")
    if not theta:
        raise InputError("theta is 0: give the least size of coefficient to find, such as 0.25")
    # Hoeffding's inequality, with a union bound over the prefixes of weight ≥ θ²/4 and their children.
    slack, estimates = 3 * theta**2 / 8, math.ceil(12 * n / theta**2)
    m = math.ceil(Fraction(2 * math.log(math.ceil(2 * estimates / delta))) / slack**2)
    if n <= 24 and 1 << n <= m * (n + 1):
        exact = walsh_hadamard(_signs(f, range(1 << n))) / (1 << n)
        return {int(z): float(exact[z]) for z in np.flatnonzero(abs(exact) >= float(theta))}
    if m > MOST_PAIRS:
        raise InputError(f"theta = {theta} takes over {MOST_PAIRS:,} queries per variable: give a larger one")
    rng = Random(seed)
    points, changes = ([rng.getrandbits(n) for _ in range(m)] for _ in range(2))
    values, changed = _signs(f, points), _words(changes, n)
    products: dict[int, Array] = {}

    def weight(u: int, k: int) -> Any:
        """The mean of f(y,x)·f(y′,x)·χ_u(y⊕y′)."""
        if k not in products:
            products.clear()
            mask = (1 << k) - 1
            products[k] = values * _signs(f, (x ^ d & mask for x, d in zip(points, changes, strict=True)))
        return _correlation(products[k], changed, u)

    found, words = prefix_search(weight, n, theta**2 - slack)[n], _words(points, n)
    return {z: _correlation(values, words, z) for z in sorted(found)}


def _signs(f: Callable[[int], Any], points: Iterable[int]) -> Array:
    return 2 * np.fromiter(map(label_of, map(f, points)), dtype=np.int8) - 1


def _words(points: Iterable[int], n: int) -> Array:
    """A row for each 64 variables, and a column for each point."""
    width = (n + 63) // 64
    data = b"".join(x.to_bytes(8 * width, "little") for x in points)
    return np.frombuffer(data, "<u8").reshape(-1, width).T.copy()


def _correlation(values: Array, words: Array, z: int) -> float:
    """The mean of the values times χ_z at their points."""
    odd = np.bitwise_count(np.bitwise_xor.reduce(words & _words([z], 64 * len(words)))) & 1
    return float(np.where(odd, -values, values).mean())
