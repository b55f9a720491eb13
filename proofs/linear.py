"""The perceptron, kernels and margins."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from math import prod
from typing import Any

import z3
from flint import fmpz_mat
from z3 import And, Implies, Reals

from colt_verify.learners.arithmetic import dot, total, where
from colt_verify.learners.batch.margin import maximum_margin
from colt_verify.learners.bounds import holds_at
from colt_verify.learners.online.adversary import Game
from colt_verify.learners.online.perceptron import Kernel, KernelPerceptron, Perceptron, polynomial
from colt_verify.learners.online.protocol import State, run
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.learner_checks import MistakeBound
from colt_verify.suite.vectors import LENGTH, as_real, vectors

Point = Sequence[int]

SQUARE = list(product((-1, 0, 1), repeat=2))


def phi(x: Point, k: int) -> list[int]:
    """All ordered products of k coordinates."""
    return [prod(factors) for factors in product(x, repeat=k)]


def contradicted(examples: int) -> Case:
    """Bisect t in (0,1), show (t, 1), and contradict each prediction."""
    learner, low, high = Perceptron(2), Fraction(0), Fraction(1)
    w, X, y = learner.start(), [], []
    for _ in range(examples):
        X.append(x := ((low + high) / 2, 1))
        y.append(label := not learner.predict(w, x))
        w, low, high = learner.update(w, x, label), *((low, x[0]) if label else (x[0], high))
    theta = (low + high) / 2
    separates = all((t > theta) == label for (t, _), label in zip(X, y, strict=True))
    return {
        "separator": f"(1, {-theta})" if separates else None,
        "mistakes": len(run(learner, X, y).mistakes),
    }


def novikoff(proof: Proof, make: type[Perceptron]) -> Expr:
    learner, (w, x, v), label = make(LENGTH), vectors("w x v"), z3.Bool("label")
    (M, R, gamma), y = Reals("M R gamma"), where(label, 1, -1)
    proof.assume(gamma > 0, dot(v, v) == 1, dot(x, x) <= R * R, y * dot(v, x) >= gamma)

    wrong, w0, w2 = as_real(learner.predict(w, x) != label), learner.start(), learner.update(w, x, label)
    proof.termwise("At first w = 0", dot(v, w0) == 0, dot(w0, w0) == 0)
    proof.induction(
        "after M mistakes, v·w ≥ Mγ and ‖w‖² ≤ MR²",
        And(M >= 0, dot(v, w) >= M * gamma, dot(w, w) <= M * R * R),
        state=(w, M),
        start=(w0, 0),
        after=(w2, M + wrong),
        inputs=(x, label),
    )
    proof.termwise("A mistake adds y(v·x) to v·w", dot(v, w2) == dot(v, w) + wrong * y * dot(v, x))
    proof.termwise(
        "It adds 2y(w·x) + ‖x‖² to ‖w‖²", dot(w2, w2) == dot(w, w) + wrong * (2 * y * dot(x, w) + dot(x, x))
    )
    proof.within_sum("‖x‖² is not negative", x * x)
    a = M * gamma
    square = proof.termwise("‖w − Mγv‖² ≥ 0", dot(w, w) - 2 * a * dot(v, w) + a * a * dot(v, v) >= 0)
    known = [square, gamma > 0, M >= 0, dot(v, v) == 1, dot(v, w) >= a, dot(w, w) <= M * R * R]
    return proof.have("So M²γ² ≤ MR²", (R / gamma) * (R / gamma) >= M, by=known)


class OneSided(Perceptron):
    """A near miss: it learns only from positive examples."""

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(label, w + x, w)


def perceptron(make: type[Perceptron]) -> Check:
    def game(r: int, a: int, b: int) -> Game:  # v = (a, b)/√(a² + b²), so γ² ≥ 1/(a² + b²) and R² ≤ 2r²
        points = [(s, t) for s, t in product(range(-r, r + 1), repeat=2) if a * s + b * t]
        return Game(make(2), [lambda x: a * x[0] + b * x[1] > 0], points)

    return Corroborated(
        Derivation(
            partial(novikoff, make=make),
            scope="at most (R/γ)² mistakes, in every dimension, on every sequence",
        ),
        MistakeBound(
            game, "2*r^2*(a^2 + b^2)", values={"r": [1, 2], "a": [1], "b": [0, 1, 2]}, deep={"r": [1, 2, 3]}
        ),
    )


def lockstep(proof: Proof) -> Expr:
    """x and z are feature vectors, and `score` is Σ y_j·K(x_j, z) over the mistakes, for any fixed z."""
    learner, (w, x, z) = Perceptron(LENGTH), vectors("w x z")
    label, score = z3.Bool("label"), z3.Real("score")
    added = as_real(learner.predict(w, x) != label) * where(label, 1, -1) * dot(x, z)
    w0, w2 = learner.start(), learner.update(w, x, label)
    proof.termwise("At first w = 0", dot(z, w0) == 0)
    proof.induction(
        "w·z is the sum of y·K(x, z) over the mistakes",
        dot(z, w) == score,
        state=(w, score),
        start=(w0, 0),
        after=(w2, score + added),
        inputs=(x, label),
    )
    proof.termwise("A mistake adds y·K(x, z) to w·z", dot(z, w2) == dot(z, w) + added)
    return learner.predict(w, z) == (score >= 0)


def sequences(m: int) -> Iterator[Case]:
    X = [(1, 2), (-1, 1), (2, -1), (1, 1), (0, -2), (2, 1), (-1, -1), (1, 2)][:m]
    return ({"X": X, "y": y, "k": k} for k in (1, 2, 3) for y in product((False, True), repeat=m))


def dual_form(kernel: Callable[[int], Kernel]) -> Check:
    def holds(X: list[Point], y: list[bool], k: int) -> bool:
        explicit = run(Perceptron(2**k), [phi(x, k) for x in X], y)
        return run(KernelPerceptron(kernel(k)), X, y).mistakes == explicit.mistakes

    return Corroborated(
        Derivation(
            lockstep, scope="both forms predict alike at every point, after every sequence, for every kernel"
        ),
        Exhaustive(
            sequences, holds, sizes=[6], deep=[8], scope="all labelings of {n} points, for degrees up to 3"
        ),
    )


def one_more_factor(proof: Proof) -> Expr:
    (x, z, f, g), (a, b, c) = vectors("x z f g"), Reals("a b c")
    return And(
        proof.termwise("Extend one feature by each coordinate", dot(a * x, b * z) == a * b * dot(x, z)),
        proof.termwise("Add up over the features, with c = x·x′", total(f * g * c) == c * dot(f, g)),
    )


def unordered(x: Point, k: int) -> list[int]:
    """A near miss: each product only once."""
    return [prod(factors) for factors in combinations_with_replacement(x, k)]


def polynomial_kernel(features: Callable[[Point, int], list[int]]) -> Check:
    def pairs(n: int) -> Iterator[Case]:
        points = combinations(product((-1, 2), repeat=n), 2)
        return ({"x": x, "z": z, "k": k} for x, z in points for k in range(5))

    return Corroborated(
        Using(
            ["induction"],
            "For k = 0 both sides are 1, and each further factor multiplies both by x·x′.",
            Derivation(one_more_factor, scope="one more factor multiplies φ(x)·φ(x′) by x·x′, for all n"),
        ),
        Exhaustive(
            pairs,
            lambda x, z, k: bool(dot(features(x, k), features(z, k)) == dot(x, z) ** k),
            sizes=range(1, 5),
            scope="pairs of points with up to {n} coordinates, for k ≤ 4",
        ),
    )


def kernel_cost(most: Callable[[int], int]) -> Check:
    def holds(X: list[Point], y: list[bool], k: int) -> bool:
        m, n, products = len(X), len(X[0]), []

        def counting(rows: Any, x: Any) -> Any:
            products.append(len(rows))
            return polynomial(k)(rows, x)

        rows, _ = run(KernelPerceptron(counting), X, y).state
        weights = run(Perceptron(n**k), features := [phi(x, k) for x in X], y).state
        kernel_form = sum(products) <= most(m) and (rows is None or rows.size <= m * n)
        return kernel_form and len(weights) == n**k and sum(map(len, features)) == m * n**k

    return AllOf(
        Exhaustive(
            sequences, holds, sizes=range(1, 7), deep=[8], scope="operations counted on up to {n} examples"
        ),
        Bound("sum(t, t, 0, m-1) == m*(m-1)/2", assume=["m >= 1"], integers="m"),
    )


def gram_ranks(n: int, k: int, sizes: Sequence[int]) -> Case:
    def rank(m: int) -> int:
        features = fmpz_mat([phi([t**j for j in range(n)], k) for t in range(m)])
        return int((features * features.transpose()).rank())

    return {"ranks": [rank(m) for m in sizes]}


def kernel_dimension(dimension: str) -> Check:
    def spans(n: int) -> Iterator[Case]:
        for k in range(1, 5):
            yield {
                "n": n,
                "k": k,
                "rank": fmpz_mat([phi(x, k) for x in product(range(k + 1), repeat=n)]).rank(),
            }

    return Using(
        ["Dudley's theorem"],
        "A polynomial of degree k that vanishes on {0..k}^n is 0, so the rank there is the dimension of "
        "the span. Points with independent features take any signs, and no more points are shattered.",
        Exhaustive(
            spans,
            partial(holds_at, f"rank == {dimension} <= n^k"),
            sizes=range(1, 5),
            scope="the exact rank of the features for n ≤ {n} and k ≤ 4",
        ),
    )


def rescaling(proof: Proof) -> Expr:
    (z, v), (g, s) = vectors("z v"), Reals("g s")  # z is y·x for any one example
    proof.assume(g > 0, s * g == 1)
    proof.termwise(
        "Scale v by s = 1/g", dot(z, s * v) == s * dot(z, v), dot(s * v, s * v) == s * s * dot(v, v)
    )
    return And(
        Implies(dot(z, v) >= g, dot(z, s * v) >= 1),
        Implies(dot(v, v) == 1, dot(s * v, s * v) == s * s),
        Implies(And(dot(z, v) >= 1, dot(v, v) == g * g), And(dot(z, s * v) >= s, dot(s * v, s * v) == 1)),
    )


def separable(strictly: bool = True) -> Check:
    directions = [v for v in product(range(-3, 4), repeat=2) if any(v)]

    def holds(Z: Sequence[Point]) -> bool:  # the products y·x
        margins = [(min(a * s + b * t for s, t in Z), a * a + b * b) for a, b in directions]
        squares = [Fraction(g * g, norm) for g, norm in margins if g > 0 or (g == 0 and not strictly)]
        best = maximum_margin(Z, [True] * len(Z))
        return bool(best) == bool(squares) and best.squared_margin == max(squares, default=0)

    return Corroborated(
        Using(
            ["the extreme value theorem"],
            "Finitely many positive margins have a positive least one. It has a maximum γ over unit vectors, "
            "and the two scalings carry that maximum to the least norm, and back.",
            Derivation(
                rescaling,
                scope="a direction with least margin g > 0 scales to a feasible point, of norm 1/g if it is a "
                "unit vector; a feasible point of norm g scales to a unit vector with margin 1/g",
            ),
        ),
        Exhaustive(
            lambda m: ({"Z": Z} for Z in combinations(SQUARE, m)),
            holds,
            sizes=range(1, 4),
            deep=range(4, 10),
            scope="the solver agrees with a search on any {n} or fewer points of a 3 × 3 grid",
        ),
    )


CLAIMS = [
    Claim(
        "linear.perceptron.as-printed",
        r"The perceptron is mistake bounded for the linear separators of $\mathbb{R}^n$.",
        Instance(
            {"examples": 50},
            lambda examples, separator, mistakes: separator is None or mistakes < examples,
            measure=contradicted,
            scope="bisecting t in the points (t, 1) makes it err on every example of a separable sequence, "
            "and the bisection can go on without end",
        ),
        source="CS228 §8",
        expected="false",
        erratum=Erratum("missing condition", "linear.perceptron"),
    ),
    Claim(
        "linear.perceptron",
        r"If $\|x\| \le R$ and the examples have margin $\gamma > 0$, the perceptron makes at most "
        r"$(R/\gamma)^2$ mistakes.",
        perceptron(Perceptron),
        source="Novikoff; CS228 §8",
        expected="proved",
        near_miss=perceptron(OneSided),
    ),
    Claim(
        "linear.dual-form",
        "The perceptron's $w$ is the sum of $y_i x_i$ over its mistakes. So replacing inner products by a "
        "kernel gives exactly the perceptron in that kernel's feature space.",
        dual_form(polynomial),
        source="CS228 §9.1",
        expected="proved",
        near_miss=dual_form(partial(polynomial, offset=1)),
    ),
    Claim(
        "linear.polynomial-kernel",
        r"If $\phi(x)$ lists all ordered products of $k$ coordinates, then "
        r"$\phi(x) \cdot \phi(x') = (x \cdot x')^k$.",
        polynomial_kernel(phi),
        source="CS228 §9.1",
        expected="proved",
        near_miss=polynomial_kernel(unordered),
    ),
    Claim(
        "linear.kernel-cost",
        "One pass of the kernel perceptron over $m$ examples takes at most $m(m-1)/2$ inner products of "
        "length $n$, and stores at most $mn$ coordinates. Explicit features take order $m n^k$ steps and "
        "$n^k$ weights.",
        kernel_cost(lambda m: m * (m - 1) // 2),
        source="CS228 §9.1",
        expected="checked",
        near_miss=kernel_cost(lambda m: m - 1),
    ),
    Claim(
        "linear.kernel-dimension.as-printed",
        "With a kernel of degree $k$, the number of features and the sample complexity grow as $m^k$, "
        "where $m$ is the sample size.",
        Instance(
            {"n": 2, "k": 2, "sizes": (12, 20)},
            lambda n, k, sizes, ranks: ranks[0] < ranks[1],
            measure=gram_ranks,
            scope="the rank of the Gram matrix does not grow with the sample",
        ),
        source="CS228 §9.1 note",
        expected="false",
        erratum=Erratum("slip", "linear.kernel-dimension"),
    ),
    Claim(
        "linear.kernel-dimension",
        r"The features of degree $k$ span a space of dimension $\binom{n+k-1}{k} \le n^k$, which is also "
        "the VC dimension of its separators through the origin.",
        kernel_dimension("binomial(n+k-1, k)"),
        source="CS228 §9.1",
        expected="checked",
        near_miss=kernel_dimension("n^k"),
    ),
    Claim(
        "linear.separable",
        r"Separators pass through the origin. "
        r"Some $v$ has all $y_i(v \cdot x_i) > 0$ iff the linear program $y_i(v \cdot x_i) \ge 1$ is "
        r"feasible, iff the margin $\gamma$ is positive. Then $1/\gamma$ is the least norm of a feasible "
        "$v$.",
        separable(),
        source="CS228 §9.2",
        expected="proved",
        near_miss=separable(strictly=False),
    ),
]
