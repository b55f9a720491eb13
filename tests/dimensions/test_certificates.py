"""A damaged certificate is refused, or still says something true."""

import copy
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify import InputError, check, dimension
from colt_verify.checker import dimension as checker
from colt_verify.checker.certificate import Invalid, replay
from colt_verify.deadline import NEVER, OutOfTime

ROWS = [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [1, 1, 1, 1]]
FORMULAS = {
    "labelings": ("a <= x <= b", "x"),
    "rank": ("a*x >= b", "x"),
    "order types": ("polygons:k=2", None),
    "leading coefficient": ("a*x^2 + b*x <= c and a > 0", "x"),
}
KINDS = [*checker.MEASURES, *FORMULAS]


@cache
def original(kind):
    if kind in checker.MEASURES:
        return json.dumps(dimension(ROWS, kind).certificate)
    result = dimension(FORMULAS[kind][0], point=FORMULAS[kind][1])
    assert result.certificate["evidence"]["upper"]["by"] == kind
    return json.dumps(result.certificate)


def test_stored_certificates_of_version_1():
    lines = (Path(__file__).parent / "certificates-v1.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(lines) == len(KINDS)
    for certificate in map(json.loads, lines):
        assert certificate["version"] == 1 and replay(certificate).statement == certificate["statement"]


@pytest.mark.parametrize("kind", KINDS)
def test_another_statement_is_refused(kind):
    certificate = json.loads(original(kind))
    certificate["statement"] += "0"
    with pytest.raises(Invalid, match="another statement"):
        replay(certificate)


@pytest.mark.parametrize(
    ("kind", "evidence", "reason"),
    [
        ("vc", {"hypotheses": [0, 2, 1, 3]}, "does not give its labeling"),
        ("vc", {"points": [0], "hypotheses": [0, 1]}, "better witness"),
        ("vc", {"points": [0, -3]}, "out of range"),
        ("littlestone", {"tree": [0, 1, 0]}, "does not fit"),
        ("littlestone", {"tree": [0, 0, 1]}, "better witness"),
        ("teaching", {"sets": [[0]] * 6}, "fits another"),
        ("teaching", {"sets": [[0, 1, 2, 3]] * 6}, "better witness"),
        ("recursive-teaching", {"plan": [[5, [3]]]}, "not taught"),
        ("recursive-teaching", {"subclass": [0, 1]}, "better witness"),
        ("sq", {"concepts": [0, 1, 2]}, "correlated"),
        ("sq", {"concepts": [0]}, "better witness"),
        ("growth", {"sets": [[0], [2, 3]]}, "better witness"),
        ("rank", {"hypotheses": [["0", "0"]] * 4}, "does not give its labeling"),
        ("rank", {"upper": {"by": "labelings", "points": 2, "labelings": [1, 2]}}, "does not exclude"),
        ("labelings", {"upper": {"by": "order types", "points": 3}}, "no such argument"),
        ("order types", {"upper": {"by": "order types", "points": 5}}, "has the labelings"),
        ("rank", {"upper": {"by": "leading coefficient", "monomial": ["x"], "sign": 1}}, "not shown"),
        ("rank", {"upper": {"by": "leading coefficient", "monomial": ["x"], "sign": 0}}, "neither"),
    ],
)
def test_forged_evidence_is_refused(kind, evidence, reason):
    certificate = json.loads(original(kind))
    certificate["evidence"] |= evidence
    with pytest.raises(Invalid, match=reason):
        replay(certificate)


def test_a_float_cannot_round_a_coefficient_away():
    """With the sign 1.0, the coefficient of x would be 0.0·a, which is never negative."""
    certificate = dict(dimension("1e-400*a*x + b >= 0", point="x").certificate)
    assert certificate["statement"].endswith("is 2")
    upper = {"by": "leading coefficient", "monomial": ["x"], "sign": 1.0}
    certificate["evidence"] = {"points": [], "hypotheses": [["0", "0"]], "upper": upper}
    certificate["statement"] = certificate["statement"].replace("is 2", "is at least 0 and at most 1")
    with pytest.raises(Invalid, match="floating point"):
        replay(certificate)


def test_a_domain_holds_each_point_once():
    certificate = json.loads(json.dumps(dimension("thresholds", "rademacher", domain=[0, 1]).certificate))
    certificate["class"]["domain"].append(["2/2"])
    with pytest.raises(Invalid, match="repeats a point"):
        replay(certificate)


def test_a_changed_class_changes_the_statement():
    certificate = json.loads(original("vc"))
    certificate["class"]["concepts"].append([3])
    assert check(certificate).valid is False


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


JUNK = st.sampled_from([None, True, -1, 0, 1, 2, 3, 1.0, 10**30, "", "1/0", "2", "rank", [], [0], [[]], {}])


@settings(max_examples=150)
@given(st.sampled_from(KINDS), st.data())
def test_damage_is_never_a_crash(kind, data):
    certificate = json.loads(original(kind))
    part = {key: certificate[key] for key in ("class", "evidence", "measure")}
    holder, key = data.draw(st.sampled_from(list(places(part))))
    holder[key] = copy.deepcopy(data.draw(JUNK))
    with suppress(Invalid, OutOfTime, InputError):
        assert (
            replay(certificate | part, NEVER.within(1)).statement == json.loads(original(kind))["statement"]
        )
