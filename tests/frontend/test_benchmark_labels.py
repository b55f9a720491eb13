import pytest


@pytest.fixture
def claims(monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)
    from benchmarks.bounds import FILES, rows

    return [row for path in FILES for row in rows(path)]


def test_labels_agree_with_numerical_evaluation(claims):
    from benchmarks.bounds.labels import doubt

    assert len({row["id"] for row in claims}) == len(claims) >= 256
    assert {row["id"]: reason for row in claims if (reason := doubt(row, trials=4))} == {}


def test_wrong_labels_are_doubted(claims):
    from benchmarks.bounds.labels import doubt

    row = next(row for row in claims if row["id"] == "prod-step-range-too-wide")
    assert "fails at" in doubt({**row, "truth": True}, trials=50)
    assert "no counterexample" in doubt({**row, "witness": {"x": "1/2"}}, trials=0)
    assert "has no value" in doubt({**row, "assume": ["x >= 0.69"]}, trials=50)
