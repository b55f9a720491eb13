"""Potential arguments for elimination and Winnow, for every n. Each runs the learner's own rule."""

from collections.abc import Callable
from typing import Any

import z3
from z3 import And, If, Implies, Not, Or, Reals

from colt_verify.learners.arithmetic import dot, powers, total, where
from colt_verify.learners.online.protocol import MistakeDriven
from colt_verify.learners.online.winnow import Winnow2
from colt_verify.solvers.smt import Expr
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, formula, subsets, term, vectors

n = LENGTH
WINNOW1 = "2*k*ceil(log2(n)) + 1"
WINNOW2 = "8*n/(delta^2*theta) + (5/delta + 14*ln(theta)/delta^2)*mu"


def power_laws(proof: Proof, base: Any, *pairs: tuple[Any, Any]) -> None:
    for s, t in pairs:
        proof.lemma("b^s > 0 and b^t > 0 and b^(s+t) == b^s*b^t", "b > 0", b=base, s=s, t=t)
    for t in (0, 1):
        proof.lemma(f"b^t == {'b' if t else 1}", "b > 0", f"t == {t}", b=base, t=t)


def literals_run_out(proof: Proof, make: Callable[[Expr], MistakeDriven], bound: str) -> Expr:
    learner, (plain, negated), M, label = make(n), vectors("plain negated"), z3.Real("M"), z3.Bool("label")
    x, has_plain, has_negated = subsets("x has_plain has_negated")
    satisfied = If(x, has_plain, has_negated)  # the literals of the target that are true on x
    proof.assume(If(label, total(satisfied) >= 1, Not(satisfied)))

    sides = (plain, has_plain), (negated, has_negated)
    invariant = And(
        *(Or(kept == 1, And(kept == 0, Not(has))) for kept, has in sides),
        If(M == 0, And(plain == 1, negated == 1), And(M >= 1, total(plain + negated) <= n + 1 - M)),
    )
    wrong, after = learner.predict((plain, negated), x) != label, learner.update((plain, negated), x, label)
    proof.induction(
        "the target's literals stay, and M ≥ 1 mistakes leave at most n + 1 − M literals",
        invariant,
        state=(plain, negated, M),
        start=(*learner.start(), 0),
        after=(*after, M + as_real(wrong)),
        inputs=(x, label),
    )
    true_on_x, before, left = (
        dot(x, plain) + dot(where(x, 0, 1), negated),
        total(plain + negated),
        total(after[0] + after[1]),
    )
    proof.termwise("No positive example is missed", true_on_x >= total(satisfied))
    proof.termwise(
        "A mistake drops the literals that are true on x", left == before - as_real(wrong) * true_on_x
    )
    proof.termwise("The first mistake drops n of 2n", true_on_x == n, before == 2 * n, when=M == 0)
    proof.within_sum("No count is negative", plain + negated)
    return And(formula(f"M <= {bound}", M=M, n=n), Implies(And(M == 0, wrong), before - left == n))


def winnow1_potential(proof: Proof, make: Callable[[Expr], MistakeDriven], bound: str | None = None) -> Expr:
    """The bound on mistakes; without one, the facts on which it rests."""
    learner, (w,), (x, relevant) = make(n), vectors("w"), subsets("x relevant")
    (doublings,), (P, E, k), label = vectors("doublings", z3.IntSort()), Reals("P E k"), z3.Bool("label")
    hit, lg_n = And(x, relevant), term("ceil(log2(n))", n=n)
    proof.assume(total(relevant) <= k, If(label, total(hit) >= 1, Not(hit)))

    doubled = Implies(relevant, And(w == powers(doublings, 2), doublings <= lg_n))
    invariant = And(w >= 0, doubled, dot(relevant, doublings) >= P, total(w) <= n + n * P - n * E)
    wrong, w2 = learner.predict(w, x) != label, learner.update(w, x, label)
    promotion, demotion = And(wrong, label), And(wrong, Not(label))
    doublings2 = If(And(promotion, x), doublings + 1, doublings)
    power_laws(proof, 2, (doublings, 1))
    proof.lemma("ceil(log2(n)) >= 0", "n >= 1", n=n)
    proof.lemma("d + 1 <= ceil(log2(n))", "n >= 1", "2^d < n", integers="d", n=n, d=doublings)
    proof.termwise("At first", total(learner.start()) <= n, dot(relevant, z3.IntVal(0)) >= 0)
    proof.induction(
        "after P promotions and E eliminations, the relevant weights are powers of 2 with exponents of at "
        "most ⌈lg n⌉ that add up to P or more, and the total weight is at most n(1 + P − E)",
        invariant,
        state=(w, doublings, P, E),
        start=(learner.start(), 0, 0, 0),
        after=(w2, doublings2, P + as_real(promotion), E + as_real(demotion)),
        inputs=(x, label),
    )
    proof.within_sum("Each weight of a feature that is on counts toward w·x", where(x, w, 0))
    proof.within_sum("The total weight is not negative", w)
    proof.termwise("A promotion adds at most w·x", total(w2) <= total(w) + dot(x, w), when=promotion)
    proof.termwise("An elimination removes w·x", total(w2) <= total(w) - dot(x, w), when=demotion)
    proof.termwise("A right prediction changes nothing", total(w2) <= total(w), when=Not(wrong))
    gained = dot(relevant, doublings2) - dot(relevant, doublings)
    proof.termwise(
        "A promotion doubles the relevant weights that are on", gained == as_real(promotion) * total(hit)
    )
    proof.termwise("Each is doubled at most ⌈lg n⌉ times", dot(relevant, doublings) <= lg_n * total(relevant))
    counts = proof.have("So P ≤ k⌈lg n⌉ and E ≤ P + 1", k * lg_n >= P, E <= P + 1)
    if bound:
        return formula(f"M <= {bound}", M=P + E, n=n, k=k)
    return And(
        counts,
        Implies(relevant, w > 0),
        Implies(
            promotion, And(total(hit) >= 1, Implies(x, And(w2 == 2 * w, w < n)), total(w2) < total(w) + n)
        ),
        Implies(demotion, total(w2) <= total(w) - n),
    )


