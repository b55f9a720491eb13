"""Setting the plain formulas that stand inside a sentence, as they do in scopes and proofs.

A piece is set only if the parser prints it back as it was written, up to brackets and
spelling, so that no meaning changes.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from colt_verify.errors import InputError
from colt_verify.formulas.latex import latex
from colt_verify.formulas.mathml import outside_math, prose_html
from colt_verify.formulas.names import LETTERS, is_word
from colt_verify.formulas.parser import parse_claim, parse_term
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import RELATIONS, Apply, Number, Variable, variables

LONGEST = 2000  # characters of one formula
_INFIX = {*RELATIONS, *"=+-−≤≥≠"}
_PLAIN = str.maketrans(
    {"−": "-", "≤": "<=", "≥": ">=", "≠": "!=", "²": "^2", "³": "^3", " ": ""}
    | {letter: name for name, letter in LETTERS.items() if letter not in "ΣΠ"}
)
_WORDS = ("a", "A", "I")
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_OPERATOR = re.compile(r"(?<![a-z])(ln|lg|log|exp)(_\w+|\d*|\W)$|[√ΣΠ∑∏/^·]$")
_PIECE = re.compile(r"[()]|[\w.^*/+<>=!-]*[\w^*/+<>=!-]|.", re.DOTALL)


def sentence_html(text: str) -> str:
    """As `prose_html`, with plain formulas set as well."""
    return prose_html(outside_math(text, with_dollars))


def with_dollars(text: str) -> str:
    r"""The text with its formulas as LaTeX.

    >>> print(with_dollars("Show 1 - x <= exp(-x), where x > 0. This leaves (2)."))
    Show $1 - x \le \exp\left(-x\right)$, where $x > 0$. This leaves (2).
    """
    if "$" in text or "\\" in text:
        return text
    chunks, parts, start = list(_chunks(text)), [], 0
    while start < len(chunks):
        end = start + 1
        while chunks[end : end + 3 : 2] == [" ", " "] and chunks[end + 1] in _INFIX and end + 3 < len(chunks):
            end += 4
        run = "".join(chunks[start:end])
        article = run in _WORDS and chunks[end : end + 1] == [" "]
        argument = start > 1 and _OPERATOR.search(chunks[start - 2])  # a fraction bar would regroup ln a/b
        if _ASIDE.fullmatch(run):
            parts.append(f"({with_dollars(run[1:-1])})")
        else:
            parts.append(f"${formula}$" if (formula := not (article or argument) and _latex(run)) else run)
        start = end
    return "".join(parts)


def _chunks(text: str) -> Iterator[str]:
    """Spaces, punctuation, and what stands between them. Nothing is cut inside brackets."""
    chunk, depth = [], 0
    for piece in _PIECE.findall(text):
        if depth or piece not in " ,;:.":
            chunk.append(piece)
            depth = max(0, depth + (piece == "(") - (piece == ")"))
        else:
            yield from filter(None, ("".join(chunk), piece))
            chunk = []
    yield from filter(None, ["".join(chunk)])


def _skeleton(text: str) -> str:
    """The text without what the printer may add or drop. The * of p*(x + 1) stays: p(x + 1) may be a call."""
    return re.sub(r"\*(?!\()|[()]|(?<==)=", "", text.translate(_PLAIN))


@lru_cache(maxsize=10_000)
def _latex(run: str) -> str | None:
    compares = bool(re.search("[<>=≤≥≠]", run))
    if len(run) > LONGEST or re.search(r"\w-\w", run):
        return None
    try:
        node = (parse_claim if compares else parse_term)(run)
    except InputError:
        return None
    if _skeleton(show(node)) != _skeleton(run):
        return None
    is_label = isinstance(node, Variable) and re.fullmatch(r"[A-Za-z]+\d+", run)  # Z3
    is_prose = isinstance(node, Number) or node in (Apply("true"), Apply("false"))
    if is_label or is_prose or (not compares and any(map(is_word, variables(node)))):
        return None
    return latex(node)
