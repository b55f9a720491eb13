"""Exact binomial tails, and the Clopper–Pearson interval."""

from fractions import Fraction

from colt_verify.errors import InputError
from colt_verify.learners.parameters import Number, probability

_GRID = 10**9  # the ends of an interval are multiples of 1/_GRID


def at_most(m: int, p: Number, k: int) -> Fraction:
    """Pr[Bin(m, p) ≤ k].

    >>> at_most(3, 0.5, 1)
    Fraction(1, 2)
    """
    p = probability(p, "p")
    if m < 0:
        raise InputError(f"m is {m}: give a number of trials, 0 or more")
    if k < 0 or k >= m:
        return Fraction(k >= m)
    if 2 * k > m:
        return 1 - at_most(m, 1 - p, m - k - 1)
    a, b = p.numerator, p.denominator - p.numerator
    total, term = 0, 1  # term = C(m,i)·a^i
    for i in range(k + 1):
        total = total * b + term
        term = term * (m - i) * a // (i + 1)
    return Fraction(total * b ** (m - k), p.denominator**m)


def at_least(m: int, p: Number, k: int) -> Fraction:
    """Pr[Bin(m, p) ≥ k]."""
    return 1 - at_most(m, p, k - 1)


def clopper_pearson(events: int, trials: int, confidence: Number = 0.99) -> tuple[Fraction, Fraction]:
    """An interval that holds the event's probability with at least this confidence, rounded outward."""
    risk = (1 - probability(confidence, "the confidence")) / 2
    if not risk:
        raise InputError("the confidence is 1, which no experiment gives: use less, such as 0.99")
    if not 0 <= events <= trials or trials < 1:
        raise InputError(f"{events} events in {trials} trials: give 1 or more trials, and no more events")
    return 1 - _upper_end(trials - events, trials, risk), _upper_end(events, trials, risk)


def _upper_end(k: int, m: int, risk: Fraction) -> Fraction:
    """The least p on the grid for which Pr[Bin(m, p) ≤ k] is certainly at most `risk`; failing that, 1."""
    from flint import arb, ctx, fmpq

    def small(p: fmpq) -> bool:
        odds = arb(p / (1 - p))
        total = term = arb(1 - p) ** m
        for i in range(k):
            term = term * odds * (m - i) / (i + 1)
            total += term
        return bool(total <= arb(fmpq(risk.numerator, risk.denominator)))

    low, high = 0, _GRID
    with ctx.workprec(128):
        while k < m and high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if small(fmpq(middle, _GRID)) else (middle, high)
    return Fraction(high, _GRID)
