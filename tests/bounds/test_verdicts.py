"""The prover on claims with known answers."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
import sympy

from colt_verify import InputError, bound, check
from colt_verify.bounds.bound import decide
from colt_verify.deadline import Deadline
from colt_verify.formulas.statement import read_statement

FILES = sorted((Path(__file__).parents[2] / "benchmarks" / "bounds").glob("*.jsonl"))
ROWS = [json.loads(line) for file in FILES for line in file.read_text().splitlines()]
OCCAM = ["0 < eps < 1", "0 < delta < 1", "H >= 1"]


def run(claim, assume="", integers="", seconds=60):
    return decide(
        read_statement(claim, [a for a in assume.split(";") if a], integers), Deadline.after(seconds)
    )


@pytest.mark.parametrize(
    "row", [row for row in ROWS if row["level"] != "hard"][::2], ids=lambda row: row["id"]
)
def test_labeled_claims(row):
    result = run(row["claim"], ";".join(row["assume"]), row["int"])
    assert result.verdict == ("proved" if row["truth"] else "refuted")


# Each theorem needs one rule or more of its own, and stands beside a near miss.
PAIRS = [
    ("sum(binomial(m,i),i,0,d) <= (e*m/d)^d", "sum(binomial(m,i),i,0,d) <= (2*m/d)^d", "1<=d<=m", "m,d"),
    ("sum(1/sqrt(t),t,1,T) <= 2*sqrt(T)-1", "sum(1/sqrt(t),t,1,T) <= 2*sqrt(T)-1.01", "T>=1", "T"),
    ("sum(1/t,t,1,n) >= ln(n)+0.577", "sum(1/t,t,1,n) >= ln(n)+0.6", "n>=1", "n"),
    ("sum(i^2,i,1,n) == n*(n+1)*(2*n+1)/6", "sum(i^2,i,1,n) == n*(n+1)*(2*n+2)/6", "n>=0", "n"),
    (
        "sum(binomial(n,i)*p^i*(1-p)^(n-i),i,0,n) == 1",
        "sum(binomial(n,i)*p^i*(1-p)^(n-i),i,1,n) == 1",
        "n>=0;0<=p<=1",
        "n",
    ),
    ("prod(1-1/i^2,i,2,n) == (n+1)/(2*n)", "prod(1-1/i^2,i,2,n) == 3/4", "n>=2", "n"),
    ("factorial(n) >= sqrt(2*pi*n)*(n/e)^n", "factorial(n) >= sqrt(6.29*n)*(n/e)^n", "n>=1", "n"),
    ("exp(t*x) <= cosh(t)+x*sinh(t)", "exp(t*x) <= 1+x*sinh(t)", "-1<=x<=1", ""),
    ("ln(1+x) >= x-x^2", "ln(1+x) >= x-0.77*x^2", "x>=-1/2", ""),
    ("ln(cosh(x)) >= abs(x)-ln(2)", "ln(cosh(x)) >= abs(x)-0.693147", "", ""),
    ("x*ln(x) >= -1/e", "x*ln(x) > -1/e", "x>0", ""),
    ("a^r <= 1-(1-a)*r", "a^r < 1-(1-a)*r", "0<=a<=1;0<=r<=1", ""),
    ("n <= 2^ceil(log2(n)) < 2*n", "n < 2^ceil(log2(n))", "n>=1", "n"),
    ("sqrt(T)*ln(T) <= 19*T^0.52", "sqrt(T)*ln(T) <= 18*T^0.52", "T>=1", "T"),
    ("(-1)^(2*n) == 1", "(-1)^n == 1", "", "n"),
    ("if(p == 0, 0, p*ln(p)) >= -1/e", "if(p == 0, -1, p*ln(p)) >= -1/e", "0<=p<=1", ""),
    ("(x-1/7)^2+(y-3/11)^2 >= 0", "(x-1/7)^2+(y-3/11)^2 > 1/10^20", "", ""),
    ("sum(binomial(m,i),i,0,d) <= (m+1)^d", "sum(binomial(m,i),i,0,d) <= m^d", "m>=1;d>=0", "m,d"),
    ("prod(1-2^(-i),i,1,n) >= 1/4", "prod(1-2^(-i),i,1,n) >= 0.29", "n>=1", "n"),
    ("sum(min(1,a/t),t,1,T) <= a*(1+ln(T/a))+1", "sum(min(1,a/t),t,1,T) <= a*ln(T/a)+1", "1<=a<=T", "T"),
    ("floor(log2(n))+1 == ceil(log2(n+1))", "floor(log2(n))+1 == ceil(log2(n))", "n>=1", "n"),
    ("sqrt(a)+sqrt(ln(b)) <= sqrt(m)", "sqrt(a)+sqrt(ln(b)) <= sqrt(0.99*m)", "a>0;b>1;m>=2*a+2*ln(b)", ""),
    ("sum(1/t,t,1,T) <= ln(T)+1", "sum(1/t,t,1,T) <= 0.99*ln(T)+1", "T>=1", "T"),
    ("sum(1/t,t,1,10^9) <= 21.301", "sum(1/t,t,1,10^9) <= 21.3", "", ""),
    (
        "ln(sum(binomial(m,i),i,0,d)) <= d*ln(e*m/d)",
        "ln(sum(binomial(m,i),i,0,d)) <= d*ln(m)",
        "1<=d<=m",
        "m,d",
    ),
    ("x <= sqrt(2)", "x < sqrt(2)", "x^2 == 2", ""),
]


@pytest.mark.parametrize(("theorem", "miss", "assume", "integers"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_theorem_and_near_miss(theorem, miss, assume, integers):
    assert run(theorem, assume, integers).verdict == "proved"
    assert run(miss, assume, integers).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim", "assume", "integers", "verdict"),
    [
        ("ln(x) <= x - 1", "", "", "undefined"),
        ("x/x == 1", "", "", "undefined"),
        ("0*ln(x) == 0", "", "", "undefined"),
        ("sqrt(x)^2 == x", "", "", "undefined"),
        ("1/(x^2 - 2) != 0", "", "", "undefined"),
        ("x^y >= 0 or x < 0", "", "", "undefined"),
        ("factorial(x) >= 1", "x >= 0", "", "undefined"),
        ("sum(1/(i - 50), i, 1, n) <= 100", "n >= 1", "n", "undefined"),
        ("1/x > 0", "", "", "refuted"),
        ("x == 0 or x/x == 1", "", "", "proved"),
        ("x > 0", "ln(x) < 5", "", "proved"),
        ("sum(1/x, i, 1, n) == 0", "n <= 0", "n", "proved"),
        ("0^0 == 1 and binomial(3, 5) == 0", "", "", "proved"),
        ("x > 5", "x > 1; x < 0", "", "vacuous"),
        ("x > 5", "exp(x) < x", "", "vacuous"),
        ("n > 5", "2*n == 7", "n", "vacuous"),
        ("ceil(ln(8)/ln(2)) == 3", "", "", "proved"),
        ("9^9^9^9 > 0", "", "", "proved"),
        (" + ".join(f"x{i}^2" for i in range(60)) + " > 0", "", "", "refuted"),
        ("u > 0", "u*(y + z) > 0; y > 0; z > 0", "", "proved"),
        ("sum(ln(n), i, -n, n - n) > 0", "n >= 1", "n", "refuted"),
        ("sum(min(j, 1), j, 2, floor(x)) >= 0", "x >= 1/3", "", "proved"),
    ],
)
def test_domains(claim, assume, integers, verdict):
    assert run(claim, assume, integers).verdict == verdict


def test_a_claim_beyond_the_prover_is_unknown_and_not_true():
    result = run("abs(2^a - 3^b) > 1", "a > 3; b > 2", "a,b", seconds=0.5)
    assert result.verdict == "unknown" and not result and "no counterexample" in result.scope


def test_the_reading_says_when_an_assumption_excludes_points():
    assert "no value" in run("x > 0", "ln(x) < 5").reading
    assert "no value" not in run("x > 0", "x > 1; ln(x) < 5").reading


def test_a_proved_refutation_needs_its_point_and_its_proof():
    found = run("sum(1/t,t,1,T) <= 40", "T >= 1", "T").certificate
    assert found["proofs"] and check(found)
    for forged in ({"point": {"T": "10^9"}}, {"point": {"T": "10^30 + 1/2"}}, {"proofs": []}):
        assert check({**found, **forged}).valid is False


def test_occam_through_the_command(colt):
    assumptions = [word for a in OCCAM for word in ("--assume", a)]
    command = ["bound", "H*(1-eps)^m <= delta", *assumptions, "--int", "m,H", "--json", "--timeout", 60]
    proved = colt(*command, "--assume", "m >= ln(H/delta)/eps", "--certificate", "c.json")
    assert (proved.returncode, proved.json["verdict"]) == (0, "proved")
    assert colt("check", "c.json", "--json").json["valid"] is True
    refuted = colt(*command, "--assume", "m >= ln(1/delta)/eps")
    at = {name: Fraction(text) for name, text in refuted.json["counterexample"].items()}
    assert refuted.returncode == 1 and at["H"] * (1 - at["eps"]) ** int(at["m"]) > at["delta"]
    assert all(q.denominator <= 10 and q <= 10 for q in at.values())


def test_bad_input_and_a_leading_minus(colt):
    assert colt("bound", "-x^2 <= 0").returncode == 0
    for arguments in (["bound", "x +* 2 > 0"], ["bound", "x > 0", "--int", "y"], ["check", "absent.json"]):
        result = colt(*arguments)
        assert result.returncode == 2 and result.stderr.startswith("colt: ")


def test_sympy_symbols_bring_their_assumptions():
    n = sympy.Symbol("n", integer=True, positive=True)
    assert bound(n**2 >= n, timeout=60)
    assert not bound(sympy.Symbol("x") ** 2 >= sympy.Symbol("x"), timeout=60)
    with pytest.raises(InputError):
        bound(n + 1)


def test_a_refutation_has_a_certificate():
    result = bound("2^n >= n^2", ["n >= 1"], "n", timeout=60)
    assert result.counterexample == {"n": "3"} and check(result.certificate).statement.startswith(
        "it is false"
    )


@pytest.mark.parametrize(
    ("claim", "assume", "integers", "expected"),
    [
        ("2^n >= n^2", "n >= 1", "n", "it is proved if also n >= 4"),
        ("ln(x) <= x - 1", "", "", "it is proved if also x > 0"),
        ("factorial(n) >= 1", "n >= 0", "", "it is proved with --int n"),
        ("1 - x < exp(-x)", "", "", "1 - x <= exp(-x) is proved"),
    ],
)
def test_repairs(claim, assume, integers, expected):
    from colt_verify.bounds.repairs import repair

    assert repair(run(claim, assume, integers).certificate, Deadline.after(60)) == expected
