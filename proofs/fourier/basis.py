"""The characters are an orthonormal basis. The proofs run the step of the fast transform."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Claim, Corroborated, Derivation, Exhaustive, Using, Valid
from colt_verify.learners import walsh_hadamard
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.queries.fourier import butterfly, character
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import LENGTH, as_real, subsets, vectors

Step = Callable[[Any, Any], tuple[Any, Any]]


def functions(n: int) -> Iterator[Case]:
    return ({"f": np.array(values)} for values in product((1, -1), repeat=1 << n))


@cache
def characters(n: int) -> Any:
    return np.array([[character(z, x) for x in range(1 << n)] for z in range(1 << n)])


def basis(step: Step = butterfly) -> Check:
    def one_more_variable(proof: Proof) -> Expr:
        """Over the points of n variables: two characters, and the two halves of a function of n + 1.
        Over the characters: their values at one point, and the coefficients of the two halves.
        """
        chi, psi, f0, f1, at_x, a0, a1 = vectors("chi psi f0 f1 at_x a0 a1")
        transform = step(total(f0 * chi), total(f1 * chi))
        alpha = [value / 2 for value in step(a0, a1)]
        facts = []
        for y, z in product((0, 1), repeat=2):
            inner = sum(total(character(y, x) * chi * character(z, x) * psi) for x in (0, 1))
            facts.append(inner == 2 * (y == z) * total(chi * psi))
        for b in (0, 1):
            facts.append(total((f0 + character(b, 1) * f1) * chi) == transform[b])
            expansion = sum(total(alpha[z] * character(z, b) * at_x) for z in (0, 1))
            facts.append(expansion == total((a0, a1)[b] * at_x))
        return proof.termwise("Split each sum at the new variable", *facts)

    return Using(
        ["induction"],
        "Induction on n. Without variables, the only character is 1 and f is its own coefficient.",
        Derivation(
            one_more_variable,
            scope="one more variable keeps the characters orthonormal, and a step of the fast transform "
            "gives coefficients that restore f",
        ),
    )


def transform_is_orthogonal(n: int) -> bool:
    H, unit = characters(n), np.eye(1 << n, dtype=int)
    return np.array_equal(list(map(walsh_hadamard, unit)), H) and np.array_equal(H @ H, unit << n)


def one_bit() -> Implication:
    u, y, other = z3.Bools("u y other")
    chi = [z3.If(z3.And(u, x), -1, 1) for x in (y, other, z3.Xor(y, other))]
    return [], chi[0] * chi[1] == chi[2]


CHARACTERS_MULTIPLY = Valid(one_bit, scope="χ_u(y)·χ_u(y′) = χ_u(y⊕y′), bit by bit")


def correlation(penalty: int = 1) -> Check:
    def pointwise() -> Implication:
        f, h = z3.Reals("f h")
        return [f * f == 1, h * h == 1], f * h == as_real(f == h) - penalty * as_real(f != h)

    return Using(
        ["linearity of expectation"],
        "Average over x.",
        Valid(pointwise, scope="fh = [f = h] − [f ≠ h] at each point"),
    )


def parseval(step: Step = butterfly) -> Check:
    def script(proof: Proof) -> Expr:
        (a, b), (positive,) = vectors("a b"), subsets("positive")
        s, d = step(a, b)
        sign = where(positive, 1, -1)
        doubles = total(s * s) + total(d * d) == 2 * total(a * a) + 2 * total(b * b)
        return proof.termwise(
            "Pair the points that differ in one variable", doubles, total(sign * sign) == LENGTH
        )

    return Using(
        ["induction"],
        "After all n steps the table holds 2^n·α, and its sum of squares is 2^n·Σf².",
        AllOf(
            Derivation(script, scope="each step of the fast transform doubles the sum of squares"),
            basis(step),
        ),
    )


CLAIMS = [
    Claim(
        "fourier.basis",
        r"The characters $\chi_z$ are orthonormal, and every real function on the cube is "
        r"$\sum_z \alpha_z\chi_z$.",
        Corroborated(
            basis(),
            Exhaustive(
                lambda n: [{"n": n}],
                transform_is_orthogonal,
                sizes=range(7),
                scope="the fast transform for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=basis(lambda a, b: (a + b, b - a)),
    ),
    Claim(
        "fourier.correlation",
        r"For $\pm 1$ functions, $\langle f,h \rangle = \Pr[f = h] - \Pr[f \ne h]$.",
        correlation(),
        source="Kearns",
        expected="proved",
        near_miss=correlation(penalty=0),
    ),
    Claim(
        "fourier.parseval",
        r"$\sum_z \alpha_z^2 = E[f^2]$, which is 1 if $f$ is $\pm 1$-valued.",
        Corroborated(
            parseval(),
            Exhaustive(
                functions,
                lambda f: sum(walsh_hadamard(f) ** 2) == len(f) ** 2,
                sizes=range(4),
                scope="all ±1 functions for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=parseval(lambda a, b: (a + b, a)),
    ),
]
