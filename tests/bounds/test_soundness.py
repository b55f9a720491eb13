"""Nothing that has a counterexample is ever proved: not by the search, and not by a forged certificate."""

import copy
import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from pathlib import Path
from random import Random

import cvc5
import pytest
from flint import arb
from flint import ctx as arb_context
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from colt_verify import check, strategies
from colt_verify.bounds.bound import decide
from colt_verify.bounds.deciding import search_against
from colt_verify.bounds.explaining import polynomial_queries
from colt_verify.bounds.numeric import Point
from colt_verify.bounds.refuting import simple_points
from colt_verify.checker.bound import sentence, statement_in, verdict_at
from colt_verify.checker.bound.calculus import derivative
from colt_verify.checker.bound.context import Fact, context
from colt_verify.checker.bound.expressions import Unsupported, variable
from colt_verify.checker.bound.intervals import NONNEGATIVE, PRECISION
from colt_verify.checker.bound.lemmas import LEMMAS, statement_of
from colt_verify.checker.bound.normal import translate
from colt_verify.checker.certificate import Invalid, replay
from colt_verify.checker.theorems import THEOREMS
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.formulas.evaluate import Undecided, Undefined, value
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import Variable, apply, number
from colt_verify.verdicts import Verdict

HERE = Path(__file__).parent
STORED = [json.loads(line) for line in (HERE / "certificates-v1.jsonl").read_text().splitlines()]
SMALL = st.sampled_from([Fraction(k, 2) for k in range(-5, 6)])


@pytest.fixture(autouse=True)
def precision():
    with arb_context.workprec(PRECISION):
        yield


@settings(max_examples=400)
@given(strategies.expressions(names=("x", "y")), SMALL, SMALL, st.integers(0, 2), st.integers(0, 2))
def test_normal_forms_keep_values_and_signs(term, x, y, below, above):
    """In a context that holds at the point, the normal form keeps the value, and its sign is foreseen."""
    ends = (
        variable("x") - x + below,
        -variable("y") + y + above,
        variable("x") - variable("y") - (x - y) + below,
    )
    ctx = context(tuple(Fact(u, NONNEGATIVE) for u in ends), frozenset("y" * (y.denominator == 1)))
    try:
        true = arb(value(term, {"x": number(x), "y": number(y)}))
        u = translate(ctx, term)
    except (Undefined, Undecided, Unsupported):
        reject()
    point = Point({"x": arb(float(x)), "y": arb(float(y))}, 100)
    assert point(u).overlaps(true)
    assert not ctx.impossible and not point.sign(u) & ~ctx.signs(u)
    enclosure = ctx.enclose(u)
    assert not true < enclosure.lo and not true > enclosure.hi


@pytest.mark.parametrize(
    "text", ["x^x", "ln(1 + x^2)/sqrt(x)", "tanh(x)^3", "sum(x^i/i, i, 1, 30)", "(1 + x)^20"]
)
def test_derivatives_match_difference_quotients(text):
    f = translate(context((Fact(variable("x") - Fraction(1, 2), NONNEGATIVE),)), parse_term(text))
    h = arb(2) ** -80
    at = [Point({"x": arb(0.75) + k * h}, 100) for k in (0, 1)]
    assert abs((at[1](f) - at[0](f)) / h / at[0](derivative(f, "x")) - 1) < 1e-15


@settings(max_examples=60)
@given(
    strategies.comparisons(), st.lists(st.tuples(st.sampled_from([">", ">=", "<", "<="]), SMALL), max_size=2)
)
def test_a_generated_claim_that_is_proved_has_no_counterexample(claim, limits):
    names = Statement(claim).variables
    statement = Statement(
        claim, tuple(apply(op, Variable(x), number(q)) for x, (op, q) in zip(names, limits, strict=False))
    )
    verdict = decide(statement, Deadline.after(0.1)).verdict
    seen = {verdict_at(statement, point)[0] for point in simple_points(statement, 150)}
    allowed = {"proved": {"checked", "vacuous", "unknown"}, "vacuous": {"vacuous", "unknown"}}
    assert seen <= allowed.get(verdict, set(Verdict))


