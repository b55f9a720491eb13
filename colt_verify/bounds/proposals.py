"""Closed forms that SymPy proposes. They are guesses: the rule that uses one proves what it needs of it."""

from collections.abc import Callable
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from colt_verify.checker.bound.context import Context
from colt_verify.checker.bound.expressions import Expr, all_atoms, single
from colt_verify.checker.bound.normal import translate
from colt_verify.formulas.from_sympy import from_sympy

_FUNCTIONS = {"exp": sympy.exp, "ln": sympy.log, "factorial": sympy.factorial, "binomial": sympy.binomial, "pow": sympy.Pow, "base": lambda x: x}


def antidifference(ctx: Context, term: Expr, i: str) -> Expr | None:
    """F with F(i + 1) - F(i) = term, by Gosper's algorithm."""
    return _proposal(ctx, term, i, lambda f, x: gosper_term(f, x) * f)


def antiderivative(ctx: Context, term: Expr, i: str) -> Expr | None:
    return _proposal(ctx, term, i, lambda f, x: sympy.integrate(f, x, conds="none", manual=True))


def _proposal(ctx: Context, term: Expr, i: str, method: Callable[[Any, Any], Any]) -> Expr | None:
    symbols: dict[Expr, Any] = {}

    def converted(u: Expr) -> Any:
        def atom(a: Any) -> Any:
            if i in a.free and a != i:
                return _FUNCTIONS[a.op](*map(converted, a.args))
            return symbols.setdefault(single(a), sympy.Symbol(f"x{len(symbols)}", positive=True))

        return sympy.Add(*(sympy.Mul(sympy.Rational(c), *(atom(a) ** sympy.Rational(q) for a, q in m)) for m, c in u.terms))

    try:
        f = converted(term)
        index = next(symbol for u, symbol in symbols.items() if u.atom == i)
        return translate(ctx, from_sympy(method(f, index)), {symbol.name: u for u, symbol in symbols.items()})
    except Exception:  # SymPy says "cannot" with many kinds of exception
        return None
