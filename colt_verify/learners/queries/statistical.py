"""Statistical queries (Kearns 1998). `stat(chi, tau)` is within less than τ of P_χ = Pr[χ(x, c(x)) = 1].

The rules take numbers and Z3 terms alike.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Any

from colt_verify.concepts.boolean import Term
from colt_verify.concepts.samples import point
from colt_verify.errors import InputError
from colt_verify.learners.batch.failure import Task
from colt_verify.learners.examples import Data, Example, as_point, label_of, pairs
from colt_verify.learners.parameters import Number, probability, rate, whole

Criterion = Callable[[Any, bool], Any]
Stat = Callable[[Criterion, Number], Fraction]
Masses = Iterable[tuple[Example, Any]]  # labeled examples with their probabilities

MOST_EXAMPLES = 10**9  # for one query


def chance(chi: Criterion, masses: Masses) -> Any:
    return sum(p for (x, label), p in masses if label_of(chi(x, label), "the criterion's value"))


def with_noise(masses: Masses, eta: Any) -> list[tuple[Example, Any]]:
    """The distribution after each label is flipped with probability η."""
    return [pair for (x, y), p in masses for pair in (((x, y), p * (1 - eta)), ((x, not y), p * eta))]


def corrected(as_seen: Any, flipped: Any, eta: Any) -> Any:
    """An unbiased estimate of χ on the true label, from χ on the noisy label and on its opposite."""
    return ((1 - eta) * as_seen - eta * flipped) / (1 - 2 * eta)


def examples_per_query(tau: Number, queries: int, delta: Number, eta: Number = 0) -> int:
    return math.ceil(Fraction(math.log(2 * queries / delta)) / (2 * tau**2 * (1 - 2 * eta) ** 2))


def exact_oracle(source: Task | Data) -> Stat:
    """Answers P_χ itself, for a task or for the uniform distribution on a sample."""
    masses: list[tuple[Example, Number]]
    if isinstance(source, Task):
        masses = [((x, source.label(x)), p) for x, p in source.distribution.items()]
    else:
        masses = [(example, 1) for example in pairs(source)]
    if not (total := sum(p for _, p in masses)):
        raise InputError("there are no examples: give at least one pair (x, label)")
    return lambda chi, tau: Fraction(chance(chi, masses)) / Fraction(total)


def adversarial_oracle(source: Task | Data, wish: Callable[[Criterion], Number]) -> Stat:
    """Answers `wish(chi)` if that is legal, and otherwise errs towards it by all but a millionth of τ."""
    exact = exact_oracle(source)

    def stat(chi: Criterion, tau: Number) -> Fraction:
        tau = rate(tau, "tau")
        truth = exact(chi, tau)
        lie = probability(wish(chi), "the wished answer") - truth
        return truth + (lie if abs(lie) < tau else tau * Fraction(999_999, 10**6) * (1 if lie > 0 else -1))

    return stat


def noise_corrected_oracle(draw: Callable[[], Example], eta: Number, queries: int, delta: Number) -> Stat:
    """Answers from fresh examples whose labels were flipped at the known rate η < 1/2. With probability at
    least 1 − δ, all of its answers are legal. It refuses more than `queries` queries.
    """
    eta, delta, budget = probability(eta, "eta"), rate(delta, "delta"), whole(queries, "queries")
    if 2 * eta >= 1:
        raise InputError(f"eta is {eta}: give a noise rate below 1/2")
    asked = count(1)

    def stat(chi: Criterion, tau: Number) -> Fraction:
        if next(asked) > budget:
            raise InputError(f"the oracle's guarantee covers {budget} queries: build it for more")
        if (m := examples_per_query(rate(tau, "tau"), budget, delta, eta)) > MOST_EXAMPLES:
            raise InputError(f"tolerance {tau} takes over {MOST_EXAMPLES:,} examples: ask for less precision")
        examples = ((x, label_of(y)) for x, y in (draw() for _ in range(m)))
        seen = Counter((chi(x, y), chi(x, not y) if eta else 0) for x, y in examples)
        return Fraction(sum(k * corrected(label_of(a), label_of(b), eta) for (a, b), k in seen.items()), m)

    return stat


def sampled_oracle(draw: Callable[[], Example], queries: int, delta: Number) -> Stat:
    """Answers with the frequency of χ among fresh examples without noise."""
    return noise_corrected_oracle(draw, 0, queries, delta)


def tolerance(eps: Any, n: Any) -> Any:
    return eps / (2 * n)


def keeps(answer: Any, eps: Any, n: Any) -> Any:
    return answer < tolerance(eps, n)


def zero_on_positive(j: int, x: Any, label: bool) -> bool:
    return label and not as_point(x) >> j & 1


def sq_conjunction(stat: Stat, n: int, eps: Number) -> Term:
    """A monotone conjunction with error below ε, from n queries, whatever legal answers they get."""
    eps, n = rate(eps, "eps"), whole(n, "n")
    answers = (stat(partial(zero_on_positive, j), tolerance(eps, n)) for j in range(n))
    return Term(point(keeps(answer, eps, n) for answer in answers))
