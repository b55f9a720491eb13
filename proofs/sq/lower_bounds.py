"""Many orthogonal concepts take many queries."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb, floor

from colt_verify import AllOf, Bound, Claim, Exhaustive, Using
from colt_verify.concepts.boolean import Leaf, Parity, Split, Term, Tree
from colt_verify.concepts.samples import Hypothesis, ones, truth_table
from colt_verify.suite.claim import Check

from ..common.sample_size import enough
from ..common.trees import shape
from ..fourier.basis import basis


def dimension_bound(constant: int = 4) -> Check:
    return Using(
        ["the Cauchy–Schwarz inequality", "linearity of expectation", "the sum rule"],
        "For ±1 labels y, χ(x,y) = A(x) + y·g(x)/2 with |g| ≤ 1; answering E[A] is illegal only for "
        "concepts with |⟨g,c⟩| ≥ 2τ, and an output h has error 1/2 − γ only if ⟨h,c⟩ ≥ 2γ. If k concepts "
        "with pairwise correlations ≤ λ have |⟨g,c⟩| ≥ t, their signed sum s has kt ≤ ⟨g,s⟩ ≤ ‖s‖ and ‖s‖² "
        "≤ k + k(k−1)λ. Each of the d concepts must be caught by one of the q queries or by h.",
        AllOf(
            Bound(
                f"k <= (1 + (k - 1)*lambda)/({constant}*tau^2)",
                assume=["k >= 1", "tau > 0", "lambda >= 0", "(2*k*tau)^2 <= k + k*(k - 1)*lambda"],
            ),
            Bound(
                "q >= 4*tau^2*(d - 1/(4*gamma^2))",
                assume=["tau > 0", "gamma > 0", "d <= q/(4*tau^2) + 1/(4*gamma^2)"],
            ),
            Bound(
                "q + 1 >= 2*r",  # r is the cube root of d
                assume=["r >= 1", "q >= 0", "tau >= 1/r", "r^3 <= (q + 1)*(1 + r^3/r^9)/(4*tau^2)"],
            ),
        ),
    )


@cache
def parity_tables(n: int) -> list[int]:
    return [truth_table(Parity(z), n) for z in range(1 << n)]


def few_parities_are_caught(n: int, accepts: tuple[int, int]) -> bool:
    """χ(x,ℓ) is bit x of accepts[ℓ]. The k-th largest deviation from random labels is a τ that catches k."""
    random = sum(table.bit_count() for table in accepts)
    counts = ((accepts[0] & ~c | accepts[1] & c).bit_count() for c in parity_tables(n))
    deviations = sorted((abs(2 * count - random) for count in counts), reverse=True)  # in units of 2^−(n+1)
    return all(k * tau**2 <= 4**n for k, tau in enumerate(deviations, 1))


def orthogonal(tables: Sequence[int], n: int) -> bool:
    return all(2 * (a ^ b).bit_count() == 1 << n for a, b in combinations(tables, 2))


def all_orthogonal(concept: Callable[[int], Hypothesis]) -> Exhaustive:
    return Exhaustive(
        lambda n: [{"n": n}],
        lambda n: orthogonal([truth_table(concept(z), n) for z in range(1 << n)], n),
        sizes=range(1, 9),
        deep=(9, 10),
        scope="all pairs, on up to {n} variables",
    )


def vc_bound(share: str = "1/2") -> Check:
    return Using(
        ["the product rule", "the sum rule", "counting subsets"],
        "On 2^⌊lg d⌋ equally likely shattered points, the class holds all rows of the Hadamard matrix. On "
        "all d, an oracle that rounds down to multiples of τ leaves at most (1/τ+2)^q possible outputs, "
        "and each of them is within ε of only Φ of the 2^d targets.",
        AllOf(
            Bound(f"{share}*d < 2^floor(log2(d)) <= d", assume=["d >= 1"], integers="d"),
            basis(),
            Bound("0 <= P - tau*floor(P/tau) < tau", assume=["tau > 0"]),
            Bound("1 <= floor(P/tau) + 1 <= 1/tau + 2", assume=["tau > 0", "0 <= P <= 1"]),
        ),
    )


def outputs_are_few(d: int, tau: Fraction) -> bool:
    """On d shattered points, where a function is a mask and a probability is a multiple of 1/d."""
    rows = orthogonal(parity_tables(k := d.bit_length() - 1), k) and 2 * len(parity_tables(k)) > d
    answers = {tau * floor(Fraction(j, d) / tau) for j in range(d + 1)}
    distances = [sorted((h ^ c).bit_count() for c in range(1 << d)) for h in range(1 << d)]
    spheres = [r for r in range(d + 1) for _ in range(comb(d, r))]
    return rows and len(answers) <= 1 / tau + 2 and all(row == spheres for row in distances)


def parity_tree(variables: list[int], odd: bool = False) -> Tree:
    if not variables:
        return Leaf(odd)
    return Split(variables[0], parity_tree(variables[1:], odd), parity_tree(variables[1:], not odd))


def hard_trees(size: str = "floor") -> Check:
    return Using(
        ["counting subsets", "the product rule"],
        "The complete tree on k variables has 2^k leaves. For every c, there are n^c orthogonal trees once n "
        "is large, so no polynomial bounds both the number of queries and 1/τ.",
        AllOf(
            Bound(f"2^{size}(log2(n)) <= n", assume=["n >= 1"], integers="n"),
            Bound("binomial(n, k) >= (n/k)^k", assume=["1 <= k <= n"], integers="n,k"),
            Bound("k^2 <= n", assume=["k >= 4", "2^k <= n"]),
            Bound("(n/k)^k >= n^c", assume=["k >= 1", "k^2 <= n", "k >= 2*c"]),
            basis(),
            dimension_bound(),
        ),
    )


def trees_are_orthogonal(n: int) -> bool:
    trees = [parity_tree(list(ones(z))) for z in range(1 << n) if z.bit_count() == n.bit_length() - 1]
    return all(shape(tree)[0] <= n for tree in trees) and orthogonal([truth_table(t, n) for t in trees], n)


CLAIMS = [
    Claim(
        "sq.dimension-bound",
        r"To reach error $1/2 - \gamma$ on $d$ orthogonal concepts, a deterministic learner needs "
        r"$q \ge 4\tau^2(d - 1/(4\gamma^2))$ queries. If their correlations are at most $1/d^3$, and "
        r"$\tau, \gamma \ge d^{-1/3}$, it needs $2d^{1/3} - 1$.",
        AllOf(
            dimension_bound(),
            Exhaustive(
                lambda n: ({"n": n, "accepts": pair} for pair in product(range(1 << (1 << n)), repeat=2)),
                few_parities_are_caught,
                sizes=range(1, 4),
                scope="every query and tolerance, on the parities of up to {n} variables",
            ),
        ),
        source="Kearns",
        expected="checked",
        near_miss=dimension_bound(constant=5),
    ),
    Claim(
        "sq.parity",
        "Distinct parities agree on exactly half of the cube, so their SQ dimension is $2^n$: they are PAC "
        "learnable, but not SQ learnable.",
        AllOf(
            all_orthogonal(Parity),
            basis(),
            dimension_bound(),
            enough("(n*ln(2) + ln(1/delta))/eps", "2^n", "n >= 1", integers="n"),
        ),
        source="CS228 §15.1",
        expected="checked",
        near_miss=all_orthogonal(Term),
    ),
    Claim(
        "sq.vc-bound",
        "Under the worst distribution, VC dimension $d$ gives SQ dimension above $d/2$. On $d$ equally "
        "likely shattered points, a deterministic learner needs "
        r"$(1/\tau+2)^q \Phi_{\lfloor\epsilon d\rfloor}(d) \ge 2^d$.",
        AllOf(
            vc_bound(),
            Exhaustive(
                lambda d: ({"d": d, "tau": Fraction(2, k)} for k in (3, 4, 7, 20)),
                outputs_are_few,
                sizes=range(1, 8),
                deep=(8, 9),
                scope="the orthogonal rows, rounded answers and targets near each output, for d ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="checked",
        near_miss=vc_bound(share="3/5"),
    ),
    Claim(
        "sq.decision-trees",
        r"The $\binom{n}{k}$ parities of $k = \lfloor \log_2 n \rfloor$ variables are orthogonal trees with "
        "at most $n$ leaves, so small trees are not SQ learnable under the uniform distribution.",
        AllOf(
            hard_trees(),
            Exhaustive(
                lambda n: [{"n": n}],
                trees_are_orthogonal,
                sizes=range(1, 9),
                deep=(9, 10),
                scope="those trees for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="checked",
        near_miss=hard_trees(size="ceil"),
    ),
]
