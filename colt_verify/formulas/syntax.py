"""The syntax tree. Nothing is simplified on construction, so x/x keeps its domain."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import count

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
CONNECTIVES = ("and", "or", "not", "implies", "true", "false")
UNARY = ("ln", "log2", "exp", "sqrt", "abs", "floor", "ceil", "factorial", "cosh", "sinh", "tanh")


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Apply:
    """`op` is one of + - * / ^ neg, e, pi, a `UNARY` function, binomial, min, max, if, a relation or a
    connective. `and`, `or`, `min` and `max` take two or more arguments. A chain a < b < c is an `and`.
    """

    op: str
    args: tuple["Node", ...] = ()


@dataclass(frozen=True)
class Fold:
    """A `sum` or `prod` of `body` over the integers `index` from `low` to `high`."""

    op: str
    body: "Node"
    index: str
    low: "Node"
    high: "Node"


Node = Number | Variable | Apply | Fold


def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def apply(op: str, *args: Node) -> Apply:
    return Apply(op, args)


def is_proposition(node: Node) -> bool:
    return isinstance(node, Apply) and node.op in RELATIONS + CONNECTIVES


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Fold):
        return node.body, node.low, node.high
    return node.args if isinstance(node, Apply) else ()


def subterms(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from subterms(child)


def variables(*nodes: Node) -> tuple[str, ...]:
    """The free variables, in order of appearance."""
    names: list[str] = []
    for node in nodes:
        if isinstance(node, Variable):
            names.append(node.name)
        elif isinstance(node, Fold):
            names += [name for name in variables(node.body) if name != node.index]
            names += variables(node.low, node.high)
        else:
            names += variables(*children(node))
    return tuple(dict.fromkeys(names))


def substitute(node: Node, values: Mapping[str, Node]) -> Node:
    """Replace free variables, renaming an index that would capture one."""
    match node:
        case Variable(name):
            return values.get(name, node)
        case Apply(op, args):
            return Apply(op, tuple(substitute(arg, values) for arg in args))
        case Fold(op, body, index, low, high):
            free = [name for name in variables(body) if name != index]
            taken = variables(*(values.get(name, Variable(name)) for name in free))
            fresh = next(name for i in count() if (name := f"{index}{i or ''}") not in taken)
            body = substitute(body, {**values, index: Variable(fresh)})
            return Fold(op, body, fresh, substitute(low, values), substitute(high, values))
    return node


def conjuncts(node: Node) -> list[Node]:
    if isinstance(node, Apply) and node.op == "and":
        return [part for arg in node.args for part in conjuncts(arg)]
    return [node]
