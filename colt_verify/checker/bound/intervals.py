"""Interval arithmetic on pairs of exact Arb endpoints, which may be open or infinite.

An enclosure holds the values of a term at those points of a box where the term is defined.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from colt_verify.checker.bound.expressions import Atom, Expr, Monomial, Rational
from colt_verify.formulas.evaluate import binomial

PRECISION = 256  # bits; callers work inside `flint.ctx.workprec(PRECISION)`
MAX_SUMMED = 20_000

# A set of signs is a mask.
NEGATIVE, NULL, POSITIVE = 1, 2, 4
NONNEGATIVE, NONPOSITIVE, NONZERO, ANY = 6, 3, 5, 7

_ZERO, _ONE, _INF = arb(0), arb(1), arb.pos_inf()
_MINUS_INF = arb.neg_inf()


class Interval(NamedTuple):
    lo: Any
    hi: Any
    lo_open: bool = False
    hi_open: bool = False

    @property
    def signs(self) -> int:
        lo, hi = self.lo, self.hi
        apart = lo > 0 or hi < 0 or (lo == 0 and self.lo_open) or (hi == 0 and self.hi_open)
        return (0 if lo >= 0 else NEGATIVE) | (0 if apart else NULL) | (0 if hi <= 0 else POSITIVE)

    @property
    def empty(self) -> bool:
        return bool(self.lo > self.hi or (self.lo == self.hi and (self.lo_open or self.hi_open)))

    @property
    def integer(self) -> int | None:
        return (
            int(self.lo.unique_fmpz())
            if self.lo == self.hi and self.lo.is_integer() and abs(self.lo) < 1e300
            else None
        )


REALS = Interval(_MINUS_INF, _INF, True, True)
HALF_LINE = Interval(_ZERO, _INF, False, True)

Box = Mapping[str, Interval]  # for variables and, optionally, for other atoms


def _down(x: Any) -> Any:
    return x.lower() if x.is_finite() else _MINUS_INF


def _up(x: Any) -> Any:
    return x.upper() if x.is_finite() else _INF


def around(x: Any) -> Interval:
    return Interval(_down(x), _up(x))


@lru_cache(maxsize=1 << 12)
def exactly(q: Rational) -> Interval:
    return around(arb(fmpq(q.numerator, q.denominator)))


def with_signs(signs: int) -> Interval:
    """The hull of the numbers with these signs."""
    strict = not signs & NULL
    return Interval(
        _MINUS_INF if signs & NEGATIVE else _ZERO, _INF if signs & POSITIVE else _ZERO, strict, strict
    )


def negative(a: Interval) -> Interval:
    return Interval(-a.hi, -a.lo, a.hi_open, a.lo_open)


def plus(a: Interval, b: Interval) -> Interval:
    return Interval(_down(a.lo + b.lo), _up(a.hi + b.hi), a.lo_open or b.lo_open, a.hi_open or b.hi_open)


def meet(a: Interval, b: Interval) -> Interval:
    lo, lo_open = max((a.lo, a.lo_open), (b.lo, b.lo_open))
    hi, hi_closed = min((a.hi, not a.hi_open), (b.hi, not b.hi_open))
    return Interval(lo, hi, lo_open, not hi_closed)


def times(a: Interval, b: Interval) -> Interval:
    if a.lo > 0 and b.lo > 0:
        return Interval(_down(a.lo * b.lo), _up(a.hi * b.hi), a.lo_open or b.lo_open, a.hi_open or b.hi_open)
    lows, highs = [], []
    for x, x_open in ((a.lo, a.lo_open), (a.hi, a.hi_open)):
        for y, y_open in ((b.lo, b.lo_open), (b.hi, b.hi_open)):
            is_open = x_open or y_open
            if x == 0 or y == 0:
                low = high = _ZERO
                is_open = (x_open or x != 0) and (y_open or y != 0)
            elif x.is_finite() and y.is_finite():
                low, high = (z := x * y).lower(), z.upper()
            else:
                low = high = _INF if (x > 0) == (y > 0) else _MINUS_INF
            lows.append((low, is_open))
            highs.append((high, not is_open))
    (lo, lo_open), (hi, hi_closed) = min(lows), max(highs)
    return Interval(lo, hi, lo_open, not hi_closed)


def absolute(a: Interval) -> Interval:
    if a.lo >= 0:
        return a
    if a.hi <= 0:
        return negative(a)
    hi, hi_closed = max((-a.lo, not a.lo_open), (a.hi, not a.hi_open))
    return Interval(_ZERO, hi, False, not hi_closed)


def _increasing(f: Callable[[Any], Any], a: Interval) -> Interval:
    """The image under a strictly increasing function."""
    lo = _down(f(a.lo)) if a.lo.is_finite() else _MINUS_INF
    return Interval(lo, _up(f(a.hi)) if a.hi.is_finite() else _INF, a.lo_open, a.hi_open)


def reciprocal(a: Interval) -> Interval:
    if a.lo < 0:
        return negative(reciprocal(negative(a))) if a.hi <= 0 else REALS
    if not a.hi > 0:
        return REALS
    return Interval(
        _down(1 / a.hi) if a.hi.is_finite() else _ZERO,
        _up(1 / a.lo),
        a.hi_open or not a.hi.is_finite(),
        a.lo_open,
    )


def power(a: Interval, q: Rational) -> Interval:
    if q == 1:
        return a
    if q < 0:
        return reciprocal(power(a, -q))
    n, d = q.numerator, q.denominator
    if d == 1 and n % 2:
        return _increasing(lambda x: x**n, a)
    a = absolute(a) if d == 1 else meet(a, HALF_LINE)
    image = _increasing(lambda x: x if x == 0 else x.root(d) ** n if d < 1000 else x ** arb(fmpq(n, d)), a)
    return meet(image, HALF_LINE)


def whole(a: Interval) -> Interval:
    """The hull of the integers in an interval."""
    lo, hi = a.lo, a.hi
    if lo.is_finite():
        lo = _down(lo.floor() + 1 if a.lo_open else lo.ceil())
    if hi.is_finite():
        hi = _up(hi.ceil() - 1 if a.hi_open else hi.floor())
    return Interval(lo, hi)


class Enclosure:
    """Encloses expressions over one box."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.known: dict[Monomial, Interval] = {(): exactly(1)}

    def __call__(self, u: Expr) -> Interval:
        parts = [
            self.monomial(m)
            if c == 1
            else negative(self.monomial(m))
            if c == -1
            else times(exactly(c), self.monomial(m))
            for m, c in u.terms
        ]
        return reduce(plus, parts) if parts else exactly(0)

    def monomial(self, m: Monomial) -> Interval:
        if m not in self.known:
            (a, q), rest = m[0], m[1:]
            if rest:
                image = times(self.monomial(m[:1]), self.monomial(rest))
            elif q != 1:
                image = power(self.monomial(((a, 1),)), q)
            elif a.op == "variable":
                image = self.box.get(a, REALS)
            else:
                image = meet(self.function(a), self.box[a]) if a in self.box else self.function(a)
            self.known[m] = image
        return self.known[m]

    def function(self, a: Atom) -> Interval:
        if a.op in ("sum", "prod"):
            return self.fold(a)
        match a.op, list(map(self, a.args)):
            case "pi", _:
                return around(arb.pi())
            case "base", [x]:
                return x
            case "abs", [x]:
                return absolute(x)
            case "exp", [x]:
                return meet(_increasing(arb.exp, x), Interval(_ZERO, _INF, True, True))
            case "ln", [x]:
                return _increasing(arb.log, x)
            case "floor", [x]:
                return whole(plus(x, Interval(-_ONE, _ZERO, True, False)))
            case "factorial", [x]:
                least = Interval(_ONE, _INF)
                return meet(_increasing(lambda n: (n + 1).gamma(), whole(meet(x, HALF_LINE))), least)
            case "binomial", [n, k] if n.integer is not None and k.integer is not None:
                return around(arb(binomial(n.integer, k.integer)))
            case "binomial", _:
                return HALF_LINE
            case "pow", [b, y]:
                size = Interval(-_ONE, _ONE) if absolute(b).hi <= 1 and y.lo >= 0 else REALS
                return meet(size, HALF_LINE) if b.lo >= 0 else size
        raise TypeError(a)

    def fold(self, a: Atom) -> Interval:
        index, body, low, high = a.args
        first, last = self(low), self(high)

        def term(i: Interval) -> Interval:
            return Enclosure({**{name: self.box.get(name, REALS) for name in a.free}, index.atoms[0]: i})(
                body
            )

        if (
            first.integer is not None
            and last.integer is not None
            and last.integer - first.integer < MAX_SUMMED
        ):
            terms = (term(exactly(i)) for i in range(first.integer, last.integer + 1))
            return reduce(plus, terms, exactly(0)) if a.op == "sum" else reduce(times, terms, exactly(1))
        indices = Interval(first.lo, last.hi)
        each = REALS if indices.empty else term(indices)
        count = plus(self(high - low), exactly(1))
        if a.op == "prod" or each.empty:
            return HALF_LINE if each.lo >= 0 else REALS
        return times(each, Interval(max(count.lo, _ZERO), max(count.hi, _ZERO)))
