"""The types of the symbolic language, and the Python values that have them."""

import math
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, is_dataclass
from enum import Enum
from fractions import Fraction
from inspect import signature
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
    """Objects of a dataclass or a named tuple, seen through their fields. Calling the record builds one."""

    def __init__(self, kind: type, /, *, show: Callable[[Any], str] | None = None, **fields: "Shape") -> None:
        self.kind, self.show, self.fields = kind, show, fields
        self.build = self._builder()

    def _builder(self) -> Callable[..., Any]:
        """Z3 reads back what was put in, so the class must do that too."""
        kind = self.kind
        if not (is_dataclass(kind) or hasattr(kind, "_fields")) or hasattr(kind, "__post_init__"):
            raise InputError(f"{kind.__name__} may change its fields: use a dataclass without __post_init__")
        if (names := list(signature(kind).parameters)) != list(self.fields):
            raise InputError(f"give the fields of {kind.__name__} in their order: {', '.join(names)}")
        return kind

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


class Misfit(Exception):
    """A value does not have the shape that is wanted."""


def fitted(value: Any, shape: Any) -> Any:
    """The value as programs hold it: a Python set becomes a mask, a list a tuple, a float a fraction.

    >>> fitted([{0, 2}, 0.5], (SET, REAL))
    (5, Fraction(1, 2))
    """
    if hasattr(value, "tolist"):  # numpy's arrays and scalars
        value = value.tolist()
    if isinstance(shape, Atom):
        if shape is SET and isinstance(value, Set | range):
            if min(elements := {fitted(j, INTEGER) for j in value}, default=0) >= 0:
                return sum(1 << j for j in elements)
        elif isinstance(value, Integral):
            if shape is TRUTH and value in (0, 1):
                return bool(value)
            if shape is not TRUTH and (shape is not SET or int(value) >= 0):
                return int(value)
        elif shape is REAL and (
            isinstance(value, Rational) or (isinstance(value, float) and math.isfinite(value))
        ):
            return Fraction(value)
    elif isinstance(shape, Record):
        if isinstance(value, shape.kind):
            return shape.build(*[fitted(getattr(value, name), field) for name, field in shape.fields.items()])
    elif isinstance(shape, ListOf):
        if isinstance(value, Mapping) and value.keys() == set(range(len(value))):
            value = [value[i] for i in range(len(value))]
        if isinstance(value, tuple | list | range):
            return tuple([fitted(item, shape.item) for item in value])
    elif isinstance(value, tuple | list) and len(value) == len(shape):
        return tuple(map(fitted, value, shape))
    raise Misfit(f"the map gives {value!r:.60} in the place of {shape!r}")


def simpler(value: Any, shape: Any) -> Iterator[Any]:
    """Values that differ in one place, where they are shorter or nearer to zero."""
    if isinstance(shape, Record):
        fields = tuple(getattr(value, name) for name in shape.fields)
        yield from (shape.build(*parts) for parts in simpler(fields, tuple(shape.fields.values())))
    elif isinstance(shape, ListOf | tuple):
        for i, item in enumerate(value):
            if isinstance(shape, ListOf):
                yield (*value[:i], *value[i + 1 :])
            for other in simpler(item, shape.item if isinstance(shape, ListOf) else shape[i]):
                yield (*value[:i], other, *value[i + 1 :])
    elif shape is SET:
        yield from (value ^ 1 << j for j in ones(value))
        yield from (value ^ 3 << j for j in ones(value >> 1 & ~value))  # j + 1 becomes j
    elif value:
        yield zero(shape)
        if shape is not TRUTH:
            whole = int(value)
            yield from (whole,) if whole != value else (int(Fraction(whole, 2)), whole - whole // abs(whole))


def shown(value: Any, shape: Any = None) -> str:
    """The value as a person would write it."""
    if shape is None:
        if type(value) is tuple:
            return "(" + ", ".join(map(shown, value)) + ")"
        return f"vertices {list(value)}, edges {list(value.edges)}" if hasattr(value, "adj") else str(value)
    try:
        value = fitted(value, shape)
    except Misfit:
        return str(value)
    if isinstance(shape, Record):
        fields = ", ".join(f"{k}={shown(getattr(value, k), s)}" for k, s in shape.fields.items())
        return shape.show(value) if shape.show else f"{shape.kind.__name__}({fields})"
    if isinstance(shape, ListOf):
        return "[" + ", ".join(shown(item, shape.item) for item in value) + "]"
    if isinstance(shape, tuple):
        return "(" + ", ".join(map(shown, value, shape)) + ")"
    return "{" + ", ".join(map(str, ones(value))) + "}" if shape is SET else str(value)
