"""Products without a sign, and names, that a reader could take in two ways. Each check refuses or returns."""

from collections.abc import Iterable
from difflib import get_close_matches

from colt_verify.formulas.cursor import Cursor
from colt_verify.formulas.names import is_word
from colt_verify.formulas.tokens import FUNCTIONS, Token, is_latex, refuse

_ASYMPTOTIC = ("O", "o", "Omega", "omega", "Theta", "O_tilde")
_USUALLY_FUNCTIONS = ("f", "Gamma", "Phi", "Pi", "zeta")
_ENTROPIES = ("H", "h", "H_2", "h_2")


def check_juxtaposition(at: Cursor, op: str, starts: list[int]) -> None:
    """Refuse a product without a sign that has another reading. The earlier factors begin at `starts`."""
    here, last = at.position, at.position - 1
    before, after = at.tokens[last], at.tokens[here]
    after_numeral = before.kind == "number" and all(t.text in "+-" for t in at.tokens[starts[-1] : last])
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


def check_not_a_call(at: Cursor, name: str, start: int) -> None:
    """m(1 - p) and m(a/b)^d are products. H(p) and erf(x + 1) are probably functions."""
    if name in _ASYMPTOTIC:
        at.fail(start, f"{name}(...) hides a constant", "give it a name and find it with `colt least`")
    inside, end = at.outline(at.position + 1)
    raised = at.peek(end + 1 - at.position) == "^" and len(inside) > 1
    summed = bool({"+", "-"} & set(inside[1:]))
    special = name in _USUALLY_FUNCTIONS or at.spelling(start) in ("gamma", "beta", "psi")
    product = (summed and name in inside) or (not special and (raised or (summed and name not in _ENTROPIES)))
    if is_word(name) or "," in inside or not product:
        meant = get_close_matches(name.lower(), FUNCTIONS, 1, 0.75)
        fix = (
            f"did you mean {meant[0]}?"
            if meant
            else f"write {name}*(...) for a product, or write the function out"
        )
        at.fail(start, f"{name} is not a known function", fix)


def check_spellings(formulas: list[tuple[str, list[Token]]], defined: Iterable[str]) -> None:
    if all(text.isascii() and not is_latex(text) for text, _ in formulas):
        return
    names = {token.text for _, tokens in formulas for token in tokens if token.kind in ("name", "set")}
    letters, known = names | {"e"}, set(defined)
    for text, tokens in formulas:
        for kind, name, start, _ in tokens:
            if name == "eps" and "epsilon" in names:
                refuse(text, start, "eps and epsilon would be two variables", "use one spelling")
            if kind == "word" and name not in known and all(letter in letters for letter in name):
                refuse(text, start, f"{name} is ambiguous", f"write {'*'.join(name)}, or choose another name")


def is_one_factor(outline: list[str]) -> bool:
    return len(outline) == 1 or (outline[0] == r"\frac" and len(outline) <= 3)
