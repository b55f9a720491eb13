import os
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from colt_verify.formulas.mathml import mathml, prose_html, prose_text
from colt_verify.formulas.parser import parse_term
from colt_verify.report.html import html_report
from colt_verify.report.inline import with_dollars
from colt_verify.report.junit import junit_xml
from colt_verify.report.notebook import report_html, result_html
from colt_verify.report.text import report_lines
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.claim import Claim, Erratum, Outcome
from colt_verify.suite.discovery import builtin_claims
from colt_verify.suite.runner import Report
from colt_verify.verdicts import Result, Verdict

CLAIMS = Path(__file__).parent / "data" / "claims-v1.toml"
MARKUP = "<script>document.title='x'</script><img src=x>\"\x00"


def outcome(name, verdict, statement="$x^2 \\ge 0$", counterexample=None, **more):
    result = Result(Verdict(verdict), f"scope of {name}", ("the union bound",), counterexample, ("First.",))
    return Outcome(Claim(name, statement, Bound("x^2 >= 0"), **more), result, 0.25)


REPORT = Report(
    (
        outcome("vc.good", "proved", "The repaired $y < 1$.", assumes=("RP ≠ NP",)),
        outcome(
            "pac.bad",
            "refuted",
            counterexample={"x": "1/3"},
            expected="false",
            erratum=Erratum("slip", "vc.good"),
        ),
        outcome("pac.open", "unknown"),
        outcome("mine", "checked", expected="proved"),
    )
)


