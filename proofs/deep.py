"""Neural networks: their linearization, its limits, and why uniform convergence may not explain them."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.batch.neighbors import nearest_neighbor
from colt_verify.learners.batch.networks import Network, fit_random_features, random_network, train_network
from colt_verify.learners.queries.fourier import walsh_hadamard
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Experiment, Using
from colt_verify.suite.claim import Check, Claim
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import as_real, subsets, vectors

GRID = np.array(list(product(range(-2, 3), repeat=2)))


def integer_networks(width: int) -> Iterator[Case]:
    draw = np.random.default_rng(width)
    for _ in range(20):
        now, initial = (
            Network(draw.integers(-3, 4, width), draw.integers(-3, 4, (width, 2))) for _ in range(2)
        )
        yield {"now": now, "initial": initial}


def on_networks(holds: Any) -> Exhaustive:
    return Exhaustive(
        integer_networks,
        holds,
        sizes=range(1, 6),
        scope="seeded integer networks of up to {n} units, on a grid",
    )


def relu_gates(signed: bool = False) -> Check:
    def script(proof: Proof) -> Expr:
        (u, inner), (initial,) = vectors("u inner"), subsets("initial")  # inner_i = w_i·x
        output, gated = total(u * where(inner > 0, inner, 0)), total(u * inner * as_real(inner >= 0))
        frozen, size = total(u * inner * as_real(initial)), (u if signed else z3.Abs(u)) * z3.Abs(inner)
        flipped = total(where(initial != (inner >= 0), size, 0))
        return proof.termwise(
            "Unit by unit", output == gated, output - frozen <= flipped, frozen - output <= flipped
        )

    return Derivation(script, scope="every width, weights and input, and any frozen gates")


def freezing_is_bounded(now: Network, initial: Network) -> bool:
    flipped = (abs(GRID @ now.w.T) * (now.gates(GRID) != initial.gates(GRID))) @ abs(now.u)
    return np.array_equal(now(GRID), now.frozen(GRID, now)) and all(
        abs(now(GRID) - now.frozen(GRID, initial)) <= flipped
    )


def random_features(both: Any = z3.And) -> Check:
    def script(proof: Proof) -> Expr:
        (w, x, z), (u, c), (on_x, on_z) = vectors("w x z"), z3.Reals("u c"), z3.Bools("on_x on_z")
        at_x, at_z = as_real(on_x) * x, as_real(on_z) * z
        linear = total((u * w) * at_x) == u * as_real(on_x) * total(w * x)
        kernel = total(at_x * at_z) == as_real(both(on_x, on_z)) * total(x * z)
        # `w` stands for Σ c_a·φ(x_a) over the earlier points, and `z` for the features of one more.
        square = total((w + c * z) * (w + c * z))
        gram = square == total(w * w) + 2 * c * total(w * z) + c * c * total(z * z)
        return proof.termwise("Coordinate by coordinate", linear, kernel, gram, square >= 0)

    return Using(
        ["induction", "linearity of finite sums"],
        "Add up the units. Adding the points one at a time, Σ c_a·c_b·K(x_a, x_b) = ‖Σ c_a·φ(x_a)‖² ≥ 0.",
        Derivation(
            script, scope="each unit is linear in its feature, and adds x·x′ to the kernel if active on both"
        ),
    )


def features_agree(now: Network, initial: Network) -> bool:
    phi = initial.features(GRID)
    linear = np.array_equal(now.frozen(GRID, initial), phi @ (now.u[:, None] * now.w).ravel())
    return linear and np.array_equal(initial.kernel(GRID, GRID), phi @ phi.T)


def sphere(rng: Random, m: int, d: int) -> Any:
    X = np.random.default_rng(rng.getrandbits(32)).standard_normal((m, d))
    return X / np.linalg.norm(X, axis=1, keepdims=True)


def error(h: Any, X: Any, y: Any) -> float:
    return float(np.mean((h(X) > 0) != y))


def lazy_training(narrow: int = 10, wide: int = 2000) -> Experiment:
    def measure(rng: Random) -> Case:
        X = sphere(rng, 50, 10)
        figures = {}
        for name, width in (("narrow", narrow), ("wide", wide)):
            initial = random_network(10, width, rng.getrandbits(32))
            trained = train_network(initial, X, X[:, 0] > 0, steps=50, step_size=4)
            figures[f"flipped_{name}"] = float(np.mean(trained.gates(X) != initial.gates(X)))
        return {**figures, "training_error": error(trained, X, X[:, 0] > 0)}

    return Experiment(
        measure,
        lambda flipped_narrow, flipped_wide, training_error: (
            flipped_wide < 0.04 < 0.1 < flipped_narrow and training_error < 0.15
        ),
        scope=f"the share of gates that flip in 50 steps on 50 examples, with {narrow} and with {wide} units",
    )


def function_spaces(n: int) -> Iterator[Case]:
    draw = np.random.default_rng(n)
    if n <= 2:
        functions = product((1, -1), repeat=1 << n)
        yield from ({"spanning": np.array(pair)} for pair in combinations(functions, 2))
    yield from ({"spanning": draw.integers(-2, 3, (r, 1 << n))} for r in range(1, 7))


def projections(power: int = 1) -> Exhaustive:
    def holds(spanning: Any) -> bool:
        basis: list[Any] = []
        for g in spanning * Fraction(1):  # Gram–Schmidt
            if any(rest := g - sum(e * (g @ e) / (e @ e) for e in basis)):
                basis.append(rest)
        size = spanning.shape[1]
        projected = sum(walsh_hadamard(e) ** 2 / (size * (e @ e)) for e in basis)  # of each parity
        gradients = all(sum(walsh_hadamard(g) ** 2) == size * (g @ g) for g in spanning)
        return gradients and bool(np.sum(projected) / size == Fraction(len(basis), size**power))

    return Exhaustive(
        function_spaces,
        holds,
        sizes=range(1, 7),
        scope="the core only, on all spans of two ±1 functions of up to 2 variables, and on seeded spaces of "
        "dimension ≤ 6 on up to {n}",
    )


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
        "deep.relu-gates",
        r"A ReLU network is $\sum_i u_i (w_i \cdot x) [w_i \cdot x \ge 0]$. Freezing its gates changes it "
        r"by at most $\sum |u_i| |w_i \cdot x|$ over the units whose gate has flipped.",
        Corroborated(relu_gates(), on_networks(freezing_is_bounded)),
        source="CS228 §21.3",
        expected="proved",
        near_miss=relu_gates(signed=True),
    ),
    Claim(
        "deep.random-features",
        r"The network with frozen gates is linear in $\phi_i(x) = x[w^0_i \cdot x \ge 0]$. Their kernel is "
        r"$x \cdot x'$ times the number of units active on both, and is positive semidefinite.",
        Corroborated(random_features(), on_networks(features_agree)),
        source="CS228 §21.3",
        expected="proved",
        near_miss=random_features(both=z3.Or),
    ),
    Claim(
        "deep.lazy-training",
        "Few gates flip early in the training of a wide network. Narrow networks depart from this.",
        lazy_training(),
        source="CS228 §21.3",
        expected="observed",
        near_miss=lazy_training(wide=20),
    ),
    Claim(
        "deep.feature-limits",
        "The core of the cited limits of random features and gradient methods: the $2^n$ parities have mean "
        r"squared projection $r/2^n$ on any function space of dimension $r$, and each coordinate $g$ of a "
        r"gradient has $\sum_z \langle g,\chi_z \rangle^2 = E[g^2]$.",
        projections(),
        source="CS228 §21.3",
        expected="checked",
        assumes=(
            "the cited theorem that polynomially many bounded random features cannot fit every single ReLU",
            "the cited theorem that gradient methods fail on parities",
        ),
        near_miss=projections(power=2),
    ),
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
