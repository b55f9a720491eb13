"""The perceptron in a kernel's feature space."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement, product
from math import prod
from typing import Any

import z3
from flint import fmpz_mat
from z3 import And, Reals

from colt_verify import AllOf, Bound, Claim, Corroborated, Derivation, Erratum, Exhaustive, Instance, Using
from colt_verify.learners import KernelPerceptron, Perceptron, polynomial, run
from colt_verify.learners.arithmetic import dot, total, where
from colt_verify.learners.bounds import holds_at
from colt_verify.learners.online.perceptron import Kernel
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, vectors

Point = Sequence[int]


def phi(x: Point, k: int) -> list[int]:
    """All ordered products of k coordinates."""
    return [prod(factors) for factors in product(x, repeat=k)]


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
            deep=[5],
            scope="the exact rank of the features for n ≤ {n} and k ≤ 4",
        ),
    )


CLAIMS = [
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
]
