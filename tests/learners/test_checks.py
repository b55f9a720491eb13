"""A check never turns a slip in its own use into a verdict."""

import numpy as np
import pytest

from colt_verify import Bound, Exhaustive, InputError, Instance, Result, Using, ValidUpTo, Verdict
from colt_verify.suite.checks import WRITTEN
from colt_verify.suite.claim import Effort


def verdicts(answer):
    checks = (
        Exhaustive(lambda n: [{"n": n}], lambda n: answer, sizes=[1], scope=""),
        Instance({}, lambda: answer, scope=""),
    )
    return (check.run(Effort()).verdict for check in checks)


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (True, "checked"),
        (np.False_, "refuted"),
        (Result(Verdict.PROVED, ""), "checked"),
        (Result(Verdict.REFUTED, ""), "refuted"),
        (Result(Verdict.UNKNOWN, ""), "unknown"),
        (Result(Verdict.OBSERVED, ""), "unknown"),
    ],
)
def test_a_predicate_decides(answer, verdict):
    assert set(verdicts(answer)) == {verdict}


@pytest.mark.parametrize("answer", [None, [False], (x for x in [False]), "no", np.array([False, True])])
def test_what_is_no_truth_value_is_refused(answer):
    with pytest.raises(InputError, match="True or False"):
        next(verdicts(answer))


def test_no_sizes_are_refused():
    with pytest.raises(InputError, match="no sizes"):
        ValidUpTo(lambda n: ([], True), sizes=[], scope="").run(Effort())


def test_a_false_step_does_not_refute_the_claim():
    result = Using(["induction"], "", Bound("x > 1")).run(Effort())
    assert result.verdict == "unknown" and result.counterexample


def test_a_written_argument_is_trusted_openly():
    assert WRITTEN in Using(["induction"], "", Bound("2 > 1")).run(Effort()).trusts
