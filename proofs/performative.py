"""Performative prediction: deploying a model changes the data."""

from fractions import Fraction
from functools import partial
from typing import Any

import z3

from colt_verify import AllOf, Bound, Claim, Erratum, Exhaustive, Instance, Using, Valid
from colt_verify.learners import retrain
from colt_verify.solvers.smt import real
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication


def prices(lifetime: int, v: Fraction) -> Case:
    """Death is certain after `lifetime` years."""
    return {"printed": v**lifetime, "payments": sum(v**i for i in range(lifetime))}


def annuity(last: str = "T - 1") -> Check:
    return Using(
        ["linearity of expectation"],
        "Year i is paid iff T > i. Take the expectation of both sides.",
        Bound(f"sum(v^i, i, 0, {last}) == (1 - v^T)/(1 - v)", assume=["0 <= v < 1", "T >= 0"], integers="T"),
    )


def coin(optimum: int = 2) -> Valid:
    def statement() -> Implication:
        (mu, eps, theta, deployed), half = z3.Reals("mu eps theta deployed"), real(Fraction(1, 2))

        def risk(theta: Any, deployed: Any) -> Any:
            outcomes = ((half + (mu + eps * deployed) * x, half + theta * x) for x in (1, -1))
            return sum(p * (1 - guess) * (1 - guess) + (1 - p) * guess * guess for p, guess in outcomes) / 2

        retrained, best = mu + eps * deployed, mu / (1 - optimum * eps)
        return [eps >= 0, 2 * eps < 1], z3.And(
            risk(theta, deployed) == half * half + theta * theta - 2 * theta * retrained,
            z3.Implies(theta != retrained, risk(retrained, deployed) < risk(theta, deployed)),
            (retrained == deployed) == (deployed == mu / (1 - eps)),
            z3.Implies(theta != best, risk(best, best) < risk(theta, theta)),
        )

    return Valid(statement, scope="every μ, θ and θ′, and 0 ≤ ε < 1/2")


def fixed_points(unique: bool = True) -> Valid:
    def statement() -> Implication:
        theta, deployed, other = z3.Consts("theta deployed other", z3.DeclareSort("Parameter"))
        risk = z3.Function("risk", theta.sort(), theta.sort(), z3.RealSort())  # of θ, on D(deployed)
        retrained = z3.Function("retrained", theta.sort(), theta.sort())
        regret = risk(other, deployed) - risk(retrained(deployed), deployed)
        minimizes = z3.Implies(other != retrained(deployed), regret > 0 if unique else regret >= 0)
        stable = z3.ForAll([other], risk(theta, theta) <= risk(other, theta))
        return [z3.ForAll([deployed, other], minimizes)], stable == (retrained(theta) == theta)

    return Valid(statement, scope="every set of parameters, and every risk with unique minimizers")


def shifted(offset: Fraction, slope: Fraction, theta: Fraction) -> Fraction:
    """The mean of z under D(θ). It is the minimizer of E(θ − z)²."""
    return offset + slope * theta


def iterates(offset: Fraction, slope: Fraction) -> Case:
    return {"thetas": list(retrain(lambda mean: mean, partial(shifted, offset, slope), 0, rounds=5).iterates)}


def can_settle(offset: int, slope: int, thetas: list[int]) -> bool:
    """An affine map has a fixed point unless it is a translation, whose steps are all equal and not 0."""
    return thetas[1] == thetas[0] or thetas[2] - thetas[1] != thetas[1] - thetas[0]


def retraining(constant: int = 2) -> Check:
    def contraction() -> Implication:
        """D and D′ come from parameters at distance r, and have minimizers θ and θ′ at distance s."""
        gamma, beta, eps, r, s, W = z3.Reals("gamma beta eps r s W")
        own, crossed, other = z3.Reals("own crossed other")  # ⟨∇Risk, θ − θ′⟩ at (θ, D), (θ′, D), (θ′, D′)
        optimal, convex = [own <= 0, other >= 0], own - crossed >= gamma * s * s
        close = [other - crossed <= beta * s * W, eps * r >= W]
        signs = [gamma > 0, *(v >= 0 for v in (beta, eps, r, s))]
        return [*signs, *optimal, convex, *close], s <= eps * beta / gamma * r

    def distance() -> Implication:
        """The stable and an optimal point are at distance s."""
        gamma, L, eps, s, W = z3.Reals("gamma L eps s W")
        stable, optimal, crossed = z3.Reals("stable optimal crossed")  # the last: the optimum on D(stable)
        convex, close = crossed >= stable + gamma * s * s / 2, [crossed - optimal <= L * W, eps * s >= W]
        signs = [gamma > 0, *(v >= 0 for v in (L, eps, s))]
        return [*signs, optimal <= stable, convex, *close], s <= constant * L * eps / gamma

    return Using(
        [
            "first-order optimality",
            "linearity of expectation",
            "the Cauchy–Schwarz inequality",
            "the Kantorovich–Rubinstein inequality",
            "Banach's fixed-point theorem",
        ],
        "The risk inherits strong convexity from the loss, and ⟨∇loss, θ − θ′⟩ is βs-Lipschitz in z. With "
        "εβ < γ retraining is a contraction, and its fixed point is the stable point.",
        AllOf(
            Valid(contraction, scope="in any dimension, retraining is (εβ/γ)-Lipschitz"),
            Valid(distance, scope="the stable and the optimal point are within 2Lε/γ"),
        ),
    )


