"""The inequalities that a proof may instantiate. Each is defined wherever its assumptions hold.

Those without a `theorem` are elementary: the tests prove each of them without this table.
"""

from functools import cache
from typing import NamedTuple

from colt_verify.formulas.statement import Statement, read_statement


class Lemma(NamedTuple):
    claim: str
    assume: str = ""  # separated by semicolons
    integers: str = ""
    theorem: str | None = None  # the named theorem that it states or follows from at once


_STIRLING, _BINOMIAL, _PASCAL = "Stirling's formula (Robbins)", "the binomial theorem", "Pascal's rule"
_LN_STIRLING = "(n + 1/2)*ln(n) - n + ln(2*pi)/2"
_LN_FALLING = "ln(factorial(n)) - ln(factorial(n - k))"
_SERIES = "the exponential series"
_TERM = "binomial(n, i)*r^i"

LEMMAS = {
    "square": Lemma("x^2 >= 0"),
    "ln below its tangent": Lemma("ln(x) <= x - 1", "x > 0"),
    "ln strictly below its tangent": Lemma("ln(x) < x - 1", "x > 0; x != 1"),
    "ln above 1 - 1/x": Lemma("ln(x) >= 1 - 1/x", "x > 0"),
    "ln above Padé (1,1)": Lemma("ln(x) >= 2*(x - 1)/(x + 1)", "x >= 1"),
    "ln below Padé (1,1)": Lemma("ln(x) <= 2*(x - 1)/(x + 1)", "0 < x <= 1"),
    "ln below the trapezoid": Lemma("ln(x) <= (x - 1/x)/2", "x >= 1"),
    "ln above the trapezoid": Lemma("ln(x) >= (x - 1/x)/2", "0 < x <= 1"),
    "ln below Padé (2,1)": Lemma("ln(x) <= (x - 1)*(x + 5)/(4*x + 2)", "x > 0"),
    "ln above Padé (2,2)": Lemma("ln(x) >= (x - 1)*(5*x + 1)/(2*x*(x + 2))", "x > 0"),
    "exp above its tangent": Lemma("exp(x) >= 1 + x"),
    "exp below 1/(1 - x)": Lemma("exp(x) <= 1/(1 - x)", "x < 1"),
    "exp above Taylor 2": Lemma("exp(x) >= 1 + x + x^2/2", "x >= 0"),
    "exp below Taylor 2": Lemma("exp(x) <= 1 + x + x^2/2", "x <= 0"),
    "exp above Taylor 3": Lemma("exp(x) >= 1 + x + x^2/2 + x^3/6"),
    "exp below Padé (1,1)": Lemma("exp(x) <= (2 + x)/(2 - x)", "0 <= x < 2"),
    "exp above Padé (1,1)": Lemma("exp(x) >= (2 + x)/(2 - x)", "x <= 0"),
    "falling factorial, upper": Lemma(f"{_LN_FALLING} <= k*ln(n)", "0 <= k <= n; n >= 1", "n,k"),
    "falling factorial, lower": Lemma(f"{_LN_FALLING} >= k*ln(n - k + 1)", "0 <= k <= n", "n,k"),
    "binomial above (n/k)^k": Lemma(f"{_LN_FALLING} - ln(factorial(k)) >= k*ln(n/k)", "1 <= k <= n", "n,k"),
    "factorial above 1": Lemma("ln(factorial(n)) >= 0", "n >= 0", "n"),
    "factorial above 2^(n - 1)": Lemma("ln(factorial(n)) >= (n - 1)*ln(2)", "n >= 0", "n"),
    "factorial above e*(n/e)^n": Lemma("ln(factorial(n)) >= n*ln(n) - n + 1", "n >= 1", "n"),
    "Stirling, lower": Lemma(f"ln(factorial(n)) > {_LN_STIRLING} + 1/(12*n + 1)", "n >= 1", "n", _STIRLING),
    "Stirling, upper": Lemma(f"ln(factorial(n)) < {_LN_STIRLING} + 1/(12*n)", "n >= 1", "n", _STIRLING),
    "Pascal's rule": Lemma(
        "binomial(n, k) == binomial(n - 1, k) + binomial(n - 1, k - 1)", "n >= 1", "n,k", _PASCAL
    ),
    "Pascal's rule, summed": Lemma(
        "sum(binomial(n, i), i, 0, k)"
        " == sum(binomial(n - 1, i), i, 0, k) + sum(binomial(n - 1, i), i, 0, k - 1)",
        "n >= 1",
        "n,k",
        _PASCAL,
    ),
    "binomial theorem": Lemma(f"sum({_TERM}, i, 0, k) == (1 + r)^n", "0 <= n <= k", "n,k", _BINOMIAL),
    "binomial mean": Lemma(
        f"sum(i*{_TERM}, i, 0, n) == n*r*(1 + r)^(n - 1)", "n >= 0; r > 0", "n", _BINOMIAL
    ),
    "binomial second moment": Lemma(
        f"sum(i^2*{_TERM}, i, 0, n) == n*r*(1 + n*r)*(1 + r)^(n - 2)", "n >= 0; r > 0", "n", _BINOMIAL
    ),
    # Weigh the term at i by t^(i - b) >= 1, or by t^(i - a) >= 1, and complete the sum.
    "binomial head": Lemma(
        f"sum({_TERM}, i, a, b) <= (1 + r*t)^n/t^b", "n >= 0; r > 0; 0 < t <= 1", "n,a,b", _BINOMIAL
    ),
    "binomial tail": Lemma(
        f"sum({_TERM}, i, a, b) <= (1 + r*t)^n/t^a", "n >= 0; r > 0; t >= 1", "n,a,b", _BINOMIAL
    ),
    "one binomial term": Lemma("binomial(n, k) <= (1 + t)^n/t^k", "n >= 0; t > 0", "n,k", _BINOMIAL),
    "Vandermonde": Lemma("sum(binomial(n, i)^2, i, 0, n) == binomial(2*n, n)", "n >= 0", "n", _BINOMIAL),
    "Basel, upper": Lemma("sum(1/i^2, i, 1, n) < pi^2/6 - 1/(n + 1)", "n >= 0", "n", "the Basel sum"),
    "Basel, lower": Lemma("sum(1/i^2, i, 1, n) > pi^2/6 - 1/n", "n >= 1", "n", "the Basel sum"),
    "exponential head": Lemma(
        "sum(x^i/factorial(i), i, a, b) < exp(x*t)/t^b", "x > 0; a >= 0; 0 < t <= 1", "a,b", _SERIES
    ),
    "exponential tail": Lemma(
        "sum(x^i/factorial(i), i, a, b) < exp(x*t)/t^a", "x > 0; a >= 0; t >= 1", "a,b", _SERIES
    ),
}


@cache
def statement_of(name: str) -> Statement:
    claim, assume, integers, _ = LEMMAS[name]
    return read_statement(claim, [part for part in assume.split(";") if part], integers)
