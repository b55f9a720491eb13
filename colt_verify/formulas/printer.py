"""Formulas as plain text that reads back with the same meaning."""

from decimal import Context, Decimal
from fractions import Fraction
from itertools import pairwise

from colt_verify.formulas.extent import LONGEST_CHAIN, MAX_DIGITS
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
        case Apply("+" | "-" | "*" | "/" as op):
            first, signed = spine(node)
            power, gap = _POWER[op], " " * (op in "+-")
            rest = "".join(f"{gap}{sign}{gap}{show(x, power + 1)}" for sign, x in signed)
            return show(first, power + (len(signed) + 1 >= LONGEST_CHAIN)) + rest, power
        case Apply(op, args) if op in _POWER:
            return f" {op} ".join(show(arg, _POWER[op] + 1) for arg in args), _POWER[op]
    return f"{node.op}({', '.join(map(show, node.args))})", _ATOM


def chain(node: Apply) -> list[Apply]:
    """The links of a conjunction of the form a < b and b < c; otherwise none."""
    links = [arg for arg in node.args if isinstance(arg, Apply) and arg.op in RELATIONS]
    joined = len(links) == len(node.args) and all(a.args[1] == b.args[0] for a, b in pairwise(links))
    return links if joined else []


def spine(node: Apply) -> tuple[Node, list[tuple[str, Node]]]:
    """A sum or product as its first term and the signed rest, no more than the parser leaves ungrouped."""
    first: Node = node
    links: list[tuple[str, Node]] = []
    while isinstance(first, Apply) and _POWER.get(first.op) == _POWER[node.op]:
        if len(links) + 1 >= LONGEST_CHAIN:
            break
        links += [(first.op, x) for x in reversed(first.args[1:])]
        first = first.args[0]
    return first, links[::-1]


def decimal(value: Fraction) -> Decimal | None:
    """The number as a decimal, if it is one that could be typed."""
    if value.denominator == 1:
        return Decimal(value.numerator)
    if pow(10, MAX_DIGITS, value.denominator):
        return None
    return Context(prec=MAX_DIGITS + value.numerator.bit_length()).divide(value.numerator, value.denominator)


def _numeral(value: Fraction) -> tuple[str, int]:
    if (digits := decimal(value)) is None:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}", 7
    return str(digits).lower(), 8 if value < 0 else _ATOM
