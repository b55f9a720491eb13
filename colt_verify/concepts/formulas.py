"""Boolean formulas as binary trees, with negations at the leaves.

Equal subtrees may be one object. So a formula can have far more leaves than memory has cells, and the
functions here visit each object once.
"""

import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from random import Random
from typing import Any, TypeVar

from colt_verify.concepts.samples import variable_names
from colt_verify.errors import InputError
from colt_verify.formulas import syntax

T = TypeVar("T")

# They act alike on truth values, on words of them, and on a solver's terms.
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


class _Tree:
    __slots__ = ()

    def __call__(self: Any, x: int) -> bool:
        return fold(
            self, lambda leaf: leaf.values[x >> leaf.variable & 1], lambda op, a, b: OPERATIONS[op](a, b)
        )

    def show(self: Any, names: Sequence[str]) -> str:
        parts, rest = [], [self]
        while rest:
            match node := rest.pop():
                case Literal(variable, (zero, one)):
                    parts.append(("false", names[variable], f"not {names[variable]}", "true")[2 * zero + one])
                case Gate(op, left, right):
                    a, b = (
                        [")", f, "("] if isinstance(f, Gate) and f.op != op else [f] for f in (left, right)
                    )
                    rest += [*b, f" {op} ", *a]
                case _:
                    parts.append(node)
        return "".join(parts)

    def __repr__(self: Any) -> str:
        if self.leaves > 100:
            return f"<formula of {self.leaves:,} leaves>"
        return str(self.show(variable_names(width(self))))


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Literal(_Tree):
    """A leaf, whose value is `values[b]` when its variable is b. Equal values make a constant."""

    variable: int
    values: tuple[bool, bool] = (False, True)
    leaves = 1


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Gate(_Tree):
    op: str
    left: "Formula"
    right: "Formula"
    leaves: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "leaves", self.left.leaves + self.right.leaves)


Formula = Literal | Gate
Signed = tuple[Formula, Formula]  # a formula and its negation


def fold(formula: Formula, leaf: Callable[[Literal], T], gate: Callable[[str, T, T], T]) -> T:
    """Structural recursion, at any depth."""
    values: dict[Formula, T] = {}
    stack = [formula]
    while stack:
        node = stack[-1]
        if isinstance(node, Literal):
            values[stack.pop()] = leaf(node)
        elif node.left not in values:
            stack.append(node.left)
        elif node.right not in values:
            stack.append(node.right)
        else:
            values[stack.pop()] = gate(node.op, values[node.left], values[node.right])
    return values[formula]


def width(formula: Formula) -> int:
    """The least n such that the formula is over x1, ..., xn."""
    return fold(formula, lambda leaf: leaf.variable + 1, lambda _, a, b: max(a, b))


def operations(formula: Formula) -> frozenset[str]:
    """The kinds of gate that occur."""
    return fold(formula, lambda _: frozenset[str](), lambda op, a, b: a | b | {op})


def signed_leaf(variable: int, values: tuple[bool, bool] = (False, True)) -> Signed:
    return Literal(variable, values), Literal(variable, (not values[0], not values[1]))


def signed_gate(op: str, a: tuple[T, T], b: tuple[T, T], gate: Callable[[str, T, T], T]) -> tuple[T, T]:
    """A gate and its negation, from its inputs and theirs: De Morgan's laws."""
    if op == "xor":
        return gate(op, a[0], b[0]), gate(op, a[1], b[0])
    return gate(op, a[0], b[0]), gate("or" if op == "and" else "and", a[1], b[1])


def without_xor(formula: Formula) -> Formula:
    """The same function over ∧ and ∨. Each ⊕ doubles the leaves below it."""

    def gate(op: str, a: Signed, b: Signed) -> Signed:
        if op != "xor":
            return signed_gate(op, a, b, Gate)
        only_a, only_b = signed_gate("and", a, b[::-1], Gate), signed_gate("and", a[::-1], b, Gate)
        return signed_gate("or", only_a, only_b, Gate)

    return fold(formula, lambda leaf: signed_leaf(leaf.variable, leaf.values), gate)[0]


def from_syntax(tree: syntax.Node, names: Sequence[str] = ()) -> tuple[Formula, tuple[str, ...]]:
    """The formula that `parse_boolean` read, and the names of its variables.

    Without `names`, they come in natural order; if all are numbered, as in `x1 and x3`, none is skipped.
    """
    used = syntax.variables(tree)
    names = tuple(names or _in_order(used))
    if missing := set(used).difference(names):
        raise InputError(f"the formula uses {min(missing)}, which is not among the variables: add it")
    index = {name: j for j, name in enumerate(names)}

    def convert(node: syntax.Node) -> Signed:
        match node:
            case syntax.Variable(name):
                return signed_leaf(index[name])
            case syntax.Apply("true" | "false" as value):
                return signed_leaf(0, (value == "true",) * 2)
            case syntax.Apply("not", (a,)):
                return convert(a)[::-1]
            case syntax.Apply("implies", (a, b)):
                return signed_gate("or", convert(a)[::-1], convert(b), Gate)
            case syntax.Apply(op, args) if op in OPERATIONS:
                return reduce(lambda a, b: signed_gate(op, a, b, Gate), map(convert, args))
        raise InputError("the formula compares numbers: use only variables, and, or, not and implies")

    return convert(tree)[0], names


def _in_order(used: Sequence[str]) -> Sequence[str]:
    matches = [re.fullmatch(r"([A-Za-z]+_?)(0|[1-9][0-9]{0,3})", name) for name in used]
    if all(matches) and len(stems := {match[1] for match in matches if match}) == 1:
        stem, numbers = stems.pop(), [int(match[2]) for match in matches if match]
        return [f"{stem}{j}" for j in range(min(1, *numbers), max(numbers) + 1)]
    return sorted(used, key=_natural) or variable_names(1)


def _natural(name: str) -> list[tuple[int, str]]:
    return [(len(part) * (i % 2), part) for i, part in enumerate(re.split(r"([0-9]+)", name))]


def random_formula(rng: Random, leaves: int, n: int, ops: Sequence[str] = ("and", "or")) -> Formula:
    """Each gate splits its leaves uniformly, and each leaf is a uniform literal over n variables."""
    if leaves == 1:
        return rng.choice(signed_leaf(rng.randrange(n)))
    left = rng.randrange(1, leaves)
    return Gate(
        rng.choice(ops), random_formula(rng, left, n, ops), random_formula(rng, leaves - left, n, ops)
    )


def formulas(leaves: int, n: int, ops: Sequence[str] = ("and", "or")) -> Iterator[Formula]:
    """Every formula with exactly so many literals over n variables."""
    if leaves == 1:
        yield from (literal for j in range(n) for literal in signed_leaf(j))
    for size in range(1, leaves):
        rights = list(formulas(leaves - size, n, ops))
        yield from (Gate(op, a, b) for a in formulas(size, n, ops) for b in rights for op in ops)