def contracts(offset: Fraction, slope: Fraction) -> bool:
    """For the loss (θ − z)², β = γ = 2 and ε is the slope's size."""
    stable = offset / (1 - slope)
    return all(
        abs(v - stable) <= abs(slope) ** t * abs(stable)
        for t, v in enumerate(iterates(offset, slope)["thetas"])
    )


CLAIMS = [
    Claim(
        "performative.annuity.as-printed",
        r"An annuity is worth $\sum_i \Pr[\text{death after } i \text{ years}] \cdot 0.95^i$.",
        Instance(
            {"lifetime": 2, "v": Fraction(19, 20)},
            lambda lifetime, v, printed, payments: printed == payments,
            measure=prices,
            scope="certain death after 2 years: the formula values one payment at death, not one each year",
        ),
        source="CS228 §16.1",
        expected="false",
        erratum=Erratum("slip", "performative.annuity"),
    ),
    Claim(
        "performative.annuity",
        r"For a whole lifetime $T$ and a discount $0 \le v < 1$, an annuity is worth "
        r"$\sum_{i \ge 0} \Pr[T > i]v^i = (1 - E[v^T])/(1-v)$.",
        annuity(),
        source="CS228 §16.1",
        expected="proved",
        near_miss=annuity(last="T"),
    ),
    Claim(
        "performative.coin",
        r"Let $0 \le \epsilon < 1/2$. "
        r"Let $x = \pm 1$, let $y$ be a coin of bias $1/2 + \mu x + \epsilon\theta' x$, and predict "
        r"$1/2 + \theta x$. The squared risk is $1/4 + \theta^2 - 2\theta(\mu + \epsilon\theta')$, and "
        r"retraining is $\theta \leftarrow \mu + \epsilon\theta$. The stable point is $\mu/(1-\epsilon)$, "
        r"and the optimum $\mu/(1-2\epsilon)$.",
        coin(),
        source="CS228 §16.2",
        expected="proved",
        near_miss=coin(optimum=1),
    ),
    Claim(
        "performative.fixed-point",
        "If minimizers are unique, the stable points are exactly the fixed points of retraining.",
        fixed_points(),
        source="CS228 §16.2",
        expected="proved",
        near_miss=fixed_points(unique=False),
    ),
    Claim(
        "performative.retraining.as-printed",
        r"If the loss is strongly convex and $D(\theta)$ is Lipschitz, retraining finds a stable point.",
        Instance(
            {"offset": 1, "slope": 1},
            can_settle,
            measure=iterates,
            scope="the loss (θ − z)² with z = 1 + θ: each round adds 1, and no point is stable",
        ),
        source="CS228 §16.2",
        expected="false",
        erratum=Erratum("missing condition", "performative.retraining"),
    ),
    Claim(
        "performative.retraining",
        r"On a closed convex domain, let the loss be $\gamma$-strongly convex, its gradient "
        r"$\beta$-Lipschitz in $z$, and $D$ $\epsilon$-Lipschitz in Wasserstein-1. Then retraining is "
        r"$(\epsilon\beta/\gamma)$-Lipschitz, and converges to the only stable point if "
        r"$\epsilon\beta < \gamma$. If the loss is $L$-Lipschitz in $z$, stable and optimal points are "
        r"within $2L\epsilon/\gamma$.",
        AllOf(
            retraining(),
            Exhaustive(
                lambda n: ({"offset": Fraction(1), "slope": Fraction(k, n)} for k in range(1 - n, n)),
                contracts,
                sizes=range(1, 9),
                deep=range(9, 41),
                scope="squared loss, and affine shifts whose slope has a denominator up to {n}",
            ),
        ),
        source="CS228 §16.2",
        expected="checked",
        near_miss=retraining(constant=1),
    ),
]
