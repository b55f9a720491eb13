"""Every built-in claim comes out as expected, and every check can fail."""

import json

import pytest

from colt_verify.deadline import Deadline
from colt_verify.suite.claim import Effort
from colt_verify.suite.discovery import builtin_claims
from colt_verify.verdicts import Verdict

CLAIMS = {claim.id: claim for claim in builtin_claims()}


@pytest.mark.parametrize("name", CLAIMS)
def test_claim_comes_out_as_expected(name):
    result = CLAIMS[name].check.run(Effort(Deadline.after(120)))
    assert CLAIMS[name].is_met_by(result.verdict), result


@pytest.mark.parametrize("name", [name for name, claim in CLAIMS.items() if claim.expected != "false"])
def test_near_miss_is_rejected(name):
    effort = Effort(Deadline.after(120))
    result = CLAIMS[name].near_miss.run(effort)
    disagrees = result.verdict is Verdict.UNKNOWN and (
        "disagrees" in result.scope or "countermodel" in result.scope
    )
    assert result.verdict is Verdict.REFUTED or disagrees, result


def test_each_false_claim_points_to_its_repair():
    for claim in CLAIMS.values():
        assert (claim.expected == "false") == (claim.erratum is not None), claim.id
        assert claim.erratum is None or CLAIMS[claim.erratum.repair].expected != "false"


def test_at_least_sixty_claims_must_be_proved():
    assert sum(claim.expected == "proved" for claim in CLAIMS.values()) >= 60


def test_catalog_is_covered(shared):
    for row in json.loads((shared / "catalog.json").read_text()):
        claim = CLAIMS[row["id"]]
        assert (claim.expected == "false") == (row["status"] == "false"), claim.id
        assert claim.assumes or row["status"] != "conditional", claim.id
        assert claim.expected != "observed" or row["status"] == "empirical", claim.id
