"""What is printed reads back, and no input gets past the parser as anything but a tree or a message."""

from fractions import Fraction
from functools import reduce
from zlib import crc32

from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify.errors import InputError
from colt_verify.formulas.latex import latex
from colt_verify.formulas.parser import parse_boolean, parse_claim, parse_term
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import Variable, apply, children, number
from colt_verify.strategies import OPERATIONS, comparisons, expressions, formulas

NAMES = ("x", "H", "f", "epsilon", "gap", "x1", "p_min", "eta_t_hat", "w_star", "gamma", "y_1_2_prime")
PIECES = r"""
x y e 1 2 0.5 10 ( ) ( ) { } { } + - * / ^ _ , ! | < <= = \le \frac \sqrt \sum \prod \binom \ln
\log \left \right
ln min sum if and not in \in [ ] \{ \} \lceil \rceil \epsilon ε ² ₁ ½ √ \mathcal{H} \hat ' $ & \\ \ .
\infty \over _{i=1} ^{n} \text{ i em ⁽ ⅟ ª ́
""".split()  # noqa: SIM905


@given(formulas(comparisons(names=NAMES), max_leaves=4))
def test_a_claim_reads_back_as_the_same_tree(node):
    assert parse_claim(show(node)) == node


@given(formulas())
def test_a_boolean_formula_reads_back(node):
    assert parse_boolean(show(node)) == node


@settings(max_examples=200)
@given(expressions(names=NAMES, operations=[op for op in OPERATIONS if op != "if"]))
def test_latex_reads_back_with_the_same_value(node):
    assert fingerprint(parse_term(f"${latex(node)}$")) == fingerprint(node)


def fingerprint(node):
    """The value modulo a prime, with an arbitrary function for all that is not arithmetic."""
    prime, args = 2**61 - 1, [fingerprint(child) for child in children(node)]
    match getattr(node, "op", None), args:
        case None, []:
            return crc32(repr(node).encode())
        case "neg", [x]:
            return -x % prime
        case "/", [x, y]:
            return x * pow(y, prime - 2, prime) % prime
        case "+" | "-" | "*" as op, [x, y]:
            return {"+": x + y, "-": x - y, "*": x * y}[op] % prime
    return crc32(repr((node.op, args)).encode())


def test_latex_is_as_papers_print_it():
    claim = parse_claim("sum(binomial(m, i), i, 0, d) <= 2*(e*m/d)^d*2^(-epsilon) - ln(1/delta_1)")
    assert latex(claim) == (
        r"\sum_{i=0}^{d} \binom{m}{i} \le 2 \left(\frac{e m}{d}\right)^{d} \cdot 2^{-\epsilon}"
        r" - \ln\left(\frac{1}{\delta_{1}}\right)"
    )


def test_a_long_sum_built_in_python_reads_back():
    node = reduce(lambda a, b: apply("+", a, b), [Variable(f"x{i}") for i in range(100)])
    assert parse_term(show(node)) == node


def test_computed_numbers_print_exactly():
    values = [Fraction(-1, 3), Fraction(1, 8), Fraction(-2), Fraction(10**30 + 1, 10)]
    shown = [show(apply("^", number(value), Variable("n"))) for value in values]
    assert shown == ["(-1/3)^n", "0.125^n", "(-2)^n", f"{10**29}.1^n"]
    assert len(show(number(7**9000))) == 7606


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, " ", " "]), max_size=9).map("".join) | st.text(max_size=6))
def test_any_text_is_read_or_refused(text):
    for parse in (parse_term, parse_claim, parse_boolean):
        try:
            node = parse(text)
        except InputError:
            continue
        assert parse(show(node)) == node
