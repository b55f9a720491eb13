"""SymPy objects as syntax trees. The object is walked; no text is evaluated.

SymPy simplifies as it builds, so x/x arrives as 1: what is checked is the object, not what was typed.
It means what it does in the formula language: a sum whose upper limit is below its lower one is 0.
"""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy

from colt_verify.errors import InputError
from colt_verify.formulas.extent import TOO_DEEP, checked_size, joined
from colt_verify.formulas.parser import parse_name
from colt_verify.formulas.syntax import Apply, Fold, Node, Variable, apply, is_proposition, number

_CONSTANTS = {sympy.E: "e", sympy.pi: "pi", sympy.true: "true", sympy.false: "false"}
_FUNCTIONS = {
    sympy.exp: "exp",
    sympy.Abs: "abs",
    sympy.floor: "floor",
    sympy.ceiling: "ceil",
    sympy.factorial: "factorial",
    sympy.binomial: "binomial",
    sympy.cosh: "cosh",
    sympy.sinh: "sinh",
    sympy.tanh: "tanh",
    sympy.Min: "min",
    sympy.Max: "max",
    sympy.And: "and",
    sympy.Or: "or",
    sympy.Not: "not",
    sympy.Implies: "implies",
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_UNDERSTOOD = (*_SIGNS, "integer", "real")


@dataclass(frozen=True)
class Known:
    """What the free symbols were declared to be."""

    integers: tuple[str, ...]
    assumptions: tuple[Node, ...]  # such as x > 0


def from_sympy(expr: Any) -> Node:
    """The tree of an expression, a relation or a Boolean combination of relations."""
    try:
        node = _tree(expr)
    except RecursionError:
        raise InputError(TOO_DEEP) from None
    checked_size(node)
    _by_name(expr.atoms(sympy.Symbol) if isinstance(expr, sympy.Basic) else ())
    return node


def known_to_sympy(*exprs: Any) -> Known:
    """Which free symbols are integers, and their signs. Other declarations (even, prime) are refused."""
    symbols = _by_name(s for expr in exprs if isinstance(expr, sympy.Basic) for s in expr.free_symbols)
    integers, assumptions = [], []
    for name, symbol in sorted(symbols.items()):
        facts = {fact: True for fact in _UNDERSTOOD if getattr(symbol, f"is_{fact}")}
        if (
            not symbol.assumptions0.items()
            <= sympy.Symbol(name, **{**facts, "real": True}).assumptions0.items()
        ):
            raise InputError(
                f"declare {symbol} only as {', '.join(_UNDERSTOOD)}; state the rest as assumptions"
            )
        if "integer" in facts:
            integers.append(name)
        signs = [sign for fact, sign in _SIGNS.items() if fact in facts]
        sign = "==" if symbol.is_zero else next(iter(signs), None)
        if sign:
            assumptions.append(apply(sign, Variable(name), number(0)))
    return Known(tuple(integers), tuple(assumptions))


def _by_name(symbols: Any) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for symbol in symbols:
        if named.setdefault(name := _name(symbol), symbol) != symbol:
            raise InputError(f"two different SymPy symbols are called {name}: declare it once")
    return named


def _name(symbol: Any) -> str:
    try:
        return parse_name(symbol.name)
    except InputError:
        raise InputError(f"the SymPy symbol {symbol.name!r} needs another name, such as x_1") from None


def _rational(value: Fraction) -> Node:
    size: Node = number(abs(value.numerator))
    if value < 0:
        size = apply("neg", size)
    return size if value.denominator == 1 else apply("/", size, number(value.denominator))


def _tree(expr: Any) -> Node:
    if isinstance(expr, bool):
        raise InputError(f"Python has already reduced the comparison to {expr}: write Eq(a, b) or Ne(a, b)")
    if isinstance(expr, int | Fraction):
        return _rational(Fraction(expr))
    if not isinstance(expr, sympy.Basic):
        raise InputError(f"expected a formula as text or a SymPy object, not {type(expr).__name__}")
    if expr.is_Rational:
        return _rational(Fraction(int(expr.p), int(expr.q)))
    if expr.is_Float:
        return _decimal(expr)
    if expr.is_Symbol:
        return Variable(_name(expr))
    if expr in _CONSTANTS:
        return Apply(_CONSTANTS[expr])
    if expr.is_Add:
        terms = expr.as_ordered_terms()
        return joined([("-", _tree(-t)) if _is_negated(t) else ("+", _tree(t)) for t in terms])
    if expr.is_Mul:
        return _product(expr)
    if expr.is_Pow:
        return _power(*expr.args)
    if expr.is_Relational:
        return apply(expr.rel_op, _tree(expr.lhs), _tree(expr.rhs))
    if expr.func is sympy.log:
        return joined([(op, apply("ln", _tree(x))) for op, x in zip("*/", expr.args, strict=False)])
    if expr.func in _FUNCTIONS:
        node = apply(_FUNCTIONS[expr.func], *map(_tree, expr.args))
        if any(is_proposition(arg) != is_proposition(node) for arg in node.args):
            raise InputError(f"{expr} mixes statements and numbers: compare two sides, as in x <= 1")
        return node
    if expr.func is sympy.Piecewise and expr.args[-1].cond is sympy.true:
        result = _tree(expr.args[-1].expr)
        for value, condition in reversed(expr.args[:-1]):
            result = apply("if", _tree(condition), _tree(value), result)
        return result
    if expr.func in (sympy.Sum, sympy.Product):
        result, op = _tree(expr.function), "sum" if expr.func is sympy.Sum else "prod"
        for index, low, high in expr.limits:
            result = Fold(op, result, _name(index), _tree(low), _tree(high))
        return result
    raise InputError(f"the formula language has nothing for SymPy's {str(expr)[:80]}")


def _decimal(value: Any) -> Node:
    """A float means the short decimal that was typed. The float 1/3 has none."""
    digits = Decimal(str(value))
    if len(bytes(digits.as_tuple().digits).rstrip(b"\0")) > 12:
        raise InputError(f"{value} looks rounded: give it exactly, as Rational(p, q)")
    return number(Fraction(digits)) if digits >= 0 else apply("neg", number(Fraction(-digits)))


def _is_negated(term: Any) -> bool:
    return bool(term.as_coeff_Mul()[0].is_negative)


def _product(expr: Any) -> Node:
    above: list[Node] = []
    below: list[Node] = []
    for factor in expr.args:
        if factor.is_Rational:
            above += [number(abs(factor.p))] if abs(factor.p) != 1 else []
            below += [number(factor.q)] if factor.q != 1 else []
        elif factor.is_Pow and factor.exp.is_Rational and factor.exp.is_negative:
            below.append(_power(factor.base, -factor.exp))
        else:
            above.append(_tree(factor))
    factors = above or [number(1)]
    if sum(bool(factor.is_Rational and factor.is_negative) for factor in expr.args) % 2:
        factors[0] = apply("neg", factors[0])
    node = joined([("*", factor) for factor in factors])
    return apply("/", node, joined([("*", factor) for factor in below])) if below else node


def _power(base: Any, exponent: Any) -> Node:
    if exponent.is_Rational and exponent.is_negative:
        return apply("/", number(1), _power(base, -exponent))
    if exponent == sympy.S.Half:
        return apply("sqrt", _tree(base))
    return _tree(base) if exponent == 1 else apply("^", _tree(base), _tree(exponent))
