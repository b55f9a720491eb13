"""How many examples no learner can do without, and how many estimate every loss."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import ceil, comb

import z3

from colt_verify.learners.bounds import holds_at
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Exhaustive, Instance, Using
from colt_verify.suite.claim import Claim, Erratum
from colt_verify.suite.solver_checks import Implication, Valid

from .sets import vc


def learning_constants(m: int, eps: Fraction, n: int = 3) -> Case:
    """The learner repeats the first label. It fails under no distribution if it never errs at any point."""
    concepts = [0, (1 << n) - 1]
    runs = product(concepts, product(range(n), repeat=m), range(n))
    return {"d": vc(concepts, n), "errors": sum(c >> draws[0] & 1 != c >> x & 1 for c, draws, x in runs)}


def a_target_or_its_twin_fails() -> Implication:
    """The twin has the other label on each unseen rare point, so the learner errs there on one of the two."""
    rare, unseen, wrong, eps = z3.Reals("rare unseen wrong eps")
    each = 8 * eps / rare
    premises = [rare >= 1, eps > 0, 8 * eps <= 1, unseen > rare / 4]
    return premises, z3.And(rare * each <= 1, z3.Or(wrong * each > eps, (unseen - wrong) * each > eps))


def guessing_fails(divisor: int) -> Exhaustive:
    """With the most examples below d/(divisor·ε), by the Markov chain on the number of unseen points."""

    def holds(d: int, eps: Fraction) -> bool:
        rare, m = d - 1, ceil(d / (divisor * eps)) - 1
        hit, whole = (8 * eps / rare).as_integer_ratio()
        unseen = [0] * rare + [1, 0]
        for _ in range(m):
            unseen = [unseen[u] * (whole - u * hit) + unseen[u + 1] * (u + 1) * hit for u in range(d)] + [0]
        tails = (Fraction(sum(comb(u, w) for w in range(rare // 8 + 1, u + 1)), 1 << u) for u in range(d))
        return bool(6 * sum(unseen[u] * tail for u, tail in enumerate(tails)) >= whole**m)

    return Exhaustive(
        lambda d: ({"d": d, "eps": Fraction(1, k)} for k in (8, 20, 64)),
        holds,
        sizes=range(2, 41),
        deep=range(41, 101),
        scope="exact failure probabilities for d up to {n}",
    )


def deviations(rate: int) -> Exhaustive:
    """Two hypotheses, each a loss on three equally likely points, against 2|H|·exp(−rate·m·ε²)."""
    tables = [(0, 0, 2), (0, 2, 2), (2, 1, 0), (1, 2, 0)]  # in halves

    def cases(m: int) -> Iterator[Case]:
        return ({"H": H, "m": m, "eps": Fraction(k, 8)} for H in combinations(tables, 2) for k in (1, 2, 3))

    def holds(H: Sequence[Sequence[int]], m: int, eps: Fraction) -> bool:
        far = sum(
            comb(m, i) * comb(m - i, j)
            for i in range(m + 1)
            for j in range(m - i + 1)
            if max(abs(3 * (i * a + j * b + (m - i - j) * c) - m * (a + b + c)) for a, b, c in H)
            > 6 * m * eps
        )
        return holds_at(f"p <= 2*H*exp(-{rate}*m*eps^2)", p=Fraction(far, 3**m), H=len(H), m=m, eps=eps)

    return Exhaustive(cases, holds, sizes=[1, 4, 12, 30], deep=[100], scope="on 3 points, up to m = {n}")


CLAIMS = [
    Claim(
        "vc.lower-bound.as-printed",
        r"For every class of dimension $d$, confidence $13/14$ needs $d/(32 \varepsilon)$ examples.",
        Instance(
            {"m": 1, "eps": Fraction(1, 64)},
            lambda m, eps, d, errors: errors > 0 or m >= d / (32 * eps),
            measure=learning_constants,
            scope="the two constant functions are learned exactly from one example",
        ),
        source="CS228 Thm 9.6",
        expected="false",
        erratum=Erratum("missing condition", "vc.lower-bound"),
    ),
    Claim(
        "vc.lower-bound",
        r"For $d \ge 2$ and $\varepsilon \le 1/8$, any learner with $m < d/(32 \varepsilon)$ examples has "
        r"error above $\varepsilon$ with probability at least $1/6$, for some target and distribution.",
        AllOf(
            Using(
                ["Markov's inequality", "linearity of expectation", "the law of total expectation"],
                "Give d − 1 rare points of a shattered set the mass 8ε/(d − 1) each and the last one the "
                "rest, and label them at random. At most 8εm rare points are seen on average, so Markov's "
                "inequality bounds the chance of seeing 3/4 of them. Otherwise the learner fails on a target "
                "or on its twin, which gives the same sample. Some target is as bad as the average.",
                AllOf(
                    Valid(
                        a_target_or_its_twin_fails,
                        scope="with over 1/4 of the rare points unseen, a target or its twin errs above ε",
                    ),
                    Bound(
                        "(1 - 8*eps*m/(3/4*(d-1)))/2 >= 1/6",
                        assume=["d >= 2", "0 < eps <= 1/8", "0 <= m < d/(32*eps)"],
                    ),
                ),
            ),
            guessing_fails(32),
        ),
        source="CS228 Thm 9.6",
        expected="checked",
        near_miss=guessing_fails(4),
    ),
    Claim(
        "vc.uniform-convergence",
        r"For a finite class $H$ and losses in $[0, 1]$, some hypothesis's true and sample losses differ by "
        r"more than $\varepsilon$ with probability at most $2 |H| \exp(-2 m \varepsilon^2)$.",
        AllOf(
            Using(
                ["Hoeffding's lemma", "independence", "Markov's inequality", "the union bound"],
                "For one hypothesis and one direction let Z be the sum of the m centered losses. Then "
                "E exp(λZ) ≤ exp(λ²/8)^m, and Pr[Z ≥ mε] is at most that over exp(λmε). Take λ = 4ε, and "
                "add the 2|H| cases.",
                Bound(
                    "2*H*exp((4*eps)^2/8)^m/exp(4*eps*m*eps) <= 2*H*exp(-2*m*eps^2)",
                    assume=["H >= 1", "m >= 1", "eps > 0"],
                    integers="H,m",
                ),
            ),
            deviations(rate=2),
        ),
        source="CS228 Def 19.2; Kearns",
        expected="checked",
        near_miss=deviations(rate=4),
    ),
]
