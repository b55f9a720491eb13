import pytest
import sympy as sp

from colt_verify.errors import InputError
from colt_verify.formulas.from_sympy import from_sympy, known_to_sympy
from colt_verify.formulas.parser import parse_claim
from colt_verify.formulas.printer import show

x, y, i = sp.symbols("x y i")
n = sp.Symbol("n", integer=True, positive=True)
eps = sp.Symbol(r"\varepsilon", nonnegative=True)


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (1 - x <= sp.exp(-x), "1 - x <= exp(-x)"),
        (-2 * x / (3 * sp.sqrt(y)) > 0.05, "-2*x/(3*sqrt(y)) > 0.05"),
        (sp.Eq(sp.Sum(1 / i**2, (i, 1, n)), sp.pi - sp.Rational(1, 3)), "sum(1/i^2, i, 1, n) == -(1/3) + pi"),
        (sp.log(x, 2) < sp.E * x**eps, "ln(x)/ln(2) < e*x^epsilon"),
        (sp.Ne(sp.Abs(x) + sp.Piecewise((1, x > 0), (y, True)), 0), "if(x > 0, 1, y) + abs(x) != 0"),
        (sp.Implies(x > 0, sp.ceiling(x) >= 1), "x > 0 implies ceil(x) >= 1"),
    ],
)
def test_an_expression_keeps_its_meaning(expr, text):
    assert from_sympy(expr) == parse_claim(text)


def test_declarations_are_reported():
    known = known_to_sympy(n * eps <= x)
    assert known.integers == ("n",)
    assert list(map(show, known.assumptions)) == ["epsilon >= 0", "n > 0"]


@pytest.mark.parametrize(
    "expr",
    [x == y, sp.sin(x), x + sp.I, x < sp.oo, x * (1 / 3), sp.Symbol("e"), sp.Symbol("n") + n, "x", sp.Not(x)],
)
def test_what_would_change_its_meaning_is_refused(expr):
    with pytest.raises(InputError):
        from_sympy(expr)


def test_a_declaration_that_would_be_lost_is_refused():
    with pytest.raises(InputError, match="declare k only as"):
        known_to_sympy(sp.Symbol("k", even=True))
