"""Weak learning is as strong as PAC learning, but needs larger hypotheses."""

from fractions import Fraction

import numpy as np
import z3

from colt_verify import AllOf, Bound, Claim, Erratum, Exhaustive, Instance, Using, Valid
from colt_verify.learners import cube
from colt_verify.learners.boosting.adaboost import discount, reweigh
from colt_verify.learners.boosting.weak import stump_learner
from colt_verify.learners.bounds import rounded
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from .runs import EDGE


def weak_to_strong(constant: int = 4) -> Check:
    def step() -> Implication:
        wrong, right, gamma = z3.Reals("wrong right gamma")
        beta = discount(1 - 2 * gamma, 1 + 2 * gamma)
        weak = [gamma > 0, 2 * gamma < 1, wrong >= 0, 2 * wrong <= (1 - 2 * gamma) * (wrong + right)]
        return weak, reweigh(wrong, beta, 1) + reweigh(right, beta, 0) <= (1 - 2 * gamma) * (wrong + right)

    small = ["0 < eps <= 1/2", "0 < delta <= 1/2"]
    bounds = Using(
        ["induction", "linearity of finite sums", "independence", "the union bound", "the product rule"],
        "Boost on m examples with the fixed β = (1−2γ)/(1+2γ), so that the output is a plain majority. Each "
        "round keeps the best of r tries of the weak learner, which succeeds with probability p. A mistake "
        "has weight at least β^(T/2)/m, so after T = ⌊ln(m)/(2γ²)⌋ + 1 rounds there is none. If hypotheses "
        "have b bits, then with a = b/γ² there are at most 2^(2a√m) majorities, and one with error ε is "
        "unlikely to fit the sample. All of m, T and r are polynomial.",
        AllOf(
            Bound(
                "2^(2*a*sqrt(m))*(1 - eps)^m <= delta/2",
                assume=[*small, "a >= 1", f"sqrt(m) >= {constant}*a/eps", "m >= 2/eps*ln(2/delta)"],
                integers="m",
            ),
            Valid(step, scope="each round multiplies Σw by at most 1 − 2γ"),
            Bound(
                "(1 - 2*gamma)/sqrt((1 - 2*gamma)/(1 + 2*gamma)) <= exp(-2*gamma^2)",
                assume=["0 < gamma < 1/2"],
            ),
            Bound("exp(-2*gamma^2*T) < 1/m", assume=[EDGE, "m >= 1", "T > ln(m)/(2*gamma^2)"]),
            Bound("ln(m)/(2*gamma^2) + 1 <= 2*sqrt(m)/gamma^2", assume=[EDGE, "m >= 1"]),
            Bound(
                "T*(1 - p)^r <= delta/2",
                assume=["0 < delta < 1", "0 < p < 1", "T >= 1", "r >= ln(2*T/delta)/p"],
                integers="r",
            ),
        ),
    )
    runs = Exhaustive(
        lambda n: ({"n": n, "k": k} for k in range(2, n + 1)),
        majority_fits,
        sizes=(2, 3),
        deep=(4,),
        scope="a majority of stumps fits the AND of each number of up to {n} variables within T rounds",
    )
    return AllOf(bounds, runs)


def majority_fits(n: int, k: int) -> bool:
    """Boost stumps on the AND of k variables, for which they always have the advantage γ = 1/(4k − 2)."""
    X, gamma = np.array(cube(n)), Fraction(1, 4 * k - 2)
    y, beta = X[:, :k].all(axis=1), discount(1 - 2 * gamma, 1 + 2 * gamma)
    weak, w, lead = stump_learner(X, y), np.full(len(X), Fraction(1)), np.zeros(len(X), dtype=int)
    for _ in range(rounded("floor", "ln(m)/(2*gamma^2) + 1", {"m": len(X), "gamma": gamma})):
        loss = (weak(w / w.sum())(X) != y).astype(int)
        if w @ loss > (Fraction(1, 2) - gamma) * w.sum():
            return False
        w, lead = reweigh(w, beta, loss), lead + 1 - 2 * loss
    return bool(all(lead > 0))


def errors_of_weak_class(target: tuple[int, ...], H: dict[str, tuple[int, ...]]) -> Case:
    wrong = {name: np.not_equal(table, target) for name, table in H.items()}
    # If at most one of three hypotheses errs at each point, one of them has error ≤ 1/3 under any D.
    return {
        "weak_error": Fraction(int(max(wrong["0"].astype(int) + wrong["x1"] + wrong["x2"])), 3),
        "least_error": min(Fraction(int(row[1:].sum()), 3) for row in wrong.values()),
    }


CLAIMS = [
    Claim(
        "boosting.weak-to-strong.as-printed",
        "A class that is weakly learnable by $H$ is PAC learnable by the same $H$.",
        Instance(
            {
                "target": (0, 0, 0, 1),
                "H": {"0": (0, 0, 0, 0), "1": (1, 1, 1, 1), "x1": (0, 1, 0, 1), "x2": (0, 0, 1, 1)},
            },
            lambda target, H, weak_error, least_error: 2 * weak_error >= 1 or least_error == 0,
            measure=errors_of_weak_class,
            scope="x1 ∧ x2: under any distribution some h has error ≤ 1/3, but on {01, 10, 11} none has less",
        ),
        source="CS228 Prop 12.6",
        expected="false",
        erratum=Erratum("wrong", "boosting.weak-to-strong"),
    ),
    Claim(
        "boosting.weak-to-strong",
        "A class that is weakly learnable by $H$ is PAC learnable by weighted majorities of $H$.",
        weak_to_strong(),
        source="CS228 Prop 12.6; Kearns",
        expected="checked",
        near_miss=weak_to_strong(constant=1),
    ),
]
