"""Reading formulas in plain text, Unicode and LaTeX.

All input is consumed. Notation with two readings in print, such as 1/2m or \\ln 2m, is refused with a
pointer to its place.
"""

from collections.abc import Iterable

from colt_verify.errors import InputError
from colt_verify.formulas.grammar.ambiguity import check_spellings
from colt_verify.formulas.grammar.statements import Statements
from colt_verify.formulas.grammar.terms import CONSTANTS, Definition, Definitions
from colt_verify.formulas.grammar.tokens import tokenize
from colt_verify.formulas.syntax import Node


def parse_claim(text: str, definitions: Definitions | None = None) -> Node:
    """A statement about numbers, such as `0 < x and ln(x) <= x - 1`."""
    return Statements(text, definitions or {}).whole(proposition=True)


def parse_assumption(text: str, definitions: Definitions | None = None) -> Node:
    """As `parse_claim`, but commas may stand for `and`. After a claim, a comma would begin its conditions."""
    return Statements(text, definitions or {}).whole(proposition=True, listed=True)


def parse_term(text: str, definitions: Definitions | None = None) -> Node:
    """A numeric expression."""
    return Statements(text, definitions or {}).whole(proposition=False)


def parse_boolean(text: str) -> Node:
    """A formula over propositional variables, such as `x1 and not x2`."""
    return Statements(text, {}, boolean=True).whole(proposition=True)


def parse_name(text: str) -> str:
    r"""The canonical name of a variable in any spelling.

    >>> parse_name(r"\varepsilon_0"), parse_name("δ"), parse_name(r"|\mathcal{H}|")
    ('epsilon_0', 'delta', 'H')
    """
    tokens = tokenize(text)[:-1]
    if len(tokens) == 3 and (tokens[0].text, tokens[2].text) in (("|", "|"), (r"\lvert", r"\rvert")):
        tokens = tokens[1:2]
    if len(tokens) != 1 or tokens[0].kind in ("number", "symbol") or tokens[0].text in CONSTANTS:
        raise InputError(f"'{text[:60]}' is not the name of a variable: give one such as m or \\epsilon")
    return tokens[0].text


def parse_definition(head: str, body: str, definitions: Definitions) -> tuple[str, Definition]:
    """The name and the meaning of `head`, such as `kl(p, q)`. The body may use earlier definitions."""
    name, bracket, rest = head.strip().partition("(")
    parameters = tuple(map(parse_name, rest.removesuffix(")").split(","))) if bracket else ()
    if (bracket and not rest.endswith(")")) or len(set(parameters)) < len(parameters):
        raise InputError("write the name with its distinct parameters, as in kl(p, q)")
    visible = {key: value for key, value in definitions.items() if key not in parameters}
    return parse_name(name), Definition(parameters, Statements(body, visible).whole(proposition=None))


def refuse_mixed_spellings(texts: Iterable[str], defined: Iterable[str] = ()) -> None:
    """Refuse formulas, read together, in which a name is probably another spelling of others:
    `eps` beside `\\epsilon`, or `dk` beside `d` and `k`.
    """
    known = set(defined)
    check_spellings([(text, tokenize(text, words=known)) for text in texts], known, whole=True)
