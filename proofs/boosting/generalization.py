"""Why a vote generalizes: its VC dimension, and its margins."""

from fractions import Fraction
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Bound, Claim, Derivation, Experiment, Using, Valid
from colt_verify.learners import adaboost
from colt_verify.learners.arithmetic import total
from colt_verify.solvers.smt import Expr, real
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import as_real, term, vectors

from ..rademacher import DEVIATION


def vc_growth(constant: Fraction = Fraction(2)) -> Check:
    def script(proof: Proof) -> Expr:
        d, T, x = z3.Reals("d T x")
        u, ln2 = T + 1, term("ln(2)")
        m, c = (d + 1) * u * x, u * x
        proof.assume(d >= 2, T >= 1, x >= 1, x * ln2 >= real(constant) * term("1 + ln(u)", u=u))
        for y in (d + 1) * x, m / d:
            proof.lemma("1 + ln(y) <= ln(c) + y/c", "y > 0", "c > 0", y=y, c=c)
        proof.lemma("0 <= ln(c)", "c >= 1", c=c)
        proof.lemma("1 + ln(u*x) < x*ln(2)", "u >= 2", f"x*ln(2) >= {constant}*(1 + ln(u))", u=u, x=x)
        votes, voters, lnc = (term("ln(y)", y=y) for y in ((d + 1) * x, m / d, c))
        facts = [
            proof.have("The vote's factor", u * (1 + votes) <= u * lnc + d + 1),
            proof.have("Each hypothesis's factor", d * (1 + voters) <= d * lnc + d + 1),
            proof.have("With c = (T+1)x", lnc >= 0, 1 + lnc < x * ln2, d >= 2, T >= 1),
        ]
        return proof.have("Add the logarithms", u * (1 + votes) + d * T * (1 + voters) < m * ln2, by=facts)

    return Using(
        ["the Sauer–Shelah lemma", "Dudley's theorem", "the product rule"],
        "On m = (d+1)(T+1)x points, the T hypotheses and the threshold on their votes give at most "
        "(em/d)^(dT)·(em/(T+1))^(T+1) labelings, so the points are not shattered.",
        AllOf(
            Derivation(script, scope="(em/(T+1))^(T+1)·(em/d)^(dT) < 2^m once x ≥ 2·lg(e(T+1))"),
            Bound("sum(binomial(m, i), i, 0, d) <= (e*m/d)^d", assume=["m >= d >= 1"], integers="m,d"),
        ),
    )


def margin_bound(constant: int = 2) -> Check:
    def ramp() -> Implication:
        u, v, theta, scale = z3.Reals("u v theta scale")
        at_u, at_v = (z3.If(x <= 0, 1, z3.If(x >= theta, 0, 1 - x / theta)) for x in (u, v))
        between = z3.And(as_real(v <= 0) <= at_v, at_v <= as_real(v <= theta))
        scale_free = (scale * v <= scale * theta) == (v <= theta)
        return [theta > 0, scale > 0], z3.And(between, theta * (at_u - at_v) <= z3.Abs(u - v), scale_free)

    def hull(proof: Proof) -> Expr:
        (a, v), best = vectors("a v"), z3.Real("best")
        proof.assume(a >= 0, total(a) == 1, v <= best)
        proof.termwise("No term exceeds the best", total(a * v) <= best * total(a))
        return total(a * v) <= best

    return Using(
        [
            "McDiarmid's inequality",
            "the symmetrization lemma",
            "the contraction lemma",
            "Massart's lemma",
        ],
        "The ramp loss of yf lies in [0,1], so its largest gap exceeds 2R/θ by t with probability at most "
        "exp(−2mt²), where R is the Rademacher complexity of the convex hull, which is that of H.",
        AllOf(
            Bound(
                f"2*R/theta <= ({constant}/theta)*sqrt(2*ln(H)/m)",
                assume=["H >= 1", "m >= 1", "theta > 0", "R <= sqrt(2*ln(H)/m)"],
            ),
            Valid(ramp, scope="the ramp loss is 1/θ-Lipschitz, and lies between [yf ≤ 0] and [yf ≤ θ]"),
            Derivation(hull, scope="a convex combination correlates no better than its best member"),
            DEVIATION,
        ),
    )


