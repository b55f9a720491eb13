"""Winnow2 on thresholds with a margin. The potential argument runs the learner's own rule."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import z3
from z3 import And, If, Not, Reals

from colt_verify import Claim, Corroborated, Derivation, Erratum, Instance, MistakeBound
from colt_verify.learners import Disjunction, Game, Winnow2, cube, worst_case
from colt_verify.learners.arithmetic import dot, total, where
from colt_verify.learners.bounds import approximately, rounded
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, formula, subsets, term, vectors

from ..common.powers import power_laws

n = LENGTH
WINNOW2 = "8*n/(delta^2*theta) + (5/delta + 14*ln(theta)/delta^2)*mu"


def winnow2_potential(proof: Proof, make: Callable[[Expr, Expr, Expr], Winnow2], bound: str) -> Expr:
    (e, mu), (x,), label = vectors("e mu"), subsets("x"), z3.Bool("label")
    alpha, delta, theta, P, D = Reals("alpha delta theta P D")
    learner, margin = make(n, alpha, theta), dot(x, mu)
    ranges = And(delta > 0, delta <= 1, alpha == 1 + delta / 2, theta >= 1)
    proof.assume(ranges, mu >= 0, If(label, margin >= 1, margin <= 1 - delta))

    def weight_left(W: Expr, P: Expr, D: Expr) -> Expr:
        return alpha * W <= alpha * n + (alpha - 1) * theta * (alpha * P - D)

    wrong, e0, e2 = learner.predict(e, x) != label, learner.start(), learner.update(e, x, label)
    promotion, demotion = And(wrong, label), And(wrong, Not(label))
    w, w2, P2, D2 = learner.weights(e), learner.weights(e2), P + as_real(promotion), D + as_real(demotion)
    power_laws(proof, alpha, (e, 1), (e - 1, 1))
    proof.termwise("At first", total(learner.weights(e0)) == n, dot(mu, e0) == 0)
    proof.induction(
        "after P promotions and D demotions no weight exceeds αθ, the total weight is at most "
        "n + (α − 1)θ(P − D/α), and Σ μ_i·log_α w_i ≥ P − (1 − δ)D",
        And(w <= alpha * theta, weight_left(total(w), P, D), dot(mu, e) >= P - (1 - delta) * D),
        state=(e, P, D),
        start=(e0, 0, 0),
        after=(e2, P2, D2),
        inputs=(x, label),
    )
    W, W2, on = total(w), total(w2), dot(x, w)
    proof.within_sum("Each weight of a feature that is on counts toward w·x", where(x, w, 0))
    proof.within_sum("The total weight is not negative", w)
    proof.within_sum("Nor is Σμ", mu)
    changes = [
        proof.termwise("A promotion adds (α − 1)·w·x", W + (alpha - 1) * on == W2, when=promotion),
        proof.termwise(
            "A demotion removes (1 − 1/α)·w·x", alpha * W2 == alpha * W - (alpha - 1) * on, when=demotion
        ),
        proof.termwise("A right prediction changes nothing", W2 == W, when=Not(wrong)),
    ]
    proof.have(
        "So the total stays in bounds", weight_left(W2, P2, D2), by=[ranges, weight_left(W, P, D), *changes]
    )
    step = as_real(promotion) - as_real(demotion)
    proof.termwise("A mistake moves Σ μ_i·log_α w_i by μ·x", dot(mu, e2) == dot(mu, e) + step * margin)

    L, S = term("ln(theta)", theta=theta), total(mu)
    proof.lemma("ln(theta) >= 0", "theta >= 1", theta=theta)
    proof.lemma(
        "(s - 1)*ln(a) <= ln(theta)", "a > 1", "theta >= 1", "a^s <= a*theta", a=alpha, s=e, theta=theta
    )
    proof.lemma("ln(a) >= 2*(a - 1)/3", "1 <= a <= 3/2", a=alpha)
    proof.have("No exponent exceeds 1 + 3·ln θ/δ", delta * e <= delta + 3 * L)
    cap = proof.termwise("Weigh that by μ", delta * dot(mu, e) <= (delta + 3 * L) * S)
    demotions = proof.have(
        "Demotions are few, given the promotions",
        delta * D <= (2 + delta) * (n / theta) + delta * alpha * P,
        by=[ranges, W >= 0, weight_left(W, P, D)],
    )
    promotions = proof.have(
        "Promotions are few, given the demotions",
        delta * (P - (1 - delta) * D) <= (delta + 3 * L) * S,
        by=[ranges, cap, dot(mu, e) >= P - (1 - delta) * D],
    )
    theorem = formula(f"M <= {bound}", M=P + D, n=n, delta=delta, theta=theta, mu=S)
    return proof.have("Solve for both", theorem, by=[ranges, n >= 1, S >= 0, L >= 0, demotions, promotions])


def winnow2(make: Callable[[Any, Any, Any], Winnow2]) -> Check:
    def game(n: int, delta: Fraction, theta: int, mu: int) -> Game:
        """The target needs 1/δ of the first μ/δ features."""
        voters = int(mu / delta)
        return Game(
            make(n, 1 + Fraction(delta) / 2, theta), [lambda x: sum(x[:voters]) * delta >= 1], cube(n)
        )

    values = {"n": [2, 3], "delta": [Fraction(1), Fraction(1, 2)], "theta": [1, 3], "mu": [1]}
    return Corroborated(
        Derivation(
            partial(winnow2_potential, make=make, bound=WINNOW2),
            scope=f"at most {WINNOW2} mistakes, where mu is Σμ_i, for all parameters and sequences",
        ),
        MistakeBound(game, WINNOW2, values=values, deep={"n": [2, 3, 4]}),
    )


def printed_winnow2(**at: Any) -> Case:
    def mistakes(alpha: Fraction, theta: int) -> float:
        return worst_case(Game(Winnow2(1, alpha, theta), [Disjunction((0,))], cube(1))).mistakes

    slow = mistakes(Fraction(101, 100), 2)
    repaired = approximately(WINNOW2, {**at, "delta": 1, "theta": 2})
    return {
        "mistakes": mistakes(1 + at["delta"] / 2, at["theta"]),
        "bound_rounded_up": rounded("ceil", WINNOW2.replace("ln(theta)", "ln(delta)"), at),
        "with ln θ, at δ = 1, θ = 2, α = 1.01": f"{slow} mistakes against {repaired:.1f}",
    }


CLAIMS = [
    Claim(
        "online.winnow2.as-printed",
        r"For any $\alpha > 1$, Winnow2 makes at most "
        r"$8n/(\delta^2\theta) + (5/\delta + 14\ln\delta/\delta^2)\sum_i \mu_i$ mistakes, where "
        r"$\mu_i \ge \theta$.",
        Instance(
            {"n": 1, "mu": 1, "theta": 1, "delta": Fraction(1, 4)},
            lambda mistakes, bound_rounded_up, **_: mistakes <= bound_rounded_up,
            measure=printed_winnow2,
            scope="ln δ should be ln θ, and makes the bound negative; even with ln θ, α is not free",
        ),
        source="CS228 §7.1",
        expected="false",
        erratum=Erratum("slip", "online.winnow2"),
    ),
    Claim(
        "online.winnow2",
        r"Let $\mu_i \ge 0$ and $0 < \delta \le 1$, with $\mu \cdot x \ge 1$ on positives and "
        r"$\mu \cdot x \le 1 - \delta$ on negatives. With $\alpha = 1 + \delta/2$ and $\theta \ge 1$, "
        r"Winnow2 makes at most $8n/(\delta^2\theta) + (5/\delta + 14\ln\theta/\delta^2)\sum_i \mu_i$ "
        "mistakes.",
        winnow2(Winnow2),
        source="Littlestone; CS228 §7.1",
        expected="proved",
        near_miss=winnow2(lambda n, alpha, theta: Winnow2(n, (99 + alpha) / 100, theta)),  # α is not free
    ),
]
