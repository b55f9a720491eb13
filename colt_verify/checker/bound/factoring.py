"""Common denominators and factors, with the atoms as independent unknowns."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx, fmpz

from colt_verify.checker.bound.expressions import (
    ONE,
    Atom,
    Expr,
    Monomial,
    Rational,
    collect,
    constant,
    monomial,
    plain,
    product,
    raised,
    single,
    total,
)

Factors = tuple[tuple[Expr, Rational], ...]

MAX_DEGREE = 40  # beyond these, a polynomial is left whole
MAX_FACTORED_TERMS = 400


def lowest_powers(u: Expr) -> Monomial:
    """Each atom with the least exponent that it has in a term of u."""
    rows = [dict(m) for m, _ in u.terms]
    return tuple((a, q) for a in u.atoms if (q := min(row.get(a, 0) for row in rows)))


def divided(u: Expr, powers: Monomial) -> Expr:
    inverse = tuple((a, -q) for a, q in powers)
    return total(monomial(m + inverse) * c for m, c in u.terms) if powers else u


def is_zero(u: Expr) -> bool:
    """True only if u is 0 wherever it is defined."""
    for _ in range(3):
        u = divided(u, lowest_powers(u))
    return not u


def primitive(u: Expr) -> tuple[Rational, Expr]:
    """u as c·p, where p has coprime integer coefficients and a positive first one."""
    if not u:
        return 1, u
    c = plain(_gcd([c for _, c in u.terms]) * (1 if u.terms[0][1] > 0 else -1))
    return c, u * plain(1 / Fraction(c))


def _gcd(numbers: list[Rational]) -> Fraction:
    return Fraction(gcd(*(q.numerator for q in numbers)), lcm(*(q.denominator for q in numbers)))


@lru_cache(maxsize=1 << 14)
def factor(u: Expr) -> tuple[Rational, Factors]:
    """u as c·Π p^e. Each p^e is defined wherever u is, so p >= 0 if e is a fraction."""
    content = lowest_powers(u)
    rest = divided(u, content)
    if not rest:
        return 0, ()
    exponents = dict[Expr, Rational]()
    for a, q in content:
        p = a.args[0] if a.op == "base" else single(a)
        exponents[p] = exponents.get(p, 0) + q
    c, parts = factor(rest) if content and lowest_powers(rest) else _irreducible(rest)
    for p, e in parts:
        if e.denominator == 1 and p not in exponents and -p in exponents:
            p, c = -p, -c if e % 2 else c
        exponents[p] = exponents.get(p, 0) + e
    return c, tuple(sorted(((p, plain(e)) for p, e in exponents.items() if e), key=lambda pair: pair[0].text))


def unfactored(c: Rational, factors: Factors) -> Expr:
    return product(raised(p, e) for p, e in factors) * c


def cancelled(u: Expr) -> Expr:
    """u over a common denominator, in lowest terms."""
    return unfactored(*factor(u))


@lru_cache(maxsize=1 << 12)
def shortened(u: Expr) -> Expr:
    """u with the coefficient of each transcendental monomial in lowest terms, where that is shorter."""
    if not any(a.op == "base" and q < 0 for m, _ in u.terms for a, q in m):
        return u
    groups = collect(u, lambda a: a.op not in ("variable", "base") and a.free)
    return total(Expr([(m, 1)]) * min(c, cancelled(c), key=lambda v: len(v.text)) for m, c in groups.items())


def _irreducible(u: Expr) -> tuple[Rational, Factors]:
    if u.rational is not None:
        return u.rational, ()
    ring = _ring(u) if 1 < len(u.terms) <= MAX_FACTORED_TERMS else None
    c: Rational = 1
    parts = [(u, 1)]
    if ring:
        (polynomial,), back = ring
        unit, found = polynomial.factor()
        c, parts = _rational(unit), [(back(p), int(e)) for p, e in found]
    factors = []
    for part, e in parts:
        k, p = primitive(part)
        c *= k**e
        factors.append((p, e))
    return plain(c), tuple(factors)


def _ring(*expressions: Expr) -> tuple[list[Any], Callable[[Any], Expr]] | None:
    """The expressions as FLINT polynomials in roots of their atoms, and the way back."""
    exponents: dict[Atom, list[Rational]] = {}
    for u in expressions:
        for m, _ in u.terms:
            for a, q in m:
                exponents.setdefault(a, []).append(q)
    units = {a: unit if (unit := _gcd(qs)).denominator > 1 else 1 for a, qs in sorted(exponents.items())}
    if not units or any(min(qs) < 0 or max(qs) > MAX_DEGREE * units[a] for a, qs in exponents.items()):
        return None
    ring = fmpq_mpoly_ctx.get(("x", len(units)), "deglex")

    def degrees(m: Monomial) -> tuple[int, ...]:
        powers = dict(m)
        return tuple(powers.get(a, 0) // unit for a, unit in units.items())

    def back(p: Any) -> Expr:
        return total(
            monomial((a, int(d) * unit) for (a, unit), d in zip(units.items(), ds, strict=True) if d)
            * _rational(c)
            for ds, c in p.terms()
        )

    return [
        ring.from_dict({degrees(m): fmpq(c.numerator, c.denominator) for m, c in u.terms})
        for u in expressions
    ], back


def _rational(q: Any) -> Rational:
    return plain(Fraction(int(q.p), int(q.q)))


def reduced(u: Expr) -> Expr:
    """u with the coefficient of each product of logarithms as a polynomial plus a proper fraction."""
    if not any(a.op == "base" and q < 0 for m, _ in u.terms for a, q in m):
        return u
    return total(monomial(m) * _proper(c) for m, c in collect(u, lambda a: a.op == "ln").items())


def _proper(u: Expr) -> Expr:
    c, factors = factor(u)
    below = tuple((p, e) for p, e in factors if e < 0 and e.denominator == 1 and p and not p.atom)
    above = unfactored(c, tuple(pair for pair in factors if pair not in below))
    inverse = unfactored(1, below)
    if below and (ring := _ring(above, unfactored(1, tuple((p, -e) for p, e in below)))):
        (numerator, denominator), back = ring
        quotient, remainder = divmod(numerator, denominator)
        return back(quotient) + back(remainder) * inverse
    return above * inverse


def prime_factors(q: Rational) -> Factors:
    """A positive rational as a product of powers of primes; a very large integer is left whole."""
    factors = []
    for n, sign in ((q.numerator, 1), (q.denominator, -1)):
        for small in (2, 3, 5):
            e = 0
            while n % small == 0:
                n, e = n // small, e + 1
            factors.append((constant(small), sign * e))
        found = sorted(fmpz(n).factor()) if n.bit_length() <= 64 else [(n, 1)]
        factors += [(constant(int(p)), sign * int(e)) for p, e in found]
    return tuple((p, e) for p, e in factors if e and p != ONE)
