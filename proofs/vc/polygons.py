"""Convex polygons with at most k sides have VC dimension 2k + 1."""

from cmath import pi, rect
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations, product

from colt_verify.suite.checks import AllOf, Exhaustive, Using
from colt_verify.suite.claim import Claim
from colt_verify.suite.solver_checks import Unsatisfiable

from .pictures import shattered_set

Point = tuple[int, int]
Side = tuple[int, int, int]  # the half-plane a·x + b·y ≤ c


@cache
def corners(m: int) -> list[Point]:
    """A nearly regular m-gon, counterclockwise. Its corners are uneven, so that chords are not parallel."""
    exact = (rect(10**6, 2 * pi * i / m + (i / m) ** 2 / 100) for i in range(m))
    return [(round(z.real), round(z.imag)) for z in exact]


def inside(side: Side, p: Point) -> bool:
    return side[0] * p[0] + side[1] * p[1] <= side[2]


def chord(p: Point, q: Point) -> Side:
    """It cuts off the corners that come after p and before q."""
    a, b = q[1] - p[1], p[0] - q[0]
    return a, b, a * p[0] + b * p[1]


def tangent(p: Point) -> Side:
    return *p, p[0] ** 2 + p[1] ** 2


def bounded(sides: Sequence[Side]) -> bool:
    """Whoever walks along one side, either way, is stopped by another."""
    turns = [[a * d - b * c for c, d, _ in sides] for a, b, _ in sides]
    return all(min(row) < 0 < max(row) for row in turns)


def polygons(k: int, points: Sequence[Point], labels: Sequence[int]) -> Iterator[list[Side]]:
    """A chord cuts off each run of negatives, and tangents make up the k sides."""
    positives = [i for i, label in enumerate(labels) if label]
    neighbors = zip(positives, positives[1:] + positives[:1], strict=True)
    cuts = [chord(points[i], points[j]) for i, j in neighbors if (j - i) % len(points) != 1]
    for extra in combinations(points, k - len(cuts)) if len(cuts) <= k else ():
        yield [*cuts, *map(tangent, extra)]


def realized(k: int, labels: Sequence[int]) -> bool:
    points = corners(len(labels))
    if sum(labels) <= k:  # take their hull, from which the tangent at any other corner keeps away
        return not any(
            q[0] * p[0] + q[1] * p[1] >= tangent(q)[2]
            for (p, positive), (q, label) in product(zip(points, labels, strict=True), repeat=2)
            if positive and not label
        )
    return any(
        bounded(sides) and [all(inside(side, p) for side in sides) for p in points] == list(labels)
        for sides in polygons(k, points, labels)
    )


def no_order_type(extra: int) -> Unsatisfiable:
    """Of 2k + `extra` points."""

    def clauses(k: int) -> Iterator[list[int]]:
        from colt_verify.checker.dimension import order_types

        return order_types.clauses(k, 2 * k + extra)

    return Unsatisfiable(
        clauses,
        lambda k, _: {"k": k, "points": corners(2 * k + extra)},
        lambda k, points: not all(realized(k, labels) for labels in product((0, 1), repeat=len(points))),
        sizes=[3, 4],
        deep=[5],
        scope=f"for k up to {{n}}, no order type of 2k + {extra} points is shattered by k half-planes",
        instances=lambda k: 1,
    )


CLAIMS = [
    Claim(
        "vc.polygons",
        r"For $k \ge 3$, convex polygons with at most $k$ sides have VC dimension $2k + 1$.",
        AllOf(
            Exhaustive(
                lambda k: ({"k": k, "labels": labels} for labels in product((0, 1), repeat=2 * k + 1)),
                realized,
                sizes=[3, 4, 5],
                deep=[6, 7],
                scope="for k up to {n}, bounded polygons give each labeling to a nearly regular (2k+1)-gon",
            ),
            Using(
                ["Radon's theorem", "general position"],
                "A shattered set stays so when it is moved into general position, where the orientations "
                "of its triples tell which labelings of four points no half-plane gives.",
                no_order_type(2),
            ),
        ),
        source="Kearns",
        expected="checked",
        near_miss=no_order_type(1),
        picture=partial(shattered_set, "triangles"),
    ),
]
