"""Derivatives, and finite limits at 0 from above."""

from contextlib import suppress
from fractions import Fraction

from colt_verify.checker.bound.context import Context, Fact, context
from colt_verify.checker.bound.expressions import (
    ONE,
    ZERO,
    Atom,
    Expr,
    Monomial,
    Rational,
    Unsupported,
    collect,
    function,
    monomial,
    product,
    raised,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.factoring import is_zero
from colt_verify.checker.bound.intervals import NEGATIVE, NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.normal import FUNCTIONS, domain, exp, power

MAX_HOPITAL = 4


def derivative(f: Expr, x: str) -> Expr:
    """∂f/∂x, wherever `normal.domain(ctx, f, smooth_in=x)` holds."""
    slopes = {a: _slope(a, x) for a in f.atoms if x in a.free}
    return total(
        monomial((*m, (a, -1))) * slopes[a] * (c * q) for m, c in f.terms for a, q in m if a in slopes
    )


def _slope(a: Atom, x: str) -> Expr:
    match a.op, a.args:
        case "variable", _:
            return ONE
        case "base", (u,):
            return derivative(u, x)
        case "exp", (u,):
            return derivative(u, x) * single(a)
        case "ln", (u,):
            return derivative(u, x) * power(context(), u, -1)
        case "sum", (index, body, low, high) if x not in low.free | high.free:
            return function("sum", index, derivative(body, x), low, high)
    raise Unsupported(f"{a.op} is not differentiable in {x}")


def limit(ctx: Context, f: Expr, u: str, tries: int = MAX_HOPITAL) -> Expr:
    """The limit of f as u decreases to 0. The context holds, and f is defined, for all small u > 0."""
    values, poles = [], []
    for m, c in total(product(_balanced(ctx, a, q, u) for a, q in m) * c for m, c in f.terms).terms:
        if (value := _limit_of_monomial(ctx, m, u)) is None:
            poles.append((m, c))
        else:
            values.append(value * c)
    if poles:  # write them as g/u^k, and use l'Hôpital's rule if g tends to 0
        k = -_order(Expr(poles), u)
        g = Expr(poles) * raised(variable(u), k)
        smooth = all(where.shows(fact) for where, fact in domain(ctx, g, smooth_in=u))
        if not (k > 0 and tries and smooth and is_zero(limit(ctx, g, u, 0))):
            raise Unsupported("no finite limit")
        values.append(
            limit(ctx, derivative(g, u) * raised(variable(u), 1 - k), u, tries - 1) * (1 / Fraction(k))
        )
    return total(values)


def _balanced(ctx: Context, a: Atom, q: Rational, u: str) -> Expr:
    """a^q, with an exponential that dominates the argument of a logarithm or a base taken out of it."""
    groups = collect(a.args[0], lambda b: b.op == "exp" and u in b.free) if a.op in ("ln", "base") else {}
    for m in sorted(groups) if len(groups) > 1 else ():
        exponent = total(b.args[0] * r for b, r in m)
        rest = a.args[0] * exp(ctx, -exponent)
        with suppress(Unsupported):
            limit(ctx, rest, u)
            if a.op == "base":
                return raised(rest, q) * exp(ctx, exponent * q)
            return raised(function("ln", rest) + exponent, q)
    return monomial([(a, q)])


def _order(f: Expr, u: str) -> Rational:
    return min((next((q for a, q in m if a == u), 0) for m, _ in f.terms), default=0)


def _limit_of_monomial(ctx: Context, m: Monomial, u: str) -> Expr | None:
    """m is u^order · ln(u)^logs · exp(exponent) · continuous factors. None if it may be unbounded."""
    ln_u = function("ln", variable(u)).atoms[0]
    powers = dict(m)
    logs = powers.pop(ln_u, 0)
    exponent = total(a.args[0] * powers.pop(a) for a, _ in m if a.op == "exp" and u in a.free)
    symbolic = collect(exponent, lambda a: u in a.free).get(((ln_u, 1),), ZERO)
    order = symbolic + powers.pop(variable(u).atoms[0], 0)
    exponent -= symbolic * single(ln_u)
    value = product(_limit_of_power(ctx, a, q, u) for a, q in powers.items())
    try:
        value *= exp(ctx, limit(ctx, exponent, u) if exponent else ZERO)
    except Unsupported:  # exp(-c/u^k) beats every power of u
        k = -_order(exponent, u)
        if k > 0 and ctx.shows(Fact(limit(ctx, exponent * raised(variable(u), k), u), NEGATIVE)):
            return ZERO
        raise
    if ctx.signs(order) == NULL:
        return ZERO if logs < 0 else None if logs else value
    return ZERO if ctx.signs(order) == POSITIVE else None


def _limit_of_power(ctx: Context, a: Atom, q: Rational, u: str) -> Expr:
    if u not in a.free:
        return monomial([(a, q)])
    if a.op not in ("base", "abs", "ln"):
        raise Unsupported(f"{a.op} is not continuous")
    inner = limit(ctx, a.args[0], u)
    if a.op == "ln" and not ctx.shows(Fact(inner, POSITIVE)):
        raise Unsupported("no finite limit")
    value = FUNCTIONS[a.op](ctx, inner)
    if q < 0 and not ctx.shows(Fact(value, NONZERO)):
        raise Unsupported("no finite limit")
    return power(ctx, value, q)
