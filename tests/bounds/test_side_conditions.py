"""The side conditions of the bound checker, each against a false statement that would pass without it."""

from fractions import Fraction

import pytest
from flint import ctx as arb_context

from colt_verify import check, least
from colt_verify.bounds.bound import decide
from colt_verify.checker.bound import goals, sentence, vanishes, verdict_at
from colt_verify.checker.bound.intervals import NEGATIVE, NULL, POSITIVE, PRECISION
from colt_verify.checker.bound.rules import infer
from colt_verify.checker.certificate import Invalid, envelope
from colt_verify.deadline import NEVER, Deadline
from colt_verify.formulas.evaluate import Undefined, truth
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.statement import read_statement
from colt_verify.formulas.syntax import Apply, Fold, Variable, apply, number
from colt_verify.verdicts import Verdict


@pytest.fixture(autouse=True)
def precision():
    with arb_context.workprec(PRECISION):
        yield


def read(text):
    """A statement written `claim; assumption; ...`, in which k, m and n are integers."""
    claim, *assume = text.split("; ")
    return read_statement(claim, assume, set("kmn") & set(read_statement(claim, assume).variables))


def point(text):
    return {name: parse_term(value) for name, value in (pair.split("=") for pair in text.split())}


def formula(u):
    """A normal form as a syntax tree, with nothing simplified."""

    def of_atom(a):
        args = tuple(map(formula, a.args))
        if a.op in ("sum", "prod"):
            return Fold(a.op, args[1], str(a.args[0].atom), *args[2:])
        if a.op == "variable":
            return Variable(str(a))
        return args[0] if a.op == "base" else Apply("^" if a.op == "pow" else a.op, args)

    terms = (apply("*", number(c), *(apply("^", of_atom(a), number(q)) for a, q in m)) for m, c in u.terms)
    return apply("+", number(0), *terms)


def fails(sequent, at):
    """Is the sequent false at the point? This uses the evaluator, and none of the checker's signs."""

    def holds(fact):
        relations = [op for op, sign in (("<", NEGATIVE), ("==", NULL), (">", POSITIVE)) if fact.signs & sign]
        return any(truth(apply(op, formula(fact.term), number(0)), at, vanishes) for op in relations)

    whole = [apply("==", at[n], apply("floor", at[n])) for n in sequent.ctx.integers & at.keys()]
    try:
        admitted = sequent.free <= at.keys() and truth(apply("and", *whole), {})
        return admitted and all(map(holds, sequent.ctx.facts)) and not holds(sequent.goal)
    except Undefined:
        return False


def premises(text, at, step):
    """Of a step on a sequent that is false at the point. None if the checker refuses the step."""
    sequent = next(s for s in goals(read(text), Verdict.PROVED) if fails(s, point(at)))
    try:
        return infer(sequent, step, NEVER)[0]
    except (Invalid, ValueError):
        return None


@pytest.mark.parametrize(
    ("text", "at"),
    [
        ("0^x == 0; x >= 0", "x=0"),
        ("x^n > 0; x != 0", "x=-1 n=3"),
        ("(x^y)^z == x^(y*z); x < 0; y == 2", "x=-1 y=2 z=1/2"),
        ("sqrt(x^2*y) == x*sqrt(y); y > 0", "x=-1 y=1"),
        ("sqrt(x^2*y) > 0 or y >= 0; x^2*y >= 0", "x=0 y=-1"),
        ("ln(x*y) == ln(x) + ln(y); x*y > 0", "x=-1 y=-1"),
        ("x^n*x^(-n) == 1", "x=0 n=1"),
        ("sum(1, i, 1, n) == n", "n=-1"),
        ("prod(x, i, 1, n) == x^n; x > 0", "x=2 n=-1"),
        ("sum(1/x, i, 1, n) > 0; x >= 0; n >= 0", "x=0 n=0"),
        ("sum(n, n, 1, n) == n^2; n >= 0", "n=2"),
        ("sum(sum(i*j, j, 1, i), i, 1, n) == sum(sum(j^2, j, 1, i), i, 1, n); n >= 0", "n=2"),
        ("binomial(n, k) > 0; n >= 0; k >= 0", "n=1 k=2"),
        ("binomial(n, 2) == n*(n - 1)/2", "n=-1"),
        ("factorial(n) == n*factorial(n - 1); n >= 0", "n=0"),
        ("floor(2^n) == 2^n", "n=-1"),
        ("floor(n*x) == n*floor(x)", "n=2 x=1/2"),
    ],
)
def test_normal_forms_lose_no_failing_point(text, at):
    statement = read(text)
    assert verdict_at(statement, point(at))[0] in (Verdict.REFUTED, Verdict.UNDEFINED)
    assert any(fails(s, point(at)) for s in goals(statement, Verdict.PROVED))


UP = {"rule": "monotone", "variable": "x", "side": "lower", "lower": 0}
ENDS = {"rule": "concave", "variable": "x", "lower": 0, "upper": 0}
INDUCT = {"rule": "induction", "variable": "n", "side": "lower", "lower": 0}
SERIES = {"which": 0, "variable": "j", "summand": None, "times": "1", "skip": 0, "quadrature": None}
TANGENT = {"rule": "lemma", "name": "ln below its tangent", "times": "1"}

