"""Statistical queries: what they learn, how examples and noisy examples answer them, and what they cannot."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import ceil, comb, floor
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify.concepts.boolean import Leaf, Parity, Split, Term, Tree
from colt_verify.concepts.samples import Hypothesis, bits, ones, truth_table
from colt_verify.learners import run
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.batch.failure import Task, uniform
from colt_verify.learners.binomial import at_least, at_most
from colt_verify.learners.online.perceptron import Perceptron
from colt_verify.learners.queries.statistical import (
    Criterion,
    Masses,
    Stat,
    adversarial_oracle,
    chance,
    corrected,
    exact_oracle,
    examples_per_query,
    keeps,
    sq_conjunction,
    tolerance,
    with_noise,
)
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Experiment, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import LENGTH, subsets, vectors

from .fourier import basis, shape
from .noise import disagreement
from .occam import enough

Formula = Callable[..., Any]

# All that matters of a point x is the pair (χ(x,0), χ(x,1)) and its label, so such pairs serve as the points.
KINDS = list(product(product((False, True), repeat=2), (False, True)))


def chi(x: tuple[bool, bool], label: bool) -> bool:
    return x[label]


def conjunctions(tau: Formula = tolerance) -> Check:
    def script(proof: Proof) -> Expr:
        (P, answer), (in_target,), (eps, off) = vectors("P answer"), subsets("in_target"), z3.Reals("eps off")
        proof.assume(eps > 0, P >= 0, z3.Implies(in_target, P == 0))
        proof.assume(z3.Abs(answer - P) <= off, off < tau(eps, LENGTH))  # `off` is the oracle's largest error
        kept, most = keeps(answer, eps, LENGTH), tolerance(eps, LENGTH) + off
        proof.termwise("A kept variable has a small P_i", total(where(kept, P, 0)) <= most * LENGTH)
        return z3.And(z3.Implies(in_target, kept), total(where(kept, P, 0)) < eps)

    return Using(
        ["the union bound"],
        "The hypothesis keeps the target's variables, so it errs only on positives with a kept x_i = 0.",
        Derivation(script, scope="every n, distribution and legal answers: the kept P_i sum to less than ε"),
    )


def lying_oracles(n: int) -> Iterator[Case]:
    skewed = {x: Fraction(1 << x, (1 << (1 << n)) - 1) for x in range(1 << n)}
    for target, lies, D in product(range(1 << n), product((0, 1), repeat=n), (uniform(skewed), skewed)):
        yield {"task": Task(Term(target), D, n), "lies": lies}


def survives_lies(task: Task, lies: tuple[int, ...]) -> bool:
    wishes = iter(lies)
    h = sq_conjunction(adversarial_oracle(task, lambda _: next(wishes)), len(lies), Fraction(1, 4))
    return task.error(h) < Fraction(1, 4)


def best_test(tau: Fraction, m: int) -> Case:
    """How often m examples can tell P = 1/2 + τ from P = 1/2 − τ: by their majority, with a coin for ties."""
    p = Fraction(1, 2) + tau
    success = (at_least(m, p, m // 2 + 1) + at_least(m, p, (m + 1) // 2)) / 2
    return {"success": Fraction(ceil(1000 * success), 1000)}  # rounded up


def hoeffding(spread: str = "1", constant: int = 2, *assume: str) -> Check:
    large = f"m >= {spread}^2*ln(2*q/delta)/({constant}*tau^2)"
    return Bound(
        f"2*q*exp(-2*m*tau^2/{spread}^2) <= delta",
        assume=["q >= 1", "tau > 0", "0 < delta < 1", *assume, large],
    )


def answers_are_legal(tau: Fraction, P: Fraction) -> bool:
    m = examples_per_query(tau, 5, delta := Fraction(1, 10))
    return 5 * (at_most(m, P, floor(m * (P - tau))) + at_least(m, P, ceil(m * (P + tau)))) <= delta


def observables(masses: Masses, eta: Any) -> tuple[Any, Any, Any]:
    """On noisy examples: Pr[x ∈ X1], Pr[χ = 1 and x ∈ X1], and Pr[χ = 1 and x ∈ X2]."""
    noisy = with_noise(masses, eta)
    return (
        chance(lambda x, _: x[0] != x[1], noisy),
        chance(lambda x, label: x[0] != x[1] and x[label], noisy),
        chance(lambda x, label: x[0] == x[1] and x[label], noisy),
    )


def kearns(p1: Any, given_x1: Any, on_x2: Any, eta: Any) -> Any:
    return p1 * (given_x1 - eta) / (1 - 2 * eta) + on_x2


def without_eta(p1: Any, given_x1: Any, on_x2: Any, eta: Any) -> Any:
    return p1 * given_x1 / (1 - 2 * eta) + on_x2


def conditional(p1: Any, given_x1: Any, given_x2: Any, eta: Any) -> Any:
    return kearns(p1, given_x1, (1 - p1) * given_x2, eta)


def recovers(formula: Formula, *, conditioned: bool = False) -> Valid:
    def statement() -> Implication:
        mass, (eta, given_x1, given_x2) = z3.RealVector("mass", 8), z3.Reals("eta given_x1 given_x2")
        D = list(zip(KINDS, mass, strict=True))
        (p1, on_x1, on_x2), (clean_p1, _, clean_x2) = observables(D, eta), observables(D, 0)
        distribution = [sum(mass) == 1, *(v >= 0 for v in mass), eta >= 0, eta <= 1, 2 * eta != 1]
        value = formula(clean_p1, given_x1, given_x2 if conditioned else on_x2, eta)
        conditionals = [on_x1 == clean_p1 * given_x1, clean_x2 == (1 - clean_p1) * given_x2]
        return distribution + conditionals, z3.And(value == chance(chi, D), p1 == clean_p1, on_x2 == clean_x2)

    return Valid(statement, scope="every distribution of (χ(x,0), χ(x,1), c(x)), and every η ≠ 1/2")


def printed(formula: Formula, D: dict[Any, Fraction], scope: str) -> Instance:
    def measure(D: dict[Any, Fraction], eta: Fraction) -> Case:
        p1, on_x1, on_x2 = observables(D.items(), eta)
        value = formula(p1, on_x1 / p1, on_x2 and on_x2 / (1 - p1), eta)
        return {"value": value, "P": chance(chi, D.items())}

    return Instance(
        {"D": D, "eta": Fraction(1, 4)}, lambda D, eta, value, P: value == P, measure=measure, scope=scope
    )


def noise_tolerance(estimate: Formula = corrected) -> Check:
    def statement() -> Implication:
        """a is χ(x, c(x)), and b is χ on the other label."""
        a, b, c, d, eta, guess = z3.Reals("a b c d eta guess")

        def mean(rate: Expr) -> Expr:
            return (1 - eta) * estimate(a, b, rate) + eta * estimate(b, a, rate)

        spread = (1 - 2 * eta) * (estimate(a, b, eta) - estimate(c, d, eta)) <= 1
        bias = (1 - 2 * guess) * z3.Abs(mean(guess) - a) <= z3.Abs(eta - guess)
        premises = [
            *(z3.Or(v == 0, v == 1) for v in (a, b, c, d)),
            *(z3.And(v >= 0, 2 * v < 1) for v in (eta, guess)),
        ]
        return premises, z3.And(mean(eta) == a, spread, bias)

    return Using(
        ["linearity of expectation", "Hoeffding's inequality", "the union bound"],
        "Each query gets fresh examples. If only a bound on η is known, run the learner for each guess "
        "on a grid up to that bound, and keep the hypothesis that disagrees least with fresh noisy labels.",
        AllOf(
            Valid(
                statement, scope="the estimate is unbiased, with range 1/(1−2η), and stable under a wrong η"
            ),
            hoeffding("(1/(1 - 2*eta))", 2, "0 <= eta < 1/2"),
            Bound(  # a grid this fine has a guess whose bias is small
                "abs(eta - guess)/(1 - 2*guess) <= tau/2",
                assume=["guess <= most < 1/2", "abs(eta - guess) <= tau*(1 - 2*most)/2"],
            ),
            Bound(  # rates of disagreement, estimated within t, choose almost as well as errors
                "chosen <= best + eps",
                assume=[
                    "eta <= most < 1/2",
                    "0 <= t <= eps*(1 - 2*most)/2",
                    "eta + (1 - 2*eta)*chosen - t <= eta + (1 - 2*eta)*best + t",
                ],
            ),
            disagreement(),
        ),
    )


def order_matters(*rows: tuple[int, int]) -> Instance:
    def weights(rows: Any) -> Case:
        passes = (run(Perceptron(2), order, [0, 0]) for order in (rows, rows[::-1]))
        return {"outputs": {tuple(each.state) for each in passes}}

    scope = "two negative examples, in both orders"
    return Instance({"rows": rows}, lambda rows, outputs: len(outputs) > 1, measure=weights, scope=scope)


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


def fitness(query: Callable[[bool, bool], bool] = lambda g, label: g == label) -> Valid:
    def statement() -> Implication:
        mass = dict(zip(product((False, True), (False, True)), z3.RealVector("mass", 4), strict=True))
        distribution = [sum(mass.values()) == 1, *(v >= 0 for v in mass.values())]
        return distribution, chance(query, mass.items()) == mass[False, False] + mass[True, True]

    return Valid(statement, scope="every joint distribution of g(x) and c(x)")


def least_squares(stat: Stat, n: int, tau: Fraction) -> Any:
    """Gradient descent on E(w·x − label)², with a constant feature. It sees only statistical queries."""

    def moment(i: int, j: int) -> Criterion:
        return lambda x, label: bool((*x, label)[i] and (*x, label)[j])

    M = np.array([[float(stat(moment(i, j), tau)) for j in range(n + 1)] for i in range(n)])
    w = np.zeros(n)
    for _ in range(200):
        w -= (M[:, :n] @ w - M[:, n]) / n
    return w


def gradients(tau: Fraction = Fraction(1, 200)) -> Experiment:
    def measure(rng: Random) -> Case:
        examples = [((*bits(x, 6), 1), (x & 31).bit_count() > 2) for x in range(64)]
        oracles = {
            "exact": exact_oracle(examples),
            "perturbed": adversarial_oracle(examples, lambda _: rng.randrange(2)),
        }
        fits = {name: least_squares(stat, 7, tau) for name, stat in oracles.items()}
        return {name: sum(bool(w @ x > 0.5) != y for x, y in examples) / 64 for name, w in fits.items()}

    return Experiment(
        measure,
        lambda exact, perturbed: exact <= 0.05 and perturbed <= exact + 0.05,
        scope=f"errors of gradient descent for a majority of 5, on exact answers and on answers off by {tau}",
    )


CLAIMS = [
    Claim(
        "sq.conjunctions",
        r"For each $i$, ask for $\Pr[x_i = 0 \text{ and label } 1]$ within $\epsilon/(2n)$, and keep $x_i$ "
        r"iff the answer is below $\epsilon/(2n)$. This keeps all variables of a monotone conjunction, and "
        r"errs with probability below $\epsilon$.",
        Corroborated(
            conjunctions(),
            Exhaustive(lying_oracles, survives_lies, sizes=range(1, 4), scope="extreme answers for n ≤ {n}"),
        ),
        source="CS228 Prop 14.3",
        expected="proved",
        near_miss=conjunctions(lambda eps, n: eps / n),
    ),
    Claim(
        "sq.simulation.as-printed",
        r"About $\log(1/\tau)$ examples answer a statistical query of tolerance $\tau$.",
        Instance(
            {"tau": Fraction(1, 1024), "m": 1000},
            lambda tau, m, success: success >= Fraction(2, 3),
            measure=best_test,
            scope="with 100·lg(1/τ) examples: no answer is legal for both P = 1/2 ± τ, and no test tells "
            "them apart with probability 2/3",
        ),
        source="CS228 Prop 14.5, proof",
        expected="false",
        erratum=Erratum("wrong", "sq.simulation"),
    ),
    Claim(
        "sq.simulation",
        r"With $\ln(2q/\delta)/(2\tau^2)$ fresh examples each, all $q$ queries get legal answers with "
        r"probability $1 - \delta$. So what is SQ learnable is PAC learnable.",
        Corroborated(
            Using(
                ["Hoeffding's inequality", "the union bound"],
                "Each answer is the mean of fresh 0/1 values, and may be too high or too low.",
                hoeffding(),
            ),
            Exhaustive(
                lambda n: ({"tau": Fraction(1, n), "P": Fraction(k, 8)} for k in range(9)),
                answers_are_legal,
                sizes=range(2, 13),
                scope="exact binomial tails for τ = 1/2, ..., 1/{n}",
            ),
        ),
        source="CS228 Prop 14.5",
        expected="proved",
        near_miss=hoeffding(constant=3),
    ),
    Claim(
        "sq.noise-formula.as-printed",
        r"$P_\chi = p_1 \Pr_\eta[\chi = 1 \mid X_1]/(1-2\eta) + \Pr_\eta[\chi = 1, x \in X_2]$.",
        printed(without_eta, {((False, True), False): Fraction(1)}, "one negative point, with χ the label"),
        source="Kearns",
        expected="false",
        erratum=Erratum("slip", "sq.noise-formula"),
    ),
    Claim(
        "sq.noise-formula",
        r"Let $X_1$, of mass $p_1$, be where $\chi$ depends on the label, and $X_2$ the rest. For "
        r"$\eta \ne 1/2$, $P_\chi = p_1(\Pr_\eta[\chi = 1 \mid X_1] - \eta)/(1-2\eta) + \Pr_\eta[\chi = 1, "
        r"x \in X_2]$. The first term is 0 if $p_1 = 0$.",
        recovers(kearns),
        source="Kearns; CS228 Lemma 15.1",
        expected="proved",
        near_miss=recovers(without_eta),
    ),
    Claim(
        "sq.noise-split.as-printed",
        r"For any $\eta$, $P_\chi = p_1(\Pr_\eta[\chi = 1 \mid X_1] - \eta)/(1-2\eta) + "
        r"\Pr_\eta[\chi = 1 \mid X_2]$.",
        printed(
            kearns,
            uniform([((False, True), False), ((True, True), False)]),
            "two negative points: on one χ is the label, and on the other 1",
        ),
        source="CS228 Lemma 15.1",
        expected="false",
        erratum=Erratum("slip", "sq.noise-split"),
    ),
    Claim(
        "sq.noise-split",
        "Conditioned on $X_2$, the last term of the noise formula needs the factor $1 - p_1$. Neither it "
        r"nor $p_1$ depends on $\eta$, and all three quantities are probabilities over noisy examples, or "
        "ratios.",
        recovers(conditional, conditioned=True),
        source="CS228 Lemmas 15.1, 15.2",
        expected="proved",
        near_miss=recovers(kearns, conditioned=True),
    ),
    Claim(
        "sq.noise-tolerance",
        r"SQ learners tolerate random classification noise while $1/(1-2\eta)$ is polynomial. For known "
        r"$\eta$, $((1-\eta)\chi(x,\ell) - \eta\chi(x,1-\ell))/(1-2\eta)$ is unbiased for $P_\chi$, and "
        r"$\ln(2q/\delta)/(2\tau^2(1-2\eta)^2)$ examples per query suffice.",
        noise_tolerance(),
        source="CS228 Prop 14.6; Kearns",
        expected="proved",
        near_miss=noise_tolerance(lambda seen, flipped, eta: (seen - eta) / (1 - 2 * eta)),
    ),
    Claim(
        "sq.perceptron",
        "The perceptron, as usually written, is no SQ algorithm: reordering a sample changes its output, "
        "though no statistic of the sample. This is no lower bound for half-spaces.",
        order_matters((1, 0), (1, 1)),
        source="CS228 §14.2",
        expected="checked",
        near_miss=order_matters((1, 0), (0, 1)),
    ),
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
                scope="the orthogonal rows, the rounded answers and the targets near each output, for d ≤ {n}",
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
    Claim(
        "sq.evolution",
        r"The fitness $\Pr[g = c]$ of a behavior $g$ is one statistical query, "
        r"$\chi(x,\ell) = [g(x) = \ell]$.",
        fitness(),
        source="CS228 §15.2",
        expected="proved",
        near_miss=fitness(lambda g, label: g and label),
    ),
    Claim(
        "sq.coverage",
        "Most practical learners, gradient methods among them, can be recast to use statistical queries.",
        gradients(),
        source="Kearns; CS228 §15.1",
        expected="observed",
        near_miss=gradients(tau=Fraction(1, 5)),
    ),
]
