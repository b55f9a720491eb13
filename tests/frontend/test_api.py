import networkx as nx
import numpy as np
import pytest
import sympy

import colt_verify as colt
from colt_verify.certificates import Validity

XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0])


def test_every_public_name_loads():
    assert [name for name in colt.__all__ if getattr(colt, name).__name__ != name] == []


def test_objects_of_other_libraries_are_accepted():
    x = sympy.Symbol("x", positive=True)
    assert colt.bound(sympy.log(x) <= x - 1).verdict == "proved"
    assert colt.dimension(XOR[0]).value == colt.solve("dnf", XOR).upper == 2
    assert colt.solve("dnf", colt.reduce("coloring-to-dnf", nx.cycle_graph(5)).value).upper == 3


def test_only_what_holds_passes_an_assert():
    for verdict in colt.Verdict:
        holds = verdict in ("proved", "checked", "observed")
        assert bool(verdict) == bool(colt.Result(verdict, "")) == holds
    with pytest.raises(colt.InputError, match="not yet checked"):
        bool(colt.Bound("x > 0"))


def test_a_notebook_shows_the_reading_and_the_counterexample():
    result = colt.bound("x > 0")
    assert "refuted at x = 0" in result._repr_mimebundle_()["text/plain"]
    assert "x = 0" in result._repr_html_() and "<math>" in result._repr_html_()


def test_check_takes_a_result_its_certificate_or_a_file(tmp_path):
    result = colt.bound("x^2 >= 0")
    colt.write_certificate(tmp_path / "a.json", result)
    assert colt.check(result) and colt.check(result.certificate) and colt.check(tmp_path / "a.json")
    with pytest.raises(colt.InputError, match="no certificate"):
        colt.write_certificate(tmp_path / "a.json", colt.solve("dnf", XOR))
    assert colt.check(tmp_path / "a.json")


def test_words_from_a_certificate_cannot_pose_as_a_verdict():
    assert str(Validity(False, reason="\x1b[2K\r\nvalid: x")) == r"invalid: \x1b[2K\r\nvalid: x"
