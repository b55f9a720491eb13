"""Rademacher complexity, and the concentration that turns it into a generalization bound."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, combinations, product
from math import comb
from operator import mul

import z3

from colt_verify import (
    AllOf,
    Bound,
    Claim,
    Corroborated,
    Derivation,
    Erratum,
    Exhaustive,
    Instance,
    Using,
    Valid,
)
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.bounds import holds_at
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import LENGTH, as_real, subsets, vectors

Signs = tuple[int, ...]


@cache
def complexity(F: tuple[Signs, ...], S: tuple[int, ...]) -> Fraction:
    """R_S(F), from its definition."""
    rows = {tuple(f[x] for x in S) for f in F}
    best = (max(sum(map(mul, sigma, row)) for row in rows) for sigma in product((1, -1), repeat=len(S)))
    return Fraction(sum(best), len(S) << len(S))


def classes(n: int) -> Iterator[tuple[Signs, ...]]:
    functions = list(product((1, -1), repeat=n))
    return (F for size in range(1, len(functions) + 1) for F in combinations(functions, size))


def unit_range(largest: int = 1) -> Check:
    def script(proof: Proof) -> Expr:
        (f,), (positive,) = vectors("f"), subsets("positive")
        sigma = where(positive, 1, -1)
        proof.assume(f >= -1, f <= largest)
        fit, misfit = total(sigma * f), 1 - sigma * f
        proof.termwise("Signs cancel against their opposites", fit + total(-sigma * f) == 0)
        proof.termwise(
            "Compare with a perfect fit", total(misfit) == LENGTH - fit, total(sigma * sigma) == LENGTH
        )
        proof.within_sum("No point fits better than perfectly", misfit)
        return z3.And(fit <= LENGTH, z3.Implies(fit == LENGTH, f == sigma))

    return Using(
        ["linearity of expectation"],
        "The supremum is at least the correlation of one fixed f, whose mean is 0. A ±1 class has finitely "
        "many labelings, so the mean is 1 iff each σ is one of them: the points are distinct and shattered.",
        Derivation(
            script, scope="for every m, the correlation of f with σ is at most 1, and 1 only if f = σ"
        ),
    )


def one_iff_shattered(F: tuple[Signs, ...], S: tuple[int, ...]) -> bool:
    shattered = len({tuple(f[x] for x in S) for f in F}) == 1 << len(S)
    return 0 <= complexity(F, S) <= 1 and (complexity(F, S) == 1) == shattered


def all_subsets(points: int, m: int, delta: Fraction) -> Case:
    """The best set collects the positive signs; fewer if points repeat. The unseen set fits the target 0."""
    return {
        "R": Fraction(sum(k * comb(m, k) for k in range(m + 1)), m << m),
        "error": 1 - Fraction(m, points),
    }


# McDiarmid's bound for a function that each of m examples moves by at most 1/m.
DEVIATION = Bound(
    "exp(-2*t^2/(m*(1/m)^2)) == delta", assume=["m >= 1", "0 < delta < 1", "t == sqrt(ln(1/delta)/(2*m))"]
)


def generalization(share: int = 1) -> Check:
    def losses() -> Implication:
        y, h, sigma = z3.Reals("y h sigma")
        loss, values = as_real(h != y), (h + 1) / 2
        halves = [
            2 * share * sigma * loss == sigma + (-sigma * y) * h,
            2 * sigma * values == sigma + sigma * h,
        ]
        return [y * y == 1, h * h == 1, sigma * sigma == 1], z3.And(*halves, (sigma * y) * (sigma * y) == 1)

    return Using(
        ["the symmetrization lemma", "McDiarmid's inequality", "linearity of expectation"],
        "The signs −σ_i·y_i are uniform too, so the losses have complexity R_m/2, as has H with 0/1 values. "
        "So the largest gap between true and sample error has mean at most R_m. One example moves it by 1/m.",
        AllOf(
            Valid(losses, scope="σ·[h ≠ y] = σ/2 + (−σy)·h/2 at each example"),
            DEVIATION,
        ),
    )


def mean_gap_is_bounded(F: tuple[Signs, ...], m: int) -> bool:
    """On equally likely points, with the target +1: all classes are tried, so that is no restriction."""
    n = len(F[0])
    samples = list(product(range(n), repeat=m))
    gaps = (max(m * f.count(-1) - n * sum(f[x] < 0 for x in S) for f in F) for S in samples)
    return Fraction(sum(gaps), n * m) <= sum(complexity(F, tuple(sorted(S))) for S in samples)


def mcdiarmid(constant: str = "2") -> Check:
    def averaging(proof: Proof) -> Expr:
        (p, f, g), c = vectors("p f g"), z3.Real("c")
        proof.assume(p >= 0, total(p) == 1, f - g <= c)
        proof.termwise("Average over the later inputs", total(p * f) - total(p * g) <= c * total(p))
        return total(p * f) - total(p * g) <= c

    return Using(
        [
            "independence",
            "Hoeffding's lemma",
            "the law of total expectation",
            "induction",
            "Markov's inequality",
        ],
        "Reveal the inputs one by one. Given the earlier ones, the i-th changes the conditional mean of f "
        "by a variable of mean 0 and range c_i. So E exp(λ(f − Ef)) ≤ exp(λ²C/8), where C = Σc_i².",
        AllOf(
            Bound(
                f"exp(lambda^2*C/8)/exp(lambda*t) <= exp(-{constant}*t^2/C)",
                assume=["C > 0", "t >= 0", "lambda == 4*t/C"],
            ),
            Derivation(averaging, scope="averaging over some inputs keeps the bound on the others' effect"),
            Bound("exp(lambda^2*C/8)*exp(lambda^2*c^2/8) == exp(lambda^2*(C + c^2)/8)"),
            Bound("exp(-2*t^2/(m*(b/m)^2)) == exp(-2*m*t^2/b^2)", assume=["m >= 1", "b > 0"]),
        ),
    )


STATISTICS: list[Callable[[int], int]] = [
    int.bit_count,
    lambda x: x % 64,
    lambda x: (x ^ x >> 1).bit_count(),  # changes between neighbors
    lambda x: len({x >> j & 3 for j in range(0, x.bit_length() + 2, 2)}),  # distinct pairs
]


def tables(n: int) -> Iterator[Case]:
    if n <= 3:
        yield from ({"n": n, "f": f} for f in product(range(5 - n), repeat=1 << n))
    yield from ({"n": n, "f": list(map(statistic, range(1 << n)))} for statistic in STATISTICS)


def concentrates(n: int, f: Sequence[int]) -> bool:
    C = sum(max(abs(value - f[x ^ 1 << j]) for x, value in enumerate(f)) ** 2 for j in range(n))
    counts, mean = sorted(Counter(f).items(), reverse=True), Fraction(sum(f), len(f))
    tails = zip((value - mean for value, _ in counts), accumulate(count for _, count in counts), strict=True)
    return all(holds_at("p <= exp(-2*t^2/C)", p=Fraction(k, len(f)), t=t, C=C) for t, k in tails if t > 0)


CLAIMS = [
    Claim(
        "rademacher.range",
        r"For a nonempty class with values in $[-1,1]$, $0 \le R_S \le 1$. For a $\pm 1$ class, $R_S = 1$ "
        "iff the points of $S$ are distinct and shattered.",
        Corroborated(
            unit_range(),
            Exhaustive(
                lambda n: (
                    {"F": F, "S": S}
                    for F in classes(n)
                    for S in product(range(n), repeat=n)
                    if list(S) == sorted(S)
                ),
                one_iff_shattered,
                sizes=range(1, 4),
                scope="all ±1 classes on up to {n} points",
            ),
        ),
        source="CS228 §18.2",
        expected="proved",
        near_miss=unit_range(largest=2),
    ),
    Claim(
        "rademacher.generalization.as-printed",
        r"For a family of sets, with probability $1 - \delta$ each error is at most the sample error plus "
        r"$R_m + 3\sqrt{\log(1/\delta)/m}$.",
        Instance(
            {"points": 1000, "m": 100, "delta": Fraction(1, 2)},
            lambda **case: holds_at("error <= R + 3*sqrt(log2(1/delta)/m)", **case),
            measure=all_subsets,
            scope="all subsets, with the target 0: on every sample, the set of unseen points has sample "
            "error 0",
        ),
        source="CS228 §18.2",
        expected="false",
        erratum=Erratum("missing condition", "rademacher.generalization"),
    ),
    Claim(
        "rademacher.generalization",
        r"For a $\pm 1$-valued class, with probability $1 - \delta$ each error is at most the sample error "
        r"plus $R_m + \sqrt{\ln(1/\delta)/(2m)}$. With 0/1 values, use $2R_m$.",
        Corroborated(
            generalization(),
            Exhaustive(
                lambda n: ({"F": F, "m": m} for F in classes(n) for m in (1, 2, 3)),
                mean_gap_is_bounded,
                sizes=range(1, 4),
                scope="the mean largest gap, for all classes on up to {n} points and m ≤ 3",
            ),
        ),
        source="CS228 §18.2",
        expected="proved",
        near_miss=generalization(share=2),
    ),
    Claim(
        "rademacher.mcdiarmid",
        r"If changing its $i$-th independent input moves $f$ by at most $c_i$, then for $t \ge 0$, "
        r"$\Pr[f - Ef \ge t] \le \exp(-2t^2/\sum_i c_i^2)$. For a mean, this is Hoeffding's bound.",
        AllOf(
            mcdiarmid(),
            Exhaustive(
                tables,
                concentrates,
                sizes=range(1, 13),
                deep=(13, 14),
                scope="the exact tails of all 0/1 functions of up to 3 fair bits, and of four statistics of "
                "up to {n}",
            ),
        ),
        source="CS228 §18.2",
        expected="checked",
        near_miss=mcdiarmid(constant="2.1"),
    ),
]
