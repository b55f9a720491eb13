"""Results as plain text."""

import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from textwrap import indent

from colt_verify.suite.claim import Outcome
from colt_verify.suite.runner import Report
from colt_verify.verdicts import Result, Verdict

_MARGIN = " " * 12


def report_lines(report: Report) -> Iterator[str]:
    """A line for each claim, then the surprises in full, then the tally."""
    width = min(max((len(outcome.claim.id) for outcome in report), default=0), 40)
    for outcome in report:
        yield from map(fitted, outcome_lines(outcome, width))
    for outcome in report:
        if not outcome:
            yield ""
            yield f"NOT AS EXPECTED: {outcome.claim.id} (expected: {outcome.claim.expected})"
            yield from (indent(line, "  ") for line in result_lines(outcome.result, steps=not outcome.result))
    yield ""
    yield summary(report)
    if report.unfinished:
        yield f"interrupted: {report.unfinished} claims did not finish"


def outcome_lines(outcome: Outcome, width: int) -> Iterator[str]:
    claim, result = outcome.claim, outcome.result
    surprise = "" if outcome else f"EXPECTED {claim.expected}: "
    condition = f"assuming {', '.join(claim.assumes)}: " if claim.assumes else ""
    yield f"{result.verdict:<9} {claim.id:<{width}}  {surprise}{condition}{result.scope}"
    if outcome and result.counterexample:
        yield _MARGIN + counterexample_text(result)
    if claim.erratum:
        yield _MARGIN + f"{claim.erratum.kind}; repaired by {claim.erratum.repair}"


def result_lines(result: Result, *, steps: bool = True) -> Iterator[str]:
    yield f"{result.verdict}: {result.scope}"
    if result.counterexample:
        yield f"counterexample: {counterexample_text(result)}"
    if steps:
        yield from (f"  {step}" for step in result.steps)
    if result.trusts:
        yield f"trusts: {', '.join(result.trusts)}"


def counterexample_text(result: Result) -> str:
    return ", ".join(f"{name} = {value}" for name, value in (result.counterexample or {}).items())


def tally(report: Report) -> dict[Verdict, int]:
    """How often each verdict was reached, strongest first."""
    counts = Counter(outcome.result.verdict for outcome in report)
    return {verdict: counts[verdict] for verdict in reversed(Verdict) if counts[verdict]}


def summary(report: Report) -> str:
    total, surprises = len(report.outcomes), sum(not outcome for outcome in report)
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in tally(report).items()) or "no verdict"
    share = f"{surprises} not" if surprises else "all"
    return f"{total} claim{'s' * (total != 1)}: {verdicts}; {share} as expected"


def fitted(line: str) -> str:
    """The line cut to the terminal's width. A pipe or a file gets all of it."""
    width = shutil.get_terminal_size().columns
    return line[: width - 1] + "…" if sys.stdout.isatty() and len(line) > width else line
