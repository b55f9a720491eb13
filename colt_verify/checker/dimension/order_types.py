"""Upper bounds for intersections of half-planes, by SAT over the orientations of triples of points.

A shattered set stays shattered when it is moved a little, so take it in general position, with point 0
extreme and the others in the order in which it sees them. The signs of the affine dependence of points
a < b < c < d are those of (bcd, −acd, abd, −abc), and no half-plane holds just the points of one sign.
"""

from collections.abc import Iterator
from itertools import combinations, product

from pysat.formula import IDPool

from colt_verify.deadline import NEVER, Deadline
from colt_verify.solvers import sat

TRUSTS = sat.TRUST, "Radon's theorem", "general position"


def no_order_type(sides: int, m: int, deadline: Deadline) -> bool:
    """True if no m points can each be left out alone, and also alternately, by so many half-planes."""
    return sat.solve(clauses(sides, m, deadline), deadline) is None


def clauses(sides: int, m: int, deadline: Deadline = NEVER) -> Iterator[list[int]]:
    name = IDPool().id  # a triple turns left; (negatives, half-plane, point) says that it holds the point
    yield from ([name((0, i, j))] for i, j in combinations(range(1, m), 2))
    for negatives in [*combinations(range(m), 1), tuple(range(0, m, 2))]:
        planes = range(min(sides, len(negatives)))
        yield from ([-name((negatives, h, x)) for h in planes] for x in negatives)
        for h, (a, b, c, d) in product(planes, combinations(range(m), 4)):
            deadline.check()
            signs = name((b, c, d)), -name((a, c, d)), name((a, b, d)), -name((a, b, c))
            for inside in product(*((1, -1) if x in negatives else (1,) for x in (a, b, c, d))):
                pairs = zip((a, b, c, d), inside, strict=True)
                otherwise = [-side * name((negatives, h, x)) for x, side in pairs if x in negatives]
                for flip in (1, -1):
                    yield otherwise + [flip * side * sign for side, sign in zip(inside, signs, strict=True)]
