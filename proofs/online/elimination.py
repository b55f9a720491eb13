"""Elimination for disjunctions. The proof runs the learner's own rule."""

from collections.abc import Callable
from functools import partial
from itertools import product

import z3
from z3 import And, If, Implies, Not, Or

from colt_verify import Claim, Corroborated, Derivation, MistakeBound
from colt_verify.concepts.samples import ones
from colt_verify.learners import Disjunction, Elimination, Game, MistakeDriven, cube
from colt_verify.learners.arithmetic import dot, total, where
from colt_verify.solvers.smt import Expr
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.vectors import LENGTH, as_real, formula, subsets, vectors

n = LENGTH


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


def elimination_games(bound: str) -> MistakeBound:
    def game(n: int) -> Game:
        sets = [tuple(ones(mask)) for mask in range(1 << n)]
        return Game(Elimination(n), (Disjunction(*sides) for sides in product(sets, sets)), cube(n))

    return MistakeBound(game, bound, values={"n": range(1, 5)}, deep={"n": range(1, 6)})


def elimination(bound: str) -> Check:
    script = partial(literals_run_out, make=Elimination, bound=bound)
    scope = f"at most {bound} mistakes, the first of which drops n literals, for every n, target and sequence"
    return Corroborated(Derivation(script, scope=scope), elimination_games(bound))


CLAIMS = [
    Claim(
        "online.elimination",
        "Elimination learns disjunctions with at most $n + 1$ mistakes. The first drops $n$ literals.",
        elimination("n + 1"),
        source="CS228 Ex 6.8",
        expected="proved",
        near_miss=elimination("n"),
        picture=elimination_games("n + 1").draw,
    ),
]