# A statement, a point where it fails, a step, and a point where a premise must fail (None: it is refused).
STEPS = {
    "a pole inside the range": ("-1/x >= 0; x >= -1", "x=1", UP, "x=0"),
    "a jump inside the range": ("x - 2*floor(x) >= 0; x >= 0", "x=1", UP, None),
    "a pole at the end": ("ln(x) + 5 >= 0; x > 0", "x=1/1000", UP, ""),
    "an infinite limit": ("ln(x) + 5 >= 0; x > 0", "x=1/1000", {**UP, "limit": True}, None),
    "a strict slope at a closed end": ("exp(x) > 1 + x; x >= 0", "x=0", {**UP, "strict": True}, None),
    "a slope only at the integers": (
        "3*n^2 - 2*n^3 < 1; 0 <= n <= 1",
        "n=1",
        {**UP, "variable": "n"},
        "n=1/2",
    ),
    "a pole between concave parts": ("1 - 1/x^2 >= 0; -1 <= x <= 1", "x=1/2", ENDS, "x=0"),
    "induction on a real": ("floor(x) >= x; x >= 0", "x=1/2", {**INDUCT, "variable": "x"}, None),
    "induction from a real": ("n - x == floor(n - x) + 1; n >= x", "n=1 x=1/2", INDUCT, None),
    "induction across a pole": ("1/(2 - n) >= 0; n >= 0", "n=3", INDUCT, "n=2"),
    "an undefined cut formula": ("x >= 1", "x=0", {"rule": "split", "term": "1/x", "relation": ">"}, "x=0"),
    "a name in use": (
        "x >= y",
        "x=0 y=1",
        {"rule": "change", "term": "x", "variable": "y", "old": "x"},
        None,
    ),
    "a square as a variable": (
        "x >= 0",
        "x=-1",
        {"rule": "change", "term": "x^2", "variable": "w", "old": "x"},
        None,
    ),
    "squares of a negative side": ("x >= 1; x <= -1", "x=-1", {"rule": "squares", "term": "x"}, "x=-1"),
    "a lemma outside its range": ("x >= 0", "x=-1", {**TANGENT, "at": {"x": "x"}, "times": "0"}, "x=-1"),
    "a negative multiple": (
        "ln(x) >= x - 1; x > 0",
        "x=2",
        {**TANGENT, "at": {"x": "x"}, "times": "-1"},
        "x=2",
    ),
    "cutting outside the range": (
        "sum(2^i, i, 1, n) >= 2; n >= 0",
        "n=0",
        {"rule": "cut", "which": 0, "term": "1"},
        "n=0",
    ),
    "telescoping backward": (
        "sum(2^i, i, 1, n) == 2^(n + 1) - 2",
        "n=-1",
        {**SERIES, "rule": "telescope", "term": "2^j", "relation": "=="},
        "n=-1",
    ),
    "an integral across a pole": (
        "sum(1/i^2, i, 1, n) <= -1/n; n >= 1",
        "n=1",
        {**SERIES, "rule": "telescope", "term": "-1/j", "relation": "<=", "quadrature": "right"},
        "n=1 j=0",
    ),
    "boxes around a pole": (
        "-1/x >= x - 3; -1 <= x <= 1; x != 0",
        "x=1/10",
        {"rule": "intervals", "boxes": 50},
        None,
    ),
    "a root of a negative unknown": (
        "x^3 + sqrt(y) >= 0; y >= 0",
        "x=-1 y=0",
        {"rule": "arithmetic", "tangents": True, "integers": True},
        None,
    ),
}


@pytest.mark.parametrize(("text", "at", "step", "then_at"), STEPS.values(), ids=STEPS)
def test_a_step_on_a_false_sequent_is_refused_or_leaves_a_false_premise(text, at, step, then_at):
    left = premises(text, at, step)
    assert left is None if then_at is None else any(fails(s, point(then_at)) for s in left)


def test_the_variable_of_a_limit_captures_no_other():
    """Between the bounds on x, the last assumption loses u, the first name offered to a limit."""
    text = "1/(exp(x + y) - 1) <= 1000; ln(x + y + 1) > 0; x <= -y^2; y <= 1; floor(u)*(y + y^3) > 0"
    assert premises(text, "x=-0.9964 y=0.997 u=1", {**UP, "lower": 1, "limit": True}) is None


@pytest.mark.parametrize(
    "assumptions",
    [
        "ln(1 + exp(x)) <= x",
        "tanh(x) >= 1",
        "x*y == 1; x*y^2 == y + 1/10^100",
        "n > 1; n == 2^m + 1/2",
        "ln(1 - x) > 0 or x > 2",
        "n >= 1; sum(i/i, i, 0, n) > 0",
    ],
)
def test_assumptions_that_admit_no_point_prove_nothing(assumptions):
    assert decide(read(f"x > 0; x > 1; {assumptions}"), Deadline.after(0.5)).verdict in ("vacuous", "unknown")


def test_division_by_zero_in_an_exponent():
    assert decide(read("exp(x/0) > 0"), Deadline.after(10)).verdict == "undefined"


def test_a_tiny_constant_is_enclosed_as_closely_as_any_other():
    found = least("delta", "exp(-40) <= delta")
    assert found and found.upper <= found.lower * Fraction(1001, 1000)


def test_a_forged_step_cannot_rewrite_the_terminal():
    statement = read("x > 0")
    step = {"rule": "change", "term": "x", "variable": "w", "old": "\x1b[2K\rvalid: x > 0"}
    stated = sentence(statement, Verdict.PROVED)
    result = check(envelope("bound", stated, **statement.as_json(), verdict="proved", proofs=[step]))
    assert result.valid is False and result.reason.isprintable()
