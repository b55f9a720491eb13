"""The VC dimensions of geometric classes."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random

import z3

import colt_verify
from colt_verify.learners.arithmetic import total
from colt_verify.learners.bounds import holds_at
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Experiment, Using
from colt_verify.suite.claim import Claim
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import vectors

from .pictures import shattered_set
from .sauer import STEP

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


def half_spaces_shatter_the_simplex() -> Implication:
    """The half-space w·x + b ≥ 0 has the value b at 0, and w_i + b at e_i."""
    origin, unit = z3.Bools("origin unit")
    b = z3.If(origin, 1, -1)
    w = z3.If(unit, 1, -1) - b
    return [], z3.And((b >= 0) == origin, (w + b >= 0) == unit)


def no_half_space_follows_a_dependence(proof: Proof) -> Expr:
    a, f = vectors("a f")  # for each point: its coefficient, and the value of an affine function
    proof.assume(total(a) == 0, total(a * f) == 0, (f >= 0) == (a >= 0))
    proof.within_sum("No term of Σ a_i·f(x_i) is negative, so each is 0", a * f)
    proof.within_sum("So no coefficient is negative, and their sum is 0", a)
    return a == 0


def mixing_passes_through_the_point() -> Implication:
    """f and g differ on u and agree on x. The values of h = f(u)·g − g(u)·f are then known at both."""
    fu, gu, fx, gx = z3.Reals("fu gu fx gx")
    return [fu > 0, gu < 0, fx * gx > 0], z3.And(fu * gu - gu * fu == 0, (fu * gx - gu * fx) * fx > 0)


def two_points_fix_the_line() -> Implication:
    """With u at the origin: functions that vanish at u and at v are proportional, as x and y show."""
    f, g, v, x, y = (z3.Reals(f"{name}1 {name}2") for name in "fgvxy")

    def at(w: Sequence[Expr], p: Sequence[Expr]) -> Expr:
        return w[0] * p[0] + w[1] * p[1]

    through_v = [z3.Or(v[0] != 0, v[1] != 0), at(f, v) == 0, at(g, v) == 0]
    return through_v, at(f, x) * at(g, y) == at(f, y) * at(g, x)


def counts_grow_slowly() -> Implication:
    """`free` counts the labelings of m points, and `pinned` those by lines through a further point."""
    m, free, pinned = z3.Reals("m free pinned")
    after = z3.And(pinned + 2 <= 2 * (m + 1), free + pinned <= (m + 1) * (m + 1) - (m + 1) + 2)
    return [pinned <= 2 * m, free <= m * m - m + 2], after


def chords_cut_the_parabola() -> Implication:
    a, b, t = z3.Reals("a b t")
    return [a < b, t != a, t != b], ((a + b) * t - t * t - a * b >= 0) == z3.And(a < t, t < b)


def on_the_parabola(count: str) -> Exhaustive:
    def holds(m: int) -> bool:
        points = [(t, t * t) for t in range(m)]
        labelings = colt_verify.dimension("half-planes", "growth", domain=points, timeout=None).lower
        return holds_at(f"labelings == {count}", labelings=int(labelings), m=m)

    return Exhaustive(
        lambda m: [{"m": m}], holds, sizes=range(1, 6), deep=[6, 7, 8], scope="up to {n} points of a parabola"
    )


def half_space_dimension(extra: int) -> Exhaustive:
    return Exhaustive(
        lambda n: [{"n": n}],
        lambda n: colt_verify.dimension(f"half-spaces:d={n}", timeout=None).value == n + extra,
        sizes=range(1, 5),
        deep=[5, 6],
        scope="`dimension` agrees up to R^{n}",
    )


def sine_realizes(labels: Sequence[int], shift: int = 0) -> bool:
    """At ω = πw the sine of ω·2^−i is positive if w/2^i lies in (0, 1) modulo 2."""
    w = 1 + sum((1 - label) << i + shift for i, label in enumerate(labels, 1))
    return all((0 < Fraction(w, 1 << i) % 2 < 1) == label for i, label in enumerate(labels, 1))


def sines_shatter(shift: int = 0) -> Exhaustive:
    return Exhaustive(
        lambda m: ({"labels": labels} for labels in product((0, 1), repeat=m)),
        partial(sine_realizes, shift=shift),
        sizes=range(1, 9),
        deep=[12],
        scope="sign(sin ωx), with one parameter, shatters 1/2, ..., 2^−{n}",
    )


def random_polynomial_classes(rng: Random) -> Case:
    """How far the dimension of a threshold on k random monomials is from k, at most."""
    monomials = [f"x^{i}*y^{j}" for i in (1, 2, 3) for j in (1, 2, 3)]
    gaps = []
    for k in range(1, 5):
        formula = " + ".join(f"w{i}*{term}" for i, term in enumerate(rng.sample(monomials, k))) + " >= 0"
        gaps.append(abs(colt_verify.dimension(formula, point="x,y").lower - k))
    return {"gap": max(gaps)}


HALF_SPACES = Using(
    ["linear dependence"],
    "The points 0, e_1, ..., e_n are shattered. Among n + 2 points the vectors (x_i, 1) have a dependence "
    "with coefficients a_i, not all 0, and then Σ a_i = 0 and Σ a_i·f(x_i) = 0 for each affine f.",
    AllOf(
        Valid(half_spaces_shatter_the_simplex, scope="0 and each e_i get any labels, in any dimension"),
        Derivation(
            no_half_space_follows_a_dependence,
            scope="no half-space labels any number of points by the signs of an affine dependence",
        ),
    ),
)

HALF_PLANE_GROWTH = Using(
    ["induction", "counting subsets"],
    "Shift each line off the points. A new point u adds the labelings that extend both ways, and a line "
    "through u gives each of those. Among lines through u, a new point v likewise adds only the labelings by "
    "the line uv, at most 2. One point has 2 labelings. On a parabola, lines give every labeling with at "
    "most two changes.",
    AllOf(
        STEP,
        Valid(
            mixing_passes_through_the_point, scope="a labeling that extends both ways has a line through u"
        ),
        Valid(two_points_fix_the_line, scope="lines through two given points give at most 2 labelings"),
        Valid(counts_grow_slowly, scope="the bounds 2m and m² − m + 2 pass from m to m + 1"),
        Valid(chords_cut_the_parabola, scope="a half-plane cuts any arc from the parabola"),
        Bound("2*(1 + (m-1) + binomial(m-1, 2)) == m^2 - m + 2", assume=["m >= 1"], integers="m"),
    ),
)

CLAIMS = [
    Claim(
        "vc.half-planes",
        r"Half-planes have VC dimension $3$, and the growth function $\Pi(m) = m^2 - m + 2$.",
        AllOf(HALF_SPACES, HALF_PLANE_GROWTH, on_the_parabola("m^2 - m + 2")),
        source="CS228 Ex 9.5",
        expected="checked",
        near_miss=on_the_parabola("sum(binomial(m, i), i, 0, 3)"),
        picture=partial(shattered_set, "half-planes"),
    ),
    Claim(
        "vc.half-spaces",
        r"Affine half-spaces in $\mathbb{R}^n$ have VC dimension $n + 1$.",
        Corroborated(HALF_SPACES, half_space_dimension(1)),
        source="Kearns",
        expected="proved",
        near_miss=half_space_dimension(2),
    ),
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
        picture=partial(shattered_set, "rectangles"),
    ),
    Claim(
        "vc.parameters",
        r"The VC dimension is usually close to the number of parameters. This is no theorem: "
        r"$\operatorname{sign}(\sin \omega x)$ shatters the points $2^{-i}$.",
        AllOf(
            Experiment(
                random_polynomial_classes,
                lambda gap: gap == 0,
                scope="thresholds on 1 to 4 random monomials have as many dimensions as parameters",
            ),
            sines_shatter(),
        ),
        source="Kearns; CS228 §18.1",
        expected="observed",
        near_miss=sines_shatter(shift=1),
    ),
]
