"""Evaluating a formula one leaf at a time, as a branching program that is unfolded on demand.

A node says: evaluate this subformula, then go on to `exits[value]`. A rule turns the node of a gate into
nodes of its children. The rules only call what they are given, so the proofs run them on Z3's terms.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from colt_verify.concepts.formulas import OPERATIONS, Formula, Gate, Literal, fold
from colt_verify.errors import InputError

T = TypeVar("T")
Operation = Callable[[bool, bool], bool]
Enter = Callable[[tuple[bool, ...], tuple[T, T]], T]  # the values to store, the exits -> a child's node
BITS = (False, True)


def pebble(op: Operation, first: Enter[T], second: Enter[T], exits: tuple[T, T]) -> T:
    """Evaluate the first child, store its value u, evaluate the second, and apply the gate."""
    zero, one = (second((u,), (exits[op(u, False)], exits[op(u, True)])) for u in BITS)
    return first((), (zero, one))


def short_circuit(op: Operation, first: Enter[T], second: Enter[T], exits: tuple[T, T]) -> T:
    """Evaluate the first child; its value either settles ∧ or ∨, or leaves the answer to the second."""
    rest = second((), exits)
    zero, one = (exits[u] if op(u, False) == op(u, True) else rest for u in BITS)
    return first((), (zero, one))


Rule = Callable[[Operation, Enter[Any], Enter[Any], tuple[Any, Any]], Any]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Node:
    formula: Formula
    position: int  # of the subformula's first leaf, in the order of evaluation, from 0
    stack: tuple[bool, ...]
    exits: tuple["Node | bool", "Node | bool"]  # a truth value is the program's answer


def children(gate: Gate, rule: Rule) -> tuple[Formula, Formula]:
    """In the order of evaluation. Pebbling takes the child with more leaves first, and the left on ties."""
    if rule is short_circuit and gate.op == "xor":
        raise InputError("an xor gate cannot be short-circuited: use the stack construction")
    swap = rule is not short_circuit and gate.right.leaves > gate.left.leaves
    return (gate.right, gate.left) if swap else (gate.left, gate.right)


def root(formula: Formula) -> Node:
    return Node(formula, 0, (), (False, True))


def expand(node: Node, gate: Gate, rule: Rule) -> Node:
    """The node of a gate, as the node of the child that is evaluated first."""
    a, b = children(gate, rule)
    first: Node = rule(
        OPERATIONS[gate.op],
        lambda stored, exits: Node(a, node.position, node.stack + stored, exits),
        lambda stored, exits: Node(b, node.position + a.leaves, node.stack + stored, exits),
        node.exits,
    )
    return first


def next_leaf(node: Node, rule: Rule) -> tuple[int, tuple[Node | bool, Node | bool]]:
    """The variable that a node reads first, and where the program goes if it is 0 and if it is 1."""
    while not isinstance(leaf := node.formula, Literal):
        node = expand(node, leaf, rule)
    return leaf.variable, (node.exits[leaf.values[0]], node.exits[leaf.values[1]])


def program_size(formula: Formula, rule: Rule) -> int:
    """The number of pairs (leaf, stack): pebbling has a copy of the smaller child for each stored value."""
    if rule is short_circuit:
        return formula.leaves

    def gate(_: str, *sides: tuple[int, int]) -> tuple[int, int]:
        (s, first), (t, second) = sorted(sides, key=lambda side: -side[0])
        return s + t, first + 2 * second

    return fold(formula, lambda _: (1, 1), gate)[1]


def program(formula: Formula, rule: Rule) -> tuple[list[Node], list[tuple[int, int, int]]]:
    """The reachable nodes, and a row (variable, successor on 0, successor on 1) for each.

    Numbers 0 and 1 stand for the answers, so the node `nodes[i]` has the number i + 2.
    """
    nodes, rows = [root(formula)], []
    number: dict[Node | bool, int] = {False: 0, True: 1, nodes[0]: 2}
    for node in nodes:
        variable, successors = next_leaf(node, rule)
        for successor in successors:
            if isinstance(successor, Node) and successor not in number:
                number[successor] = len(number)
                nodes.append(successor)
        rows.append((variable, number[successors[0]], number[successors[1]]))
    return nodes, rows
