"""Empirical Rademacher complexity E_σ max_c (1/m)·Σ σ_i·c(x_i), with values ±1, on all m points."""

import math

import numpy as np

from colt_verify.checker.dimension.finite import EXACT_POINTS, exact_rademacher
from colt_verify.concepts.finite import FiniteClass
from colt_verify.deadline import Deadline
from colt_verify.dimensions.result import Found
from colt_verify.errors import InputError

MISS = 0.01  # the probability that the interval misses the value
MOST_DRAWS, WORK = 200_000, 2 * 10**10  # WORK bounds draws times entries


def rademacher(cls: FiniteClass, deadline: Deadline, seed: int = 0) -> Found:
    m = len(cls.points)
    if not m:
        raise InputError("Rademacher complexity needs a sample: the class has no points")
    if m <= EXACT_POINTS:
        value = exact_rademacher(cls.matrix)
        reason = f"exactly {value}: the mean over all {1 << m:,} sign vectors, with values ±1"
        details = {"size": m, "values": [float(value)], "exact": str(value)}
        return Found(float(value), float(value), reason, reason, evidence={}, details=details)
    signs = np.where(cls.matrix, 1, -1).astype(np.float32 if m < 1 << 24 else np.float64)
    rng, draws, total = np.random.default_rng(seed), 0, 0.0
    wanted, batch = (
        min(MOST_DRAWS, max(100, WORK // signs.size)),
        max(1, min(4096, (1 << 23) // max(signs.shape))),
    )
    while not draws or (draws < wanted and not deadline.passed):
        sigma = rng.integers(0, 2, (batch, m), np.int8).astype(signs.dtype) * 2 - 1
        total += (sigma @ signs.T).max(axis=1).sum(dtype=np.float64) / m
        draws += batch
    # Each of the draws·m signs moves the mean by at most 2/(draws·m).
    mean, radius = float(total / draws), math.sqrt(2 * math.log(2 / MISS) / (draws * m))
    reason = f"a {1 - MISS:.0%} confidence interval from {draws:,} sign vectors (seed {seed}), with values ±1"
    return Found(
        max(0.0, mean - radius),
        min(1.0, mean + radius),
        reason,
        reason,
        trusts=("McDiarmid's inequality",),
        details={"size": m, "values": [mean], "exact": None, "confidence": 1 - MISS},
        estimate=True,
    )
