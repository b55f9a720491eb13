"""Bounds on the growth function and on Φ."""

import z3

from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Corroborated, Instance, Using
from colt_verify.suite.claim import Claim, Erratum
from colt_verify.suite.solver_checks import Implication, Valid

from .sets import Sets, on_all_classes, thresholds, vc

PHI = "sum(binomial(m, i), i, 0, d)"


def labelings_need_their_own_concepts() -> Implication:
    s = Sets()
    S, c, a, b = z3.Consts("S c a b", s.set)
    return [s.agree(c, a, on=S), s.agree(c, b, on=S)], s.agree(a, b, on=S)


def below_a_power(least: int) -> Bound:
    return Bound(f"{PHI} <= m^d", assume=[f"m >= d >= {least}"], integers="m,d")


def exponential(base: str) -> Bound:
    middle = "(1 + d/m)^m"
    return Bound(f"(d/m)^d*{PHI} <= {middle} <= {base}^d", assume=["m >= d >= 1"], integers="m,d")


CLAIMS = [
    Claim(
        "vc.basic",
        r"A class $C$ gives at most $2^m$ labelings to $m$ points, and has dimension $d \le \log_2 |C|$.",
        Corroborated(
            Using(
                ["the product rule", "the pigeonhole principle"],
                "There are 2^m labelings of m points. On a shattered set each has its own concept.",
                AllOf(
                    Valid(labelings_need_their_own_concepts, scope="a concept gives a set only one labeling"),
                    Bound("d <= log2(C)", assume=["2^d <= C"]),
                ),
            ),
            on_all_classes(lambda concepts, n: 1 << vc(concepts, n) <= len(concepts) <= 1 << n),
        ),
        source="Kearns",
        expected="proved",
        near_miss=on_all_classes(lambda concepts, n: 1 << vc(concepts, n) < len(concepts), sizes=[3]),
    ),
    Claim(
        "vc.phi-exponential.as-printed",
        r"$\Phi_d(m) \le (em/d)^d$ for all $m, d \ge 1$.",
        Bound(f"{PHI} <= (e*m/d)^d", assume=["m >= 1", "d >= 1"], integers="m,d"),
        source="CS228 Prop 9.4",
        expected="false",
        erratum=Erratum("missing condition", "vc.phi-exponential"),
    ),
    Claim(
        "vc.phi-exponential",
        r"For $m \ge d \ge 1$, $(d/m)^d \, \Phi_d(m) \le (1 + d/m)^m \le e^d$.",
        exponential("e"),
        source="CS228 Lemma 10.2",
        expected="proved",
        near_miss=exponential("2.7"),
    ),
    Claim(
        "vc.phi-power.as-printed",
        r"A class of VC dimension $d$ gives at most $m^d$ labelings to $m \ge d$ points.",
        Instance(
            {"m": 1},
            lambda m, d, labelings: labelings <= m**d,
            measure=lambda m: {"d": vc(thresholds(m), m), "labelings": len(thresholds(m))},
            scope="thresholds on m points have m + 1 labelings",
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("missing condition", "vc.phi-power"),
    ),
    Claim(
        "vc.phi-power",
        r"$\Phi_d(m) \le m^d$ for $m \ge d \ge 2$, and $\Phi_d(m) \le m^d + 1$ always.",
        AllOf(below_a_power(2), Bound(f"{PHI} <= m^d + 1", assume=["m >= 0", "d >= 0"], integers="m,d")),
        source="Kearns",
        expected="proved",
        near_miss=below_a_power(1),
    ),
]
