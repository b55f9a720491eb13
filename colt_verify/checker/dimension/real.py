"""Evidence about real classes, and their restrictions to given points."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from colt_verify.checker.certificate import Invalid, require
from colt_verify.checker.dimension.encoding import OnPoints, some_points
from colt_verify.checker.dimension.polygons import half_planes
from colt_verify.checker.dimension.rank import leading_bound, rank_bound
from colt_verify.concepts.finite import FiniteClass, from_matrix, unpacked
from colt_verify.concepts.samples import label_mask
from colt_verify.concepts.shapes import RealClass, Vector, show_point
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.solvers import smt

MOST_POINTS = 100  # of a set that a query may be about


def vector(texts: Sequence[str]) -> Vector:
    require(isinstance(texts, list), "a list of numbers is missing")
    require(all(re.fullmatch(r"-?\d+(/\d+)?", text) for text in texts), "a number is not a fraction p/q")
    return tuple(map(Fraction, texts))


def texts(values: Vector) -> list[str]:
    return list(map(str, values))


def shattered(cls: RealClass, points: Any, hypotheses: Any, deadline: Deadline) -> int:
    """Hypothesis j gives point i the label that is bit i of j."""
    points = list(map(vector, points))
    require(all(len(x) == len(cls.point) for x in points), "a point has the wrong number of coordinates")
    require(len(hypotheses) == 1 << len(points), "there is not one hypothesis for each labeling")
    for labeling, hypothesis in enumerate(map(vector, hypotheses)):
        deadline.check()
        require(len(hypothesis) == len(cls.parameters), "a hypothesis has the wrong number of parameters")
        require(
            cls.realizes(hypothesis, points, labeling), f"hypothesis {labeling} does not give its labeling"
        )
    return len(points)


def upper_bound(
    cls: RealClass, evidence: Mapping[str, Any], deadline: Deadline
) -> tuple[int, tuple[str, ...]]:
    """The bound, and what it trusts."""
    if evidence["by"] == "rank":
        if (found := rank_bound(cls)) is None:
            raise Invalid("the formula is not linear in functions of its parameters")
        return found[0], found[2]
    if evidence["by"] == "leading coefficient":
        require(evidence["sign"] in (1, -1), "the sign is neither 1 nor -1")
        if (found := leading_bound(cls, tuple(evidence["monomial"]), evidence["sign"], deadline)) is None:
            deadline.check()
            raise Invalid("the coefficient of the monomial is not shown to have that sign")
        return found[0], found[2]
    m = evidence["points"]
    require(type(m) is int and 0 < m <= MOST_POINTS, "the number of points is out of range")
    if evidence["by"] == "order types" and (sides := half_planes(cls)):
        from colt_verify.checker.dimension.order_types import TRUSTS, no_order_type

        require(no_order_type(sides, m, deadline), f"an order type of {m} points has the labelings")
        return m - 1, TRUSTS
    require(evidence["by"] == "labelings", "there is no such argument for an upper bound on this class")
    answer, _ = some_points(cls, m, evidence["labelings"], deadline)
    require(answer.model is None, f"the query does not exclude {m} points with the listed labelings")
    if not answer.unsat:
        raise OutOfTime
    return m - 1, (smt.TRUST,)


def restricted(
    cls: RealClass, points: Sequence[Vector], deadline: Deadline
) -> tuple[FiniteClass | None, bool]:
    """The labelings of the points that were found, in increasing order, and whether those are all.

    Each labeling found is realized exactly. Any other departs first from it at some point, and Z3 is asked
    for each such beginning. A hypothesis that leaves a point without a label is no concept of this class.
    """
    queries, found, complete = OnPoints(cls, points), dict[int, Vector](), True
    beginnings = [(0, 0)]  # a labeling, and of how many points
    while beginnings and not deadline.passed:
        beginning, count = beginnings.pop()
        try:
            impossible, hypothesis = queries.fit(beginning, count, deadline)
        except OutOfTime:
            impossible, hypothesis = False, None
        labels = [None] if hypothesis is None else [cls.label(hypothesis, x) for x in points]
        labeling = label_mask(map(bool, labels))
        if hypothesis is None or None in labels or labeling % (1 << count) != beginning:
            complete &= impossible
            continue
        found[labeling] = hypothesis
        beginnings += [((labeling ^ 1 << i) % (2 << i), i + 1) for i in range(count, len(points))]
    complete, rows, names = complete and not beginnings, sorted(found), list(map(show_point, points))
    if not rows:
        return None, complete
    finite = from_matrix(unpacked(rows, len(points)), names, lambda c: cls.describe(found[rows[c]]))
    definition = {**cls.definition, "domain": list(map(texts, points))}
    title = (
        f"{cls.title} on {{{', '.join(names)}}}" + " with parameters that label them all" * queries.partial
    )
    return replace(finite, title=title, definition=definition, notes=cls.notes), complete