def tags(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


def test_page_shows_errata_first_and_topics_in_course_order():
    page = html_report(REPORT)
    assert re.findall("<h2[^>]*>(.*?)</h2>", page)[:4] == [
        "Errata",
        "The PAC model",
        "VC dimension",
        "Claims",
    ]
    errata = page[page.index('<section id="errata">') : page.index('<section id="topic-1">')]
    assert errata.index("As printed") < errata.index("<mn>3</mn>") < errata.index("The repaired")
    assert "RP ≠ NP" in page and "<msup>" in page


def test_page_needs_nothing_outside_itself_and_survives_a_broken_picture():
    drawn = outcome("a", "proved", picture=lambda figure: figure.subplots().plot([0, 1]))
    page = html_report(Report((drawn, outcome("b", "proved", picture=lambda figure: 1 / 0), *REPORT)))
    found = tags(page)
    links = [value for _, attributes in found for key, value in attributes.items() if key in ("src", "href")]
    anchors = {f"#{attributes['id']}" for _, attributes in found if "id" in attributes}
    assert [link[:18] for link in links if link not in anchors] == ["data:image/svg+xml"]
    assert "The picture failed with ZeroDivisionError" in page


@pytest.mark.parametrize(
    "write", [html_report, report_html, lambda report: result_html(report.outcomes[0].result)]
)
def test_markup_in_a_claim_stays_text(write):
    def made_of(text):
        result = Result(Verdict.REFUTED, text, (text,), {text: text}, (text,))
        claim = Claim(text, text, Bound("x > 0"), source=text, assumes=(text,), erratum=Erratum("slip", text))
        return write(Report((Outcome(claim, result, 0),)))

    assert [tag for tag, _ in tags(made_of(MARKUP))] == [tag for tag, _ in tags(made_of("plain words"))]
    assert "&lt;script&gt;" in made_of(MARKUP)


@pytest.mark.parametrize(
    "source", [r"\text{<script>x</script>}", r"\text{&lt;img&gt;}", r"\href{a.html}{x}", r"\style{top:0}{x}"]
)
def test_markup_in_mathematics_stays_text(source):
    for tag, attributes in tags(prose_html(f"${source}$")):
        assert tag.startswith("m") and not {"href", "style"} & set(attributes)


def test_what_is_not_mathematics_is_shown_as_typed():
    for text in ("costs $5 or $6", "words over {0, 1, $} and $ alone", r"$\left( x^$", r"$\def\a{\a}\a$"):
        assert prose_html(text) == prose_text(text) == text


def test_mathematics_as_mathml_and_as_text():
    fraction = ElementTree.fromstring(mathml(parse_term("epsilon/2"))).find(".//mfrac")
    assert list(fraction.itertext()) == ["ϵ", "2"]
    assert prose_text(r"$\frac{a+b}{2c} \le \sqrt{x^{n-1}}$") == "(a+b)/(2c) ≤ √(x^(n−1))"
    assert re.findall("<mn>(.*?)</mn>", prose_html("$(2em/d)^d + 3 pt$")) == ["2", "3"]
    assert prose_text(r"$\frac{1}{t}\log_2 x_i y$") == "(1/t) log_2 x_i y"


@pytest.mark.parametrize(
    ("plain", "typeset"),
    [
        ("Show x^2 <= x, where a < 1. See (2).", r"Show $x^{2} \le x$, where $a < 1$. See (2)."),
        ("at most (1 − ε)^m (for all m)", r"at most $\left(1 - \epsilon\right)^{m}$ (for all $m$)"),
        *(
            (text, text)
            for text in (
                "a k-DNF, yes/no and/or Z3's",
                "p(x + 1) or 1/2m",
                "k-DNF ≠ k-DL",
                "w·x",
                "3·ln θ/δ",
                "I saw 1,054 (a lot",
            )
        ),
    ],
)
def test_plain_formulas_in_a_sentence_are_set_and_prose_is_not(plain, typeset):
    assert with_dollars(plain) == typeset


def test_every_built_in_statement_is_typeset():
    assert [claim.id for claim in builtin_claims() if "\\" in prose_html(claim.statement)] == []


def test_filters_work_in_a_browser(program, tmp_path):
    steps = """<script>
    function set(field, value) {
      field.value = value;
      field.dispatchEvent(new Event("input", {bubbles: true}));
      return [...document.querySelectorAll("article:not([hidden]) h3 a")].map(a => a.text).join();
    }
    proofs.click();
    document.title = [set(verdict, "surprise"), set(topic, "topic-1"), set(verdict, ""),
                      set(words, "of pac.BAD"), document.querySelectorAll("details[open]").length].join("|");
    </script>"""
    (tmp_path / "page.html").write_text(html_report(REPORT) + steps)
    options = [
        "--headless",
        *["--no-sandbox"] * (os.geteuid() == 0),
        *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update"),
        f"--user-data-dir={tmp_path}/profile",
    ]
    command = [
        program("chromium", "chromium-browser"),
        *options,
        "--dump-dom",
        (tmp_path / "page.html").as_uri(),
    ]
    page = subprocess.run(command, capture_output=True, text=True, timeout=200).stdout
    assert "<title>pac.open,mine|pac.open|pac.bad,pac.open|pac.bad|4</title>" in page


def test_junit_passes_only_what_came_out_as_expected():
    report = Report((*REPORT, outcome(MARKUP, "proved")), unfinished=2)
    suite = ElementTree.fromstring(junit_xml(report))[0]
    assert [case[0].tag for case in suite] == [
        "system-out",
        "system-out",
        "error",
        "failure",
        "system-out",
        "error",
    ]
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["6", "1", "2"]


def test_terminal_summary():
    text = "\n".join(report_lines(REPORT))
    assert "assuming RP ≠ NP" in text and "x = 1/3" in text
    assert re.findall(r"NOT AS EXPECTED: (\S+)", text) == ["pac.open", "mine"]
    assert text.endswith("4 claims: 1 proved, 1 checked, 1 unknown, 1 refuted; 2 not as expected")


def test_list_shows_every_kind(colt):
    found = colt("list", "--json").json
    assert list(found) == ["claims", "classes", "reductions", "families"] and all(found.values())
    assert "coloring-to-dnf" in found["reductions"]
    assert "lemma-3.1  Halving x makes it smaller." in colt("list", "claims", CLAIMS).stdout


def test_explain_shows_the_counterexample_and_the_repair(colt):
    run = colt("explain", "slip", CLAIMS)
    assert run.returncode == 0 and "counterexample: n = 0" in run.stdout and "repaired by chain" in run.stdout
    run = colt("explain", "lemma", CLAIMS)
    assert run.returncode == 2 and "did you mean lemma-3.1?" in run.stderr
