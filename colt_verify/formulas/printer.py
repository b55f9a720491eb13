"""Formulas as plain text that reads back with the same meaning."""

from fractions import Fraction
from itertools import pairwise

from colt_verify.formulas.syntax import RELATIONS, Apply, Fold, Node, Number, Variable

_POWER = {
    "implies": 1,
    "or": 2,
    "and": 3,
    "not": 4,
    **dict.fromkeys(RELATIONS, 5),
    "+": 6,
    "-": 6,
    "*": 7,
    "/": 7,
    "neg": 8,
    "^": 9,
}
_ATOM = 10


def show(node: Node, power: int = 0) -> str:
    """The text of a formula, in brackets if it binds less tightly than `power`."""
    text, own = _text(node)
    return f"({text})" if own < power else text


def _text(node: Node) -> tuple[str, int]:
    match node:
        case Number(value):
            return _numeral(value)
        case Variable(name):
            return name, _ATOM
        case Fold(op, body, index, low, high):
            return f"{op}({show(body)}, {index}, {show(low)}, {show(high)})", _ATOM
        case Apply(op, ()):
            return op, _ATOM
        case Apply("neg", (x,)):
            return f"-{show(x, 9)}", 8
        case Apply("not", (x,)):
            return f"not {show(x, 4)}", 4
        case Apply("^", (base, exponent)):
            return f"{show(base, _ATOM)}^{show(exponent, 9)}", 9
        case Apply("and") if links := chain(node):
            return show(links[0].args[0], 6) + "".join(
                f" {link.op} {show(link.args[1], 6)}" for link in links
            ), 5
        case Apply(op, (first, *rest)) if op in _POWER:
            power = _POWER[op]
            parts = [show(first, power + (power < 6)), *(show(arg, power + 1) for arg in rest)]
            return (op if op in "*/" else f" {op} ").join(parts), power
    return f"{node.op}({', '.join(map(show, node.args))})", _ATOM


def chain(node: Apply) -> list[Apply]:
    """The links of a conjunction of the form a < b and b < c; otherwise none."""
    links = [arg for arg in node.args if isinstance(arg, Apply) and arg.op in RELATIONS]
    joined = len(links) == len(node.args) and all(a.args[1] == b.args[0] for a, b in pairwise(links))
    return links if joined else []


def _numeral(value: Fraction) -> tuple[str, int]:
    return str(value), 7 if value.denominator != 1 else 8 if value < 0 else _ATOM