def winnow2_potential(proof: Proof, make: Callable[[Expr, Expr, Expr], Winnow2], bound: str) -> Expr:
    (e, mu), (x,), label = vectors("e mu"), subsets("x"), z3.Bool("label")
    alpha, delta, theta, P, D = Reals("alpha delta theta P D")
    learner, margin = make(n, alpha, theta), dot(x, mu)
    ranges = And(delta > 0, delta <= 1, alpha == 1 + delta / 2, theta >= 1)
    proof.assume(ranges, mu >= 0, If(label, margin >= 1, margin <= 1 - delta))

    def weight_left(W: Expr, P: Expr, D: Expr) -> Expr:
        return alpha * W <= alpha * n + (alpha - 1) * theta * (alpha * P - D)

    wrong, e0, e2 = learner.predict(e, x) != label, learner.start(), learner.update(e, x, label)
    promotion, demotion = And(wrong, label), And(wrong, Not(label))
    w, w2, P2, D2 = learner.weights(e), learner.weights(e2), P + as_real(promotion), D + as_real(demotion)
    power_laws(proof, alpha, (e, 1), (e - 1, 1))
    proof.termwise("At first", total(learner.weights(e0)) == n, dot(mu, e0) == 0)
    proof.induction(
        "after P promotions and D demotions no weight exceeds αθ, the total weight is at most "
        "n + (α − 1)θ(P − D/α), and Σ μ_i·log_α w_i ≥ P − (1 − δ)D",
        And(w <= alpha * theta, weight_left(total(w), P, D), dot(mu, e) >= P - (1 - delta) * D),
        state=(e, P, D),
        start=(e0, 0, 0),
        after=(e2, P2, D2),
        inputs=(x, label),
    )
    W, W2, on = total(w), total(w2), dot(x, w)
    proof.within_sum("Each weight of a feature that is on counts toward w·x", where(x, w, 0))
    proof.within_sum("The total weight is not negative", w)
    proof.within_sum("Nor is Σμ", mu)
    changes = [
        proof.termwise("A promotion adds (α − 1)·w·x", W + (alpha - 1) * on == W2, when=promotion),
        proof.termwise(
            "A demotion removes (1 − 1/α)·w·x", alpha * W2 == alpha * W - (alpha - 1) * on, when=demotion
        ),
        proof.termwise("A right prediction changes nothing", W2 == W, when=Not(wrong)),
    ]
    proof.have(
        "So the total stays in bounds", weight_left(W2, P2, D2), by=[ranges, weight_left(W, P, D), *changes]
    )
    step = as_real(promotion) - as_real(demotion)
    proof.termwise("A mistake moves Σ μ_i·log_α w_i by μ·x", dot(mu, e2) == dot(mu, e) + step * margin)

    L, S = term("ln(theta)", theta=theta), total(mu)
    proof.lemma("ln(theta) >= 0", "theta >= 1", theta=theta)
    proof.lemma(
        "(s - 1)*ln(a) <= ln(theta)", "a > 1", "theta >= 1", "a^s <= a*theta", a=alpha, s=e, theta=theta
    )
    proof.lemma("ln(a) >= 2*(a - 1)/3", "1 <= a <= 3/2", a=alpha)
    proof.have("No exponent exceeds 1 + 3·ln θ/δ", delta * e <= delta + 3 * L)
    cap = proof.termwise("Weigh that by μ", delta * dot(mu, e) <= (delta + 3 * L) * S)
    demotions = proof.have(
        "Demotions are few, given the promotions",
        delta * D <= (2 + delta) * (n / theta) + delta * alpha * P,
        by=[ranges, W >= 0, weight_left(W, P, D)],
    )
    promotions = proof.have(
        "Promotions are few, given the demotions",
        delta * (P - (1 - delta) * D) <= (delta + 3 * L) * S,
        by=[ranges, cap, dot(mu, e) >= P - (1 - delta) * D],
    )
    theorem = formula(f"M <= {bound}", M=P + D, n=n, delta=delta, theta=theta, mu=S)
    return proof.have("Solve for both", theorem, by=[ranges, n >= 1, S >= 0, L >= 0, demotions, promotions])
