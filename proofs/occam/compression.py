"""Hypotheses that are shorter than their sample."""

from fractions import Fraction
from functools import partial

import z3

from colt_verify import Claim, Corroborated, Derivation, Erratum, Exhaustive, FailureBound, Instance
from colt_verify.learners.bounds import holds_at, rounded
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import formula, term

from ..common.cube import all_positive, memorize
from ..common.sample_size import by_occam

BETAS = [Fraction(0), Fraction(1, 2), Fraction(99, 100)]

HALF = ["0 < eps < 1", "0 < delta <= 1/2"]


def compression(proof: Proof, factor: int, extra_bits: int) -> Expr:
    """A class of 2^(a·m^β + extra_bits) hypotheses, and m ≥ ((factor·a/ε)·ln(1/δ))^(1/(1−β))."""
    at = dict(zip(names := ["a", "beta", "eps", "delta", "m"], z3.Reals(names), strict=True))
    A, b = term(f"({factor}*a/eps)*ln(1/delta)", **at), term("a*m^beta", **at)
    large = "m >= A^(1/(1-beta))"
    proof.assume(*(formula(text, A=A, **at) for text in [*HALF, "a >= 1", "0 <= beta < 1", "m > 0", large]))
    proof.lemma("2*ln(1/delta) >= 1", "0 < delta <= 1/2", **at)
    proof.lemma("m >= A*m^beta and m^beta >= 1", "A >= 1", "0 <= beta < 1", large, A=A, **at)
    proof.have("The sample outgrows the hypotheses", formula("A >= 1", A=A))
    enough = f"eps*m >= {factor}*b*ln(1/delta)"
    proof.have(f"With b = a·m^β, {enough}", formula(f"b >= 1 and {enough}", b=b, **at))
    return proof.lemma(f"2^(b + {extra_bits})*(1-eps)^m <= delta", *HALF, "b >= 1", enough, b=b, **at).arg(1)


def compression_learns(factor: int, extra_bits: int = 0) -> Check:
    size = f"(({factor}*a/eps)*ln(1/delta))^(1/(1-beta))"
    bits = f"a*m^beta + {extra_bits}".removesuffix(" + 0")
    return Corroborated(
        by_occam(
            Derivation(
                partial(compression, factor=factor, extra_bits=extra_bits),
                scope=f"2^({bits})*(1-eps)^m <= delta for all a >= 1, 0 <= beta < 1, delta <= 1/2 and m >= "
                f"{size}",
            )
        ),
        Exhaustive(
            lambda a: (
                {"a": a, "beta": beta, "eps": Fraction(1, 10), "delta": Fraction(1, 2)} for beta in BETAS
            ),
            lambda **at: holds_at(
                f"({bits})*ln(2) + m*ln(1-eps) <= ln(delta)", **at, m=rounded("ceil", size, at)
            ),
            sizes=[1, 2],
            scope="the least such m, for a up to {n} and beta = 0, 1/2 and 0.99",
        ),
    )


def memorized(n: int, m: int) -> Case:
    h = memorize(all_positive(n).sample(range(m)))  # distinct points are its best case
    return {"size": sum(term.size for term in h.terms), "error": all_positive(n).error(h)}


CLAIMS = [
    Claim(
        "occam.sample-size.as-printed",
        r"If $|H| = 2^a$ with $a = n^\alpha$, then $(a/\epsilon)\log(1/\delta)$ examples suffice, for every "
        r"$\delta$ up to 1.",
        FailureBound(
            memorize,
            all_positive(3),
            "(a/eps)*log2(1/delta)",
            depends_on="set",
            values={"a": [8], "eps": ["1/4"], "delta": ["9/10"]},
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("missing condition", "occam.sample-size"),
    ),
    Claim(
        "occam.sample-size",
        r"Compression implies learning. If $\lg|H_m| \le a m^\beta$ with $a \ge 1$ and $0 \le \beta < 1$, "
        r"and $\delta \le 1/2$, then $m \ge ((2a/\epsilon)\ln(1/\delta))^{1/(1-\beta)}$ gives "
        r"$|H_m|(1-\epsilon)^m \le \delta$.",
        compression_learns(factor=2),
        source="Kearns",
        expected="proved",
        near_miss=compression_learns(factor=1),
    ),
    Claim(
        "occam.compression.as-printed",
        "Finding a consistent hypothesis of size $m^{99}$ is enough to learn.",
        Instance(
            {"n": 10, "m": 20},
            lambda n, m, size, error: size > m**99 or error <= Fraction(1, 2),
            measure=memorized,
            scope="for the target 1 under the uniform distribution, the DNF that lists the sample is that "
            "small, yet errs at least this much; n ≥ lg m + 2 defeats any m",
        ),
        source="CS228 §5.2",
        expected="false",
        erratum=Erratum("slip", "occam.compression"),
    ),
    Claim(
        "occam.compression",
        "Finding consistent hypotheses of $a m^{0.99}$ bits, with $a$ polynomial in $n$ and the target's "
        "size, is PAC learning: there are fewer than $2^{a m^{0.99} + 1}$ of them, so for "
        r"$\delta \le 1/2$, $((4a/\epsilon)\ln(1/\delta))^{100}$ examples suffice.",
        compression_learns(factor=4, extra_bits=1),
        source="CS228 §5.2",
        expected="proved",
        near_miss=compression_learns(factor=1, extra_bits=1),
    ),
]
