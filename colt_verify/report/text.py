"""Results as plain text."""

from collections import Counter
from collections.abc import Iterator

from colt_verify.suite.claim import Outcome
from colt_verify.suite.runner import Report
from colt_verify.verdicts import Verdict


def report_lines(report: Report) -> Iterator[str]:
    width = max((len(outcome.claim.id) for outcome in report), default=0)
    for outcome in report:
        yield from outcome_lines(outcome, width)
    counts = Counter(outcome.result.verdict for outcome in report)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in reversed(Verdict) if counts[verdict])
    surprises = sum(not outcome for outcome in report)
    yield ""
    yield f"{len(report.outcomes)} claims: {tally}; {f'{surprises} not' if surprises else 'all'} as expected"
    if report.unfinished:
        yield f"interrupted: {report.unfinished} claims did not finish"


def outcome_lines(outcome: Outcome, width: int) -> Iterator[str]:
    claim, result = outcome.claim, outcome.result
    surprise = "" if outcome else f"EXPECTED {claim.expected}: "
    yield f"{result.verdict:<9} {claim.id:<{width}}  {surprise}{result.scope}"
    if result.counterexample:
        yield " " * 12 + ", ".join(f"{name} = {value}" for name, value in result.counterexample.items())
    if claim.erratum:
        yield " " * 12 + f"{claim.erratum.kind}; repaired by {claim.erratum.repair}"
