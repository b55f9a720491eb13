"""Formulas and LaTeX as MathML, and prose with $...$ as HTML or as plain text. Input never becomes markup."""

import re
from collections.abc import Callable
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from colt_verify.formulas.latex import latex
from colt_verify.formulas.syntax import Node

LONGEST = 20_000  # characters; longer LaTeX is shown as typed

# As in Pandoc, mathematics hugs its dollar signs, so "$5 or $6" is prose.
_MATH = re.compile(r"\\\$|\$\$((?:\\.|[^$\\])+)\$\$|\$(?!\s)((?:\\.|[^$\\])+)(?<!\s)\$(?![0-9])", re.DOTALL)
_MACRO = re.compile(r"\\(def|(re)?new[a-z]+|DeclareMathOperator)(?![A-Za-z])")
# The converter takes the 2em of (2em/d)^d for a length.
_LENGTH = re.compile(r"(\\(?:hspace|text\w*|mathrm)\{[^{}]*\})|(?<=[0-9])\s*([a-z])(?=[a-z])")
_HARMLESS = {
    *("mathvariant", "stretchy", "fence", "form", "accent", "movablelimits", "minsize", "maxsize"),
    *("linethickness", "width", "lspace", "rspace", "displaystyle", "scriptlevel", "columnalign"),
}
_PUNCTUATED = re.compile(r"<math>(?:(?!</math>).)*+</math>[,.;:)]")  # no line begins with a comma
_GAP = "\u2009"  # a space that is kept only where letters would run together
_RELATIONS = set("=<>≤≥≠≈⇒⟹⇔⟺∈⊆")


def mathml(node: Node) -> str:
    """One `<math>` element."""
    return tostring(_converted(latex(node)), encoding="unicode")


def prose_html(text: str) -> str:
    """Prose with LaTeX between dollar signs, as HTML. LaTeX that cannot be set is shown as typed."""
    return _PUNCTUATED.sub(
        r'<span style="white-space:nowrap">\g<0></span>', _each_formula(text, _breakable, escape)
    )


def prose_text(text: str) -> str:
    r"""The same for a terminal.

    >>> prose_text(r"Take $m \ge \frac{1}{\epsilon^2}$.")
    'Take m ≥ 1/(ϵ^2).'
    """
    return _each_formula(text, _line, str)


def outside_math(text: str, change: Callable[[str], str]) -> str:
    """The text with `change` applied to what is not between dollar signs."""
    ends = [0, *(end for match in _MATH.finditer(text) for end in match.span()), len(text)]
    return "".join(text[a:b] if i % 2 else change(text[a:b]) for i, (a, b) in enumerate(pairwise(ends)))


def _each_formula(text: str, formula: Callable[[Element], str], prose: Callable[[str], str]) -> str:
    parts, end = [], 0
    for match in _MATH.finditer(text):
        parts.append(prose(text[end : match.start()]))
        end, source = match.end(), match[1] or match[2]
        if source is None or len(source) > LONGEST or _MACRO.search(source):
            parts.append(prose(match[0] if source else "$"))
            continue
        try:
            parts.append(formula(_converted(source)))
        except Exception:  # the converter's errors have no common class
            parts.append(prose(match[0]))
    return "".join([*parts, prose(text[end:])])


def _converted(source: str) -> Element:
    math: Element = convert_to_element(_LENGTH.sub(lambda match: match[1] or f"{{{match[2]}}}", source))
    for element in math.iter():
        element.attrib = {key: value for key, value in element.attrib.items() if key in _HARMLESS}
        element.text = element.text and unescape(element.text)  # the converter leaves character references
        if element.tag == "mo" and element.text in ("/", "|", "‖"):
            element.attrib |= {"lspace": "0", "rspace": "0"}
    for row in math.iter("mrow"):
        _space_operators(row)
    return math


def _space_operators(row: Element) -> None:
    """Set "d ln m" and "(−x)" with TeX's spacing, which the converter leaves out."""
    texts = ["", *("".join(child.itertext()) for child in row), ""]
    for i, child in enumerate(row):
        name = child[0] if child.tag in ("msub", "msup", "msubsup") and len(child) else child
        if child.tag == "mo" and child.text == "−" and texts[i] in ("(", "[", ",", *_RELATIONS):
            child.set("form", "prefix")
        if _is_function(name):
            name.tag = "mo"
            before, after = texts[i], texts[i + 2]
            name.set("lspace", "0.17em" if re.search(r"[\w)]$", before) else "0")
            name.set("rspace", "0" if after.startswith(("(", "[", "{")) else "0.17em")


def _breakable(math: Element) -> str:
    """Browsers do not break a line inside <math>, so each part up to a relation or a sum gets its own."""
    pieces, depth = [Element("math")], 0
    for child in math[0]:
        pieces[-1].append(child)
        sign = child.text if child.tag == "mo" else None
        depth += (sign in ("(", "[", "{")) - (sign in (")", "]", "}"))
        if not depth and (sign in _RELATIONS or sign == "+") and len(pieces[-1]) > 1:
            child.set("form", "infix")
            pieces.append(Element("math"))
    return "<wbr>".join(tostring(piece, encoding="unicode") for piece in pieces if len(piece))


def _line(math: Element) -> str:
    text = re.sub(rf"(?<=[\w)]){_GAP}+(?=[^\W_]|[∑∏√])", " ", _linear(math))
    return re.sub(" +", " ", text.replace(_GAP, "")).strip()


def _linear(element: Element) -> str:
    parts = [_linear(child) for child in element]
    for i, after in enumerate(parts[1:] if element.tag == "mrow" else ()):
        if element[i].tag == "mfrac" and re.match(rf"[\w(√∑∏{_GAP}]", after):  # a factor follows
            parts[i] = f"({parts[i]})"
    units = [part if re.fullmatch(r"[\w.′*∗]*|\([^()]*\)", part.strip()) else f"({part})" for part in parts]
    match element.tag:
        case "mfrac" if element.get("linethickness") == "0":
            return " choose ".join(parts)
        case "mfrac":
            return "/".join(
                f"({p})" if p == u and len(c) > 1 else u
                for p, u, c in zip(parts, units, element, strict=True)
            )
        case "msup" if parts[1] in "′″":
            return "".join(parts)
        case "mover" if len(parts[0]) == 1:
            return parts[0] + {"^": "\u0302", "~": "\u0303"}.get(parts[1], "\u0304")
        case "msup" | "mover":
            return f"{parts[0]}^{units[1]}{_GAP}"
        case "msub" | "munder":
            return f"{parts[0]}_{units[1]}{_GAP}"
        case "msubsup" | "munderover":
            return f"{parts[0]}_{units[1]}^{units[2]}{_GAP}"
        case "msqrt":
            return f"√({''.join(parts)})"
        case "mroot":
            return f"({parts[0]})^(1/{units[1]})"
        case "mspace":
            return " "
    text = element.text or "".join(parts)
    if element.text and text in _RELATIONS:
        return f" {text} "
    return _GAP + text + _GAP if _is_function(element) else text


def _is_function(element: Element) -> bool:
    """Is it a name such as ln or max?"""
    return element.tag in ("mi", "mo") and bool(re.fullmatch("[A-Za-z]{2,}", element.text or ""))
