import math
from fractions import Fraction
from pathlib import Path

import pytest

from colt_verify import InputError, check, greatest, least


def test_least_sample_size(colt):
    assumptions = [
        word for a in ("d == 10", "eps == 0.05", "delta == 0.01", "m >= d") for word in ("--assume", a)
    ]
    run = colt(
        "least",
        "m",
        "2*(2*e*m/d)^d*2^(-eps*m/2) <= delta",
        *assumptions,
        "--int",
        "m,d",
        "--json",
        "--certificate",
        "c.json",
        "--timeout",
        200,
    )
    assert (run.returncode, run.json["lower"], run.json["upper"]) == (0, "4852", "4852")
    assert "m >= 4852" in colt("check", "c.json").stdout


def test_pinskers_constant():
    found = greatest("C", "p*ln(p/q) + (1-p)*ln((1-p)/(1-q)) >= C*(p-q)^2", ["0<p<1", "0<q<1"], timeout=200)
    assert found and found.lower == 2 < found.upper <= Fraction(2002, 1000)
    assert check(found.certificate)


def test_an_irrational_constant_is_enclosed():
    found = least("C", "ln(x) <= C*sqrt(x)", ["x > 0"], timeout=200)
    assert found and found.lower < 2 / math.e < found.upper


def test_a_constant_that_only_very_long_sums_approach():
    found = least("C", "sum(1/sqrt(t), t, 1, T) <= C*sqrt(T)", ["T >= 1"], "T", timeout=200)
    assert found and found.lower < 2 == found.upper and check(found.certificate)


def test_the_last_failure_counts_and_not_the_first_success():
    assert least("n", "2^n >= n^2", ["n >= 0"], "n", timeout=200).upper == 4


@pytest.mark.parametrize(
    ("claim", "assume", "value"),
    [("n^2 >= n", ["n >= 3"], 3), ("n^2 >= n", [], -math.inf), ("n < 0", ["0 <= n <= 5"], math.inf)],
)
def test_claims_that_always_or_never_hold(claim, assume, value):
    found = least("n", claim, assume, "n", timeout=200)
    assert found.lower == found.upper == value


def test_no_constant_will_do():
    found = least("C", "x^2 <= C*x", ["x >= 1"], timeout=2)
    assert not found and found.upper is None


def test_an_absent_variable_is_refused():
    with pytest.raises(InputError, match="not a variable"):
        least("m", "x <= x + 1")


def test_a_stored_certificate_replays():
    assert "n >= 4" in check(Path(__file__).with_name("threshold-v1.json")).statement
