"""The types of the symbolic language, and the Python values that have them."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from numbers import Integral, Rational
from typing import Any

from colt_verify.concepts.samples import ones
from colt_verify.errors import InputError


class Atom(Enum):
    TRUTH = "a truth value"
    INTEGER = "an integer"
    REAL = "a number"  # rational when executed, real in proofs
    SET = "a set"  # finite, of natural numbers; executed as a mask

    def __repr__(self) -> str:
        return self.value


TRUTH, INTEGER, REAL, SET = Atom


@dataclass(frozen=True)
class ListOf:
    item: "Shape | None"  # None for the empty list, which fits any

    def __repr__(self) -> str:
        return f"a list, each item {self.item!r}"


class Record:
    """Objects of one class, seen through some attributes. Calling the record builds such an object.

    `build`, by default the class, takes the attributes in order and must keep them as they are given.
    """

    def __init__(
        self,
        kind: type,
        /,
        *,
        build: Callable[..., Any] | None = None,
        show: Callable[[Any], str] | None = None,
        **fields: "Shape",
    ) -> None:
        self.kind, self.build, self.show, self.fields = kind, build or kind, show, fields

    def __call__(self, *values: Any) -> Any:
        from colt_verify.reducibility.symbolic.language import record

        return record(self, values)

    def __repr__(self) -> str:
        return f"a {self.kind.__name__}"


Shape = Atom | ListOf | Record | tuple[Any, ...]


def common(a: Shape | None, b: Shape | None) -> Any:
    """The least shape that holds both."""
    if a is None or b is None or a == b:
        return b if a is None else a
    if {a, b} == {INTEGER, REAL}:
        return REAL
    if isinstance(a, ListOf) and isinstance(b, ListOf):
        return ListOf(common(a.item, b.item))
    if isinstance(a, tuple) and isinstance(b, tuple) and len(a) == len(b):
        return tuple(map(common, a, b))
    raise InputError(f"expected {a!r}, found {b!r}")


def zero(shape: Shape) -> Any:
    """What a list gives at a position outside it."""
    if isinstance(shape, Record):
        return shape.build(*map(zero, shape.fields.values()))
    if isinstance(shape, tuple):
        return tuple(map(zero, shape))
    return () if isinstance(shape, ListOf) else False if shape is TRUTH else 0


def conforms(value: Any, shape: Any) -> bool:
    if isinstance(shape, Record):
        fields = shape.fields.items()
        return isinstance(value, shape.kind) and all(conforms(getattr(value, k), s) for k, s in fields)
    if isinstance(shape, ListOf):
        return isinstance(value, tuple | list) and all(conforms(item, shape.item) for item in value)
    if isinstance(shape, tuple):
        return (
            isinstance(value, tuple | list) and len(value) == len(shape) and all(map(conforms, value, shape))
        )
    if shape is SET:
        return isinstance(value, int) and value >= 0
    if shape is TRUTH:
        return isinstance(value, Integral) and value in (0, 1)
    return isinstance(value, int if shape is INTEGER else Rational)


def shown(value: Any, shape: Any = None) -> str:
    """The value as a person would write it."""
    if shape is None or not conforms(value, shape):
        return str(value)
    if isinstance(shape, Record):
        fields = ", ".join(f"{k}={shown(getattr(value, k), s)}" for k, s in shape.fields.items())
        return shape.show(value) if shape.show else f"{shape.kind.__name__}({fields})"
    if isinstance(shape, ListOf):
        return "[" + ", ".join(shown(item, shape.item) for item in value) + "]"
    if isinstance(shape, tuple):
        return "(" + ", ".join(map(shown, value, shape)) + ")"
    return "{" + ", ".join(map(str, ones(value))) + "}" if shape is SET else str(value)
