"""The VC dimension of a class over the reals.

Sampling and Z3 look for hypotheses on fixed points. With symbolic points, Z3 either proposes points that
have the labelings missed so far, or shows that there are none, which bounds the dimension over all sets.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, count, product
from typing import Any

import numpy as np

from colt_verify.checker.dimension.encoding import OnPoints, some_points
from colt_verify.checker.dimension.polygons import half_planes
from colt_verify.checker.dimension.rank import leading_bound, leading_monomials, rank_bound
from colt_verify.checker.dimension.real import texts
from colt_verify.concepts.samples import digits
from colt_verify.concepts.shapes import RealClass, Vector, show_point
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.dimensions import sampling
from colt_verify.dimensions.result import Found, abridged, show_set
from colt_verify.solvers import smt

MOST_POINTS = 16  # a shattered set needs 2^16 hypotheses
SAMPLES = 6000
FIRST_PATIENCE = 0.4  # seconds for an attempt; it doubles while nothing is settled


def real_vc_dimension(cls: RealClass, deadline: Deadline) -> Found:
    search = _Search(cls)
    with suppress(OutOfTime):
        search.run(deadline)
    d, hypotheses = len(search.points), search.hypotheses
    named = {digits(labeling, d): cls.describe(hypothesis) for labeling, hypothesis in enumerate(hypotheses)}
    points = list(map(texts, search.points))
    stopped = (
        "" if d == search.upper else "time ran out" if deadline.passed else f"the search ends at {d} points"
    )
    return Found(
        d,
        search.upper,
        f"{show_set(map(show_point, search.points))} is shattered",
        "; ".join(filter(None, [search.why, stopped])),
        points,
        {"points": points, "hypotheses": list(map(texts, hypotheses)), "upper": search.argument},
        search.trusts,
        {"hypotheses": named},
        abridged([f"{labeling}  {text}" for labeling, text in named.items()]),
    )


def _likely_to_fail(m: int) -> Iterator[int]:
    """All labelings, beginning with the alternating ones and those that set one point apart."""
    everything, alternating = (1 << m) - 1, ((1 << m + m % 2) - 1) // 3
    early = [alternating, everything ^ alternating]
    early += [everything ^ 1 << i for i in range(m)] + [1 << i for i in range(m)]
    return chain(dict.fromkeys(early), (labeling for labeling in range(1 << m) if labeling not in early))


class _Search:
    def __init__(self, cls: RealClass) -> None:
        self.cls, self.sides, self.rng = cls, half_planes(cls), np.random.default_rng(0)
        self.samples = sampling.random_vectors(self.rng, SAMPLES, len(cls.parameters))
        self.points: Sequence[Vector] = []
        self.hypotheses: list[Vector] = [(Fraction(0),) * len(cls.parameters)]
        self.missed: dict[int, list[int]] = {}  # by the number of points, labelings that some points lacked
        self.upper: int | None = None
        self.why, self.trusts = "", tuple[str, ...]()
        self.argument: dict[str, Any] | None = None

    def run(self, deadline: Deadline) -> None:
        cls = self.cls
        if (ranked := rank_bound(cls)) is not None:
            self.bound(ranked[0], {"by": "rank"}, *ranked[1:])
        if cls.promising and self.upper != len(cls.promising):
            with suppress(OutOfTime):
                if self.sides and 2 * self.sides + 1 == len(cls.promising):
                    self.exclude_order_types(deadline.within(deadline.left / 3))
                else:
                    self.exclude(len(cls.promising) + 1, deadline.within(deadline.left / 3))
        for m in reversed(range(min(len(cls.promising), MOST_POINTS), 0, -3)):
            if len(self.points) < m and self.shatter(cls.promising[:m], deadline) is not None:
                break
        patience = FIRST_PATIENCE
        for attempt in count():
            if (d := len(self.points)) in (self.upper, MOST_POINTS):
                return
            deadline.check()
            for step in (self.guess, self.divide, self.settle, self.narrow):
                if len(self.points) == d != self.upper:
                    with suppress(OutOfTime):
                        step(attempt, deadline.within(patience))
            patience *= 2 if len(self.points) == d else 1

    def bound(self, upper: int, argument: dict[str, Any], why: str, trusts: tuple[str, ...]) -> None:
        if self.upper is None or upper < self.upper:
            self.upper, self.argument, self.why, self.trusts = upper, argument, why, trusts

    def shatter(self, points: Sequence[Vector], deadline: Deadline) -> int | None:
        """Record the points if they are shattered; otherwise give a labeling for which nothing was found."""
        cls, m, found = self.cls, len(points), dict[int, Vector]()
        guessed, queries = sampling.guesses(cls, self.samples, points), None
        for labeling in (
            sorted(_likely_to_fail(m), key=guessed.__contains__) if m <= MOST_POINTS else _likely_to_fail(m)
        ):
            deadline.check()
            hypothesis = sampling.as_vector(guessed[labeling]) if labeling in guessed else None
            if hypothesis is None or not cls.realizes(hypothesis, points, labeling):
                queries = queries or OnPoints(cls, points)
                hypothesis = queries.fit(labeling, m, deadline)[1]
                if hypothesis is None or not cls.realizes(hypothesis, points, labeling):
                    return labeling
            found[labeling] = hypothesis
        if m > len(self.points):
            self.points, self.hypotheses = points, [found[labeling] for labeling in range(1 << m)]
        return None

    def guess(self, attempt: int, deadline: Deadline) -> None:
        """Try sampled sets, and the present one with one more point."""
        d, width = len(self.points), len(self.cls.point)
        for turn in range(2 << min(attempt, 12)):
            deadline.check()
            likely = sampling.likely_points(self.cls, self.samples, self.rng, 3 + turn % 6)
            extra = sampling.as_vector(self.rng.choice(sampling.random_vectors(self.rng, 8, width, 5)))
            for points in (likely[:-1], likely, [*self.points, extra]):
                if (
                    d < len(points) <= MOST_POINTS
                    and self.shatter(sorted(points), deadline.within(deadline.left / 2)) is None
                ):
                    return

    def divide(self, attempt: int, deadline: Deadline) -> None:
        """Look for a coefficient of one sign, which lowers the rank by 1."""
        if not self.argument or self.argument["by"] != "rank":
            return
        for monomial, sign in product(leading_monomials(self.cls), (1, -1)):
            if found := leading_bound(self.cls, monomial, sign, deadline.within(deadline.left / 4)):
                argument = {"by": "leading coefficient", "monomial": list(monomial), "sign": sign}
                self.bound(found[0], argument, *found[1:])
                return

    def settle(self, attempt: int, deadline: Deadline) -> None:
        self.exclude(len(self.points) + 1, deadline)

    def narrow(self, attempt: int, deadline: Deadline) -> None:
        """A larger set may be easier to exclude."""
        self.exclude_order_types(deadline)
        m = len(self.points) + 2 + attempt % 3
        if m <= min(MOST_POINTS, MOST_POINTS if self.upper is None else self.upper):
            self.exclude(m, deadline.within(deadline.left / 2))

    def exclude_order_types(self, deadline: Deadline) -> None:
        if self.sides and (m := 2 * self.sides + 2) <= min(MOST_POINTS, self.upper or MOST_POINTS):
            from colt_verify.checker.dimension.order_types import TRUSTS, no_order_type

            if no_order_type(self.sides, m, deadline):
                why = f"no order type of {m} points allows all labelings"
                self.bound(m - 1, {"by": "order types", "points": m}, why, TRUSTS)

    def exclude(self, m: int, deadline: Deadline) -> None:
        """Show that no m points are shattered, or find some that are, or give up."""
        labelings = self.missed.setdefault(m, [next(_likely_to_fail(m))])
        while True:
            answer, symbols = some_points(self.cls, m, labelings, deadline)
            if answer.unsat:
                shown = ", ".join(digits(labeling, m) for labeling in labelings)
                why = f"no {m} points, in the order of {self.cls.point[0]}, get all of the labelings {shown}"
                self.bound(m - 1, {"by": "labelings", "points": m, "labelings": labelings}, why, (smt.TRUST,))
            if answer.model is None:
                return
            missed = self.shatter(
                [tuple(smt.rational(answer.model, c) for c in x) for x in symbols], deadline
            )
            if missed in labelings:  # the model leans on the relaxation, or on irrational numbers
                missed = next((other for other in _likely_to_fail(m) if other not in labelings), None)
            if missed is None:
                return
            labelings.append(missed)
