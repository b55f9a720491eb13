"""The functions of the formula language on normal forms, simplified by the signs that a context knows.

Each keeps the promise of `expressions` at the points of its context.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import count
from math import factorial as integer_factorial
from math import floor as rational_floor

from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import (
    MAX_BITS,
    MAX_EXPANSION,
    ONE,
    ZERO,
    Atom,
    Expr,
    Rational,
    Unsupported,
    collect,
    constant,
    function,
    magnitude,
    monomial,
    product,
    raised,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.factoring import (
    Factors,
    factor,
    is_zero,
    prime_factors,
    primitive,
    reduced,
    unfactored,
)
from colt_verify.checker.bound.intervals import ANY, NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from colt_verify.formulas.evaluate import binomial as integer_binomial
from colt_verify.formulas.syntax import Apply, Fold, Node, Number, Variable

Values = Mapping[str, Expr]  # for variables, or for other atoms

MAX_UNROLLED = 24
HALF = Fraction(1, 2)


def ln(ctx: Context, u: Expr) -> Expr:
    c, known, unknown = _by_sign(ctx, u, strict=False)
    if not c or (c < 0 and not unknown):
        return function("ln", u)
    parts = [_ln(p) * e for p, e in prime_factors(magnitude(c)) + known]
    if unknown:
        rest, e = _together(c, unknown)
        parts.append(_ln(rest) * e)
    return total(parts)


def _ln(p: Expr) -> Expr:
    return a.args[0] if (a := p.atom) and a.op == "exp" else function("ln", p)


def _by_sign(ctx: Context, u: Expr, strict: bool) -> tuple[Rational, Factors, Factors]:
    """u as c times powers of nonnegative factors (positive ones, if strict) times powers of the others."""
    c, factors = factor(u)
    known, unknown = [], []
    for p, e in factors:
        signs = ctx.signs(p) & (NONNEGATIVE if e.denominator > 1 else ANY) & (NONZERO if e < 0 else ANY)
        if strict and signs & NULL:
            unknown.append((p, e))
        elif not signs & NEGATIVE:
            known.append((p, e))
        elif not signs & POSITIVE:
            known.append((-p, e))
            c = -c if e % 2 else c
        elif e % 2 == 0:
            known.append((function("abs", p), e))
        else:
            unknown.append((p, e))
    return c, tuple(known), tuple(unknown)


def _together(c: Rational, factors: Factors) -> tuple[Expr, Rational]:
    """sign(c)·Π p^e, which is nonnegative, as a power of a nonnegative term."""
    sign = 1 if c > 0 else -1
    (p, e), *more = factors
    return (p * sign, e) if not more and e % 2 == 1 else (unfactored(sign, factors), 1)


def power(ctx: Context, u: Expr, q: Rational) -> Expr:
    if q == 1 or not q:
        return u if q else ONE
    if not u:
        return ZERO if q > 0 else raised(u, q)
    if q.denominator == 1 and 0 < q <= MAX_EXPANSION:
        return product([u] * int(q))
    if q.denominator == 1:
        c, factors = factor(u)
        return (
            _number_power(c, q) * product(raised(p, e * q) for p, e in factors) if c else power(ctx, ZERO, q)
        )
    c, known, unknown = _by_sign(ctx, u, strict=False)
    if unknown:  # a factor that may vanish would hide the sign of the rest
        c, known, unknown = _by_sign(ctx, u, strict=True)
    if not c or (c < 0 and not unknown):
        return raised(u, q)
    factors = known + ((_together(c, unknown),) if unknown else ())
    return _number_power(magnitude(c), q) * product(raised(p, e * q) for p, e in factors)


def _number_power(c: Rational, q: Rational) -> Expr:
    if q.denominator == 1 and magnitude(q) * max(abs(c.numerator), c.denominator).bit_length() <= MAX_BITS:
        return constant(Fraction(c) ** int(q))
    return product(raised(p, e * q) for p, e in prime_factors(magnitude(c))) * (-1 if c < 0 and q % 2 else 1)


def exp(ctx: Context, u: Expr) -> Expr:
    def of_term(m: Expr, c: Rational) -> Expr:
        return raised(a.args[0] if (a := m.atom) and a.op == "ln" else function("exp", m), c)

    return product(of_term(Expr([(m, 1)]), c) for m, c in reduced(u).terms)


def general_power(ctx: Context, b: Expr, y: Expr) -> Expr:
    if y.rational is not None:
        return power(ctx, b, y.rational)
    signs = ctx.signs(b)
    if signs == POSITIVE:
        return exp(ctx, y * ln(ctx, b))
    if signs == NEGATIVE:  # so y is an integer
        odd = Expr((m, c % 2 if ctx.is_integer(Expr([(m, 1)])) else c) for m, c in y.terms)
        shift = rational_floor(odd.offset)
        sign = function("pow", -ONE, odd - shift) if odd - shift else ONE
        return sign * exp(ctx, y * ln(ctx, -b)) * (-1 if shift % 2 else 1)
    if ctx.signs(y) == NULL:
        return ONE
    return ZERO if signs == NULL and not ctx.signs(y) & NULL else function("pow", b, y)


def absolute(ctx: Context, u: Expr) -> Expr:
    signs = ctx.signs(u)
    if signs & NONZERO != NONZERO:
        return -u if signs & NEGATIVE else u
    c, known, unknown = _by_sign(ctx, u, strict=False)
    if not unknown:
        return unfactored(magnitude(c), known)
    k, p = primitive(unfactored(c, unknown))
    return unfactored(magnitude(k), known) * function("abs", p)


def floor(ctx: Context, u: Expr) -> Expr:
    whole = Expr(term for term in u.terms if term[0] and ctx.is_integer(Expr([term]))) + rational_floor(
        u.offset
    )
    rest = u - whole
    if rest.rational is not None:
        return whole
    atom = function("floor", rest)
    if (n := ctx.enclose.function(atom.atoms[0]).integer) is not None:
        return whole + n
    if (
        not rest.free
        and (n := ctx.enclose(function("floor", rest + HALF)).integer) is not None
        and is_zero(rest - n)
    ):
        return whole + n
    return whole + atom


def factorial(ctx: Context, u: Expr) -> Expr:
    shift = u.offset
    if shift.denominator > 1 or (not u.atoms and not 0 <= shift <= 2000):
        return function("factorial", u)
    if not u.atoms:
        return constant(integer_factorial(int(shift)))
    if -MAX_EXPANSION <= shift < 0:
        return factorial(ctx, u + 1) * power(ctx, u + 1, -1)
    if 0 < shift <= MAX_EXPANSION and ctx.shows(Fact(u - 1, NONNEGATIVE)):
        return factorial(ctx, u - 1) * u
    return function("factorial", u)


def binomial(ctx: Context, n: Expr, k: Expr) -> Expr:
    for j in (k.rational, (n - k).rational):
        if j is not None and j.denominator == 1 and j <= MAX_EXPANSION:
            return (
                ZERO
                if j < 0
                else product(n - i for i in range(int(j))) * Fraction(1, integer_factorial(int(j)))
            )
    if isinstance(n.rational, int) and isinstance(k.rational, int) and 0 <= n.rational <= MAX_BITS:
        return constant(int(integer_binomial(n.rational, k.rational).p))
    if ctx.shows(Fact(k, NEGATIVE)) or ctx.shows(Fact(n - k, NEGATIVE)):
        return ZERO
    summed = any(name.startswith("#") for name in n.free | k.free)
    if summed or not (ctx.shows(Fact(k, NONNEGATIVE)) and ctx.shows(Fact(n - k, NONNEGATIVE))):
        return function("binomial", n, k)
    return factorial(ctx, n) * power(ctx, factorial(ctx, k), -1) * power(ctx, factorial(ctx, n - k), -1)


def fold(ctx: Context, op: str, term: Callable[[Context, Expr], Expr], low: Expr, high: Expr) -> Expr:
    """The sum or the product of term(i) over the integers from low to high."""
    length = high - low + 1
    if isinstance(length.rational, int) and length.rational <= MAX_UNROLLED:
        terms = [term(ctx, low + i) for i in range(length.rational)]
        return total(terms) if op == "sum" else product(terms)
    if ctx.shows(Fact(-length, NONNEGATIVE)):
        return ZERO if op == "sum" else ONE
    name = next(name for depth in count() if (name := f"#{depth}") not in ctx.integers)
    i = variable(name)
    inner = ctx.given(Fact(i - low, NONNEGATIVE), Fact(high - i, NONNEGATIVE), integers=[name])
    body = term(inner, i)
    if op == "prod":
        if inner.shows(Fact(body, POSITIVE)):
            return exp(ctx, fold(ctx, "sum", lambda c, j: ln(c, term(c, j)), low, high))
        return function(op, i, body, low, high)
    parts = []
    for m, c in collect(body, lambda a: name in a.free).items():
        varying = Expr([(m, 1)])
        if not (ctx.shows(Fact(length, POSITIVE)) or evidently_defined(ctx, c)):  # an empty sum hides c
            parts.append(function(op, i, varying * c, low, high))
        elif not m and ctx.shows(Fact(length, NONNEGATIVE)):
            parts.append(c * length)
        else:
            parts.append(c * function(op, i, varying, low, high))
    return total(parts)


FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "pi": lambda ctx: function("pi"),
    "base": lambda ctx, u: u,
    "exp": exp,
    "ln": ln,
    "pow": general_power,
    "abs": absolute,
    "floor": floor,
    "factorial": factorial,
    "binomial": binomial,
}


def substitute(ctx: Context, u: Expr, values: Values = {}) -> Expr:  # noqa: B006
    """u with its atoms replaced, in normal form for the context."""
    replaced = ctx.normal_forms if not values else {}

    def of_atom(a: Atom) -> Expr:
        if a in values:
            return values[a]
        if a not in replaced:
            if a.op in ("sum", "prod"):
                low, high = (substitute(ctx, limit, values) for limit in a.args[2:])
                replaced[a] = fold(ctx, a.op, lambda inner, i: summand(inner, a, i, values), low, high)
            elif a.op == "variable":
                replaced[a] = single(a)
            else:
                replaced[a] = FUNCTIONS[a.op](ctx, *(substitute(ctx, arg, values) for arg in a.args))
        return replaced[a]

    def of_power(a: Atom, q: Rational) -> Expr:
        new = of_atom(a)
        return monomial([(a, q)]) if new.atom == a else power(ctx, new, q)

    if all(of_atom(a).atom == a for a in u.atoms):
        return u
    return total(product(of_power(a, q) for a, q in m) * c for m, c in u.terms)


def summand(ctx: Context, a: Atom, i: Expr, values: Values = {}) -> Expr:  # noqa: B006
    """The term at i of a sum or a product."""
    return substitute(ctx, a.args[1], {**values, a.args[0].atoms[0]: i})


def translate(ctx: Context, node: Node, values: Values = {}) -> Expr:  # noqa: B006
    """The normal form of a numeric formula without `if`."""

    def go(node: Node) -> Expr:
        return translate(ctx, node, values)

    def inverse(node: Node) -> Expr:
        match node:
            case Apply("*", args):
                return product(map(inverse, args))
            case Apply("^", (b, y)):
                return general_power(ctx, go(b), -go(y))
        return power(ctx, go(node), -1)

    match node:
        case Number(q):
            return constant(q)
        case Variable(name):
            return values.get(name, variable(name))
        case Fold(op, body, index, low, high):
            return fold(
                ctx, op, lambda inner, i: translate(inner, body, {**values, index: i}), go(low), go(high)
            )
        case Apply("e"):
            return exp(ctx, ONE)
        case Apply("+", args):
            return total(map(go, args))
        case Apply("-", (a, b)):
            return go(a) - go(b)
        case Apply("neg", (a,)):
            return -go(a)
        case Apply("*", args):
            return product(map(go, args))
        case Apply("/", (a, b)):
            return go(a) * inverse(b)
        case Apply("^", (a, b)):
            return general_power(ctx, go(a), go(b))
        case Apply("sqrt", (a,)):
            return power(ctx, go(a), HALF)
        case Apply("log2", (a,)):
            return ln(ctx, go(a)) * raised(ln(ctx, constant(2)), -1)
        case Apply("ceil", (a,)):
            return -floor(ctx, -go(a))
        case Apply("min" | "max" as op, args):
            sign = 1 if op == "max" else -1
            return reduce(lambda a, b: (a + b + absolute(ctx, a - b) * sign) * HALF, map(go, args))
        case Apply("cosh" | "sinh" | "tanh" as op, (a,)):
            up, down = exp(ctx, go(a)), exp(ctx, -go(a))
            return (up + down if op == "cosh" else up - down) * (
                power(ctx, up + down, -1) if op == "tanh" else HALF
            )
        case Apply(op, args) if op in FUNCTIONS:
            return FUNCTIONS[op](ctx, *map(go, args))
    raise Unsupported("a condition inside a sum or a product")


def domain(ctx: Context, u: Expr, smooth_in: str = "", values: Values = {}) -> Iterator[tuple[Context, Fact]]:  # noqa: B006
    """Facts to prove, each in its context, so that u is defined after the substitution. They also make u
    differentiable in `smooth_in`, if `calculus.derivative` accepts it.
    """

    def at(v: Expr) -> Expr:
        return substitute(ctx, v, values)

    def whole(v: Expr) -> Iterator[tuple[Context, Fact]]:
        yield ctx, Fact(at(v) - floor(ctx, at(v)), NULL)

    for a, q in dict.fromkeys(power for m, _ in u.terms for power in m):
        if a.op != "exp" and (q < 0 or q.denominator > 1):
            strict = q < 0 or smooth_in in a.free
            yield (
                ctx,
                Fact(at(single(a)), NONZERO if q.denominator == 1 else POSITIVE if strict else NONNEGATIVE),
            )
    for a in u.atoms:
        for arg in a.args[2:] if a.op in ("sum", "prod") else a.args:
            yield from domain(ctx, arg, smooth_in, values)
        match a.op, a.args:
            case "ln", (x,):
                yield ctx, Fact(at(x), POSITIVE)
            case "factorial" | "binomial", (n, *k):
                yield ctx, Fact(at(n), NONNEGATIVE)
                for x in (n, *k):
                    yield from whole(x)
            case "pow", (b, y):
                if ctx.signs(at(b)) & NULL:
                    yield ctx, Fact(at(y), NONNEGATIVE)
                if ctx.signs(at(b)) & NEGATIVE:
                    yield from whole(y)
            case "sum" | "prod", (index, body, low, high):
                yield from whole(low)
                yield from whole(high)
                name = ctx.fresh(u, *values.values(), prefer="ijk")
                i = variable(name)
                inner = ctx.given(
                    Fact(i - at(low), NONNEGATIVE), Fact(at(high) - i, NONNEGATIVE), integers=[name]
                )
                yield from domain(inner, body, smooth_in, {**values, index.atoms[0]: i})


def evidently_defined(ctx: Context, u: Expr) -> bool:
    return all(where.shows(fact) for where, fact in domain(ctx, u))
