"""The statistical-query dimension under the uniform distribution: a largest clique of concepts that are
pairwise almost uncorrelated.
"""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from colt_verify.checker.dimension.finite import gram_bound, tolerated
from colt_verify.concepts.finite import Array, FiniteClass, masks
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.dimensions.result import ENUMERATION, Found, abridged
from colt_verify.errors import InputError

MOST_CONCEPTS = 50_000


def sq_dimension(cls: FiniteClass, deadline: Deadline, correlation: Fraction | None = None) -> Found:
    """The most concepts, d, whose correlations are pairwise at most `correlation`, or by default 1/d."""
    if len(cls) > MOST_CONCEPTS:
        raise InputError(
            f"the SQ dimension is limited to {MOST_CONCEPTS:,} concepts: this class has {len(cls):,}"
        )
    m, best, trusts = len(cls.points), [0], tuple[str, ...]()
    upper = next(d for d in range(1, len(cls) + 1) if d == len(cls) or gram_bound(d + 1, m, correlation))
    why = "there are no more concepts"
    if upper < len(cls):
        why, trusts = f"more would have a Gram matrix of rank above {m}", ("the Cauchy–Schwarz inequality",)
    try:
        slack, neighbors = None, list[int]()
        while (d := len(best) + 1) <= upper:
            if slack != (slack := tolerated(d, m, correlation)):
                neighbors = _neighbors(cls, slack, deadline)
            if not (clique := _clique(neighbors, d, deadline)):
                upper, why, trusts = d - 1, f"a search found no {d} such concepts", (ENUMERATION,)
                break
            while len(clique) > d and tolerated(len(clique), m, correlation) < slack:
                clique.pop()
            best = sorted(clique)
    except OutOfTime:
        why += "; time ran out below that"
    names, level = (
        [cls.describe(c) for c in best],
        Fraction(1, len(best)) if correlation is None else correlation,
    )
    return Found(
        len(best),
        upper,
        f"the correlation of any two of these concepts is at most {level} in absolute value",
        why,
        names,
        {"concepts": best, "correlation": None if correlation is None else str(correlation)},
        trusts,
        lines=abridged(names),
    )


def _neighbors(cls: FiniteClass, slack: int, deadline: Deadline) -> list[int]:
    signs: Array = np.where(cls.matrix, 1, -1).astype(np.float32 if len(cls.points) < 1 << 24 else np.float64)
    found = []
    for first in range(0, len(cls), 256):
        deadline.check()
        found += masks(abs(signs[first : first + 256] @ signs.T) <= slack)
    return [mask & ~(1 << c) for c, mask in enumerate(found)]


def _clique(neighbors: Sequence[int], d: int, deadline: Deadline) -> list[int]:
    """A maximal clique of at least d vertices, or none. A greedy coloring bounds what candidates can add."""

    def worth_trying(candidates: int, needed: int) -> list[int]:
        """The candidates that the first `needed` − 1 colors leave out: any such clique holds one."""
        color, late = 0, []
        while candidates:
            color, free = color + 1, candidates
            while free:
                v = free.bit_length() - 1
                candidates ^= 1 << v
                free = (free ^ 1 << v) & ~neighbors[v]
                if color >= needed:
                    late.append(v)
        return late

    clique, candidates = list[int](), [(1 << len(neighbors)) - 1]
    untried = [worth_trying(candidates[0], d)]
    while untried:
        deadline.check()
        if len(clique) >= d:
            while rest := candidates[-1]:
                clique.append(rest.bit_length() - 1)
                candidates[-1] &= neighbors[clique[-1]]
            return clique
        if untried[-1]:
            clique.append(v := untried[-1].pop())
            candidates[-1] ^= 1 << v
            candidates.append(candidates[-1] & neighbors[v])
            untried.append(worth_trying(candidates[-1], d - len(clique)))
        else:
            del untried[-1], candidates[-1], clique[-1:]
    return []
