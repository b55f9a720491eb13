"""Products without a sign, and names, that a reader could take in two ways. Each check refuses or returns."""

import re
from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches

from colt_verify.formulas.grammar.cursor import Cursor
from colt_verify.formulas.grammar.spellings import CONDITIONS, FUNCTIONS
from colt_verify.formulas.grammar.tokens import Token, is_latex, refuse
from colt_verify.formulas.names import is_word
from colt_verify.formulas.syntax import RELATIONS

_ASYMPTOTIC = ("O", "o", "Omega", "omega", "Theta", "O_tilde")
_USUALLY_FUNCTIONS = ("f", "g", "F", "Gamma", "Phi", "Pi", "Psi", "phi", "psi", "zeta", "ell", "E", "P")
_ENTROPIES = ("H", "h", "H_2", "h_2")
_OTHER_NAMES = {"comb": "binomial", "choose": "binomial", "ceiling": "ceil", "pow": "x^y", "log": "ln"}
_PROSE = ("for", "forall", "where", "when", "whenever", "with", "given", "provided", "if")
_BREAK = re.compile(r"\\q?quad|\\hspace|\\\\|\\[\])]|\$")  # layout that may end a formula


def check_juxtaposition(at: Cursor, op: str, starts: list[int]) -> None:
    """Refuse a product without a sign that has another reading. The earlier factors begin at `starts`."""
    here, last = at.position, at.position - 1
    before, after = at.tokens[last], at.tokens[here]
    after_numeral = before.kind == "number" and all(t.text in "+-" for t in at.tokens[starts[-1] : last])
    if after.text in _PROSE and at.peek(1) != "(":
        at.fail(here, f"'{after.text}' begins a condition", CONDITIONS)
    if _BREAK.search(gap := at.gap(here)) or ("\n" in gap and _between_relations(at)):
        at.fail(here, "another formula, or a label, may begin", "join with 'and' or *, or leave it out")
    if gap and (at.peek(), at.peek(2), at.peek(3)) == ("(", ")", "") and at.peek(1)[0].isdigit():
        at.fail(here, "this may be the number of an equation", "leave it out, or write * before it")
    if op == "/":
        at.fail(here, "a/bc is ambiguous", "write a/(b*c) or (a/b)*c")
    for position in (last, here):
        if at.tokens[position].kind == "word" and at.tokens[position].text not in at.defined_names:
            cause = f"{at.tokens[position].text} beside another factor is ambiguous"
            at.fail(position, cause, "put * between all factors")
    if after.kind == "number":
        touching = before.kind == "name" and before.end == after.start and starts[-1] == last
        if after_numeral or at.peek(1) != "^" or (touching and at.peek(2).isdecimal()):
            at.fail(here, "a numeral after a factor is ambiguous", "write * before it, or _ for a subscript")
    if after_numeral and after.text == r"\frac":
        inside = [at.peek(i) for i in range(1, 7) if at.peek(i) not in ("{", "}")]
        braced = at.peek(1) == "{" and at.peek(3) == at.peek(6) == "}"
        if "".join(inside if braced else at.peek(1)).isdecimal():
            at.fail(here, "this could be a mixed number", r"write \cdot or + before the fraction")
    if after.text == "|" and any(at.tokens[start].text == "|" for start in starts[-3:-1]):
        at.fail(here, "the bars pair up in two ways", r"write abs(...), or \left| and \right|")


def _between_relations(at: Cursor) -> bool:
    """Does a relation come before this place, and another on the line that begins here?"""
    if at.first_relation > at.position:
        return False
    for position in range(at.position, len(at.tokens)):
        if position > at.position and "\n" in at.gap(position):
            break
        if at.tokens[position].text in RELATIONS:
            return True
    return False


def check_exponent(at: Cursor) -> None:
    """Refuse what is raised here if it is probably no power: x^+, w^{(t)}, w^T x, or the t² of nt²."""
    here, base = at.position, at.tokens[at.position - 2]
    braced = at.peek() == "{"
    first, second = at.peek(braced), at.peek(braced + 1)
    if first in ("+", "-") and second in ("+", "-", "}", ")", "", *RELATIONS):
        at.fail(here, "a sign alone is no exponent", "write a positive part as max(x, 0)")
    if base.kind not in ("name", "word") or base.text == "e":
        return
    if braced and first == "(" and at.outline(here + 1)[0] == ["()"]:
        at.fail(here, "this may be an index", "leave out the round brackets for a power; use _ in a name")
    after = at.peek(3 if braced else 1)
    if first == "true" or (first == "T" and {base.text, after} <= {"w", "x", "u", "v", "theta"}):
        at.fail(here, "this may be a transpose", "there are no vectors, so name the number; or write *")
    if base.kind == "word" and len(base.text) < 4 and not at.spelling(here - 1).isascii():
        at.fail(here - 2, f"{base.text} may be a product", "write * between factors, or ^ for the power")


def check_not_a_call(at: Cursor, name: str, start: int) -> None:
    """m(1 - p) and m(a/b)^d are products. H(p) and erf(x + 1) are probably functions."""
    if name in _ASYMPTOTIC:
        at.fail(start, f"{name}(...) hides a constant", "give it a name and find it with `colt least`")
    inside, end = at.outline(at.position + 1)
    raised = at.peek(end + 1 - at.position) == "^" and len(inside) > 1
    summed = bool({"+", "-"} & set(inside[1:]))
    special = name in _USUALLY_FUNCTIONS or at.spelling(start) in ("gamma", "beta")
    product = (summed and name in inside) or (not special and (raised or (summed and name not in _ENTROPIES)))
    if is_word(name) or "," in inside or not product:
        meant = _OTHER_NAMES.get(name.lower()) or "".join(get_close_matches(name.lower(), FUNCTIONS, 1, 0.75))
        other = f"give its value a plain name, or write it out; for a product, write {name}*(...)"
        fix = f"did you mean {meant}?" if meant else other
        at.fail(start, f"{name} is not a known function", fix)


def check_spellings(formulas: list[tuple[str, list[Token]]], defined: Iterable[str], *, whole: bool) -> None:
    """Refuse a name that is probably another spelling of others. If the formulas are a `whole` statement,
    then even in plain text `em` is suspect beside `m`, unless a second formula speaks of it.
    """
    typeset = any(is_latex(text) or not text.isascii() for text, _ in formulas)
    if not (typeset or whole):
        return
    names = {token.text for _, tokens in formulas for token in tokens if token.kind in ("name", "set")}
    uses = Counter(word for _, tokens in formulas for word in {t.text for t in tokens if t.kind == "word"})
    letters, known = names | {"e"}, set(defined)
    for text, tokens in formulas:
        for kind, name, start, _ in tokens:
            if typeset and name == "eps" and "epsilon" in names:
                refuse(text, start, "eps and epsilon would be two variables", "use one spelling")
            if kind == "word" and name not in known and set(name) <= letters and (typeset or uses[name] == 1):
                refuse(text, start, f"{name} is ambiguous", f"write {'*'.join(name)}, or choose another name")


def is_one_factor(outline: list[str]) -> bool:
    return len(outline) == 1 or (outline[0] == r"\frac" and len(outline) <= 3)
