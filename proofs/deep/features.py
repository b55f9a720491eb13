"""A ReLU network with frozen gates is linear in random features, which have limits."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify import Claim, Corroborated, Derivation, Exhaustive, Experiment, Using
from colt_verify.learners import Network, random_network, train_network, walsh_hadamard
from colt_verify.learners.arithmetic import total, where
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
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
        deep=(7, 8),
        scope="the core only, on all spans of two ±1 functions of up to 2 variables, and on seeded spaces of "
        "dimension ≤ 6 on up to {n}",
    )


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
]
