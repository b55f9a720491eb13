"""Classes over the reals: known values, and each upper bound against concepts that were sampled."""

from fractions import Fraction
from itertools import product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify import dimension
from colt_verify.checker.certificate import replay
from colt_verify.checker.dimension.encoding import OnPoints
from colt_verify.checker.dimension.order_types import no_order_type
from colt_verify.checker.dimension.polygons import half_planes
from colt_verify.checker.dimension.rank import leading_bound, leading_monomials, rank_bound
from colt_verify.concepts.samples import label_mask
from colt_verify.concepts.shapes import real_class
from colt_verify.deadline import NEVER
from colt_verify.dimensions import sampling


@pytest.mark.parametrize(
    ("formula", "point", "value"),
    [
        ("thresholds", None, 1),
        ("intervals:k=2", None, 4),
        ("rectangles", None, 4),
        ("half-spaces:d=3", None, 4),
        ("discs", None, 3),
        ("triangles", None, 7),
        ("x > 0", "x", 0),
        ("a <= x <= b", "x", 2),
        ("a <= x <= a + 1 or x >= a + 2", "x", 3),
        ("if(x > a, s, t) >= 0", "x", 2),
        ("a*x^3 + b*x^2 + c*x + d >= 0", "x", 4),
        ("a*x + b*y == c", "x,y", 3),  # a = b = c = 0 gives the whole plane
        ("sqrt((x-a)^2 + (y-b)^2) <= r", "x,y", 3),
        ("1/(1 + exp(-(a*x + b*y + c))) >= 1/2", "x,y", 3),
        ("max(abs(x-a), abs(y-b)) <= r", "x,y", 3),
        ("abs(a*x + b*y - c) <= 1", "x,y", 5),
        ("(x-a)^2/p^2 + (y-b)^2/q^2 <= 1", "x,y", 4),
        ("a*x^2 + b*x*y + c*y^2 + d*x + f*y <= g and a > 0 and 4*a*c > b^2", "x,y", 5),
    ],
)
def test_known_value(formula, point, value):
    result = dimension(formula, point=point)
    assert (result.lower, result.upper) == (value, value)
    established = replay(result.certificate)
    assert established.statement.endswith(f" is {value}") and established.trusts == result.trusts


@pytest.mark.parametrize(
    ("formula", "sides"),
    [
        ("a*x + b*y >= c or d*x + f*y >= g", 2),
        ("not (x < a or y < b) and x + y <= c", 3),
        ("abs(x - a) + abs(y - b) <= r", 4),
        ("min(x - a, y - b) >= 0", 2),
        ("abs(x - a) - abs(y - b) <= r", None),
        ("s*abs(x - a) <= y", None),
        ("x >= a and (y >= b or y <= c)", None),
        ("abs(x - a) >= 1 and y >= b", None),
        ("x*y >= a", None),
        ("x + y == a", None),
    ],
)
def test_polygons_are_recognized(formula, sides):
    assert half_planes(real_class(formula, "x,y")) == sides


@pytest.mark.parametrize(("sides", "value"), [(1, 3), (2, 5), (3, 7)])
def test_order_types_allow_what_exists(sides, value):
    assert not no_order_type(sides, value, NEVER) and no_order_type(sides, value + 1, NEVER)


@pytest.mark.parametrize("formula", ["a*x^2 + b*x + c >= 0", "a*x^2 + b*x + c >= 0 or a > 0 and c > 7"])
def test_a_coefficient_of_either_sign_lowers_nothing(formula):
    cls = real_class(formula, "x")
    assert not any(leading_bound(cls, m, sign, NEVER) for m in leading_monomials(cls) for sign in (1, -1))


def combined(parts, *forms):
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


ATOMS = st.sampled_from(["x", "x", "a", "b", "c", "1", "(x - a)", "b*x", "c*x^2"])
FORMS = "({} + {})", "({} - {})", "{}*{}", "abs({})", "max({}, {})", "min({}, {})", "if({} > 0, {}, a)"
TERMS = st.recursive(ATOMS, lambda t: combined(t, *FORMS, "{}/{}", "sqrt({})", "exp({}/9)"), max_leaves=3)
COMPARISONS = combined(TERMS, "{} <= {}", "{} > {}", "{} == {}")
FORMULAS = (COMPARISONS | combined(COMPARISONS, "{} and {}", "{} or not {}", "{} implies {}")).filter(
    lambda text: "x" in text.replace("max", "").replace("exp", "")
)


@settings(max_examples=100)
@given(FORMULAS)
def test_rank_bounds_allow_every_set_that_is_shattered(formula):
    cls, rng = real_class(formula, "x"), np.random.default_rng(0)
    bounds = [
        leading_bound(cls, m, s, NEVER.within(0.2)) for m in leading_monomials(cls)[:1] for s in (1, -1)
    ]
    hypotheses = sampling.random_vectors(rng, 600, len(cls.parameters), 5)
    for upper, *_ in filter(None, [rank_bound(cls), *bounds]):
        points = sampling.likely_points(cls, hypotheses, rng, 4)[: upper + 1]
        guessed = sampling.guesses(cls, hypotheses, points)
        realized = sum(
            cls.realizes(sampling.as_vector(h), points, labeling) for labeling, h in guessed.items()
        )
        assert realized < 2 << upper


@given(FORMULAS, st.lists(st.integers(-3, 3).map(Fraction), min_size=6, max_size=6))
def test_a_query_never_excludes_a_labeling_that_occurs(formula, numbers):
    cls = real_class(formula, "x")
    hypothesis = tuple(numbers[: len(cls.parameters)])
    points = [(x,) for x in numbers[3:] if cls.label(hypothesis, (x,)) is not None]
    labeling = label_mask(cls.label(hypothesis, x) for x in points)
    assert not OnPoints(cls, points).fit(labeling, len(points), NEVER.within(0.5))[0]


def test_growth_on_a_convex_hexagon():
    result = dimension("half-planes", "growth", domain=[(t, t * t) for t in range(6)])
    assert result.values == [2, 4, 8, 14, 22, 32]
    assert result.details["sauer_shelah"][-1] == sum(comb(6, i) for i in range(4)) == 42
    assert "Z3's unsat" in replay(result.certificate).trusts


def test_a_domain_that_drops_hypotheses_says_so():
    """Only c = 1 labels both 0 and 2, so the larger domain has the smaller class."""
    formula, qualified = "sqrt(1 - (x - c)^2) > t", "with parameters that label them all"
    small, large = (dimension(formula, point="x", domain=domain) for domain in ([0, 1], [0, 1, 2]))
    assert (small.value, large.value) == (2, 1)
    assert qualified in str(large) and qualified in replay(large.certificate).statement
    assert qualified not in str(dimension("x/2 > t", point="x", domain=[0, 1]))


def test_rectangles_on_a_grid():
    assert dimension("rectangles", "growth", domain=list(product(range(3), range(2)))).value == 6 * 3 + 1


def test_an_infinite_dimension_has_no_upper_bound():
    result = dimension("floor(a*x) == 2*floor(a*x/2)", point="x", timeout=0.5)
    assert result.upper is None and result.exit_status == 3
    assert replay(result.certificate).statement.endswith(f"is at least {result.lower}")
