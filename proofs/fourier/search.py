"""The search for large coefficients, prefix by prefix."""

from functools import cache
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Claim, Derivation, Exhaustive, Using
from colt_verify.learners import walsh_hadamard
from colt_verify.learners.arithmetic import total
from colt_verify.learners.queries.fourier import prefix_search
from colt_verify.solvers.smt import Expr
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import as_real, vectors

from .basis import CHARACTERS_MULTIPLY, characters, functions, parseval


def search(survivors: int = 1) -> Check:
    def level(proof: Proof) -> Expr:
        (B,), theta = vectors("B"), z3.Real("theta")
        proof.assume(theta > 0, B >= 0, total(B) == 1)
        kept = total(as_real(theta * theta <= B))
        proof.termwise("Each survivor weighs θ²", survivors * theta * theta * kept <= total(B))
        return survivors * theta * theta * kept <= 1

    def extensions(proof: Proof) -> Expr:
        (alpha,), theta = vectors("alpha"), z3.Real("theta")
        proof.assume(theta > 0)
        proof.within_sum("B(u) includes the square of each extension's coefficient", alpha * alpha)
        large = z3.Abs(alpha) >= theta
        return z3.And(
            z3.Implies(large, total(alpha * alpha) >= theta * theta),
            large == (alpha * alpha >= theta * theta),
        )

    return Using(
        ["independence", "linearity of expectation"],
        "The α_uv are the coefficients of g(x) = E_y[f(y,x)χ_u(y)], so B(u) = E[g²] by Parseval's identity, "
        "and g(x)² is an expectation over independent y and y′. The B(u) of one level sum to 1.",
        AllOf(
            Derivation(level, scope="at most 1/θ² prefixes of a level survive"),
            Derivation(
                extensions, scope="all prefixes of a large coefficient survive, and no small one does"
            ),
            CHARACTERS_MULTIPLY,
            parseval(),
        ),
    )


def search_is_exact(f: Any) -> bool:
    n, alpha = len(f).bit_length() - 1, walsh_hadamard(f)  # in units of 2^−n

    @cache
    def weight(u: int, k: int) -> int:
        """4^n·E[f(y,x)·f(y′,x)·χ_u(y⊕y′)]."""
        rows, y = f.reshape(-1, 1 << k), np.arange(1 << k)
        return int(np.sum(rows.T @ rows * characters(k)[u][y[:, None] ^ y])) << (n - k)

    prefixes = [(u, k) for k in range(n + 1) for u in range(1 << k)]
    searches = {theta: prefix_search(weight, n, theta**2) for theta in range(1, len(f) + 1)}
    return all(weight(u, k) == sum(alpha[u :: 1 << k] ** 2) for u, k in prefixes) and all(
        set(levels[n]) == set(np.flatnonzero(abs(alpha) >= theta))
        and max(map(len, levels)) * theta**2 <= 4**n
        for theta, levels in searches.items()
    )


CLAIMS = [
    Claim(
        "fourier.prefix-search",
        r"The weight $B(u) = \sum_v \alpha_{uv}^2$ is $E[f(y,x)f(y',x)\chi_u(y \oplus y')]$, which "
        r"membership queries estimate. Keeping the prefixes with $B(u) \ge \theta^2$ keeps at most "
        r"$1/\theta^2$ of each length, and ends with exactly the $z$ that have $|\alpha_z| \ge \theta$.",
        AllOf(
            search(),
            Exhaustive(functions, search_is_exact, sizes=range(1, 4), scope="all ±1 functions for n ≤ {n}"),
        ),
        source="Kearns",
        expected="checked",
        near_miss=search(survivors=2),
    ),
]
