"""Prediction with expert advice, for any number of experts. The proofs run the learners' own rules."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import product

import z3
from z3 import And, Implies, Not, Reals

from colt_verify import AllOf, Bound, Claim, Corroborated, Derivation, Exhaustive
from colt_verify.learners import Hedge, WeightedMajority, cube
from colt_verify.learners.arithmetic import dot, least, powers, total, where
from colt_verify.learners.bounds import holds_at
from colt_verify.learners.online.experts import relative_weights
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, formula, subsets, term, vectors

from .common.powers import power_laws

N = LENGTH

HALF = Fraction(1, 2)

ALWAYS = "for every number of experts and every sequence"

ROUNDS = "one round from each state with up to {n} experts, charged at most twice"

CONVEXITY = "a^r <= 1 - (1-a)*r"

MAJORITY = "(l + log2(N))/log2(4/3)"

HEDGE = "(l*ln(1/beta) + ln(N))/(1-beta)"


def majority(proof: Proof, shrink: Fraction, bound: str | None = None) -> Expr:
    """The bound on mistakes; without one, the two facts on which it rests."""
    learner, (charged, errors), (advice,) = WeightedMajority(N), vectors("charged errors"), subsets("advice")
    M, label = z3.Real("M"), z3.Bool("label")
    start, after = learner.start(), learner.update(charged, advice, label)
    wrong = learner.predict(charged, advice) != label
    w, w2, u = learner.weights(charged), learner.weights(after), relative_weights(charged, learner.beta)
    scale = powers(least(charged), HALF) / N
    power_laws(proof, HALF, (charged, 1), (charged - least(charged), least(charged)))
    power_laws(proof, shrink, (M, 1))
    proof.termwise("At first W = 1", N * total(learner.weights(start)) == N)
    proof.induction(
        f"after M mistakes W ≤ ({shrink})^M, and no expert was charged more than its errors",
        And(total(learner.weights(charged)) <= powers(M, shrink), charged <= errors),
        state=(charged, errors, M),
        start=(start, 0, 0),
        after=(after, errors + as_real(advice != label), M + as_real(wrong)),
        inputs=(advice, label),
    )
    yes, no, W, W2 = dot(advice, u), dot(where(advice, 0, 1), u), total(w), total(w2)
    facts = [
        proof.have("The vote uses the weights, up to a positive factor", scale > 0, w == scale * u, w > 0),
        proof.termwise("They add up to W", total(u) == yes + no, scale * (yes + no) == W),
        proof.termwise(
            "A false negative halves those who said 0", scale * (2 * yes + no) == 2 * W2, when=wrong & label
        ),
        proof.termwise(
            "A false positive halves the others", scale * (yes + 2 * no) == 2 * W2, when=wrong & ~label
        ),
    ]
    step = proof.have(
        f"So a mistake leaves at most {shrink} of W", Implies(wrong, as_real(shrink) * W >= W2), by=facts
    )
    proof.termwise("A right prediction changes nothing", W2 == W, when=Not(wrong))
    proof.lemma("(1/2)^s >= (1/2)^t", "s <= t", s=charged, t=errors)
    kept = proof.have("An expert with l errors keeps 2^(−l)/N", w >= powers(errors, HALF) / N)
    if bound is None:
        return And(step, kept)
    proof.within_sum("That is part of W", w)
    proof.lemma("log2(4/3) > 0")
    proof.lemma(f"M <= {MAJORITY}", "N >= 1", "(1/2)^l/N <= (3/4)^M", M=M, l=errors, N=N)
    return formula(f"M <= {bound}", M=M, l=errors, N=N)


def majority_step(shrink: Fraction) -> Check:
    def holds(charged: tuple[int, ...], bits: tuple[int, ...]) -> bool:
        learner = WeightedMajority(len(bits))
        before = learner.start() + charged
        after = learner.update(before, bits, not learner.predict(before, bits))
        return bool(total(learner.weights(after)) <= shrink * total(learner.weights(before)))

    return Corroborated(
        Derivation(
            partial(majority, shrink=shrink),
            scope=f"a mistake leaves at most {shrink} of W, and l errors leave 2^(−l)/N, {ALWAYS}",
        ),
        Exhaustive(small_rounds, holds, sizes=range(1, 4), deep=[4, 5], scope=ROUNDS),
    )


def small_rounds(n: int) -> Iterator[Case]:
    return ({"charged": charged, "bits": bits} for charged in product(range(3), repeat=n) for bits in cube(n))


def majority_runs(rounds: int) -> Iterator[Case]:
    """Every tally that so many rounds can give, with up to 3 experts."""
    for n in range(1, 4):
        learner, tallies = WeightedMajority(n), {((0,) * n, (0,) * n, 0)}
        for _ in range(rounds):
            tallies = {
                (
                    tuple(learner.update(state := learner.start() + charged, advice, label).tolist()),
                    tuple(count + (bit != label) for count, bit in zip(errors, advice, strict=True)),
                    mistakes + int(learner.predict(state, advice) != label),
                )
                for charged, errors, mistakes in tallies
                for advice in cube(n)
                for label in (False, True)
            }
        yield from (
            {"N": n, "l": l, "M": M} for l, M in sorted({(min(errors), M) for _, errors, M in tallies})
        )


def majority_bound(constant: str) -> Check:
    rounder = f"{constant}*(l + log2(N))"
    return Corroborated(
        AllOf(
            Derivation(
                partial(majority, shrink=Fraction(3, 4), bound=MAJORITY),
                scope=f"at most {MAJORITY} mistakes if some expert makes l, for every N and every sequence",
            ),
            Bound(f"{MAJORITY} <= {rounder}", assume=["l >= 0", "N >= 1"]),
        ),
        Exhaustive(
            majority_runs,
            partial(holds_at, f"M <= {rounder}"),
            sizes=[4],
            deep=[8],
            scope="every sequence of {n} rounds with up to 3 experts",
        ),
    )


def hedge(proof: Proof, rate: str = "1-beta", bound: str | None = None) -> Expr:
    """The bound on the loss; without one, the facts on which it rests."""
    (charged, suffered, losses), (beta, L) = vectors("charged suffered losses"), Reals("beta L")
    learner, rate_ = Hedge(N, beta), term(rate, beta=beta)
    proof.assume(beta > 0, beta < 1, losses >= 0, losses <= 1)

    def potential(charged: Expr) -> Expr:
        return term("ln(W)", W=total(learner.weights(charged)))

    start, after, paid = learner.start(), learner.update(charged, losses), learner.pay(charged, losses)
    w, w2, u = learner.weights(charged), learner.weights(after), relative_weights(charged, learner.beta)
    W0, W, W2, scale = total(learner.weights(start)), total(w), total(w2), powers(least(charged), beta) / N
    power_laws(proof, beta, (charged, losses), (charged - least(charged), least(charged)))
    proof.termwise("At first W = 1", N * W0 == N)
    proof.lemma("ln(W) == 0", "W == 1", W=W0)
    proof.induction(
        "ln W ≤ −(1 − β)L, and each expert is charged its losses",
        And(potential(charged) <= -rate_ * L, charged == suffered),
        state=(charged, suffered, L),
        start=(start, 0, 0),
        after=(after, suffered + losses, L + paid),
        inputs=[losses],
    )
    factor = powers(losses, beta)
    proof.lemma(CONVEXITY, "0 <= a <= 1", "0 <= r <= 1", a=beta, r=losses)
    rule = proof.have(
        "The play uses the weights, up to a positive factor",
        scale > 0,
        u > 0,
        w == scale * u,
        w2 == w * factor,
    )
    proof.have(
        "By convexity",
        w2 <= scale * u - rate_ * scale * (u * losses),
        w2 > 0,
        w > 0,
        by=[rule, factor > 0, factor <= 1 - rate_ * losses],
    )
    for vector in (u, w, w2):
        proof.within_sum("The weights are positive, and so are their sums", vector)
    summed = proof.termwise("Add up", scale * total(u) == W, W - rate_ * scale * total(u * losses) >= W2)
    step = proof.have("So W′ ≤ W(1 − (1 − β)p·l)", W * (1 - rate_ * paid) >= W2, by=[summed, total(u) > 0])
    proof.lemma("ln(V) <= ln(W) - z", "V > 0", "W > 0", "V <= W*(1 - z)", V=W2, W=W, z=rate_ * paid)
    final = proof.have("Each weight is β^l/N", w == powers(suffered, beta) / N)
    if bound is None:
        return And(step, final, -potential(charged) / rate_ >= L)
    values = {"beta": beta, "l": suffered, "N": N}
    proof.lemma("-ln(W) <= l*ln(1/beta) + ln(N)", "0 < beta < 1", "N >= 1", "beta^l/N <= W", W=W, **values)
    return formula(f"L <= {bound}", L=L, **values)


def hedge_potential(rate: str) -> Check:
    def holds(charged: tuple[int, ...], bits: tuple[int, ...]) -> bool:
        learner = Hedge(len(bits), HALF)
        before = learner.start() + charged
        W, W2 = (total(learner.weights(state)) for state in (before, learner.update(before, bits)))
        return holds_at(f"V <= W*(1 - ({rate})*paid)", beta=HALF, W=W, V=W2, paid=learner.pay(before, bits))

    return Corroborated(
        Derivation(
            partial(hedge, rate=rate),
            scope=f"W′ ≤ W(1 − ({rate})p·l), L ≤ −ln(W)/({rate}) and w = β^l/N, {ALWAYS}",
        ),
        Exhaustive(small_rounds, holds, sizes=range(1, 4), deep=[4, 5], scope=ROUNDS),
    )


def hedge_runs(rounds: int) -> Iterator[Case]:
    """For each tally of 0/1 losses with up to 3 experts, the most that Hedge can have paid."""
    for n, beta in product(range(1, 4), (HALF, Fraction(9, 10))):
        learner = Hedge(n, beta)
        worst = {tuple(learner.start().tolist()): Fraction(0)}
        for _ in range(rounds):
            for (charged, L), losses in product(list(worst.items()), cube(n)):
                after = tuple(learner.update(state := learner.start() + charged, losses).tolist())
                worst[after] = max(worst.get(after, L), L + learner.pay(state, losses))
        yield from ({"N": n, "beta": beta, "l": min(charged), "L": L} for charged, L in worst.items())


def hedge_bound(bound: str) -> Check:
    return Corroborated(
        Derivation(
            partial(hedge, bound=bound),
            scope=f"L ≤ {bound} if some expert loses l, for every N, β and sequence of losses",
        ),
        Exhaustive(
            hedge_runs,
            partial(holds_at, f"L <= {bound}"),
            sizes=[4],
            deep=[8],
            scope="all 0/1 losses over {n} rounds with up to 3 experts",
        ),
    )


CLAIMS = [
    Claim(
        "experts.majority-step",
        "Each mistake of weighted majority leaves at most $3/4$ of the total weight, while an expert with "
        r"$\ell$ errors keeps a weight of at least $2^{-\ell}/N$.",
        majority_step(Fraction(3, 4)),
        source="Kearns",
        expected="proved",
        near_miss=majority_step(Fraction(2, 3)),
    ),
    Claim(
        "experts.majority-bound",
        r"If one of $N$ experts makes $\ell$ errors, weighted majority makes at most "
        r"$(\ell + \lg N)/\lg(4/3) \le 2.41(\ell + \lg N)$.",
        majority_bound("2.41"),
        source="Kearns",
        expected="proved",
        near_miss=majority_bound("2.4"),
    ),
    Claim(
        "experts.convexity",
        r"$a^r \le 1 - (1-a)r$ for $a$ and $r$ in $[0,1]$, with $0^0 = 1$.",
        Bound(CONVEXITY, assume=["0 <= a <= 1", "0 <= r <= 1"]),
        source="CS228 Lemma 12.3",
        expected="proved",
        near_miss=Bound(CONVEXITY, assume=["0 <= a <= 1", "r >= 0"]),
    ),
    Claim(
        "experts.hedge-potential",
        r"A round of Hedge leaves $W' \le W(1 - (1-\beta)\, p \cdot \ell)$, so its loss is "
        r"$L \le -\ln(W)/(1-\beta)$ for the final total weight $W$. Expert $i$ ends with the weight "
        r"$\beta^{L_i}/N$.",
        hedge_potential("1 - beta"),
        source="CS228 Lemma 12.4",
        expected="proved",
        near_miss=hedge_potential("1 - beta^2"),
    ),
    Claim(
        "experts.hedge",
        r"Hedge loses $L \le (L_i \ln(1/\beta) + \ln N)/(1-\beta)$, for every expert $i$.",
        hedge_bound(HEDGE),
        source="CS228 Prop 12.2",
        expected="proved",
        near_miss=hedge_bound("l*ln(1/beta)/(1-beta)"),
    ),
]
