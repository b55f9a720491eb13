"""Formulas as LaTeX, which the parser reads back, except that `if` prints as cases and `eps` as ε."""

import re
from fractions import Fraction

from colt_verify.formulas.names import LETTERS, pieces
from colt_verify.formulas.printer import chain, decimal, spine
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import Apply, Fold, Node, Number, Variable, apply, number

_RELATIONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "==": "=", "!=": r"\ne"}
_CONNECTIVES = {"implies": (r"\implies", 1), "or": (r"\lor", 2), "and": (r"\land", 3)}
_CONSTANTS = {"e": "e", "pi": r"\pi", "true": r"\top", "false": r"\bot"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor ", r"\rfloor "), "ceil": (r"\lceil ", r"\rceil ")}
_NOT, _RELATION, _SUM, _PRODUCT, _NEGATION, _FACTOR, _ATOM = range(4, 11)


def latex(node: Node, power: int = 0) -> str:
    r"""The formula without dollar signs, in brackets if it binds less tightly than `power`.

    >>> from colt_verify.formulas.parser import parse_claim
    >>> print(latex(parse_claim("m >= d/epsilon")))
    m \ge \frac{d}{\epsilon}
    """
    text, own = _text(node)
    return rf"\left({text}\right)" if own < power else text


def typeset(statement: Statement) -> str:
    """A bound as a sentence, with LaTeX between dollar signs."""
    integers = [f"${latex_name(name)}$" for name in statement.variables if name in statement.integers]
    conditions = [f"${latex(assumption)}$" for assumption in statement.assumptions]
    text = f"${latex(statement.claim)}$"
    text += f" if {', '.join(conditions)}" if conditions else ""
    return text + (f", for integer {', '.join(integers)}." if integers else ".")


def latex_name(name: str) -> str:
    stem, subscripts, marks = pieces(name)
    if not stem or "" in subscripts:
        return r"\mathrm{" + name.replace("_", r"\_") + "}"
    text = _letters(stem)
    for accent in (mark for mark in marks if mark not in ("star", "prime")):
        text = rf"\{accent}{{{text}}}"
    if subscripts:
        text += "_{" + ",".join(map(_letters, subscripts)) + "}"
    return text + "'" * marks.count("prime") + "^{*}" * marks.count("star")


def _letters(word: str) -> str:
    if word == "eps":
        return r"\varepsilon"
    if word in LETTERS:
        return "\\" + word
    return word if len(word) == 1 or word[0].isdigit() else rf"\mathrm{{{word}}}"


def _text(node: Node) -> tuple[str, int]:
    match node:
        case Number(value):
            return _numeral(value)
        case Variable(name):
            return latex_name(name), _FACTOR if "star" in pieces(name)[2] else _ATOM
        case Fold(op, body, index, low, high):
            summand = latex(body, _PRODUCT if op == "sum" else _FACTOR)
            return rf"\{op}_{{{latex_name(index)}={latex(low)}}}^{{{latex(high)}}} {summand}", _SUM
        case Apply(op, ()):
            return _CONSTANTS[op], _ATOM
        case Apply("neg", (x,)):
            product = isinstance(x, Apply) and x.op == "*" and _summand(x) == _PRODUCT
            return f"-{latex(x, _PRODUCT if product else _FACTOR)}", _NEGATION
        case Apply("not", (x,)):
            return rf"\neg {latex(x, _ATOM)}", _NOT
        case Apply("/", (top, bottom)):
            if isinstance(top, Apply) and top.op == "neg":
                return rf"-\frac{{{latex(top.args[0])}}}{{{latex(bottom)}}}", _NEGATION
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}", _FACTOR
        case Apply("^", (base, exponent)):
            return f"{latex(base, _ATOM)}^{{{latex(exponent)}}}", _FACTOR
        case Apply("*", (left, right)):
            return _times(latex(left, _PRODUCT), latex(right, _FACTOR)), _PRODUCT
        case Apply("+" | "-"):
            first, links = spine(node)
            rest = (f" {sign} {latex(x, _SUM if isinstance(x, Fold) else _summand(x))}" for sign, x in links)
            return latex(first, _SUM) + "".join(rest), _SUM
        case Apply(op, (left, right)) if op in _RELATIONS:
            return f"{latex(left)} {_RELATIONS[op]} {latex(right)}", _RELATION
        case Apply("and") if steps := chain(node):
            rest = (f" {_RELATIONS[step.op]} {latex(step.args[1])}" for step in steps)
            return latex(steps[0].args[0]) + "".join(rest), _RELATION
        case Apply(op, args) if op in _CONNECTIVES:
            sign, power = _CONNECTIVES[op]
            return f" {sign} ".join(latex(arg, power + 1) for arg in args), power
    return _function(node.op, node.args)


def _function(op: str, args: tuple[Node, ...]) -> tuple[str, int]:
    if op == "factorial":
        return f"{latex(args[0], _ATOM)}!", _FACTOR
    texts = [latex(arg) for arg in args]
    if op == "sqrt":
        return rf"\sqrt{{{texts[0]}}}", _FACTOR
    if op == "binomial":
        return rf"\binom{{{texts[0]}}}{{{texts[1]}}}", _ATOM
    if op in _FENCES:
        return rf"\left{_FENCES[op][0]}{texts[0]}\right{_FENCES[op][1]}".rstrip(), _ATOM
    if op == "if":
        rows = rf"{texts[1]} & \text{{if }} {texts[0]} \\ {texts[2]} & \text{{otherwise}}"
        return rf"\begin{{cases}} {rows} \end{{cases}}", _SUM
    return rf"\{op.replace('log2', 'log_2')}\left({', '.join(texts)}\right)", _FACTOR


def _summand(term: Node) -> int:
    """A later term of a sum is in brackets if it is a sum or begins with a minus sign."""
    while isinstance(term, Apply) and term.op in ("*", "/"):
        term = term.args[0]
    negative = term.value < 0 if isinstance(term, Number) else isinstance(term, Apply) and term.op == "neg"
    return _FACTOR if negative else _PRODUCT


def _times(left: str, right: str) -> str:
    """Factors stand side by side, unless that could be read as one number or as a function."""
    numeral = right[0].isdigit() or (left[-1].isdigit() and right.startswith(r"\frac"))
    call = right.startswith(r"\left(") and not re.search(r"(\\right\)|^-?[\d.]+)$", left)
    word = right.startswith(r"\mathrm") or re.search(r"\\mathrm\{\w+\}$", left[-40:])
    return left + (r" \cdot " if numeral or call or word else " ") + right


def _numeral(value: Fraction) -> tuple[str, int]:
    if value < 0:
        return _text(apply("neg", number(-value)))
    if (digits := decimal(value)) is None:
        return _text(apply("/", number(value.numerator), number(value.denominator)))
    mantissa, _, exponent = str(digits).partition("E")
    return (rf"{mantissa} \cdot 10^{{{exponent}}}", _PRODUCT) if exponent else (mantissa, _ATOM)
