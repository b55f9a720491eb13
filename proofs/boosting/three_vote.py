"""The recursive majority of three."""

from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Bound, Claim, Corroborated, Exhaustive, Using, Valid
from colt_verify.learners import three_way_vote
from colt_verify.learners.boosting.three_vote import amplified
from colt_verify.learners.boosting.weak import Classifier, balanced
from colt_verify.solvers.smt import real
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from .runs import EDGE, LABELS, ROWS, D, scripted


def three_vote(bound: Callable[[Any], Any] = amplified) -> Check:
    def regions() -> Implication:
        p = np.array(z3.Reals("both_right second_wrong first_wrong both_wrong"))
        b1, b3 = p[2] + p[3], z3.Real("beta3")
        _, a, _, b = balanced(p, np.array([False, False, True, True]))
        formula = 2 * b1 * b + b3 * (2 * (1 - b1) * a + b1 * (1 - 2 * b))
        conclusion = z3.And(
            p[3] + b3 * (p[1] + p[2]) == formula, *(z3.And(v >= 0, 2 * v <= 1) for v in (a, b))
        )
        return [*(mass >= 0 for mass in p), p.sum() == 1, b1 > 0, b1 < 1], conclusion

    def largest() -> Implication:
        a, b, b1, b3, beta = z3.Reals("a b beta1 beta3 beta")
        error = 2 * b1 * b + b3 * (2 * (1 - b1) * a + b1 * (1 - 2 * b))
        tight = z3.Implies(z3.And(b1 == beta, a + b == beta, b3 == beta), error == bound(beta))
        premises = [
            *(v >= 0 for v in (a, b, b1, b3)),
            *(v <= beta for v in (b1, a + b, b3)),
            beta <= 1,
            2 * a <= 1,
            2 * b <= 1,
        ]
        return premises, z3.And(error <= bound(beta), tight)

    return AllOf(
        Valid(regions, scope="the majority's error is the stated formula, under every distribution"),
        Valid(largest, scope="it is at most 3β² − 2β³, with equality if all three errors are β"),
    )


def majority_is_amplified(hypotheses: tuple[tuple[int, ...], ...]) -> bool:
    errors, script = [], scripted(hypotheses)

    def weak(p: Any) -> Classifier:
        errors.append(p[(h := script(p))(ROWS) != LABELS].sum())
        return h

    vote = three_way_vote(ROWS, LABELS, 1, weak=weak, weights=D, exact=True)
    return bool(D[vote(ROWS) != LABELS].sum() <= amplified(max(errors)))


def recursion(growth: Fraction = Fraction(11, 8)) -> Check:
    def steps() -> Implication:
        beta, worse = z3.Reals("beta worse")
        gains = z3.Implies(4 * beta >= 1, 1 - 2 * amplified(beta) >= real(growth) * (1 - 2 * beta))
        squares = 3 * amplified(beta) <= (3 * beta) * (3 * beta)
        orderly = z3.And(amplified(beta) >= 0, amplified(beta) <= amplified(worse), amplified(beta) <= beta)
        return [beta >= 0, beta <= worse, 2 * worse <= 1], z3.And(gains, squares, orderly)

    return Using(
        ["induction"],
        "The advantage grows until the error is 1/4. From there 3β starts at 3/4 or less, and is squared.",
        AllOf(
            Valid(steps, scope="a level multiplies an advantage below 1/4 by 11/8, and at least squares 3β"),
            Bound("gamma*(11/8)^k >= 1/4", assume=[EDGE, "k >= ln(1/(4*gamma))/ln(11/8)"]),
            Bound("(3/4)^(2^k) <= eps", assume=["0 < eps <= 1/2", "k >= log2(ln(1/eps)/ln(4/3))"]),
            Bound("3^k <= 3*x^4", assume=["x >= 1", "k <= ln(x)/ln(11/8) + 1"]),
            Bound("3^k <= 3*x^2", assume=["x >= 1", "k <= log2(x) + 1"]),
        ),
    )


CLAIMS = [
    Claim(
        "boosting.three-vote",
        "The majority of three errs with probability "
        r"$2\beta_1 b + \beta_3(2(1-\beta_1)a + \beta_1(1-2b))$, where $a$ and $b$ are the error masses of "
        r"$h_2$ where $h_1$ is right and wrong. If each error is at most $\beta$, this is at most "
        r"$3\beta^2 - 2\beta^3$, with equality if all three are $\beta$.",
        Corroborated(
            three_vote(),
            Exhaustive(
                lambda _: (
                    {"hypotheses": h}
                    for h in product(
                        [(1, 0, 1, 1), (0, 1, 1, 1), (0, 0, 0, 1), (0, 0, 1, 0), (1, 1, 1, 1)], repeat=3
                    )
                ),
                majority_is_amplified,
                sizes=(4,),
                scope="all triples from 5 hypotheses on {n} weighted examples",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=three_vote(lambda beta: 2 * beta * beta),
    ),
    Claim(
        "boosting.recursion",
        r"From $1/2 - \gamma$, the map $\beta \mapsto 3\beta^2 - 2\beta^3$ reaches $\epsilon \le 1/2$ "
        r"within depth $\max(0, \lceil \log_{11/8}(1/(4\gamma)) \rceil) + \lceil \log_2 "
        r"\log_{4/3}(1/\epsilon) \rceil$, so the number of hypotheses is polynomial in $1/\gamma$ and "
        r"$\ln(1/\epsilon)$.",
        recursion(),
        source="Kearns",
        expected="proved",
        near_miss=recursion(Fraction(7, 5)),
    ),
]
