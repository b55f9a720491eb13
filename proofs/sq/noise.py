"""Noisy examples answer statistical queries too."""

from fractions import Fraction
from itertools import product
from typing import Any

import z3

from colt_verify import AllOf, Bound, Claim, Erratum, Instance, Using, Valid
from colt_verify.learners import uniform
from colt_verify.learners.queries.statistical import Masses, chance, corrected, with_noise
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from ..noise import disagreement
from .learning import Formula, hoeffding

# All that matters of a point x is the pair (χ(x,0), χ(x,1)) and its label, so such pairs serve as the points.
KINDS = list(product(product((False, True), repeat=2), (False, True)))


def chi(x: tuple[bool, bool], label: bool) -> bool:
    return x[label]


def observables(masses: Masses, eta: Any) -> tuple[Any, Any, Any]:
    """On noisy examples: Pr[x ∈ X1], Pr[χ = 1 and x ∈ X1], and Pr[χ = 1 and x ∈ X2]."""
    noisy = with_noise(masses, eta)
    return (
        chance(lambda x, _: x[0] != x[1], noisy),
        chance(lambda x, label: x[0] != x[1] and x[label], noisy),
        chance(lambda x, label: x[0] == x[1] and x[label], noisy),
    )


def kearns(p1: Any, given_x1: Any, on_x2: Any, eta: Any) -> Any:
    return p1 * (given_x1 - eta) / (1 - 2 * eta) + on_x2


def without_eta(p1: Any, given_x1: Any, on_x2: Any, eta: Any) -> Any:
    return p1 * given_x1 / (1 - 2 * eta) + on_x2


def conditional(p1: Any, given_x1: Any, given_x2: Any, eta: Any) -> Any:
    return kearns(p1, given_x1, (1 - p1) * given_x2, eta)


def recovers(formula: Formula, *, conditioned: bool = False) -> Valid:
    def statement() -> Implication:
        mass, (eta, given_x1, given_x2) = z3.RealVector("mass", 8), z3.Reals("eta given_x1 given_x2")
        D = list(zip(KINDS, mass, strict=True))
        (p1, on_x1, on_x2), (clean_p1, _, clean_x2) = observables(D, eta), observables(D, 0)
        distribution = [sum(mass) == 1, *(v >= 0 for v in mass), eta >= 0, eta <= 1, 2 * eta != 1]
        value = formula(clean_p1, given_x1, given_x2 if conditioned else on_x2, eta)
        conditionals = [on_x1 == clean_p1 * given_x1, clean_x2 == (1 - clean_p1) * given_x2]
        return distribution + conditionals, z3.And(value == chance(chi, D), p1 == clean_p1, on_x2 == clean_x2)

    return Valid(statement, scope="every distribution of (χ(x,0), χ(x,1), c(x)), and every η ≠ 1/2")


def printed(formula: Formula, D: dict[Any, Fraction], scope: str) -> Instance:
    def measure(D: dict[Any, Fraction], eta: Fraction) -> Case:
        p1, on_x1, on_x2 = observables(D.items(), eta)
        value = formula(p1, on_x1 / p1, on_x2 and on_x2 / (1 - p1), eta)
        return {"value": value, "P": chance(chi, D.items())}

    scope += "; D gives the mass of each ((χ(x,0), χ(x,1)), label)"
    return Instance(
        {"D": D, "eta": Fraction(1, 4)}, lambda D, eta, value, P: value == P, measure=measure, scope=scope
    )


