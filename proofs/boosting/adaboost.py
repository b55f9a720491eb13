"""AdaBoost's weights and training error. The proofs run its own rules."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

import numpy as np
import z3

from colt_verify import AllOf, Bound, Claim, Corroborated, Derivation, Exhaustive, Using, Valid
from colt_verify.learners import adaboost
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.boosting.adaboost import Boosted, Vote, ballot, discount, reweigh
from colt_verify.solvers.smt import Expr, real
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import as_real, subsets, vectors

from .runs import EDGE, LABELS, ROWS, D, lookup, scripted

Rule = Callable[[Any, Any, Any], Any]


def hypothesis_sequences(T: int) -> Iterator[Case]:
    tables = [table for table in product((0, 1), repeat=4) if 0 < np.sum(table != LABELS) < 4]
    return ({"hypotheses": sequence} for sequence in product(tables, repeat=T))


def in_every_run(holds: Callable[[Boosted], bool]) -> Exhaustive:
    return Exhaustive(
        hypothesis_sequences,
        lambda hypotheses: holds(
            adaboost(ROWS, LABELS, len(hypotheses), weak=scripted(hypotheses), weights=D, exact=True)
        ),
        sizes=(1, 2),
        deep=(3,),
        scope="every run of up to {n} rounds on 4 weighted examples",
    )


def weight_sum(rule: Rule = reweigh) -> Check:
    def script(proof: Proof) -> Expr:
        (w,), (loss,) = vectors("w"), subsets("loss")
        wrong, right = total(where(loss, w, 0)), total(where(loss, 0, w))
        proof.assume(wrong > 0, right > 0)
        eps, beta = wrong / (wrong + right), discount(wrong, right)
        new = total(rule(w, beta, as_real(loss)))
        proof.termwise(
            "Only right examples are reweighed", total(w) == wrong + right, new == wrong + beta * right
        )
        factor = 1 - (1 - eps) * (1 - beta)
        return z3.And(new == factor * total(w), factor == 2 * eps)

    return Using(
        ["induction", "linearity of finite sums"],
        "Multiply the rounds' factors. For real losses, sum the bound on β^(1−ℓ) over the examples.",
        AllOf(
            Derivation(script, scope="each round multiplies Σw by 2ε, for any number of examples"),
            Bound("beta^(1 - loss) <= 1 - (1 - beta)*(1 - loss)", assume=["beta > 0", "0 <= loss <= 1"]),
        ),
    )


def training_error(constant: str = "2") -> Check:
    def step() -> Implication:
        """B = Πβ; R is that product over the rounds in which the example was right; Q is the tally."""
        (w, start, B, R, Q, beta), (y, h) = z3.Reals("w D B R Q beta"), z3.Bools("y h")

        def invariant(w: Expr, B: Expr, R: Expr, Q: Expr) -> Expr:
            return z3.And(B > 0, R > 0, w == start * R, z3.If(y, Q * R * R == B, Q * B == R * R))

        loss, one = as_real(h != y), real(1)
        after = reweigh(w, beta, loss), B * beta, R * z3.If(h == y, beta, 1), Q * ballot(beta, as_real(h))
        mistakes_are_heavy = z3.Implies((Q >= 1) != y, R * R >= B)
        conclusion = z3.And(invariant(start, one, one, one), invariant(*after), mistakes_are_heavy)
        return [beta > 0, invariant(w, B, R, Q)], conclusion

    factor = f"{constant}*sqrt(eps*(1 - eps))"
    return Using(
        ["induction", "linearity of finite sums"],
        "So the error times √Πβ is at most the final Σw, which is Π2ε.",
        AllOf(
            Valid(step, scope="an example on which the vote errs has weight at least D(i)·√Πβ"),
            weight_sum(),
            Bound(f"2*eps/sqrt(eps/(1 - eps)) == {factor}", assume=["0 < eps < 1"]),
            Bound(f"{factor} == sqrt(1 - 4*(1/2 - eps)^2)", assume=["0 < eps < 1"]),
        ),
    )


def vote_form(share: str = "1/2") -> Check:
    positive = ["P > 0", "Q > 0"]
    return Using(
        ["induction"],
        "P and Q are the products of 1/β over the votes for 1 and for 0, so ln P and ln Q are sums of the "
        "a_t. On a mistake, the wrong hypotheses are those that voted for the output.",
        AllOf(
            Bound("ln(P/beta) == ln(P) + ln(1/beta)", assume=["P > 0", "beta > 0"]),
            Bound("P >= sqrt(P*Q)", assume=[*positive, f"ln(P) >= {share}*(ln(P) + ln(Q))"]),
            Bound("P < sqrt(P*Q) < Q", assume=[*positive, f"ln(P) < {share}*(ln(P) + ln(Q))"]),
        ),
    )


def product_decides(exponents: tuple[int, ...]) -> bool:
    """With β = 2^−a, the logarithms are integers in base 2."""
    votes = np.array(list(product((0, 1), repeat=len(exponents))))
    vote = Vote(tuple(map(lookup, votes.T)), tuple(Fraction(2) ** -a for a in exponents))
    return bool(np.all(vote(np.arange(len(votes))[:, None]) == (2 * votes @ exponents >= sum(exponents))))


def enough_rounds(constant: int = 2) -> Check:
    enough = f"T >= ln(1/eps)/({constant}*gamma^2)"
    return AllOf(
        Bound("sqrt(1 - 4*g^2) <= exp(-2*gamma^2)", assume=["0 < gamma <= g <= 1/2"]),
        Bound("exp(-2*gamma^2)^T <= eps", assume=[EDGE, "0 < eps < 1", enough], integers="T"),
        training_error(),
    )


CLAIMS = [
    Claim(
        "boosting.vote-form",
        r"AdaBoost outputs 1 iff $\prod_{h_t(x)=1} 1/\beta_t \ge \sqrt{\prod_t 1/\beta_t}$. On a mistake, "
        "the product over the wrong hypotheses meets the same bound.",
        Corroborated(
            vote_form(),
            Exhaustive(
                lambda T: ({"exponents": a} for a in product((-1, 1, 2), repeat=T)),
                product_decides,
                sizes=range(1, 5),
                scope="all votes of up to {n} hypotheses, each with β = 2, 1/2 or 1/4",
            ),
        ),
        source="CS228 Lemma 13.1",
        expected="proved",
        near_miss=vote_form(share="1/3"),
    ),
    Claim(
        "boosting.weight-sum",
        r"AdaBoost's final weights sum to at most $\prod_t (1-(1-\epsilon_t)(1-\beta_t))$. For 0/1 "
        r"hypotheses, both sides equal $\prod_t 2\epsilon_t$.",
        Corroborated(
            weight_sum(), in_every_run(lambda run: run.weights.sum() == prod(2 * e for e in run.errors))
        ),
        source="CS228 Lemma 13.2",
        expected="proved",
        near_miss=weight_sum(lambda w, beta, loss: reweigh(w, beta, 1 - loss)),
    ),
    Claim(
        "boosting.training-error",
        r"AdaBoost's training error is at most $\prod_t 2\sqrt{\epsilon_t(1-\epsilon_t)} = "
        r"\prod_t \sqrt{1-4\gamma_t^2}$, which is $(1-4/n^2)^{T/2}$ if each $\gamma_t = 1/n < 1/2$.",
        Corroborated(
            AllOf(
                training_error(),
                Bound("sqrt(1 - 4*(1/n)^2)^T == (1 - 4/n^2)^(T/2)", assume=["n > 2", "T >= 0"], integers="T"),
            ),
            in_every_run(
                lambda run: D[run(ROWS) != LABELS].sum() ** 2 <= prod(4 * e * (1 - e) for e in run.errors)
            ),
        ),
        source="CS228 Thm 13.3",
        expected="proved",
        near_miss=training_error(constant="1.9"),
    ),
    Claim(
        "boosting.rounds",
        r"If each $\gamma_t \ge \gamma$, then $T \ge \ln(1/\epsilon)/(2\gamma^2)$ rounds of AdaBoost bring "
        r"the training error to $\epsilon$ or less.",
        Using(
            ["induction"],
            "Each factor of the bound on the training error is at most exp(−2γ²).",
            enough_rounds(),
        ),
        source="Kearns",
        expected="proved",
        near_miss=enough_rounds(constant=3),
    ),
]
