"""The bounds that no witness shows, by plain recursion on the definitions. A set of concepts is a mask."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from colt_verify.checker.dimension.finite import labelings
from colt_verify.concepts.finite import FiniteClass, masks
from colt_verify.concepts.samples import ones
from colt_verify.deadline import Deadline


def _halves(concepts: int, column: int, least: int) -> bool:
    """Does the point leave at least so many concepts under either label?"""
    return least <= (concepts & column).bit_count() <= concepts.bit_count() - least


def shatters_some(cls: FiniteClass, d: int, deadline: Deadline) -> bool:
    """k more points can be shattered only if each splits every cell into parts of 2^(k−1) or more."""

    def extends(cells: list[int], columns: Sequence[int], k: int) -> bool:
        deadline.check()
        columns = [x for x in columns if all(_halves(cell, x, 1 << (k - 1)) for cell in cells)]
        return any(
            k == 1 or extends([c & side for c in cells for side in (x, ~x)], columns[i + 1 :], k - 1)
            for i, x in enumerate(columns)
            if i + k <= len(columns)
        )

    return 1 << d <= len(cls) and extends([cls.everything], cls.columns, d)


def has_tree(cls: FiniteClass, depth: int, deadline: Deadline) -> bool:
    @lru_cache(maxsize=(1 << 28) // (200 + len(cls) // 8))
    def deep(concepts: int, k: int) -> bool:
        deadline.check()
        return not k or any(
            all(deep(part, k - 1) for part in sorted([concepts & x, concepts & ~x], key=int.bit_count))
            for x in cls.columns
            if _halves(concepts, x, 1 << (k - 1))
        )

    return deep(cls.everything, depth)


def teaches_some(
    cls: FiniteClass, concepts: Sequence[int], among: Sequence[int], k: int, deadline: Deadline
) -> bool:
    """Do k points teach one of the concepts? A teaching set meets the difference from the nearest rival."""
    rows = masks(cls.matrix)
    for c in concepts if k >= 0 else ():
        stack = [([rows[c] ^ rows[rival] for rival in among if rival != c], 0, k)]
        while stack:
            deadline.check()
            differences, point, left = stack.pop()
            if not (differences := [difference for difference in differences if not difference & point]):
                return True
            if left:
                stack += [(differences, 1 << x, left - 1) for x in ones(min(differences, key=int.bit_count))]
    return False


def has_uncorrelated(cls: FiniteClass, d: int, slack: int, deadline: Deadline) -> bool:
    m, stack = len(cls.points), [(masks(cls.matrix), d)]
    while stack:
        deadline.check()
        rows, k = stack.pop()
        if not k:
            return True
        if len(rows) >= k:
            first, *rest = rows
            stack += [
                (rest, k),
                ([row for row in rest if abs(m - 2 * (row ^ first).bit_count()) <= slack], k - 1),
            ]
    return False


def has_more_labelings(cls: FiniteClass, m: int, count: int, deadline: Deadline) -> bool:
    for points in combinations(range(len(cls.points)), m) if count < min(len(cls), 1 << m) else ():
        deadline.check()
        if labelings(cls, list(points)) > count:
            return True
    return False
