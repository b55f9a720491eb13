"""The VC dimensions of geometric classes."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from typing import Any

import z3

from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import AllOf
from colt_verify.suite.claim import Claim
from colt_verify.suite.solver_checks import Implication, Valid

DIAMOND = ((1, 0), (0, 1), (-1, 0), (0, -1))


def in_rectangle(sides: Sequence[Expr], point: Sequence[Expr]) -> Expr:
    (left, right, bottom, top), (x, y) = sides, point
    return z3.And(left <= x, x <= right, bottom <= y, y <= top)


def rectangles_shatter_the_diamond() -> Implication:
    """Each side reaches out to its point if that is positive, and otherwise stays at 0."""
    labels = z3.Bools("east north west south")
    east, north, west, south = (z3.If(label, 1, 0) for label in labels)
    sides = -west, east, -south, north
    return [], z3.And([in_rectangle(sides, p) == label for p, label in zip(DIAMOND, labels, strict=True)])


def rectangles_cannot_leave_each_out(m: int) -> Implication:
    points = [z3.Reals(f"x{i} y{i}") for i in range(m)]
    sides = [z3.Reals(f"left{i} right{i} bottom{i} top{i}") for i in range(m)]
    pairs = product(range(m), repeat=2)
    return [], z3.Not(z3.And([in_rectangle(sides[i], points[j]) == (i != j) for i, j in pairs]))


def draw(name: str, figure: Any) -> None:
    from colt_verify.dimensions.api import dimension

    dimension(name).draw(figure)


CLAIMS = [
    Claim(
        "vc.rectangles",
        "Axis-parallel rectangles in the plane have VC dimension $4$.",
        AllOf(
            Valid(rectangles_shatter_the_diamond, scope="(±1, 0) and (0, ±1) get every labeling"),
            Valid(
                partial(rectangles_cannot_leave_each_out, 5),
                scope="among any 5 real points is one that no rectangle leaves out alone",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=Valid(partial(rectangles_cannot_leave_each_out, 4), scope="the same for any 4 points"),
        picture=partial(draw, "rectangles"),
    ),
]
