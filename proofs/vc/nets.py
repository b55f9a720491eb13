"""ε-nets and the two-sample argument: a finite dimension makes every consistent learner succeed."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import ceil, comb, prod

import z3

from colt_verify.concepts.samples import ones
from colt_verify.learners.bounds import holds_at
from colt_verify.solvers.smt import Expr, real
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Claim, Erratum
from colt_verify.suite.solver_checks import Implication, Valid

from .sets import Family, Sets, on_all_classes, shattered, thresholds, vc

MASSES = Fraction(1, 6), Fraction(1, 3), Fraction(1, 2)
RANGES = ["d >= 1", "0 < eps <= 1/2", "0 < delta <= 1/2"]


class Regions(Sets):
    """A class C, a target c, and the regions h Δ c on which its hypotheses err."""

    def __init__(self) -> None:
        super().__init__()
        self.C, (self.c, self.S) = self.family("C"), z3.Consts("c S", self.set)
        self.region, self.axiom = self.operation("region", lambda h, x: self.has(h, x) != self.has(self.c, x))


def regions_get_the_mirrored_labelings() -> Implication:
    """h ↦ h Δ c is its own inverse, and so maps the labelings of S one to one."""
    s = Regions()
    h, labeling = z3.Consts("h labeling", s.set)
    there = s.agree(h, labeling, on=s.S) == s.agree(s.region(h), s.region(labeling), on=s.S)
    return [s.axiom], z3.And(there, s.agree(s.region(s.region(h)), h, on=s.S))


def regions_mirror_the_concepts() -> Implication:
    s = Regions()
    labeling = z3.Const("labeling", s.set)

    def by_a_region(labeling: Expr) -> Expr:
        return s.some_set(lambda h: z3.And(s.C(h), s.agree(s.region(h), labeling, on=s.S)))

    there = z3.Implies(s.realizes(s.C, s.region(labeling), on=s.S), by_a_region(labeling))
    back = z3.Implies(by_a_region(s.region(labeling)), s.realizes(s.C, labeling, on=s.S))
    return [s.axiom], z3.And(there, back)


def mirrored_classes_shatter_alike() -> Implication:
    """Each family holds the labelings that a class gives to the set."""
    s = Regions()
    first, second = s.family("first"), s.family("second")

    def mirrors(a: Family, b: Family) -> Expr:
        return s.every_set(lambda labeling: z3.Implies(a(s.region(labeling)), b(labeling)))

    return [mirrors(first, second), mirrors(second, first)], s.every_set(first) == s.every_set(second)


def nets_expose_bad_hypotheses() -> Implication:
    s = Regions()
    h, eps, mass = z3.Const("h", s.set), z3.Real("eps"), z3.Function("mass", s.set, z3.RealSort())

    def missed(region: Expr) -> Expr:
        return s.every_point(lambda x: z3.Not(z3.And(s.has(s.S, x), s.has(region, x))))

    net = s.every_set(lambda g: z3.Implies(z3.And(s.C(g), missed(s.region(g))), mass(s.region(g)) < eps))
    return [s.axiom, net, s.C(h), s.agree(h, s.c, on=s.S)], mass(s.region(h)) < eps


def nets_on_few_points(spare: int) -> Exhaustive:
    """Under the uniform distribution, with the empty target; the net is for ε + spare/n."""

    def holds(concepts: list[int], n: int) -> bool:
        return all(
            h.bit_count() < k
            for sample, k in product(range(1 << n), range(1, n + 1))
            if all(g & sample for g in concepts if g.bit_count() >= k + spare)
            for h in concepts
            if not h & sample
        )

    return on_all_classes(holds)


def grid_meets_long_differences(length: Fraction = Fraction(2)) -> Implication:
    """In units of ε/2 the grid is the integers, and mass ε is length 2. If b < a, then [a, b] is empty."""
    a, b, c, d = z3.Reals("a b c d")

    def size(low: Expr, high: Expr) -> Expr:
        return z3.If(low <= high, high - low, 0)

    common = size(z3.If(a >= c, a, c), z3.If(b <= d, b, d))
    nearest = [-z3.ToInt(-a), z3.ToInt(b), -z3.ToInt(-c), z3.ToInt(d)]
    met = z3.Or([z3.And(a <= x, x <= b) != z3.And(c <= x, x <= d) for x in nearest])
    return [size(a, b) + size(c, d) - 2 * common >= real(length)], met


def second_sample_hits(share: Fraction) -> Exhaustive:
    """A region of mass ε holds share·εm of m draws with probability 1/2 or more."""

    def holds(m: int, eps: Fraction) -> bool:
        inside, outside = eps.numerator, eps.denominator - eps.numerator
        fewer = sum(comb(m, i) * inside**i * outside ** (m - i) for i in range(ceil(share * eps * m)))
        return bool(2 * fewer <= eps.denominator**m)

    return Exhaustive(
        lambda m: ({"m": m, "eps": Fraction(k, 4 * m)} for k in range(8, 2 * m + 1)),
        holds,
        sizes=range(4, 41),
        deep=range(41, 301),
        scope="exact binomial tails for m up to {n}",
    )


def halvings_match_the_formula(m: int, marked: int) -> bool:
    halves = list(combinations(range(2 * m), m))
    lucky = sum(set(range(marked)) <= set(half) for half in halves)
    return Fraction(lucky, len(halves)) == Fraction(comb(m, marked), comb(2 * m, marked))


def urn(base: str) -> Bound:
    return Bound(f"binomial(m, l)/binomial(2*m, l) <= {base}^(-l)", assume=["0 <= l <= m"], integers="m,l")


def double_samples(decay: str) -> Exhaustive:
    def cases(m: int) -> Iterator[Case]:
        for size, eps in product((1, 2), MASSES[1:]):
            yield from ({"regions": some, "m": m, "eps": eps} for some in combinations(range(1, 8), size))

    def holds(regions: Sequence[int], m: int, eps: Fraction) -> bool:
        heavy = [r for r in regions if sum(MASSES[x] for x in ones(r)) >= eps]
        failure = expected = Fraction(0)
        for draws in product(range(3), repeat=2 * m):
            chance = Fraction(prod(x + 1 for x in draws), 6 ** (2 * m))
            traces = {r: tuple(r >> x & 1 for x in draws) for r in regions}
            expected += chance * len(set(traces.values()))
            if any(not any(traces[r][:m]) and sum(traces[r]) >= eps * m / 2 for r in heavy):
                failure += chance
        return holds_at(f"B <= labelings*2^(-{decay})", B=failure, labelings=expected, m=m, eps=eps)

    return Exhaustive(cases, holds, sizes=[1, 2], deep=[3], scope="one or two regions on 3 points, m ≤ {n}")


def sample_suffices(factor: int) -> Bound:
    return Bound(
        "2*(2*e*m/d)^d*2^(-eps*m/2) <= delta",
        assume=[*RANGES, "m >= 4/eps*log2(2/delta)", f"m >= {factor}*d/eps*log2(13/eps)"],
        integers="m,d",
    )


MIRRORED = Valid(regions_get_the_mirrored_labelings, scope="regions give as many labelings as concepts do")
NET = Valid(nets_expose_bad_hypotheses, scope="in any class, a hypothesis that fits an ε-net errs below ε")

TWO_SAMPLE = Using(
    ["independence", "Cantelli's inequality", "the law of total expectation"],
    "Given A, fix a missed region, of mass p ≥ ε. Its count X in the second sample is binomial, and B fails "
    "only if X ≤ k, the last integer below εm/2. For k ≤ 1 add the two terms, and for k ≥ 2 apply Cantelli's "
    "inequality. So Pr[B | A] ≥ 1/2.",
    AllOf(
        Bound("(1-p)^m + m*p*(1-p)^(m-1) <= 1/2", assume=["0 < p <= 1", "m*p >= 2"], integers="m"),
        Bound("m*p*(1-p)/(m*p*(1-p) + (m*p-k)^2) <= 1/2", assume=["0 < p <= 1", "k >= 2", "m*p > 2*k"]),
    ),
)

FAILURE = Using(
    [
        "exchangeability",
        "counting subsets",
        "the union bound",
        "the law of total expectation",
        "the Sauer–Shelah lemma",
    ],
    "B needs a region whose l ≥ εm/2 draws are all in the second half. Given the 2m draws, their order is "
    "random: take the union bound over the labelings that the regions give them.",
    AllOf(
        MIRRORED,
        urn("2"),
        Bound("2^(-l) <= 2^(-eps*m/2)", assume=["l >= eps*m/2"]),
        Bound("sum(binomial(n, i), i, 0, d) <= (e*n/d)^d", assume=["n >= d >= 1"], integers="n,d"),
    ),
)

CLAIMS = [
    Claim(
        "vc.difference-class",
        r"For any $c$, the class $\{c \mathbin\Delta h : h \in C\}$ shatters the same sets as $C$.",
        Corroborated(
            AllOf(
                Valid(
                    regions_mirror_the_concepts,
                    scope="on any set, either class gives a labeling L if the other gives L Δ c",
                ),
                Valid(mirrored_classes_shatter_alike, scope="so one gives all labelings if the other does"),
            ),
            on_all_classes(
                lambda concepts, n: all(
                    shattered([c ^ h for h in concepts], n) == shattered(concepts, n) for c in concepts
                )
            ),
        ),
        source="CS228 Lemma 11.2",
        expected="proved",
        near_miss=on_all_classes(
            lambda concepts, n: shattered([concepts[-1] | h for h in concepts], n) == shattered(concepts, n)
        ),
    ),
    Claim(
        "vc.net-consistent",
        r"If the sample is an $\varepsilon$-net for the target, every consistent $h \in C$ has error below "
        r"$\varepsilon$.",
        Corroborated(NET, nets_on_few_points(spare=0)),
        source="CS228 §11.2",
        expected="proved",
        near_miss=nets_on_few_points(spare=1),
    ),
    Claim(
        "vc.interval-net",
        r"The multiples of $\varepsilon/2$ form an $\varepsilon$-net for closed intervals under the uniform "
        r"distribution on $[0, 1]$.",
        Valid(
            grid_meets_long_differences,
            scope="for every ε, two intervals that differ on a length of ε differ on a multiple of ε/2",
        ),
        source="CS228 Ex 11.3",
        expected="proved",
        near_miss=Valid(partial(grid_meets_long_differences, Fraction(19, 10)), scope="a length of 0.95ε"),
    ),
    Claim(
        "vc.two-sample",
        r"Let $A$ say that some region of mass at least $\varepsilon$ misses $m$ draws, and $B$ that such a "
        r"region also holds $\varepsilon m/2$ or more of $m$ further draws. If $\varepsilon m \ge 2$, then "
        r"$\Pr A \le 2 \Pr B$.",
        Corroborated(TWO_SAMPLE, second_sample_hits(Fraction(1, 2))),
        source="CS228 §11.2; Kearns",
        expected="proved",
        near_miss=second_sample_hits(Fraction(1)),
    ),
    Claim(
        "vc.urn",
        r"In a random halving of $2m$ items, $\ell \le m$ marked ones all fall in the second half with "
        r"probability $\binom{m}{\ell} / \binom{2m}{\ell} \le 2^{-\ell}$.",
        Corroborated(
            Using(
                ["counting subsets"],
                "The marked items take each set of l places among the 2m with the same probability.",
                urn("2"),
            ),
            Exhaustive(
                lambda m: ({"m": m, "marked": marked} for marked in range(m + 1)),
                halvings_match_the_formula,
                sizes=range(1, 7),
                scope="all halvings for m up to {n}",
            ),
        ),
        source="CS228 §11.2; Kearns",
        expected="proved",
        near_miss=urn("2.1"),
    ),
    Claim(
        "vc.failure-bound.as-printed",
        r"$\Pi(2m) \le (2 \varepsilon m/d)^d$, with $\varepsilon$ where $e$ belongs.",
        Instance(
            {"m": 1, "eps": Fraction(1, 4)},
            lambda m, eps, d, labelings: labelings <= (2 * eps * m / d) ** d,
            measure=lambda m, eps: {"d": vc(thresholds(2 * m), 2 * m), "labelings": len(thresholds(2 * m))},
            scope="thresholds on 2m points",
        ),
        source="CS228 §11.2",
        expected="false",
        erratum=Erratum("slip", "vc.failure-bound"),
    ),
    Claim(
        "vc.failure-bound",
        r"For $2m \ge d \ge 1$, $\Pr B \le \Pi(2m) \, 2^{-\varepsilon m/2} \le (2em/d)^d \, "
        r"2^{-\varepsilon m/2}$. The expected number of labelings may stand for $\Pi(2m)$.",
        Corroborated(FAILURE, double_samples("eps*m/2")),
        source="CS228 §11.2; Kearns",
        expected="proved",
        near_miss=double_samples("5*eps*m"),
    ),
    Claim(
        "vc.upper-bound",
        r"For a well-behaved class of dimension $d \ge 1$, every consistent learner succeeds with $m \ge "
        r"\max(\frac{4}{\varepsilon} \log_2 \frac{2}{\delta}, \frac{8d}{\varepsilon} \log_2 "
        r"\frac{13}{\varepsilon})$ examples, and so with $\frac{38}{\varepsilon} (\log_2 \frac{1}{\delta} "
        r"+ d \log_2 \frac{1}{\varepsilon})$, for $\varepsilon, \delta \le 1/2$.",
        AllOf(
            NET,
            Bound("eps*m >= 2 and 2*m >= d", assume=[*RANGES, "m >= 8*d/eps*log2(13/eps)"]),
            TWO_SAMPLE,
            FAILURE,
            sample_suffices(8),
            Bound(
                "38/eps*(log2(1/delta) + d*log2(1/eps)) >= max(4/eps*log2(2/delta), 8*d/eps*log2(13/eps))",
                assume=RANGES,
            ),
        ),
        source="CS228 Thm 11.1; Kearns",
        expected="proved",
        near_miss=sample_suffices(2),
    ),
]
