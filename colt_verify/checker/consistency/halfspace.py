"""No half-space fits a sample whose two classes have convex hulls that meet (Farkas)."""

import math
from collections.abc import Mapping
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.rows import natural
from colt_verify.concepts.samples import Sample, ones
from colt_verify.deadline import Deadline


def farkas(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> float:
    """Rows with multipliers, under which the positives and the negatives have equal weight and equal sums.

    At that common mean, w·x would be both at least θ and below it.
    """
    weight = {False: 0, True: 0}
    balance = [0] * sample.n
    for row, digits in evidence["multipliers"]:
        x, label = sample.points[natural(row, len(sample))], sample.labels[row]
        multiplier = natural(int(digits, 16))
        weight[label] += multiplier
        for j in ones(x):
            balance[j] += multiplier if label else -multiplier
    require(weight[True] == weight[False] > 0 and not any(balance), "the two classes' weighted means differ")
    return math.inf
