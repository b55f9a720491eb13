import base64
import json
import struct
import zlib
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from colt_verify.checker import automaton
from colt_verify.checker.automaton import search_tree
from colt_verify.checker.certificate import Invalid, replay
from colt_verify.concepts.automata import WordSample, prefix_tree
from colt_verify.consistency.dfa import portfolio, solve_dfa
from colt_verify.generation.generate import generate

DATA = Path(__file__).parent / "data"


@pytest.fixture(params=["tree", "drat"])
def certificate(request):
    """Of the first format version: the sample needs 4 states."""
    return json.loads((DATA / f"{request.param}-certificate.json").read_text())


def packed(slots):
    return base64.b64encode(zlib.compress(struct.pack(f"<{len(slots)}I", *slots))).decode()


def test_stored_certificates_are_valid(certificate):
    established = replay(certificate)
    assert established.statement.endswith("has exactly 4 states") and established.trusts == ()


def test_a_size_that_suffices_cannot_be_refuted(certificate):
    certificate["refuted"]["states"] = 4
    with pytest.raises(Invalid):
        automaton.replay(certificate)


def test_the_refutation_is_replayed_against_the_sample(certificate):
    certificate["rejected"] = certificate["rejected"][:1]
    with pytest.raises(Invalid):
        automaton.replay(certificate)


@pytest.mark.parametrize(
    "damage",
    [
        lambda c: c["dfa"].update(accepting=[]),
        lambda c: c["dfa"]["delta"].pop(),
        lambda c: c["dfa"]["delta"][0].__setitem__(0, -1),
        lambda c: c["accepted"].append([-1]),
        lambda c: c["accepted"].append(c["rejected"][0]),
        lambda c: c.update(refuted=None),
        lambda c: c.update(alphabet=["0", "0"]),
        lambda c: c.update(statement=c["statement"].replace("exactly 4", "exactly 5")),
        lambda c: c["refuted"].update(states=10**12),
        lambda c: c["refuted"].update(states=True),
        lambda c: c["refuted"].update(tree="AAAA"),
        lambda c: c["refuted"].update(tree=packed([])),
        lambda c: c["refuted"].update(tree=packed([2**32 - 1])),
    ],
)
def test_damage_is_noticed(certificate, damage):
    damage(certificate)
    with pytest.raises(Invalid):
        replay(certificate)


@settings(max_examples=200)
@given(
    st.dictionaries(st.text("ab", max_size=4), st.booleans(), min_size=2, max_size=10),
    st.lists(st.integers(0, 7), max_size=30),
)
def test_no_search_tree_refutes_the_true_minimum(examples, tail):
    sample = WordSample.of("ab", examples.items())
    solution = solve_dfa(sample, certify=True)
    assume(solution.upper > 1 and "tree" in solution.certificate["refuted"])
    honest = search_tree._unpacked(solution.certificate["refuted"]["tree"]).tolist()
    for slots in (honest, honest + tail, tail):
        with pytest.raises(Invalid):
            search_tree.require_exhaustive(prefix_tree(sample), solution.upper, packed(slots))


def test_compiled_replay(monkeypatch):
    certificate = solve_dfa(generate("dfa", 8, rows=100).sample, certify=True).certificate
    monkeypatch.setattr(search_tree, "SMALL", 0)
    assert "exactly 8" in replay(certificate).statement
    certificate["refuted"]["states"] = 8
    with pytest.raises(Invalid, match="open"):
        automaton.replay(certificate)


def test_a_refutation_by_sat_is_certified(monkeypatch):
    monkeypatch.setattr(portfolio, "by_backtracking", lambda bounds: iter_nothing())
    monkeypatch.setattr(portfolio, "SAT_DELAY", 0)
    solution = solve_dfa(generate("dfa", 4, rows=25).sample, certify=True)
    assert "drat" in solution.certificate["refuted"] and solution.trusts == ()
    assert "exactly 4" in replay(solution.certificate).statement


def iter_nothing():
    yield from ()