def noise_tolerance(estimate: Formula = corrected) -> Check:
    def statement() -> Implication:
        """a is χ(x, c(x)), and b is χ on the other label."""
        a, b, c, d, eta, guess = z3.Reals("a b c d eta guess")

        def mean(rate: Expr) -> Expr:
            return (1 - eta) * estimate(a, b, rate) + eta * estimate(b, a, rate)

        spread = (1 - 2 * eta) * (estimate(a, b, eta) - estimate(c, d, eta)) <= 1
        bias = (1 - 2 * guess) * z3.Abs(mean(guess) - a) <= z3.Abs(eta - guess)
        premises = [
            *(z3.Or(v == 0, v == 1) for v in (a, b, c, d)),
            *(z3.And(v >= 0, 2 * v < 1) for v in (eta, guess)),
        ]
        return premises, z3.And(mean(eta) == a, spread, bias)

    return Using(
        ["linearity of expectation", "Hoeffding's inequality", "the union bound"],
        "Each query gets fresh examples. If only a bound on η is known, run the learner for each guess "
        "on a grid up to that bound, and keep the hypothesis that disagrees least with fresh noisy labels.",
        AllOf(
            Valid(
                statement, scope="the estimate is unbiased, with range 1/(1−2η), and stable under a wrong η"
            ),
            hoeffding("(1/(1 - 2*eta))", 2, "0 <= eta < 1/2"),
            Bound(  # a grid this fine has a guess whose bias is small
                "abs(eta - guess)/(1 - 2*guess) <= tau/2",
                assume=["guess <= most < 1/2", "abs(eta - guess) <= tau*(1 - 2*most)/2"],
            ),
            Bound(  # rates of disagreement, estimated within t, choose almost as well as errors
                "chosen <= best + eps",
                assume=[
                    "eta <= most < 1/2",
                    "0 <= t <= eps*(1 - 2*most)/2",
                    "eta + (1 - 2*eta)*chosen - t <= eta + (1 - 2*eta)*best + t",
                ],
            ),
            disagreement(),
        ),
    )


CLAIMS = [
    Claim(
        "sq.noise-formula.as-printed",
        r"$P_\chi = p_1 \Pr_\eta[\chi = 1 \mid X_1]/(1-2\eta) + \Pr_\eta[\chi = 1, x \in X_2]$.",
        printed(without_eta, {((False, True), False): Fraction(1)}, "one negative point, with χ the label"),
        source="Kearns",
        expected="false",
        erratum=Erratum("slip", "sq.noise-formula"),
    ),
    Claim(
        "sq.noise-formula",
        r"Let $X_1$, of mass $p_1$, be where $\chi$ depends on the label, and $X_2$ the rest. For "
        r"$\eta \ne 1/2$, $P_\chi = p_1(\Pr_\eta[\chi = 1 \mid X_1] - \eta)/(1-2\eta) + \Pr_\eta[\chi = 1, "
        r"x \in X_2]$. The first term is 0 if $p_1 = 0$.",
        recovers(kearns),
        source="Kearns; CS228 Lemma 15.1",
        expected="proved",
        near_miss=recovers(without_eta),
    ),
    Claim(
        "sq.noise-split.as-printed",
        r"For any $\eta$, $P_\chi = p_1(\Pr_\eta[\chi = 1 \mid X_1] - \eta)/(1-2\eta) + "
        r"\Pr_\eta[\chi = 1 \mid X_2]$.",
        printed(
            kearns,
            uniform([((False, True), False), ((True, True), False)]),
            "two negative points: on one χ is the label, and on the other 1",
        ),
        source="CS228 Lemma 15.1",
        expected="false",
        erratum=Erratum("slip", "sq.noise-split"),
    ),
    Claim(
        "sq.noise-split",
        "Conditioned on $X_2$, the last term of the noise formula needs the factor $1 - p_1$. Neither it "
        r"nor $p_1$ depends on $\eta$, and all three quantities are probabilities over noisy examples, or "
        "ratios.",
        recovers(conditional, conditioned=True),
        source="CS228 Lemmas 15.1, 15.2",
        expected="proved",
        near_miss=recovers(kearns, conditioned=True),
    ),
    Claim(
        "sq.noise-tolerance",
        r"SQ learners tolerate random classification noise while $1/(1-2\eta)$ is polynomial. For known "
        r"$\eta$, $((1-\eta)\chi(x,\ell) - \eta\chi(x,1-\ell))/(1-2\eta)$ is unbiased for $P_\chi$, and "
        r"$\ln(2q/\delta)/(2\tau^2(1-2\eta)^2)$ examples per query suffice.",
        noise_tolerance(),
        source="CS228 Prop 14.6; Kearns",
        expected="proved",
        near_miss=noise_tolerance(lambda seen, flipped, eta: (seen - eta) / (1 - 2 * eta)),
    ),
]
