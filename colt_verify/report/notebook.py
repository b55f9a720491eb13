"""Results as fragments of HTML for Jupyter. Styles are inline, and text takes the notebook's own color."""

from html import escape

from colt_verify.formulas.mathml import prose_html
from colt_verify.report.inline import sentence_html
from colt_verify.report.text import counterexample_text, summary
from colt_verify.suite.claim import Outcome
from colt_verify.suite.runner import Report
from colt_verify.verdicts import Result, Verdict

COLORS = {
    Verdict.PROVED: "#17693a",
    Verdict.CHECKED: "#1c5d9c",
    Verdict.OBSERVED: "#68509e",
    Verdict.UNKNOWN: "#62666d",
    Verdict.VACUOUS: "#8a5a00",
    Verdict.UNDEFINED: "#8a5a00",
    Verdict.REFUTED: "#b3261e",
}
_CELL = '<td style="text-align:left;vertical-align:top">'
_PLAIN = 'class="tex2jax_ignore mathjax_ignore"'  # the mathematics is already set


def result_html(result: Result) -> str:
    return f"<div {_PLAIN}>{_badge(result.verdict)} {_details(result)}</div>"


def report_html(report: Report) -> str:
    """The tally, and a row for each claim: the surprises first."""
    rows = "".join(map(_row, sorted(report, key=bool)))
    cut = f"; {report.unfinished} did not finish" if report.unfinished else ""
    return f"<div {_PLAIN}><p><b>{summary(report)}{cut}</b></p><table>{rows}</table></div>"


def _badge(verdict: Verdict) -> str:
    style = f"background:{COLORS[verdict]};color:white;padding:1px 8px;border-radius:9px"
    return f'<b style="{style}">{verdict}</b>'


def _details(result: Result) -> str:
    parts = [sentence_html(result.scope)]
    if result.counterexample:
        parts.append(f"<div>Counterexample: <code>{escape(counterexample_text(result))}</code></div>")
    if (reading := getattr(result, "reading", "")) not in result.scope:
        parts.append(f"<div>Read as: {sentence_html(reading)}</div>")
    if repair := getattr(result, "repair", None):
        parts.append(f"<div>Repair: {sentence_html(repair)}</div>")
    if result.trusts:
        parts.append(f"<div>Trusts: {escape(', '.join(result.trusts))}</div>")
    if result.steps:
        steps = "".join(f"<p>{sentence_html(step)}</p>" for step in result.steps)
        parts.append(f"<details><summary>{'Proof' if result else 'Details'}</summary>{steps}</details>")
    return "".join(parts)


def _row(outcome: Outcome) -> str:
    claim = outcome.claim
    surprise = "" if outcome else f"<br><b>expected {claim.expected}</b>"
    assumes = f"<div>Assumes: {prose_html(', '.join(claim.assumes))}</div>" if claim.assumes else ""
    body = f"<summary>{prose_html(claim.statement)}</summary>{_details(outcome.result)}"
    cells = (
        _badge(outcome.result.verdict) + surprise,
        f"<code>{escape(claim.id)}</code>",
        f"<details{'' if outcome else ' open'}>{body}</details>{assumes}",
    )
    return "<tr>" + "".join(f"{_CELL}{cell}</td>" for cell in cells) + "</tr>"
