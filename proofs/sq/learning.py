"""What can be written with statistical queries, and how examples answer them."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from math import ceil, floor
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify import (
    Bound,
    Claim,
    Corroborated,
    Derivation,
    Erratum,
    Exhaustive,
    Experiment,
    Instance,
    Using,
    Valid,
)
from colt_verify.concepts.boolean import Term
from colt_verify.concepts.samples import bits
from colt_verify.learners import (
    Perceptron,
    Task,
    adversarial_oracle,
    at_least,
    at_most,
    exact_oracle,
    run,
    sq_conjunction,
    uniform,
)
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.queries.statistical import (
    Criterion,
    Stat,
    chance,
    examples_per_query,
    keeps,
    tolerance,
)
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import LENGTH, subsets, vectors

Formula = Callable[..., Any]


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


def order_matters(*rows: tuple[int, int]) -> Instance:
    def weights(rows: Any) -> Case:
        passes = (run(Perceptron(2), order, [0, 0]) for order in (rows, rows[::-1]))
        return {"outputs": {tuple(each.state) for each in passes}}

    scope = "two negative examples, in both orders"
    return Instance({"rows": rows}, lambda rows, outputs: len(outputs) > 1, measure=weights, scope=scope)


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
        "sq.perceptron",
        "The perceptron, as usually written, is no SQ algorithm: reordering a sample changes its output, "
        "though no statistic of the sample. This is no lower bound for half-spaces.",
        order_matters((1, 0), (1, 1)),
        source="CS228 §14.2",
        expected="checked",
        near_miss=order_matters((1, 0), (0, 1)),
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
