"""Vectors of every length at once, as Z3 terms.

A vector is its entry at the generic index `INDEX`, and a formula that mentions `INDEX` speaks of every entry.
Sums, powers and logarithms are symbols about which Z3 knows nothing: a `Proof` supplies the facts.
Importing this module lets the rules written in `learners.arithmetic` run on such terms.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from operator import add, eq, ge, gt, le, lt, mul, ne, neg, sub, truediv
from typing import Any

import z3

from colt_verify.errors import InputError
from colt_verify.formulas.parser import parse_claim, parse_term
from colt_verify.formulas.syntax import Apply, Node, Number, Variable
from colt_verify.learners import arithmetic
from colt_verify.solvers.smt import Expr, real

_REAL = z3.RealSort()
INDEX = z3.Const("i", z3.DeclareSort("Index"))

_SUM, _LEAST = (z3.Function(name, z3.ArraySort(INDEX.sort(), _REAL), _REAL) for name in ("Σ", "least"))
_POWER = z3.Function("power", _REAL, _REAL, _REAL)
_UNARY = {name: z3.Function(name, _REAL, _REAL) for name in ("ln", "log2", "exp", "floor", "ceil")}
_OPERATIONS: dict[str, Callable[..., Expr]] = {
    "+": add,
    "-": sub,
    "*": mul,
    "/": truediv,
    "neg": neg,
    "<": lt,
    "<=": le,
    ">": gt,
    ">=": ge,
    "==": eq,
    "!=": ne,
    "and": z3.And,
    "or": z3.Or,
    "not": z3.Not,
    "implies": z3.Implies,
    "if": z3.If,
    **_UNARY,
}


def vectors(names: str, sort: Expr = _REAL) -> list[Expr]:
    return [z3.Function(name, INDEX.sort(), sort)(INDEX) for name in names.split()]


def subsets(names: str) -> list[Expr]:
    """Vectors of bits."""
    return vectors(names, z3.BoolSort())


def as_real(value: Any) -> Expr:
    """A number or a term as a real term; a truth value counts as 0 or 1."""
    if isinstance(value, int | Fraction):
        return real(Fraction(value))
    if not z3.is_expr(value):
        raise InputError(f"{value!r} is not exact: a derivation takes integers, fractions and Z3 terms")
    if z3.is_bool(value):
        return z3.If(value, real(1), real(0))
    return z3.ToReal(value) if z3.is_int(value) else value


def term(text: str, **values: Any) -> Expr:
    """An expression of the formula language, at these terms."""
    return translate(parse_term(text), values)


def formula(text: str, **values: Any) -> Expr:
    """A statement of the formula language, at these terms."""
    return translate(parse_claim(text), values)


def translate(node: Node, values: Mapping[str, Any]) -> Expr:
    match node:
        case Number(value):
            return real(value)
        case Variable(name) if name in values:
            return as_real(values[name])
        case Variable(name):
            raise InputError(f"{name} has no value: give one, as in {name}=...")
        case Apply("^", (base, Number(k))) if k in range(1, 9):
            return reduce(mul, [translate(base, values)] * int(k))
        case Apply("^", (base, exponent)):
            return _POWER(translate(base, values), translate(exponent, values))
        case Apply(op, args) if op in _OPERATIONS:
            return _OPERATIONS[op](*(translate(arg, values) for arg in args))
    raise InputError(f"a derivation's formulas may use only ^ {' '.join(_OPERATIONS)}")


def is_sum(expr: Expr) -> bool:
    return bool(z3.is_app(expr) and expr.decl().eq(_SUM))


def is_aggregate(expr: Expr) -> bool:
    return is_sum(expr) or bool(z3.is_app(expr) and expr.decl().eq(_LEAST))


def entry(aggregate: Expr) -> Expr:
    """The vector that a sum adds up."""
    return z3.substitute_vars(aggregate.arg(0).body(), INDEX)


def parts(expr: Expr, *, inside_sums: bool) -> Iterator[Expr]:
    seen, stack = {}, [expr]
    while stack:
        if (part := stack.pop()).get_id() not in seen:
            if z3.is_quantifier(part):  # a sum under it would pass for a constant
                raise InputError("a derivation takes no quantifiers: its symbols already stand for any value")
            seen[part.get_id()] = part  # kept alive, so that its id is not given out again
            yield part
            stack += ([entry(part)] if inside_sums else []) if is_aggregate(part) else part.children()


def domain(expr: Expr) -> list[Expr]:
    """Conditions under which every part has its usual value."""
    conditions = []
    for part in filter(z3.is_app, parts(expr, inside_sums=True)):
        if part.decl().kind() in (z3.Z3_OP_DIV, z3.Z3_OP_IDIV, z3.Z3_OP_MOD, z3.Z3_OP_REM):
            conditions.append(part.arg(1) != 0)
        elif any(map(part.decl().eq, (_POWER, _UNARY["ln"], _UNARY["log2"]))):
            conditions.append(part.arg(0) > 0)
        elif part.decl().kind() == z3.Z3_OP_POWER:
            raise InputError(f"Z3 gives {part} a meaning of its own: use products, or `powers`")
    return conditions


@arithmetic.truth.register
def _(prediction: z3.ExprRef) -> Expr:
    return prediction


@arithmetic.full.register
def _(n: z3.ExprRef, value: int) -> Expr:
    return real(value)


@arithmetic.where.register
def _where(condition: z3.ExprRef, a: Any, b: Any) -> Any:
    if isinstance(a, tuple):
        return tuple(_where(condition, *pair) for pair in zip(a, b, strict=True))
    return z3.If(condition, *(as_real(v) if type(v) in (int, Fraction) else v for v in (a, b)))


@arithmetic.choose.register
def _(condition: z3.ExprRef, a: Callable[[], Any], b: Callable[[], Any]) -> Any:
    return _where(condition, a(), b())


@arithmetic.empty.register
def _(subset: z3.ExprRef) -> Expr:
    return z3.ForAll([INDEX], z3.Not(subset))


@arithmetic.total.register
def _total(v: z3.ExprRef) -> Expr:
    return _SUM(z3.Lambda([INDEX], as_real(v)))


@arithmetic.dot.register
def _(x: z3.ExprRef, w: Any) -> Expr:
    if z3.is_bool(x):
        return _total(_where(x, as_real(w), 0))
    return _total(as_real(x) * as_real(w))


@arithmetic.least.register
def _(v: z3.ExprRef) -> Expr:
    return _LEAST(z3.Lambda([INDEX], as_real(v)))


@arithmetic.powers.register
def _(exponents: z3.ExprRef, base: Any) -> Expr:
    return _POWER(as_real(base), as_real(exponents))


@arithmetic.outweighs.register
def _(x: z3.ExprRef, base: Any, sides: Callable[[Any, Any], tuple[Any, Any]]) -> Expr:
    return ge(*sides(x, base))


LENGTH = _total(real(1))  # the number of entries, which is at least 1
