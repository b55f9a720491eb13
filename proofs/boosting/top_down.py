"""Top-down decision trees as boosting."""

from fractions import Fraction
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Bound, Claim, Corroborated, Exhaustive, Using, Valid
from colt_verify.concepts.samples import bits
from colt_verify.learners import top_down_tree
from colt_verify.learners.boosting.weak import Classifier, balanced, stump_learner
from colt_verify.learners.bounds import holds_at
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from .runs import EDGE


def top_down(constant: int = 2) -> Check:
    def split() -> Implication:
        P, N, p, q = z3.Reals("P N p q")
        mass = balanced(
            np.array([P * p, P * (1 - p), N * q, N * (1 - q)]), np.array([True, True, False, False])
        )
        return [P > 0, N > 0], 1 - 2 * (mass[1] + mass[2]) == p - q

    shrink = f"{constant}*gamma^2"
    return Using(
        ["induction", "linearity of finite sums", "the pigeonhole principle"],
        "The test passes the shares p and q of the leaf's positive and negative mass. The largest of the t "
        "terms is L ≥ G/t, so G ≤ t^(−2γ²) passes from t leaves to t + 1.",
        AllOf(
            Bound(
                f"G - L*(1 - sqrt(1 - 4*gamma^2)) <= G*(1 - {shrink}/t)",
                assume=[EDGE, "t >= 1", "0 <= G <= t*L"],
            ),
            Bound("min(P, N) <= 2*sqrt(P*N) <= P + N", assume=["P >= 0", "N >= 0"]),
            Bound("2*sqrt(P*p*N*q) == 2*sqrt(P*N)*sqrt(p*q)", assume=["P > 0", "N > 0", "p >= 0", "q >= 0"]),
            Valid(split, scope="the advantage under the balanced distribution is (p − q)/2"),
            Bound(
                "sqrt(p*q) + sqrt((1 - p)*(1 - q)) <= sqrt(1 - 4*gamma^2)",
                assume=["gamma > 0", "q >= 0", "p <= 1", "p - q >= 2*gamma"],
            ),
            Bound("t^(-c)*(1 - c/t) <= (t + 1)^(-c)", assume=["t >= 1", "0 < c < 1"]),
            Bound("t^(-2*gamma^2) <= eps", assume=[EDGE, "0 < eps < 1", "t >= (1/eps)^(1/gamma^2)"]),
        ),
    )


def tree_is_boosted(n: int, table: int) -> bool:
    """With stumps, and γ the least advantage among the splits that were made."""
    X, y = np.array([bits(x, n) for x in range(1 << n)]), np.array(bits(table, 1 << n)) == 1
    stumps, advantage = stump_learner(X, y), {}

    def weak(p: Any) -> Classifier:
        h = stumps(p)
        advantage[id(h)] = h, Fraction(1, 2) - p[h(X) != y].sum()
        return h

    tree = top_down_tree(X, y, 1 + n, weak=weak, exact=True)
    gamma = min((advantage[id(h)][1] for _, h in tree.splits), default=0)
    G = " + ".join(f"2*sqrt({P * N})" for P, N in tree.masses)
    bounded = holds_at(f"{G} <= t^(-2*gamma^2)", t=len(tree.masses), gamma=gamma)
    return bounded and Fraction(int(np.sum(tree(X) != y)), 1 << n) == tree.error


CLAIMS = [
    Claim(
        "boosting.top-down",
        r"Splitting the leaf with the largest term of $G = \sum 2\sqrt{PN}$ by a hypothesis with advantage "
        r"$\gamma$ on its balanced distribution shrinks that term by $\sqrt{1-4\gamma^2}$. So $t$ leaves "
        r"have error at most $G \le t^{-2\gamma^2}$, and $(1/\epsilon)^{1/\gamma^2}$ leaves suffice.",
        Corroborated(
            top_down(),
            Exhaustive(
                lambda n: ({"n": n, "table": table} for table in range(1 << (1 << n))),
                tree_is_boosted,
                sizes=range(1, 4),
                scope="every function of up to {n} variables, with stumps",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=top_down(constant=3),
    ),
]
