"""Boosting: AdaBoost, the recursive vote of three, top-down trees, and margins."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import prod
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify.concepts.samples import bits
from colt_verify.learners import cube
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.boosting.adaboost import Boosted, Vote, adaboost, ballot, discount, reweigh
from colt_verify.learners.boosting.three_vote import amplified, three_way_vote
from colt_verify.learners.boosting.top_down import top_down_tree
from colt_verify.learners.boosting.weak import Classifier, balanced, stump_learner
from colt_verify.learners.bounds import holds_at, rounded
from colt_verify.solvers.smt import Expr, real
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Experiment, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import as_real, subsets, term, vectors

from .rademacher import DEVIATION

Rule = Callable[[Any, Any, Any], Any]

EDGE = "0 < gamma <= 1/2"
ROWS, LABELS, D = np.arange(4)[:, None], np.array([0, 0, 1, 1]), np.array([1, 2, 3, 4]) / Fraction(10)


def lookup(table: Iterable[int]) -> Classifier:
    """A hypothesis on the rows 0, 1, 2, ..."""
    return lambda X: np.array(list(table))[X[:, 0]]


def scripted(tables: Iterable[tuple[int, ...]]) -> Callable[[Any], Classifier]:
    """The weak learner that returns these hypotheses in turn."""
    hypotheses = map(lookup, tables)
    return lambda p: next(hypotheses)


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


def weak_to_strong(constant: int = 4) -> Check:
    def step() -> Implication:
        wrong, right, gamma = z3.Reals("wrong right gamma")
        beta = discount(1 - 2 * gamma, 1 + 2 * gamma)
        weak = [gamma > 0, 2 * gamma < 1, wrong >= 0, 2 * wrong <= (1 - 2 * gamma) * (wrong + right)]
        return weak, reweigh(wrong, beta, 1) + reweigh(right, beta, 0) <= (1 - 2 * gamma) * (wrong + right)

    small = ["0 < eps <= 1/2", "0 < delta <= 1/2"]
    bounds = Using(
        ["induction", "linearity of finite sums", "independence", "the union bound", "the product rule"],
        "Boost on m examples with the fixed β = (1−2γ)/(1+2γ), so that the output is a plain majority. Each "
        "round keeps the best of r tries of the weak learner, which succeeds with probability p. A mistake "
        "has weight at least β^(T/2)/m, so after T = ⌊ln(m)/(2γ²)⌋ + 1 rounds there is none. If hypotheses "
        "have b bits, then with a = b/γ² there are at most 2^(2a√m) majorities, and one with error ε is "
        "unlikely to fit the sample. All of m, T and r are polynomial.",
        AllOf(
            Bound(
                "2^(2*a*sqrt(m))*(1 - eps)^m <= delta/2",
                assume=[*small, "a >= 1", f"sqrt(m) >= {constant}*a/eps", "m >= 2/eps*ln(2/delta)"],
                integers="m",
            ),
            Valid(step, scope="each round multiplies Σw by at most 1 − 2γ"),
            Bound(
                "(1 - 2*gamma)/sqrt((1 - 2*gamma)/(1 + 2*gamma)) <= exp(-2*gamma^2)",
                assume=["0 < gamma < 1/2"],
            ),
            Bound("exp(-2*gamma^2*T) < 1/m", assume=[EDGE, "m >= 1", "T > ln(m)/(2*gamma^2)"]),
            Bound("ln(m)/(2*gamma^2) + 1 <= 2*sqrt(m)/gamma^2", assume=[EDGE, "m >= 1"]),
            Bound(
                "T*(1 - p)^r <= delta/2",
                assume=["0 < delta < 1", "0 < p < 1", "T >= 1", "r >= ln(2*T/delta)/p"],
                integers="r",
            ),
        ),
    )
    runs = Exhaustive(
        lambda n: ({"n": n, "k": k} for k in range(2, n + 1)),
        majority_fits,
        sizes=(2, 3),
        deep=(4,),
        scope="a majority of stumps fits the AND of each number of up to {n} variables within T rounds",
    )
    return AllOf(bounds, runs)


def majority_fits(n: int, k: int) -> bool:
    """Boost stumps on the AND of k variables, for which they always have the advantage γ = 1/(4k − 2)."""
    X, gamma = np.array(cube(n)), Fraction(1, 4 * k - 2)
    y, beta = X[:, :k].all(axis=1), discount(1 - 2 * gamma, 1 + 2 * gamma)
    weak, w, lead = stump_learner(X, y), np.full(len(X), Fraction(1)), np.zeros(len(X), dtype=int)
    for _ in range(rounded("floor", "ln(m)/(2*gamma^2) + 1", {"m": len(X), "gamma": gamma})):
        loss = (weak(w / w.sum())(X) != y).astype(int)
        if w @ loss > (Fraction(1, 2) - gamma) * w.sum():
            return False
        w, lead = reweigh(w, beta, loss), lead + 1 - 2 * loss
    return bool(all(lead > 0))


def errors_of_weak_class(target: tuple[int, ...], H: dict[str, tuple[int, ...]]) -> Case:
    wrong = {name: np.not_equal(table, target) for name, table in H.items()}
    # If at most one of three hypotheses errs at each point, one of them has error ≤ 1/3 under any D.
    return {
        "weak_error": Fraction(int(max(wrong["0"].astype(int) + wrong["x1"] + wrong["x2"])), 3),
        "least_error": min(Fraction(int(row[1:].sum()), 3) for row in wrong.values()),
    }


def vc_growth(constant: Fraction = Fraction(2)) -> Check:
    def script(proof: Proof) -> Expr:
        d, T, x = z3.Reals("d T x")
        u, ln2 = T + 1, term("ln(2)")
        m, c = (d + 1) * u * x, u * x
        proof.assume(d >= 2, T >= 1, x >= 1, x * ln2 >= real(constant) * term("1 + ln(u)", u=u))
        for y in (d + 1) * x, m / d:
            proof.lemma("1 + ln(y) <= ln(c) + y/c", "y > 0", "c > 0", y=y, c=c)
        proof.lemma("0 <= ln(c)", "c >= 1", c=c)
        proof.lemma("1 + ln(u*x) < x*ln(2)", "u >= 2", f"x*ln(2) >= {constant}*(1 + ln(u))", u=u, x=x)
        votes, voters, lnc = (term("ln(y)", y=y) for y in ((d + 1) * x, m / d, c))
        facts = [
            proof.have("The vote's factor", u * (1 + votes) <= u * lnc + d + 1),
            proof.have("Each hypothesis's factor", d * (1 + voters) <= d * lnc + d + 1),
            proof.have("With c = (T+1)x", lnc >= 0, 1 + lnc < x * ln2, d >= 2, T >= 1),
        ]
        return proof.have("Add the logarithms", u * (1 + votes) + d * T * (1 + voters) < m * ln2, by=facts)

    return Using(
        ["the Sauer–Shelah lemma", "Dudley's theorem", "the product rule"],
        "On m = (d+1)(T+1)x points, the T hypotheses and the threshold on their votes give at most "
        "(em/d)^(dT)·(em/(T+1))^(T+1) labelings, so the points are not shattered.",
        AllOf(
            Derivation(script, scope="(em/(T+1))^(T+1)·(em/d)^(dT) < 2^m once x ≥ 2·lg(e(T+1))"),
            Bound("sum(binomial(m, i), i, 0, d) <= (e*m/d)^d", assume=["m >= d >= 1"], integers="m,d"),
        ),
    )


def three_vote(bound: Callable[[Any], Any] = amplified) -> Check:
    def regions() -> Implication:
        p = np.array(z3.Reals("both_right second_wrong first_wrong both_wrong"))
        b1, b3 = p[2] + p[3], z3.Real("beta3")
        _, a, _, b = balanced(p, np.array([False, False, True, True]))
        formula = 2 * b1 * b + b3 * (2 * (1 - b1) * a + b1 * (1 - 2 * b))
        conclusion = z3.And(
            p[3] + b3 * (p[1] + p[2]) == formula, *(z3.And(v >= 0, 2 * v <= 1) for v in (a, b))
        )
        return [*(mass >= 0 for mass in p), p.sum() == 1, b1 > 0, b1 < 1], conclusion

    def largest() -> Implication:
        a, b, b1, b3, beta = z3.Reals("a b beta1 beta3 beta")
        error = 2 * b1 * b + b3 * (2 * (1 - b1) * a + b1 * (1 - 2 * b))
        tight = z3.Implies(z3.And(b1 == beta, a + b == beta, b3 == beta), error == bound(beta))
        premises = [
            *(v >= 0 for v in (a, b, b1, b3)),
            *(v <= beta for v in (b1, a + b, b3)),
            beta <= 1,
            2 * a <= 1,
            2 * b <= 1,
        ]
        return premises, z3.And(error <= bound(beta), tight)

    return AllOf(
        Valid(regions, scope="the majority's error is the stated formula, under every distribution"),
        Valid(largest, scope="it is at most 3β² − 2β³, with equality if all three errors are β"),
    )


def majority_is_amplified(hypotheses: tuple[tuple[int, ...], ...]) -> bool:
    errors, script = [], scripted(hypotheses)

    def weak(p: Any) -> Classifier:
        errors.append(p[(h := script(p))(ROWS) != LABELS].sum())
        return h

    vote = three_way_vote(ROWS, LABELS, 1, weak=weak, weights=D, exact=True)
    return bool(D[vote(ROWS) != LABELS].sum() <= amplified(max(errors)))


def recursion(growth: Fraction = Fraction(11, 8)) -> Check:
    def steps() -> Implication:
        beta, worse = z3.Reals("beta worse")
        gains = z3.Implies(4 * beta >= 1, 1 - 2 * amplified(beta) >= real(growth) * (1 - 2 * beta))
        squares = 3 * amplified(beta) <= (3 * beta) * (3 * beta)
        orderly = z3.And(amplified(beta) >= 0, amplified(beta) <= amplified(worse), amplified(beta) <= beta)
        return [beta >= 0, beta <= worse, 2 * worse <= 1], z3.And(gains, squares, orderly)

    return Using(
        ["induction"],
        "The advantage grows until the error is 1/4. From there 3β starts at 3/4 or less, and is squared.",
        AllOf(
            Valid(steps, scope="a level multiplies an advantage below 1/4 by 11/8, and at least squares 3β"),
            Bound("gamma*(11/8)^k >= 1/4", assume=[EDGE, "k >= ln(1/(4*gamma))/ln(11/8)"]),
            Bound("(3/4)^(2^k) <= eps", assume=["0 < eps <= 1/2", "k >= log2(ln(1/eps)/ln(4/3))"]),
            Bound("3^k <= 3*x^4", assume=["x >= 1", "k <= ln(x)/ln(11/8) + 1"]),
            Bound("3^k <= 3*x^2", assume=["x >= 1", "k <= log2(x) + 1"]),
        ),
    )


def top_down(constant: int = 2) -> Check:
    def split() -> Implication:
        P, N, p, q = z3.Reals("P N p q")
        mass = balanced(
            np.array([P * p, P * (1 - p), N * q, N * (1 - q)]), np.array([True, True, False, False])
        )
        return [P > 0, N > 0], 1 - 2 * (mass[1] + mass[2]) == p - q

    shrink = f"{constant}*gamma^2"
    return Using(
        ["induction", "linearity of finite sums", "the pigeonhole principle"],
        "The test passes the shares p and q of the leaf's positive and negative mass. The largest of the t "
        "terms is L ≥ G/t, so G ≤ t^(−2γ²) passes from t leaves to t + 1.",
        AllOf(
            Bound(
                f"G - L*(1 - sqrt(1 - 4*gamma^2)) <= G*(1 - {shrink}/t)",
                assume=[EDGE, "t >= 1", "0 <= G <= t*L"],
            ),
            Bound("min(P, N) <= 2*sqrt(P*N) <= P + N", assume=["P >= 0", "N >= 0"]),
            Bound("2*sqrt(P*p*N*q) == 2*sqrt(P*N)*sqrt(p*q)", assume=["P > 0", "N > 0", "p >= 0", "q >= 0"]),
            Valid(split, scope="the advantage under the balanced distribution is (p − q)/2"),
            Bound(
                "sqrt(p*q) + sqrt((1 - p)*(1 - q)) <= sqrt(1 - 4*gamma^2)",
                assume=["gamma > 0", "q >= 0", "p <= 1", "p - q >= 2*gamma"],
            ),
            Bound("t^(-c)*(1 - c/t) <= (t + 1)^(-c)", assume=["t >= 1", "0 < c < 1"]),
            Bound("t^(-2*gamma^2) <= eps", assume=[EDGE, "0 < eps < 1", "t >= (1/eps)^(1/gamma^2)"]),
        ),
    )


def tree_is_boosted(n: int, table: int) -> bool:
    """With stumps, and γ the least advantage among the splits that were made."""
    X, y = np.array([bits(x, n) for x in range(1 << n)]), np.array(bits(table, 1 << n)) == 1
    stumps, advantage = stump_learner(X, y), {}

    def weak(p: Any) -> Classifier:
        h = stumps(p)
        advantage[id(h)] = h, Fraction(1, 2) - p[h(X) != y].sum()
        return h

    tree = top_down_tree(X, y, 1 + n, weak=weak, exact=True)
    gamma = min((advantage[id(h)][1] for _, h in tree.splits), default=0)
    G = " + ".join(f"2*sqrt({P * N})" for P, N in tree.masses)
    bounded = holds_at(f"{G} <= t^(-2*gamma^2)", t=len(tree.masses), gamma=gamma)
    return bounded and Fraction(int(np.sum(tree(X) != y)), 1 << n) == tree.error


def margin_bound(constant: int = 2) -> Check:
    def ramp() -> Implication:
        u, v, theta, scale = z3.Reals("u v theta scale")
        at_u, at_v = (z3.If(x <= 0, 1, z3.If(x >= theta, 0, 1 - x / theta)) for x in (u, v))
        between = z3.And(as_real(v <= 0) <= at_v, at_v <= as_real(v <= theta))
        scale_free = (scale * v <= scale * theta) == (v <= theta)
        return [theta > 0, scale > 0], z3.And(between, theta * (at_u - at_v) <= z3.Abs(u - v), scale_free)

    def hull(proof: Proof) -> Expr:
        (a, v), best = vectors("a v"), z3.Real("best")
        proof.assume(a >= 0, total(a) == 1, v <= best)
        proof.termwise("No term exceeds the best", total(a * v) <= best * total(a))
        return total(a * v) <= best

    return Using(
        [
            "McDiarmid's inequality",
            "the symmetrization lemma",
            "the contraction lemma",
            "Massart's lemma",
        ],
        "The ramp loss of yf lies in [0,1], so its largest gap exceeds 2R/θ by t with probability at most "
        "exp(−2mt²), where R is the Rademacher complexity of the convex hull, which is that of H.",
        AllOf(
            Bound(
                f"2*R/theta <= ({constant}/theta)*sqrt(2*ln(H)/m)",
                assume=["H >= 1", "m >= 1", "theta > 0", "R <= sqrt(2*ln(H)/m)"],
            ),
            Valid(ramp, scope="the ramp loss is 1/θ-Lipschitz, and lies between [yf ≤ 0] and [yf ≤ θ]"),
            Derivation(hull, scope="a convex combination correlates no better than its best member"),
            DEVIATION,
        ),
    )


def boosting_curves(rng: Random, noise: float) -> tuple[Any, Any, Any]:
    """By round: training error, test error and least margin, on 100 examples of a half-space in R^5."""
    draw = np.random.default_rng(rng.getrandbits(32))
    X = draw.standard_normal((1100, 5))
    y = X.sum(axis=1) > 0
    y[:100] ^= draw.random(100) < noise
    vote = adaboost(X[:100], y[:100], 200).vote
    a = -np.log(vote.betas)[:, None]
    margins = np.cumsum(a * np.where([h(X) == y for h in vote.hypotheses], 1, -1), axis=0) / a.cumsum(axis=0)
    train, test = margins[:, :100], margins[:, 100:]
    return (train <= 0).mean(axis=1), (test <= 0).mean(axis=1), train.min(axis=1)


def keeps_improving(noise: float = 0) -> Experiment:
    def trial(rng: Random) -> tuple[float, ...]:
        (train, test, margin), (_, noisy, _) = boosting_curves(rng, noise), boosting_curves(rng, 0.25)
        fit = np.argmin(train)
        return train[fit], margin[-1] - margin[fit], test[fit] - test[-1], noisy[-1] - noisy[fit]

    def measure(rng: Random) -> Case:
        names = "training_error", "margin_gain", "test_error_drop", "rise_with_noise"
        return dict(zip(names, np.mean([trial(rng) for _ in range(10)], axis=0), strict=True))

    return Experiment(
        measure,
        lambda training_error, **changes: training_error == 0 and min(changes.values()) > 0,
        scope="means of 10 runs with stumps, from the first round without a training error to round 200",
    )


def draw_curves(figure: Any) -> None:
    axes = figure.subplots()
    for name, curve in zip(
        ("training error", "test error", "least margin"), boosting_curves(Random(0), 0), strict=True
    ):
        axes.semilogx(range(1, len(curve) + 1), curve, label=name)
    axes.set(xlabel="round", ylim=(-0.1, 0.4))
    axes.legend()


CLAIMS = [
    Claim(
        "boosting.weak-to-strong.as-printed",
        "A class that is weakly learnable by $H$ is PAC learnable by the same $H$.",
        Instance(
            {
                "target": (0, 0, 0, 1),
                "H": {"0": (0, 0, 0, 0), "1": (1, 1, 1, 1), "x1": (0, 1, 0, 1), "x2": (0, 0, 1, 1)},
            },
            lambda target, H, weak_error, least_error: 2 * weak_error >= 1 or least_error == 0,
            measure=errors_of_weak_class,
            scope="x1 ∧ x2: under any distribution some h has error ≤ 1/3, but on {01, 10, 11} none has less",
        ),
        source="CS228 Prop 12.6",
        expected="false",
        erratum=Erratum("wrong", "boosting.weak-to-strong"),
    ),
    Claim(
        "boosting.weak-to-strong",
        "A class that is weakly learnable by $H$ is PAC learnable by weighted majorities of $H$.",
        weak_to_strong(),
        source="CS228 Prop 12.6; Kearns",
        expected="checked",
        near_miss=weak_to_strong(constant=1),
    ),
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
    Claim(
        "boosting.vc-growth",
        r"Weighted votes of $T$ hypotheses from a class of VC dimension $d \ge 2$ have dimension at most "
        r"$2(d+1)(T+1)\log_2(e(T+1))$: linear in $T$, up to a logarithm.",
        vc_growth(),
        source="CS228 §13.2",
        expected="proved",
        near_miss=vc_growth(Fraction(3, 2)),
    ),
    Claim(
        "boosting.three-vote",
        "The majority of three errs with probability "
        r"$2\beta_1 b + \beta_3(2(1-\beta_1)a + \beta_1(1-2b))$, where $a$ and $b$ are the error masses of "
        r"$h_2$ where $h_1$ is right and wrong. If each error is at most $\beta$, this is at most "
        r"$3\beta^2 - 2\beta^3$, with equality if all three are $\beta$.",
        Corroborated(
            three_vote(),
            Exhaustive(
                lambda _: (
                    {"hypotheses": h}
                    for h in product(
                        [(1, 0, 1, 1), (0, 1, 1, 1), (0, 0, 0, 1), (0, 0, 1, 0), (1, 1, 1, 1)], repeat=3
                    )
                ),
                majority_is_amplified,
                sizes=(4,),
                scope="all triples from 5 hypotheses on {n} weighted examples",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=three_vote(lambda beta: 2 * beta * beta),
    ),
    Claim(
        "boosting.recursion",
        r"From $1/2 - \gamma$, the map $\beta \mapsto 3\beta^2 - 2\beta^3$ reaches $\epsilon \le 1/2$ "
        r"within depth $\max(0, \lceil \log_{11/8}(1/(4\gamma)) \rceil) + \lceil \log_2 "
        r"\log_{4/3}(1/\epsilon) \rceil$, so the number of hypotheses is polynomial in $1/\gamma$ and "
        r"$\ln(1/\epsilon)$.",
        recursion(),
        source="Kearns",
        expected="proved",
        near_miss=recursion(Fraction(7, 5)),
    ),
    Claim(
        "boosting.top-down",
        r"Splitting the leaf with the largest term of $G = \sum 2\sqrt{PN}$ by a hypothesis with advantage "
        r"$\gamma$ on its balanced distribution shrinks that term by $\sqrt{1-4\gamma^2}$. So $t$ leaves "
        r"have error at most $G \le t^{-2\gamma^2}$, and $(1/\epsilon)^{1/\gamma^2}$ leaves suffice.",
        Corroborated(
            top_down(),
            Exhaustive(
                lambda n: ({"n": n, "table": table} for table in range(1 << (1 << n))),
                tree_is_boosted,
                sizes=range(1, 4),
                scope="every function of up to {n} variables, with stumps",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=top_down(constant=3),
    ),
    Claim(
        "boosting.margin-bound",
        r"For a finite $\pm 1$-valued $H$ and a fixed $\theta > 0$, with probability $1 - \delta$ every "
        r"convex combination $f$ has $D\{yf \le 0\} \le S\{yf \le \theta\} + (2/\theta)\sqrt{2\ln|H|/m} + "
        r"\sqrt{\ln(1/\delta)/(2m)}$. Scaling $f$ and $\theta$ together changes nothing.",
        margin_bound(),
        source="CS228 Prop 19.1",
        expected="proved",
        near_miss=margin_bound(constant=1),
    ),
    Claim(
        "boosting.keeps-improving",
        "Once AdaBoost's training error is 0, margins still grow and the test error still falls; noise can "
        r"spoil this. If each $\epsilon_t < 1/2$, the mass with normalized margin at most $\theta$ is at "
        r"most $\prod_t 2\sqrt{\epsilon_t^{1-\theta}(1-\epsilon_t)^{1+\theta}}$.",
        AllOf(
            keeps_improving(),
            Using(
                ["linearity of finite sums"],
                "With R = Πβ over its right rounds and B = Πβ over all, an example has margin 2·ln R/ln B "
                "− 1 and weight D(i)·R. The weights sum to Π2ε.",
                AllOf(
                    Bound(
                        "R >= B^((1 + theta)/2)", assume=["R > 0", "0 < B < 1", "2*ln(R)/ln(B) - 1 <= theta"]
                    ),
                    Bound(
                        "2*eps/(eps/(1 - eps))^((1 + theta)/2) == 2*sqrt(eps^(1 - theta)*(1 - eps)^(1 + "
                        "theta))",
                        assume=["0 < eps < 1/2"],
                    ),
                ),
            ),
        ),
        source="CS228 §13.2, §19.1",
        expected="observed",
        near_miss=keeps_improving(noise=0.25),
        picture=draw_curves,
    ),
]
