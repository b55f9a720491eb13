"""Bounds on the growth function and on Φ."""

from functools import partial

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


def powers_differ_by_one() -> Implication:
    """(m−1)^k + 1 ≤ m^k, for m ≥ 1: it is an equation at k = 1, and this is the step."""
    m, smaller, larger = z3.Reals("m smaller larger")
    return [m >= 1, smaller >= 0, smaller + 1 <= larger], (m - 1) * smaller + 1 <= m * larger


def power_step(least: int = 2) -> Implication:
    """d ≥ 2. The recurrence adds Φ_d(m−1) and Φ_{d−1}(m−1); the powers are (m−1)^(d−1) and m^(d−1)."""
    m, smaller, larger, same, lower = z3.Reals("m smaller larger same lower")
    hypothesis = [same <= (m - 1) * smaller + 1, lower <= smaller + 1]
    return [m >= least, smaller >= 0, smaller + 1 <= larger, *hypothesis], same + lower <= m * larger


def power_edges() -> Implication:
    """The steps for d = 1, where Φ_0 = 1, and for m = 1, where Φ_d(0) = 1."""
    m, before, same, lower = z3.Ints("m before same lower")
    return [before <= (m - 1) + 1, same == 1, lower == 1], z3.And(before + 1 <= m + 1, same + lower <= 1 + 1)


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
        Using(
            ["induction"],
            "Use induction on m for the second bound, which is plain where d = 0 or m = 0. "
            "For m, d ≥ 2 the step gives the first bound.",
            AllOf(
                Valid(powers_differ_by_one, scope="(m−1)^k + 1 ≤ m^k for all m, k ≥ 1"),
                Valid(power_edges, scope="the bound m^d + 1 is kept where d = 1 or m = 1"),
                Valid(power_step, scope="the bounds for m − 1 give Φ_d(m) ≤ m^d, for all m, d ≥ 2"),
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=Valid(partial(power_step, 1), scope="the step to Φ_d(m) ≤ m^d, from m = 1 on"),
    ),
]
