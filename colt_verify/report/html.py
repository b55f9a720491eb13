"""A report as one page that works offline."""

import re
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from io import BytesIO
from os import cpu_count
from typing import Any

from colt_verify.checker.theorems import THEOREMS
from colt_verify.errors import InputError
from colt_verify.formulas.latex import typeset
from colt_verify.formulas.mathml import prose_html
from colt_verify.formulas.names import is_word
from colt_verify.limits import Stopped, run_all
from colt_verify.report.inline import sentence_html, with_dollars
from colt_verify.report.notebook import COLORS
from colt_verify.report.text import summary, tally
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.claim import Claim, Outcome
from colt_verify.suite.runner import Report
from colt_verify.verdicts import Verdict

_PARTS = re.compile(r"; (?![^()]{0,200}\))")  # of a scope
PICTURE_SECONDS = 30
MEANINGS = {
    Verdict.PROVED: "True for every value of every parameter.",
    Verdict.CHECKED: "True on every instance up to the stated size.",
    Verdict.OBSERVED: "A seeded experiment agrees. Evidence only.",
    Verdict.UNKNOWN: "Neither established nor refuted.",
    Verdict.VACUOUS: "The assumptions contradict each other.",
    Verdict.UNDEFINED: "The assumptions admit a point where the claim has no value.",
    Verdict.REFUTED: "False, with a counterexample that was evaluated exactly.",
}
# The built-in topics in the order of a course. Any other topic follows, under its own name.
TOPICS = {
    "pac": "The PAC model",
    "boolean": "Boolean concept classes",
    "occam": "Occam's razor",
    "online": "Mistake bounds",
    "linear": "Linear separators",
    "vc": "VC dimension",
    "rademacher": "Rademacher complexity",
    "experts": "Expert advice",
    "boosting": "Boosting",
    "noise": "Learning with noise",
    "sq": "Statistical queries",
    "query": "Membership and equivalence queries",
    "fourier": "Fourier analysis",
    "performative": "Performative prediction",
    "deep": "Neural networks",
    "hardness": "Hardness of proper learning",
    "crypto": "Cryptographic hardness",
}
# The texts behind the built-in claims, by the way a claim cites them.
SOURCES = {
    "CS228": "CS228: Zhang and Wang, notes on Valiant's course at Harvard, 2020.",
    "Kearns": "Kearns: A Short Course in Computational Learning Theory, 1997.",
}


def require_extra() -> None:
    if not (find_spec("jinja2") and find_spec("matplotlib")):
        raise InputError("the page needs jinja2 and matplotlib: pip install jinja2 matplotlib")


def html_report(report: Report, title: str = "Machine-checked claims") -> str:
    """One page: the errata, then every claim by topic. A claim's topic is its id up to the first dot."""
    require_extra()
    from jinja2 import Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    topics = _by_topic(report)
    ordered = [outcome for members in topics.values() for outcome in members]
    pages = Environment(
        loader=PackageLoader("colt_verify.report", "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["prose"] = lambda text: Markup(prose_html(text))
    pages.filters["sentence"] = lambda text: Markup(sentence_html(text))
    builtin = set(topics) <= set(TOPICS.values())
    cited = {word for o in report for word in re.split("[ ;,]+", o.claim.source)}
    trusted = {name for outcome in report for name in outcome.result.trusts}
    return pages.get_template("report.html").render(
        title=title,
        report=report,
        summary=summary(report),
        tally=tally(report),
        errata=[o for o in ordered if o.result.verdict is Verdict.REFUTED or o.claim.erratum],
        surprises=[outcome for outcome in report if not outcome],
        topics=topics,
        outcomes={outcome.claim.id: outcome for outcome in report},
        anchors={outcome.claim.id: f"claim-{i}" for i, outcome in enumerate(report, 1)},
        pictures=_pictures([outcome.claim for outcome in report if outcome.claim.picture]),
        reading=_reading,
        scope=_scope,
        assignment=_assignment,
        sources=[text for key, text in SOURCES.items() if key in cited and builtin],
        theorems={name: text for name, text in THEOREMS.items() if name in trusted},
        meanings=MEANINGS,
        colors=COLORS,
        version=version("colt-verify"),
    )


def _by_topic(report: Report) -> dict[str, list[Outcome]]:
    topics: dict[str, list[Outcome]] = {title: [] for title in TOPICS.values()}
    for outcome in report:
        topic, dot, _ = outcome.claim.id.partition(".")
        topics.setdefault(TOPICS.get(topic, topic) if dot else "Claims", []).append(outcome)
    return {title: outcomes for title, outcomes in topics.items() if outcomes}


def _reading(claim: Claim) -> str:
    """The bound that was checked, if the claim is one."""
    try:
        return typeset(claim.check.statement) if isinstance(claim.check, Bound) else ""
    except InputError:  # the claim's result says so
        return ""


def _scope(outcome: Outcome) -> list[str]:
    """The parts of the scope. A bound that stands typeset above is not written out again."""
    scope, check = outcome.result.scope, outcome.claim.check
    if isinstance(check, Bound) and _reading(outcome.claim) and check.statement.variables:
        allowed = " that the assumptions allow" * bool(check.statement.assumptions)
        scope = scope.replace(str(check.statement), f"the bound holds for all values{allowed}")
    return _PARTS.split(scope)


def _assignment(name: str, value: str) -> str | None:
    """`name = value` as LaTeX, if it is a formula."""
    words = is_word(name) and re.fullmatch("[A-Za-z_ ]+", name)
    text = with_dollars(f"{'x' if words else name} = {value}")
    if not re.fullmatch(r"\$[^$]+\$", text):
        return None
    return rf"$\text{{{name.replace('_', ' ')}}}{text[2:]}" if words else text


def _pictures(claims: list[Claim]) -> dict[str, str | Stopped]:
    """Each picture as a data URL. One that fails or hangs costs only itself."""
    if not claims:
        return {}
    from matplotlib.figure import Figure

    def drawn(picture: Callable[[Any], None]) -> str:
        figure, image = Figure(figsize=(6.4, 3.2), layout="constrained"), BytesIO()
        picture(figure)
        figure.savefig(image, format="svg", bbox_inches="tight", metadata={"Date": None})
        return "data:image/svg+xml;base64," + b64encode(image.getvalue()).decode()

    tasks = [partial(drawn, claim.picture) for claim in claims if claim.picture]
    return {claims[i].id: url for i, url, _ in run_all(tasks, jobs=cpu_count() or 1, seconds=PICTURE_SECONDS)}
