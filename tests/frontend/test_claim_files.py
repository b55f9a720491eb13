from pathlib import Path

import pytest

from colt_verify.errors import InputError
from colt_verify.formats.claims import read_claims
from colt_verify.suite.chain import Chain
from colt_verify.suite.claim import Effort

DATA = Path(__file__).parent / "data"


def readings(path):
    return [(claim.id, claim.expected, str(claim.check.statement)) for claim in read_claims(path)]


def test_toml_of_version_1():
    assert readings(DATA / "claims-v1.toml") == [
        ("lemma-3.1", "proved", "for all real x with 0 < x < 1: 0.5*x < x"),
        ("slip", "false", "for all integer n with n >= 0: 2*n > n"),
        ("chain", "holds", "for all integer k with k > 0: 2*k == k + k >= k + 1"),
    ]


def test_json_lines_of_version_1():
    assert readings(DATA / "claims-v1.jsonl") == [
        ("square", "holds", "for all integer n: n^2 >= n"),
        ("line-2", "false", "for all real x with x > 0: x^2 >= x"),
        ("quotient", "undefined", "for all real x: x/x == 1"),
    ]


@pytest.mark.parametrize("name", ["claims-v1.toml", "claims-v1.jsonl"])
def test_stored_claims_come_out_as_expected(name):
    for claim in read_claims(DATA / name):
        assert claim.is_met_by(claim.check.run(Effort()).verdict), claim.id


@pytest.mark.parametrize("name", ["claims-v1.toml", "claims-v1.jsonl"])
def test_a_file_saved_on_windows_reads_the_same(name, tmp_path):
    text = (DATA / name).read_text().replace("assume", "Assume").replace("\n", "\r\n") + "\r\n"
    (tmp_path / name.upper()).write_bytes(text.encode("utf-8-sig"))
    assert readings(tmp_path / name.upper()) == readings(DATA / name)


def test_a_defined_decimal_is_exact(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('[define]\nc = 0.10000000000000000001\n[claims.a]\nclaim = "c > 0.1"')
    assert readings(path)[0][2] == "0.10000000000000000001 > 0.1"


def test_shared_assumptions_reach_a_claim_through_one_another(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('assume = ["z > 0", "w > 0", "x > y", "y > z"]\n[claims.a]\nclaim = "x > 0"')
    assert readings(path)[0][2].endswith("with z > 0, x > y, y > z: x > 0")


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        ("toml", "version = 2\nnovel = 1", "version 2"),
        ("toml", 'claim = "x > 0"', r"begins with \[claims.NAME\]"),
        ("toml", '[[claims]]\nclaim = "x > 0"', r"begins with a line \[claims.NAME\]"),
        ("toml", '[claims.a]\nclaim = "x > 0"\nasume = "x > 1"', "claim a: unknown key 'asume'"),
        ("toml", '[claims.a]\nclaim = "x > 0"\nassume = {x = "1"}', "unknown key 'x'"),
        ("toml", "[claims.a]", "either claim or steps"),
        ("toml", '[claims.a]\nclaim = "\\le"', "single quotes"),
        ("toml", '[claims.a]\nclaim = "\\tau > 0"', "single quotes"),
        ("toml", '[claims.a]\nclaim = "\\nu > 0"', "single quotes"),
        ("toml", '[claims.a]\nclaim = "1/2x > 0"', "claim a: a/bc is ambiguous at column 4"),
        ("toml", '[claims.a]\nsteps = ["x", "y <= z"]', "line 2 of steps: it must begin with a relation"),
        ("toml", '[claims.a]\nclaim = "x > 0"\nexpected = "maybe"', "cannot expect"),
        ("toml", '[claims.a]\nclaim = "x > 0"\nint = "n"', "n is declared an integer"),
        ("toml", '[claims.a]\nclaim = "x > 0"\nrepair = "b"', "not in the file"),
        ("toml", '[define]\na = "b + 1"\nb = "2"', "before its first use"),
        ("toml", '[define]\na = "a + 1"', "cannot use itself"),
        ("toml", "assume = 'eps > 0'\n[claims.a]\nclaim = '\\epsilon > 0'", "two variables"),
        ("toml", "[define]\nr = '1/eps'\n[claims.a]\nclaim = '\\epsilon r > 0'", "two variables"),
        ("toml", "a = " + "[" * 5000, "nested too deeply"),
        ("jsonl", '\n{"claim": "x > 0"', "line 2: not valid JSON"),
        ("jsonl", '["x > 0"]', "one JSON object on each line"),
        ("jsonl", '{"claim": "x > 0", "assumes": ["x > 1"]}', "unknown key 'assumes'"),
        ("jsonl", '{"claim": "x > 0", "assume": "x > 1", "assume": []}', "repeated"),
        ("jsonl", '{"claim": ["x > 0"]}', "must be text"),
    ],
    ids=lambda value: value[:30],
)
def test_a_slip_is_named(suffix, text, message, tmp_path):
    path = tmp_path / f"a.{suffix}"
    path.write_text(text)
    with pytest.raises(InputError, match=message) as error:
        read_claims(path)
    assert str(error.value).startswith(str(path))


def test_a_chain_names_its_first_failing_step():
    result = Chain("x <= 2*x <= x^2 + 1 <= 3*x < 0", ["x >= 0"]).run(Effort())
    assert result.verdict == "refuted" and result.scope.startswith("step 3 of 4")
    assert "Step 2, 2*x <= x^2 + 1, is proved." in result.steps and result.counterexample


def test_a_chain_keeps_its_integers_in_every_step():
    assert Chain("0 <= x^2 <= x^2 + n^2 - n", integers="n").run(Effort()).verdict == "proved"
    assert Chain("0 <= x^2 <= x^2 + n^2 - n").run(Effort()).verdict == "refuted"


def test_a_list_of_shared_assumptions_ties_no_claim_to_other_variables(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('assume = "0 < x, y < 1"\n[claims.a]\nclaim = "x^2 < x"')
    assert readings(path)[0][2] == "for all real x with 0 < x < 1: x^2 < x"
