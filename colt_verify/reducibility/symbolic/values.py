"""The values of the symbolic language in Z3. A set is a predicate on the integers, a list is a row of
indexed families, a record is a dictionary, and a tuple is a tuple.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import z3

from colt_verify.concepts.samples import ones, point
from colt_verify.reducibility.symbolic.shapes import INTEGER, REAL, SET, TRUTH, ListOf, Record
from colt_verify.solvers import smt
from colt_verify.solvers.smt import Expr

LONGEST = 200  # of a list or a set that is read from a model

_SORTS = {TRUTH: z3.BoolSort, INTEGER: z3.IntSort, REAL: z3.RealSort}


class Unsupported(Exception):
    """The construction runs, but has no encoding here."""


@dataclass(frozen=True)
class Set:
    member: Callable[[Expr], Expr]  # false on negative integers
    size: Expr = None  # where it is known
    candidates: Sequence[Expr] | None = None  # finitely many terms that cover the set, where known
    interval: bool = False  # it is {0, ..., size − 1}


@dataclass(frozen=True)
class Family:
    """The items value(i), for the indices i with guard(i)."""

    guard: Callable[[Expr], Expr]
    value: Callable[[Expr], Any]
    size: Expr
    dense: bool  # the indices are 0..size−1, in order
    single: bool = False  # the only possible index is 0


def one(value: Any, guard: Expr = None) -> Family:
    if guard is None:
        return Family(lambda i: i == 0, lambda i: value, z3.IntVal(1), dense=True, single=True)
    return Family(lambda i: z3.And(i == 0, guard), lambda i: value, z3.If(guard, 1, 0), False, single=True)


def below(n: Expr) -> Callable[[Expr], Expr]:
    """0 ≤ j < n, under a name: Z3 then instantiates a quantifier with the indices that are in use."""
    return lambda j: below_symbol()(n, j)


def below_symbol() -> Any:
    return z3.Function("below", z3.IntSort(), z3.IntSort(), z3.BoolSort())


def listed(elements: Sequence[Expr]) -> Set:
    return Set(lambda j: z3.And(j >= 0, z3.Or(*(j == e for e in elements), False)), candidates=elements)


def literal(value: Any, shape: Any) -> Any:
    """A Python value."""
    if isinstance(shape, Record):
        return {name: literal(getattr(value, name), field) for name, field in shape.fields.items()}
    if isinstance(shape, ListOf):
        return [one(literal(item, shape.item)) for item in value]
    if isinstance(shape, tuple):
        return tuple(map(literal, value, shape))
    if shape is SET:
        return listed([z3.IntVal(j) for j in ones(value)])
    return (
        z3.BoolVal(bool(value))
        if shape is TRUTH
        else z3.IntVal(value)
        if shape is INTEGER
        else smt.real(value)
    )


def arbitrary(name: str, shape: Any, limit: int | None = None, indices: tuple[Expr, ...] = ()) -> Any:
    """Any value of the shape, made of uninterpreted functions of its indices in the lists around it.

    A `limit` bounds its integers, lengths and elements, so that a model of it is small and exact.
    """

    def symbol(suffix: str, sort: Any, *more: Expr) -> Expr:
        arguments = (*indices, *more)
        term = z3.Function(name + suffix, *(z3.IntSort() for _ in arguments), sort)(*arguments)
        return z3.If(term > limit, limit, term) if limit and z3.is_int(term) else term

    def part(suffix: str, inner: Any, *more: Expr) -> Any:
        return arbitrary(name + suffix, inner, limit, (*indices, *more))

    if isinstance(shape, Record):
        return {key: part(f".{key}", field) for key, field in shape.fields.items()}
    if isinstance(shape, tuple):
        return tuple(part(f".{i}", item) for i, item in enumerate(shape))
    if shape in _SORTS:
        return symbol("", _SORTS[shape]())
    size = natural(symbol("#", z3.IntSort()))
    if shape is not SET:
        return [Family(below(size), lambda i: part("[]", shape.item, i), size, dense=True)]
    if limit:
        elements = [z3.IntVal(j) for j in range(limit)]
        return Set(lambda j: z3.And(j >= 0, j < limit, symbol("", z3.BoolSort(), j)), candidates=elements)
    return Set(lambda j: z3.And(j >= 0, symbol("", z3.BoolSort(), j)), size)


def natural(n: Expr) -> Expr:
    return z3.If(n < 0, 0, n)


def read(model: Any, value: Any, shape: Any) -> Any:
    """The Python value that a model gives to an `arbitrary` one. It is a candidate, to be executed."""

    def indices(n: Expr) -> list[Expr]:
        return [z3.IntVal(i) for i in range(min(read(model, n, INTEGER), LONGEST))]

    if isinstance(shape, Record):
        return shape.build(*(read(model, value[key], field) for key, field in shape.fields.items()))
    if isinstance(shape, tuple):
        return tuple(read(model, *pair) for pair in zip(value, shape, strict=True))
    if isinstance(shape, ListOf):
        return tuple(read(model, value[0].value(i), shape.item) for i in indices(value[0].size))
    if shape is SET:
        return point(read(model, value.member(j), TRUTH) for j in indices(z3.IntVal(LONGEST)))
    if shape is TRUTH:
        return bool(z3.is_true(model.eval(value, model_completion=True)))
    number: Fraction = smt.rational(model, value)
    return int(number) if number.denominator == 1 else number


def substitute(value: Any, old: Expr, new: Expr) -> Any:
    def put(part: Any) -> Any:
        return substitute(part, old, new)

    if isinstance(value, Set):
        return Set(lambda j: put(value.member(j)), put(value.size), put(value.candidates), value.interval)
    if isinstance(value, Family):
        return replace(
            value,
            guard=lambda i: put(value.guard(i)),
            value=lambda i: put(value.value(i)),
            size=put(value.size),
        )
    if isinstance(value, dict):
        return {key: put(field) for key, field in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(map(put, value))
    return None if value is None else z3.substitute(value, (old, new))


def choose(condition: Expr, a: Any, b: Any) -> Any:
    """If-then-else, on values of any shape."""
    if isinstance(a, Set):
        size = None if a.size is None or b.size is None else z3.If(condition, a.size, b.size)
        return Set(lambda j: z3.If(condition, a.member(j), b.member(j)), size, covering(a, b))
    if isinstance(a, dict):
        return {key: choose(condition, a[key], b[key]) for key in a}
    if isinstance(a, tuple):
        return tuple(choose(condition, *pair) for pair in zip(a, b, strict=True))
    if isinstance(a, list):
        return [_provided(condition, f) for f in a] + [_provided(z3.Not(condition), f) for f in b]
    return z3.If(condition, a, b)


def covering(a: Set, b: Set) -> list[Expr] | None:
    return None if a.candidates is None or b.candidates is None else [*a.candidates, *b.candidates]


def _provided(condition: Expr, family: Family) -> Family:
    size = z3.If(condition, family.size, 0)
    return replace(family, guard=lambda i: z3.And(condition, family.guard(i)), size=size)
