"""Malicious noise and random classification noise."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import ceil, floor, log

import z3

from colt_verify import AllOf, Bound, Claim, Corroborated, Derivation, Erratum, Exhaustive, Using, Valid
from colt_verify.concepts.boolean import Parity
from colt_verify.concepts.samples import Sample, errors
from colt_verify.learners import at_least, at_most, solve_parity, trimmed_interval
from colt_verify.learners.arithmetic import total
from colt_verify.learners.queries.statistical import chance, with_noise
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import subsets, vectors


def clean_sample(least: str = "1/4") -> Check:
    rate = ["0 < eta <= 1/2"]
    return AllOf(
        Bound(f"{least} <= (1 - eta)^(1/eta) < 1/e", assume=rate),
        Bound("(1 - eta)/e <= (1 - eta)^(1/eta)", assume=rate),
    )


def trimming(proof: Proof) -> Expr:
    """At the lower end a of the target. Its lowest ε/2 ends at `edge`, and `low` is the (k+1)-th point."""
    (x,), (malicious,), (a, edge, low, k) = vectors("x"), subsets("malicious"), z3.Reals("a edge low k")
    proof.assume(total(x < low) <= k, total(x <= low) > k, z3.Or(malicious, x >= a))
    proof.assume(total(malicious) <= k, total(z3.And(z3.Not(malicious), x <= edge)) > k)
    proof.termwise(
        "Points outside the target are malicious", total(x <= low) <= total(malicious), when=low < a
    )
    proof.termwise(
        "Points that fall short are dropped",
        total(z3.And(z3.Not(malicious), x <= edge)) <= total(x < low),
        when=low > edge,
    )
    return z3.And(a <= low, low <= edge)


def malicious_intervals(constant: int = 24) -> Check:
    def exponents() -> Implication:
        """In units of εm: the means of the two counts, and the Chernoff exponents for reaching 1/4."""
        eps, eta, g = z3.Reals("eps eta g")
        bad, good = eta / eps, (1 - eta) / 2
        many_bad = z3.Implies(4 * (1 + g) * bad == 1, z3.And(g >= 0, constant * g * g * bad >= 2 + g))
        few_good = z3.Implies(4 * (1 - g) * good == 1, z3.And(g >= 0, g <= 1, constant * g * g * good >= 2))
        return [eps > 0, 2 * eps <= 1, eta >= 0, 8 * eta <= eps], z3.And(many_bad, few_good)

    return Using(
        ["the Chernoff bounds", "the union bound"],
        "Three things can go wrong: more than k examples are malicious, or at most k honest ones fall in the "
        "lowest or the highest ε/2 of the positives. The upper end mirrors the lower one.",
        AllOf(
            Derivation(trimming, scope="outside three events, each end of the output is in the outer ε/2"),
            Valid(exponents, scope="each of the three events has probability at most exp(−εm/24)"),
            Bound(
                f"3*exp(-eps*m/{constant}) <= delta",
                assume=["0 < eps <= 1/2", "0 < delta <= 1/2", f"m >= {constant}/eps*ln(3/delta)"],
            ),
        ),
    )


def tails_are_small(eps: Fraction, delta: Fraction) -> bool:
    m, eta = ceil(24 / eps * log(3 / delta)), eps / 8
    k = floor(eps * m / 4)
    return at_least(m, eta, k + 1) + 2 * at_most(m, (1 - eta) * eps / 2, k) <= delta


def attacked_samples(k: int) -> Iterator[Case]:
    """The target is [1, 6]. Its two ends, {1, 2} and {5, 6}, each get k + 1 honest points."""
    ends = (combinations_with_replacement(end, k + 1) for end in ((1, 2), (5, 6)))
    attacks = (bad for size in range(k + 1) for bad in combinations_with_replacement(range(8), size))
    return ({"k": k, "points": low + high + bad} for low, high, bad in product(*ends, attacks))


def trimming_works(k: int, points: tuple[int, ...]) -> bool:
    h = trimmed_interval([(x, True) for x in points], k)
    return bool(1 <= h.low <= 2 and 5 <= h.high <= 6)


def disagreement(slope: int = 2) -> Check:
    def statement() -> Implication:
        """All that matters of an example is its label and whether the event holds on it."""
        mass, eta = z3.RealVector("mass", 4), z3.Real("eta")
        clean = list(zip(product((False, True), (False, True)), mass, strict=True))
        p, noisy = (chance(lambda h, label: h != label, D) for D in (clean, with_noise(clean, eta)))
        distribution = [sum(mass) == 1, *(v >= 0 for v in [*mass, eta, 1 - eta])]
        return distribution, noisy == eta + (1 - slope * eta) * p

    return Using(
        ["independence"],
        "An event that flips with the label is [h(x) ≠ label] for some h.",
        Valid(statement, scope="every joint distribution of h(x) and the label, and every rate η"),
    )


def one_flip(n: int) -> Iterator[Case]:
    return ({"n": n, "z": z, "flipped": x} for z, x in product(range(1 << n), repeat=2))


def only_search_recovers(n: int, z: int, flipped: int) -> bool:
    sample = Sample.of(n, ((x, Parity(z)(x) != (x == flipped)) for x in range(1 << n)))
    rivals = (errors(Parity(other), sample) for other in range(1 << n) if other != z)
    return solve_parity(sample) is None and errors(Parity(z), sample) < min(rivals)


def noisy_parity(sizes: range) -> Exhaustive:
    scope = f"every parity of {sizes[0]} to {{n}} variables, on the whole cube with any one label flipped"
    return Exhaustive(one_flip, only_search_recovers, sizes=sizes, deep=(5, 6), scope=scope)


CLAIMS = [
    Claim(
        "noise.clean-sample.as-printed",
        r"At malicious rate $\eta$, all of $1/\eta$ examples are clean with probability $1/e$.",
        Bound("(1 - 1/m)^m == 1/e", assume=["m >= 16"], integers="m"),
        source="CS228 Prop 14.1, proof",
        expected="false",
        erratum=Erratum("slip", "noise.clean-sample"),
    ),
    Claim(
        "noise.clean-sample",
        r"For $0 < \eta \le 1/2$, $1/4 \le (1-\eta)^{1/\eta} < 1/e$. It is at least $(1-\eta)/e$, so its "
        r"limit as $\eta \to 0$ is $1/e$.",
        clean_sample(),
        source="CS228 Prop 14.1",
        expected="proved",
        near_miss=clean_sample(least="0.26"),
    ),
    Claim(
        "noise.malicious-intervals",
        r"Intervals are learnable from positive examples at malicious rate $\eta \le \epsilon/8$: of "
        r"$m \ge (24/\epsilon)\ln(3/\delta)$ points, drop the $k = \lfloor \epsilon m/4 \rfloor$ lowest and "
        "the $k$ highest, and take the tightest interval.",
        Corroborated(
            malicious_intervals(),
            AllOf(
                Exhaustive(
                    attacked_samples,
                    trimming_works,
                    sizes=range(4),
                    scope="every attack with k ≤ {n} on 8 points",
                ),
                Exhaustive(
                    lambda n: ({"eps": Fraction(1, n), "delta": Fraction(1, d)} for d in (2, 10, 1000)),
                    tails_are_small,
                    sizes=range(2, 11),
                    scope="exact binomial tails for ε = 1/2, ..., 1/{n} and three values of δ",
                ),
            ),
        ),
        source="CS228 Prop 14.1",
        expected="proved",
        near_miss=malicious_intervals(constant=23),
    ),
    Claim(
        "noise.disagreement",
        "Under random classification noise, an event of clean probability $p$ that flips with the label has "
        r"probability $\eta + (1-2\eta)p$. In particular, $p$ may be the error of a hypothesis.",
        disagreement(),
        source="CS228 §15.1",
        expected="proved",
        near_miss=disagreement(slope=1),
    ),
    Claim(
        "noise.parity",
        "Learning parities under noise is conjectured to be intractable. On the whole cube of 3 or more "
        "variables, one flipped label breaks "
        "Gaussian elimination, while a search over all $2^n$ parities still finds the target.",
        noisy_parity(range(3, 5)),
        source="CS228 §14.1",
        expected="checked",
        assumes=("learning parity with noise is intractable",),
        near_miss=noisy_parity(range(2, 5)),
    ),
]