def boosting_curves(rng: Random, noise: float) -> tuple[Any, Any, Any]:
    """By round: training error, test error and least margin, on 100 examples of a half-space in R^5."""
    draw = np.random.default_rng(rng.getrandbits(32))
    X = draw.standard_normal((1100, 5))
    y = X.sum(axis=1) > 0
    y[:100] ^= draw.random(100) < noise
    vote = adaboost(X[:100], y[:100], 200).vote
    a = -np.log(vote.betas)[:, None]
    margins = np.cumsum(a * np.where([h(X) == y for h in vote.hypotheses], 1, -1), axis=0) / a.cumsum(axis=0)
    train, test = margins[:, :100], margins[:, 100:]
    return (train <= 0).mean(axis=1), (test <= 0).mean(axis=1), train.min(axis=1)


def keeps_improving(noise: float = 0) -> Experiment:
    def trial(rng: Random) -> tuple[float, ...]:
        (train, test, margin), (_, noisy, _) = boosting_curves(rng, noise), boosting_curves(rng, 0.25)
        fit = np.argmin(train)
        return train[fit], margin[-1] - margin[fit], test[fit] - test[-1], noisy[-1] - noisy[fit]

    def measure(rng: Random) -> Case:
        names = "training_error", "margin_gain", "test_error_drop", "rise_with_noise"
        return dict(zip(names, np.mean([trial(rng) for _ in range(10)], axis=0), strict=True))

    return Experiment(
        measure,
        lambda training_error, **changes: training_error == 0 and min(changes.values()) > 0,
        scope="means of 10 runs with stumps, from the first round without a training error to round 200",
    )


def draw_curves(figure: Any) -> None:
    axes = figure.subplots()
    for name, curve in zip(
        ("training error", "test error", "least margin"), boosting_curves(Random(0), 0), strict=True
    ):
        axes.semilogx(range(1, len(curve) + 1), curve, label=name)
    axes.set(xlabel="round", ylim=(-0.1, 0.4))
    axes.legend()


CLAIMS = [
    Claim(
        "boosting.vc-growth",
        r"Weighted votes of $T$ hypotheses from a class of VC dimension $d \ge 2$ have dimension at most "
        r"$2(d+1)(T+1)\log_2(e(T+1))$: linear in $T$, up to a logarithm.",
        vc_growth(),
        source="CS228 §13.2",
        expected="proved",
        near_miss=vc_growth(Fraction(3, 2)),
    ),
    Claim(
        "boosting.margin-bound",
        r"For a finite $\pm 1$-valued $H$ and a fixed $\theta > 0$, with probability $1 - \delta$ every "
        r"convex combination $f$ has $D\{yf \le 0\} \le S\{yf \le \theta\} + (2/\theta)\sqrt{2\ln|H|/m} + "
        r"\sqrt{\ln(1/\delta)/(2m)}$. Scaling $f$ and $\theta$ together changes nothing.",
        margin_bound(),
        source="CS228 Prop 19.1",
        expected="proved",
        near_miss=margin_bound(constant=1),
    ),
    Claim(
        "boosting.keeps-improving",
        "Once AdaBoost's training error is 0, margins still grow and the test error still falls; noise can "
        r"spoil this. If each $\epsilon_t < 1/2$, the mass with normalized margin at most $\theta$ is at "
        r"most $\prod_t 2\sqrt{\epsilon_t^{1-\theta}(1-\epsilon_t)^{1+\theta}}$.",
        AllOf(
            keeps_improving(),
            Using(
                ["linearity of finite sums"],
                "With R = Πβ over its right rounds and B = Πβ over all, an example has margin 2·ln R/ln B "
                "− 1 and weight D(i)·R. The weights sum to Π2ε.",
                AllOf(
                    Bound(
                        "R >= B^((1 + theta)/2)", assume=["R > 0", "0 < B < 1", "2*ln(R)/ln(B) - 1 <= theta"]
                    ),
                    Bound(
                        "2*eps/(eps/(1 - eps))^((1 + theta)/2) == 2*sqrt(eps^(1 - theta)*(1 - eps)^(1 + "
                        "theta))",
                        assume=["0 < eps < 1/2"],
                    ),
                ),
            ),
        ),
        source="CS228 §13.2, §19.1",
        expected="observed",
        near_miss=keeps_improving(noise=0.25),
        picture=draw_curves,
    ),
]
