"""What a sample can and cannot say about unseen points."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import comb, log2

from colt_verify import Bound, Claim, Erratum, Exhaustive, Instance
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check

from ..common.sample_size import by_occam


def no_free_lunch(allowed: Callable[[int], bool] = lambda f: True) -> Check:
    def cases(N: int) -> Iterator[Case]:
        return ({"N": N, "m": m, "labels": labels} for m in range(N + 1) for labels in range(1 << m))

    def holds(N: int, m: int, labels: int) -> bool:
        left = [f for f in filter(allowed, range(1 << N)) if f % (1 << m) == labels]
        balanced = [f for f in left if 2 * f.bit_count() == N]
        to_come = N // 2 - labels.bit_count()
        count = comb(N - m, to_come) if N % 2 == 0 and to_come >= 0 else 0
        votes = ({sum(f >> x & 1 for f in functions) for x in range(m, N)} for functions in (left, balanced))
        return len(left) == 2 ** (N - m) and len(balanced) == count and all(len(v) <= 1 for v in votes)

    scope = "every labeling of the first m of up to {n} points"
    return Exhaustive(cases, holds, sizes=range(1, 11), deep=[11, 12], scope=scope)


def short_program(bits: int) -> Check:
    return by_occam(Bound(f"(3/4)^300 < 2^(-120) and 2^{bits}*(3/4)^300 < 2^(-20)"))


CLAIMS = [
    Claim(
        "pac.no-free-lunch",
        "Labels on $m$ of $N$ points leave $2^{N-m}$ functions. If half of all points are positive and $p$ "
        r"positives were seen, they leave $\binom{N-m}{N/2-p}$. Either way all unseen points look alike.",
        no_free_lunch(),
        source="CS228 Ex 1.1",
        expected="checked",
        near_miss=no_free_lunch(allowed=lambda f: f & f + 1 == 0),  # only thresholds
    ),
    Claim(
        "pac.short-program.as-printed",
        "$(3/4)^{300} = 2^{-120}$.",
        Instance(
            {"m": 300},
            lambda m, **_: Fraction(3, 4) ** m == Fraction(1, 2**120),
            measure=lambda m: {"exponent": f"{m * log2(3 / 4):.2f}"},
            scope="the power of 2 is smaller, which does no harm",
        ),
        source="CS228 Thm 1.2 proof",
        expected="false",
        erratum=Erratum("slip", "pac.short-program"),
    ),
    Claim(
        "pac.short-program",
        "$(3/4)^{300} < 2^{-120}$. So among $2^{100}$ hypotheses, one with error at least $1/4$ fits 300 "
        "examples with probability below $2^{-20}$.",
        short_program(bits=100),
        source="CS228 Thm 1.2, §1.3",
        expected="proved",
        near_miss=short_program(bits=105),
    ),
    Claim(
        "pac.exp-inequality",
        "$1 - x < e^{-x}$ for $x > 0$.",
        Bound("1 - x < exp(-x)", assume=["x > 0"]),
        source="CS228 §2.1",
        expected="proved",
        near_miss=Bound("1 - x < exp(-x)", assume=["x >= 0"]),
    ),
]
