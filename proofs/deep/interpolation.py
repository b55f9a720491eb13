"""Learners that fit every example and still generalize."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Bound, Claim, Corroborated, Exhaustive, Experiment, Using, Valid
from colt_verify.learners import fit_random_features, nearest_neighbor, random_network, train_network
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from .features import error, sphere


def overparameterized(width: int = 200) -> Experiment:
    def measure(rng: Random) -> Case:
        X, unseen = sphere(rng, 100, 10), sphere(rng, 1000, 10)
        y, coins = X[:, 0] > 0, np.array([rng.random() < 0.5 for _ in X])
        initial = random_network(10, width, rng.getrandbits(32))
        h, memorized = (train_network(initial, X, labels, steps=400, step_size=50) for labels in (y, coins))
        margin = np.median(np.where(y, h(X), -h(X)))
        return {
            "test_error": error(h, unseen, unseen[:, 0] > 0),
            "error_on_random_labels": error(memorized, X, coins),
            "margin_bound": float(4 * abs(h.u) @ np.linalg.norm(h.w, axis=1) / (margin * len(X) ** 0.5)),
        }

    return Experiment(
        measure,
        lambda test_error, error_on_random_labels, margin_bound: (
            test_error < 0.15 and error_on_random_labels < 0.03 and margin_bound > 1
        ),
        scope=f"{10 * width} weights, 100 examples; the bound is 4·Σ|u_i|‖w_i‖/(θ√m) at the median margin",
    )


def two_spheres(d: int = 35, m: int = 2000) -> Experiment:
    def rows(directions: Any, outer: Any) -> Any:
        return np.column_stack([directions * np.where(outer, 1.1, 1)[:, None], np.ones(len(outer))])

    def measure(rng: Random) -> Case:
        (X, y), (unseen, truth) = ((sphere(rng, k, d), np.arange(k) % 2 == 0) for k in (m, 2000))
        h = fit_random_features(random_network(d + 1, m, rng.getrandbits(32)), rows(X, y), 2 * y - 1)
        return {"test_error": error(h, rows(unseen, truth), truth), "mirror_error": error(h, rows(X, ~y), ~y)}

    return Experiment(
        measure,
        lambda test_error, mirror_error: test_error < 0.25 and mirror_error > 0.6,
        scope=f"reduced to R^{d}: {m} units with frozen gates, fitted to {m} examples",
    )


def mirror_argument(confidence: str = "delta < 1/2") -> Check:
    def statement() -> Implication:
        """`typical` is the event of probability 1. The bound covers each output on each likely sample."""
        (S, T), (a, b, bound) = z3.Consts("S T", sort := z3.DeclareSort("Sample")), z3.Reals("a b bound")
        likely, typical = (z3.Function(name, sort, z3.BoolSort()) for name in ("likely", "typical"))
        mirror, err = z3.Function("mirror", sort, sort), z3.Function("err", sort, z3.RealSort())
        err_on = z3.Function("err_on", sort, sort, z3.RealSort())
        covered = z3.Implies(z3.And(likely(S), likely(T)), z3.Abs(err(S) - err_on(S, T)) <= bound)
        learns = z3.Implies(typical(S), z3.And(err(S) <= a, err_on(S, mirror(S)) >= 1 - b))
        both = z3.And(typical(S), likely(S), likely(mirror(S)))
        return [z3.ForAll([S, T], covered), z3.ForAll([S], learns), z3.Exists([S], both)], bound >= 1 - a - b

    return Using(
        ["the union bound"],
        "S and S′ have one law, so both are likely with probability at least 1 − 2δ.",
        AllOf(
            Bound("1 - 2*delta > 0", assume=[confidence]),
            Valid(
                statement, scope="if some S and its mirror are both likely, the bound is at least 1 − a − b"
            ),
        ),
    )


def likely_samples(pairs: int) -> Iterator[Case]:
    """One example from the points 0..2·pairs − 1. The mirror of x is x xor 1."""
    return ({"pairs": pairs, "likely": G} for G in combinations(range(2 * pairs), pairs + 1))


def bound_is_vacuous(pairs: int, likely: tuple[int, ...]) -> bool:
    """h_S is the target flipped at the mirror of S: a = 1/(2·pairs), and b = 0."""
    a = Fraction(1, 2 * pairs)
    return max(abs(a - (x == S ^ 1)) for S in likely for x in likely) >= 1 - a


def neighbor_rule(factor: int = 2) -> Check:
    def cells() -> Implication:
        """Of the examples, `nearest` is at least as close to x as any `other`."""
        x, nearest, other = (z3.Const(name, z3.DeclareSort("Point")) for name in ("x", "nearest", "other"))
        rival = z3.Const("rival", x.sort())
        distance = z3.Function("distance", x.sort(), x.sort(), z3.RealSort())
        example = z3.Function("example", x.sort(), z3.BoolSort())
        metric = z3.ForAll([rival], z3.If(rival == x, distance(x, rival) == 0, distance(x, rival) > 0))
        rule = z3.ForAll([rival], z3.Implies(example(rival), distance(x, nearest) <= distance(x, rival)))
        farther = z3.Implies(z3.And(example(rival), rival != other), distance(x, other) < distance(x, rival))
        in_cell = z3.And(example(other), z3.ForAll([rival], farther))
        return [metric, example(nearest), rule], z3.And(
            z3.Implies(in_cell, nearest == other), z3.Implies(example(x), nearest == x)
        )

    return Using(
        ["independence"],
        "The rule errs if one of the two labels is 1 and the other 0.",
        AllOf(
            Bound(
                f"eta*(1 - eta) + (1 - eta)*eta == {factor}*r*(1 - r)",
                assume=["0 <= eta <= 1", "r == min(eta, 1 - eta)"],
            ),
            Valid(cells, scope="in any metric space, the nearest example is the center of the Voronoi cell"),
        ),
    )


def interpolates(points: tuple[tuple[int, int], ...]) -> bool:
    labels = [i % 2 == 0 for i in range(len(points))]
    return list(map(nearest_neighbor(zip(points, labels, strict=True)), points)) == labels


CLAIMS = [
    Claim(
        "deep.overparameterized",
        "Networks with more weights than examples generalize, yet they also fit random labels, and their "
        "norm-based margin bounds are weak.",
        overparameterized(),
        source="CS228 §18.1, §19",
        expected="observed",
        near_miss=overparameterized(width=3),
    ),
    Claim(
        "deep.two-spheres",
        "Trained to tell spheres of radius 1 and 1.1 apart in high dimension, a network has low test "
        "error, yet misclassifies its own sample once each point is moved to the other sphere and "
        "relabeled.",
        two_spheres(),
        source="CS228 §19.2, §21.1",
        expected="observed",
        near_miss=two_spheres(d=4, m=600),
    ),
    Claim(
        "deep.mirror-argument",
        r"Let $S \mapsto S'$ preserve the law of the sample, and let $h_S$ have true error at most $a$ and "
        r"error at least $1 - b$ on $S'$. Any two-sided uniform bound with $\delta < 1/2$, even over just "
        "the learner's outputs on likely samples, is at least $1 - a - b$.",
        Corroborated(
            mirror_argument(),
            Exhaustive(
                likely_samples,
                bound_is_vacuous,
                sizes=range(1, 7),
                scope="every likely set of samples on up to {n} pairs",
            ),
        ),
        source="CS228 §21.1",
        expected="proved",
        near_miss=mirror_argument(confidence="delta <= 1/2"),
    ),
    Claim(
        "deep.nearest-neighbor",
        "The nearest-neighbor rule is constant on Voronoi cells, and interpolates distinct points. If the "
        r"neighbor's label and the test label are independent coins of bias $\eta$, its error "
        r"$2\eta(1-\eta)$ is $2r(1-r)$, where $r = \min(\eta, 1-\eta)$.",
        Corroborated(
            neighbor_rule(),
            Exhaustive(
                lambda m: ({"points": points} for points in combinations(product(range(3), repeat=2), m)),
                interpolates,
                sizes=range(1, 4),
                scope="every sample of up to {n} points of a 3 × 3 grid",
            ),
        ),
        source="CS228 §21.2",
        expected="proved",
        near_miss=neighbor_rule(factor=1),
    ),
]
