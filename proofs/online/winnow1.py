"""Winnow1 on monotone disjunctions. The potential argument runs the learner's own rule."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import z3
from z3 import And, If, Implies, Not, Reals

from colt_verify import Claim, Corroborated, Derivation, Exhaustive, MistakeBound
from colt_verify.learners import Game, MistakeDriven, Winnow1, cube, monotone_disjunctions
from colt_verify.learners.arithmetic import dot, powers, total, where
from colt_verify.learners.online.protocol import State
from colt_verify.solvers.smt import Expr
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, formula, subsets, term, vectors

from ..common.powers import power_laws

n = LENGTH
WINNOW1 = "2*k*ceil(log2(n)) + 1"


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


class Backward(Winnow1):
    """A near miss: a false positive zeroes the features that are off."""

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(label, where(x, 2 * w, w), where(x, w, 0))


class Stalls(Winnow1):
    """A near miss: a promotion adds 1."""

    def correct(self, w: State, x: Any, label: bool) -> State:
        return where(x, where(label, w + 1, 0), w)


def winnow1_games(make: Callable[[int], Winnow1]) -> MistakeBound:
    return MistakeBound(
        lambda n, k: Game(make(n), monotone_disjunctions(n, k), cube(n)),
        WINNOW1,
        values={"n": range(1, 5), "k": [1, 2]},
        deep={"n": range(1, 6)},
    )


def winnow1_steps(make: Callable[[Any], Winnow1]) -> Check:
    def holds(w: Any, x: tuple[int, ...]) -> bool:
        learner, n = make(len(x)), len(x)
        before = learner.start() * w
        after = learner.update(before, x, label := not learner.predict(before, x))
        doubled = all(new == 2 * old < 2 * n for new, old, on in zip(after, w, x, strict=True) if on)
        return bool(doubled and sum(after) < sum(w) + n if label else sum(after) <= sum(w) - n)

    return Corroborated(
        Derivation(
            partial(winnow1_potential, make=make),
            scope="relevant weights stay positive, only weights below n are doubled, promotions ≤ k⌈lg n⌉ "
            "and eliminations ≤ promotions + 1, for every n, k, target and sequence",
        ),
        Exhaustive(
            lambda n: ({"w": w, "x": x} for w in product((0, 1, 2, 4), repeat=n) for x in cube(n)),
            holds,
            sizes=range(1, 4),
            deep=[4, 5],
            scope="every mistake with up to {n} weights of at most 4",
        ),
    )


def winnow1(make: Callable[[Any], Winnow1]) -> Check:
    script = partial(winnow1_potential, make=make, bound=WINNOW1)
    scope = f"at most {WINNOW1} mistakes, for every n, k, target and sequence"
    return Corroborated(Derivation(script, scope=scope), winnow1_games(make))


CLAIMS = [
    Claim(
        "online.winnow-steps",
        "On a monotone disjunction of at most $k$ variables, Winnow1 never zeroes a relevant weight, "
        "doubles one in each promotion, and promotes no weight of $n$ or more. So it makes at most "
        r"$k\lceil\lg n\rceil$ promotions. A promotion adds less than $n$ to the total weight and an "
        "elimination removes at least $n$, so eliminations exceed promotions by at most 1.",
        winnow1_steps(Winnow1),
        source="CS228 §7.1",
        expected="proved",
        near_miss=winnow1_steps(Stalls),
    ),
    Claim(
        "online.winnow",
        r"Winnow1 makes at most $2k\lceil\lg n\rceil + 1$ mistakes on a monotone disjunction of at most $k$ "
        "of $n$ variables.",
        winnow1(Winnow1),
        source="CS228 Prop 7.1",
        expected="proved",
        near_miss=winnow1(Backward),
        picture=winnow1_games(Winnow1).draw,
    ),
]