@pytest.mark.parametrize("name", LEMMAS)
def test_lemmas(name, monkeypatch):
    """No lemma fails or is undefined at a sample point; elementary ones are proved without the table."""
    statement = statement_of(name)
    assert search_against(statement, Deadline.after(60), rounds=1).certificate is None
    assert "checked" in {verdict_at(statement, point)[0] for point in simple_points(statement, 200)}
    if LEMMAS[name].theorem is None:
        monkeypatch.setattr("colt_verify.bounds.moves.estimates.use_lemma", lambda *_, **__: iter(()))
        result = decide(statement, Deadline.after(60))
        assert result.verdict == "proved" and '"lemma"' not in json.dumps(result.certificate)
    else:
        assert LEMMAS[name].theorem in THEOREMS


def is_valid(certificate):
    try:
        return bool(replay(certificate, Deadline.after(2)))
    except (Invalid, OutOfTime):
        return False


@pytest.mark.parametrize("certificate", STORED, ids=lambda c: c["claim"])
def test_stored_certificates_replay_and_cvc5_confirms_their_queries(certificate):
    assert replay(certificate).statement == certificate["statement"]
    for text in polynomial_queries(certificate):
        solver = cvc5.Solver(cvc5.TermManager())
        parser = cvc5.InputParser(solver)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "query")
        while not (command := parser.nextCommand()).isNull():
            answer = command.invoke(solver, parser.getSymbolManager())
        assert answer.strip() == "unsat"


def steps_of(proofs):
    for step in proofs:
        yield step
        yield from steps_of(step.get("then", []))


def test_stored_certificates_use_every_rule():
    from colt_verify.checker.bound.rules import RULES

    assert {step["rule"] for c in STORED for step in steps_of(c.get("proofs", []))} == set(RULES)


def weakened(statement):
    """Variants of a statement, some of them false."""
    for i in range(len(statement.assumptions)):
        yield replace(statement, assumptions=statement.assumptions[:i] + statement.assumptions[i + 1 :])
    yield replace(statement, integers=frozenset())
    if statement.claim.op in ("<=", ">=", "<", ">", "=="):
        left, right = statement.claim.args
        yield replace(statement, claim=apply(statement.claim.op[0].replace("=", "<"), left, right))
        for factor in (Fraction(9, 10), Fraction(11, 10), -1):
            yield replace(statement, claim=apply(statement.claim.op, apply("*", number(factor), left), right))


def corrupted(certificate, rng):
    forged = copy.deepcopy(certificate)
    if steps := list(steps_of(forged["proofs"])):
        step = rng.choice(steps)
        key = rng.choice(sorted(step))
        old = step[key]
        choices = [
            None,
            0,
            1,
            -1,
            True,
            "0",
            "-1",
            "1/0",
            "upper",
            "lower",
            "<=",
            "==",
            [],
            f"-({old})",
            f"2*({old})",
        ]
        step[key] = rng.choice([*choices, copy.deepcopy(rng.choice(steps).get(key))])
    return forged


@pytest.mark.parametrize(
    "certificate", [c for c in STORED if c["verdict"] == "proved"], ids=lambda c: c["claim"]
)
def test_no_proof_serves_a_false_statement(certificate):
    rng = Random(0)
    variants = (s for s in weakened(statement_in(certificate)) if s.integers <= set(s.variables))
    false = list(
        islice((s for s in variants if search_against(s, Deadline.after(20), rounds=1).certificate), 3)
    )
    assert false
    for statement in false:
        forged = {**certificate, **statement.as_json(), "statement": sentence(statement, Verdict.PROVED)}
        assert not is_valid(forged)
        assert not any(is_valid(corrupted(forged, rng)) for _ in range(4))


def test_forged_envelopes():
    proof = next(c for c in STORED if c["verdict"] == "proved" and c["proofs"])
    failure = next(c for c in STORED if c["verdict"] == "refuted")
    assert check(proof) and check(failure)
    for forged in (
        {**proof, "statement": "1 < 0"},
        {**proof, "proofs": []},
        {**proof, "verdict": "checked"},
        {**proof, "kind": "os"},
        {**failure, "point": dict.fromkeys(failure["point"], "5")},
        {**failure, "point": dict.fromkeys(failure["point"], "1/0")},
    ):
        assert check(forged).valid is False


def test_the_checker_imports_no_search_code():
    code = """
import importlib, pkgutil, sys, colt_verify.checker as checker
for module in pkgutil.walk_packages(checker.__path__, "colt_verify.checker."):
    importlib.import_module(module.name)
print(*sys.modules)
"""
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    search = (
        "sympy",
        *(f"colt_verify.{name}" for name in ("bounds", "dimensions", "consistency", "learners", "suite")),
    )
    assert [name for name in loaded if name.startswith(search)] == []
