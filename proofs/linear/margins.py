"""Margins, and the perceptron's mistake bound. Its proof runs the learner's own rule."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from typing import Any

import z3
from z3 import And, Implies, Reals

from colt_verify import Claim, Corroborated, Derivation, Erratum, Exhaustive, Instance, MistakeBound, Using
from colt_verify.learners import Game, Perceptron, maximum_margin, run
from colt_verify.learners.arithmetic import dot, where
from colt_verify.learners.online.protocol import State
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, vectors

SQUARE = list(product((-1, 0, 1), repeat=2))


def contradicted(examples: int) -> Case:
    """Bisect t in (0,1), show (t, 1), and contradict each prediction."""
    learner, low, high = Perceptron(2), Fraction(0), Fraction(1)
    w, X, y = learner.start(), [], []
    for _ in range(examples):
        X.append(x := ((low + high) / 2, 1))
        y.append(label := not learner.predict(w, x))
        w, low, high = learner.update(w, x, label), *((low, x[0]) if label else (x[0], high))
    theta = low.limit_denominator(10)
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

    def holds(Z: Sequence[Sequence[int]]) -> bool:  # the products y·x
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
                scope="a direction with least margin g > 0 scales to a feasible point, of norm 1/g if it is "
                "a unit vector; a feasible point of norm g scales to a unit vector with margin 1/g",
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
