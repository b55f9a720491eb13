"""Tracing a function into a syntax tree, and executing that tree as Python."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from colt_verify.concepts.samples import ones
from colt_verify.errors import InputError
from colt_verify.reducibility.symbolic.language import Node, Value, lift, traced, variable
from colt_verify.reducibility.symbolic.shapes import INTEGER, SET, Shape, zero

LOOPS = ("each", "every", "some", "where", "total")

# What each operation means in Python: {0}, {1} and {2} are its arguments. In a loop, {x} runs through {0}.
PYTHON = {
    **{op: f"({{0}} {op} {{1}})" for op in ("+", "-", "*", "<", "<=", "==", "and", "or")},
    "not": "(not {0})",
    "if": "({1} if {0} else {2})",
    "union": "({0} | {1})",
    "intersection": "({0} & {1})",
    "difference": "({0} & ~{1})",
    "subset": "(not {0} & ~{1})",
    "member": "member({0}, {1})",
    "upto": "((1 << max({0}, 0)) - 1)",
    "shifted": "shifted({0}, {1})",
    "least": "least({0})",
    "cardinality": "({0}).bit_count()",
    "length": "len({0})",
    "concatenation": "(*{0}, *{1})",
    "lookup": "lookup({0}, {1}, {detail})",
    "field": "{0}.{detail}",
    "item": "{0}[{detail}]",
    "each": "tuple([{1} for {x} in {items} if {2}])",
    "every": "(False not in [{1} for {x} in {items}])",
    "some": "(True in [{1} for {x} in {items}])",
    "total": "sum([{1} for {x} in {items}])",
    "where": "sum([1 << i for i, {x} in {positioned} if {1}])",
}
RUNTIME = {
    "ones": lambda mask: range(mask.bit_length()) if mask & mask + 1 == 0 else ones(mask),
    "member": lambda mask, j: j >= 0 and mask >> j & 1 == 1,
    "shifted": lambda mask, by: mask << by if by >= 0 else mask >> -by,
    "least": lambda mask: (mask & -mask).bit_length() - 1,
    "lookup": lambda items, i, outside: items[i] if 0 <= i < len(items) else outside,
}
_tracing = ContextVar("tracing", default=False)


class Program:
    """A function of the symbolic language, with the shapes of its arguments and of its result.

    >>> from colt_verify.reducibility.symbolic import INTEGER, each, upto
    >>> Program(lambda n: each(upto(n), lambda i: i * i), [INTEGER])(4)
    (0, 1, 4, 9)
    """

    def __init__(
        self, function: Callable[..., Any], shapes: Sequence[Shape], result: Shape | None = None
    ) -> None:
        self.parameters = [variable(shape) for shape in shapes]
        outer = _tracing.set(True)
        try:
            self.tree = lift(function(*map(traced, self.parameters)), result)
        finally:
            _tracing.reset(outer)
        self.inputs = frozenset(parameter.detail for parameter in self.parameters)
        if not self.tree.free <= self.inputs:
            raise InputError("a symbolic value is used outside the function or the loop that it belongs to")

    def __call__(self, *arguments: Any) -> Any:
        if _tracing.get() and _is_traced(arguments):
            return self.inlined(*arguments)
        return self.run(*arguments)

    def inlined(self, *arguments: Any) -> Any:
        """This tree as a part of another, which is being traced."""
        copies = {p: lift(a, p.shape) for p, a in zip(self.parameters, arguments, strict=True)}
        by_number = {p.detail: copy for p, copy in copies.items()}

        def copy(node: Node) -> Node:
            if node not in copies:
                if node.op == "variable":
                    return by_number[node.detail]
                detail = node.detail
                if node.op in LOOPS:  # a fresh variable, since an argument may hold a copy of this loop
                    over = node.args[0].shape
                    by_number[detail] = variable(INTEGER if over is SET else over.item)
                    detail = by_number[detail].detail
                args = tuple(map(copy, node.args))
                free = frozenset().union(*(arg.free for arg in args)) - (
                    {detail} if node.op in LOOPS else set()
                )
                copies[node] = Node(node.op, node.shape, args, detail, free)
            return copies[node]

        return traced(copy(self.tree))

    @cached_property
    def run(self) -> Callable[..., Any]:
        """The tree as a Python function. What no loop variable affects is computed once, first."""
        namespace: dict[str, Any] = dict(RUNTIME)
        lines: list[str] = []
        names: dict[Node, str] = {}

        def held(value: Any) -> str:
            namespace[name := f"c{len(namespace)}"] = value
            return name

        def code(node: Node) -> str:
            if node.op == "variable":
                return f"x{node.detail}"
            if node.op == "constant":
                return held(node.detail)
            if node not in names:
                text = _expression(node, [code(arg) for arg in node.args], held)
                if not node.free <= self.inputs:
                    return text
                names[node] = f"v{len(names)}"
                lines.append(f"{names[node]} = {text}")
            return names[node]

        result = code(self.tree)
        header = f"def run({', '.join(map(code, self.parameters))}):"
        exec("\n    ".join([header, *lines, f"return {result}"]), namespace)
        return namespace["run"]  # type: ignore[no-any-return]

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "run"}


def _expression(node: Node, args: list[str], held: Callable[[Any], str]) -> str:
    if node.op in ("tuple", "list", "record"):
        return (
            held(node.shape.build) if node.op == "record" else ""
        ) + f"({''.join(a + ', ' for a in args)})"
    if node.op == "set":
        return "(" + (" | ".join(f"(1 << {arg} if {arg} >= 0 else 0)" for arg in args) or "0") + ")"
    if node.op in LOOPS:
        is_set = node.args[0].shape is SET
        items = f"ones({args[0]})" if is_set else args[0]
        positioned = f"zip({items}, {items})" if is_set else f"enumerate({items})"
        return PYTHON[node.op].format(*args, x=f"x{node.detail}", items=items, positioned=positioned)
    return PYTHON[node.op].format(
        *args, detail=held(zero(node.shape)) if node.op == "lookup" else node.detail
    )


def _is_traced(value: Any) -> bool:
    return isinstance(value, Value) or (type(value) in (tuple, list, set) and any(map(_is_traced, value)))


def trace(owner: Any, **signatures: tuple[Sequence[Shape], Shape | None]) -> None:
    """Replace these fields of a frozen object by their traced forms."""
    for name, (shapes, result) in signatures.items():
        if (function := getattr(owner, name)) is not None:
            try:
                traced_form = function.inlined if isinstance(function, Program) else function
                object.__setattr__(owner, name, Program(traced_form, shapes, result))
            except InputError as error:
                error.args = (f"{name} of {owner.name}: {error}",)
                raise
