"""The operations of the symbolic language. Each builds a typed node of the syntax tree, and each is total.

A collection is a list, or a set, whose items are its elements. Python's own tuples, lists, sets,
integers and fractions may be written wherever a value is wanted.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, NoReturn

from colt_verify.errors import InputError
from colt_verify.reducibility.symbolic.shapes import INTEGER, REAL, SET, TRUTH, Atom, ListOf, Record, common

_serial = itertools.count()


@dataclass(frozen=True, eq=False)
class Node:
    op: str
    shape: Any
    args: tuple["Node", ...]
    detail: Any  # a constant, a field's name, or the variable that a loop over args[0] binds
    free: frozenset[int]  # the variables that it depends on


def _node(op: str, shape: Any, *args: Node, detail: Any = None) -> Node:
    return Node(op, shape, args, detail, frozenset().union(*(arg.free for arg in args)))


def variable(shape: Any) -> Node:
    number = next(_serial)
    return Node("variable", shape, (), number, frozenset([number]))


def lift(value: Any, wanted: Any = None) -> Node:
    """The node of a traced or a literal value, which must fit the wanted shape."""
    if isinstance(value, Value):
        node = value._node
    elif isinstance(value, bool | int | Fraction):
        shape = TRUTH if isinstance(value, bool) else INTEGER if isinstance(value, int) else REAL
        node = _node("constant", shape, detail=value)
    elif isinstance(value, set | frozenset):
        node = _node("set", SET, *(lift(element, INTEGER) for element in sorted(value, key=hash)))
    elif isinstance(value, list) or (isinstance(value, tuple) and isinstance(wanted, ListOf)):
        items = [lift(item) for item in value]
        node = _node("list", ListOf(reduce(common, (item.shape for item in items), None)), *items)
    elif isinstance(value, tuple):
        items = [lift(item) for item in value]
        node = _node("tuple", tuple(item.shape for item in items), *items)
    else:
        raise InputError(f"a {type(value).__name__} has no symbolic form: use an int, a Fraction or a Record")
    if wanted is not None and common(wanted, node.shape) != wanted:
        raise InputError(f"expected {wanted!r}, found {node.shape!r}")
    return node


def traced(node: Node) -> Any:
    """What the traced function sees. A tuple is a real one, so that it unpacks."""
    if isinstance(node.shape, tuple):
        return tuple(traced(_node("item", shape, node, detail=i)) for i, shape in enumerate(node.shape))
    return Value(node)


def _operator(meanings: dict[Any, str], *, swap: bool = False) -> Callable[[Any, Any], Any]:
    def apply(left: Any, right: Any) -> Any:
        a, b = (lift(right), lift(left)) if swap else (lift(left), lift(right))
        shape = common(a.shape, b.shape)
        op = meanings.get(ListOf if isinstance(shape, ListOf) else REAL if shape is INTEGER else shape)
        if op is None:
            raise InputError(f"this operator does not apply to {shape!r}")
        return Value(_node(op, TRUTH if op in ("<", "<=", "subset") else shape, a, b))

    return apply


_PLUS, _MINUS, _TIMES = {REAL: "+", ListOf: "concatenation"}, {REAL: "-", SET: "difference"}, {REAL: "*"}
_AND, _OR = {TRUTH: "and", SET: "intersection"}, {TRUTH: "or", SET: "union"}
_LESS, _AT_MOST = {REAL: "<"}, {REAL: "<=", SET: "subset"}


class Value:
    """Numbers have + − * < <= ==, truth values & | ~, sets & | − <= and `has`, lists + and [i]."""

    def __init__(self, node: Node) -> None:
        self._node, self._serial = node, next(_serial)

    __add__, __radd__ = _operator(_PLUS), _operator(_PLUS, swap=True)
    __sub__, __rsub__ = _operator(_MINUS), _operator(_MINUS, swap=True)
    __mul__, __rmul__ = _operator(_TIMES), _operator(_TIMES, swap=True)
    __and__, __rand__ = _operator(_AND), _operator(_AND, swap=True)
    __or__, __ror__ = _operator(_OR), _operator(_OR, swap=True)
    __lt__, __gt__ = _operator(_LESS), _operator(_LESS, swap=True)
    __le__, __ge__ = _operator(_AT_MOST), _operator(_AT_MOST, swap=True)

    def __neg__(self) -> Any:
        return 0 - self

    def __invert__(self) -> Any:
        return Value(_node("not", TRUTH, lift(self, TRUTH)))

    def __eq__(self, other: Any) -> Any:
        return _equal(self, other)

    def __ne__(self, other: Any) -> Any:
        return ~_equal(self, other)

    def __hash__(self) -> int:
        return self._serial + (1 << 40)  # distinct, so that {u, v} never compares u with v

    def has(self, element: Any) -> Any:
        return Value(_node("member", TRUTH, lift(self, SET), lift(element, INTEGER)))

    def __getitem__(self, position: Any) -> Any:
        """Outside the list, this is 0, false or empty."""
        if not isinstance(self._node.shape, ListOf):
            raise InputError(f"only a list has positions, and this is {self._node.shape!r}")
        return traced(_node("lookup", _item_shape(self._node), self._node, lift(position, INTEGER)))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        fields = getattr(self._node.shape, "fields", {})
        if name not in fields:
            raise InputError(f"{self._node.shape!r} has no {name!r} in symbolic form; it has {list(fields)}")
        return traced(_node("field", fields[name], self._node, detail=name))

    def _refuse(self, *_: Any) -> NoReturn:
        raise InputError(
            "Python cannot look into a symbolic value: for `and`, `or`, `not`, `if`, `for`, `in`, `len` and "
            "`range`, write &, |, ~, if_, each, has, count and upto"
        )

    def _lacks(self, *_: Any) -> NoReturn:
        raise InputError(
            "the symbolic language has no /, //, %, **, ^, << or >>: do without, or drop symbolic=True"
        )

    __truediv__ = __floordiv__ = __mod__ = __pow__ = __xor__ = __lshift__ = __rshift__ = __rlshift__ = _lacks
    __bool__ = __iter__ = __len__ = __index__ = __contains__ = _refuse


def _equal(left: Any, right: Any) -> Any:
    a, b = lift(left), lift(right)
    shape = common(a.shape, b.shape)
    if isinstance(shape, Atom):
        return Value(_node("==", TRUTH, a, b))
    if isinstance(shape, ListOf):
        raise InputError("lists cannot be compared in symbolic form: compare their items with `every`")
    x, y = traced(a), traced(b)
    pairs = (
        zip(x, y, strict=True)
        if isinstance(shape, tuple)
        else ((getattr(x, f), getattr(y, f)) for f in shape.fields)
    )
    return reduce(lambda so_far, pair: so_far & _equal(*pair), pairs, Value(lift(True)))


def record(shape: Record, values: Sequence[Any]) -> Any:
    if len(values) != len(shape.fields):
        raise InputError(f"{shape!r} is built from {', '.join(shape.fields)}")
    return Value(_node("record", shape, *map(lift, values, shape.fields.values())))


def if_(condition: Any, then: Any, otherwise: Any) -> Any:
    a, b = lift(then), lift(otherwise)
    return traced(_node("if", common(a.shape, b.shape), lift(condition, TRUTH), a, b))


def implies(premise: Any, conclusion: Any) -> Any:
    return ~Value(lift(premise, TRUTH)) | conclusion


def upto(n: Any) -> Any:
    """The set {0, ..., n − 1}."""
    return Value(_node("upto", SET, lift(n, INTEGER)))


def shifted(elements: Any, by: Any) -> Any:
    """The set with `by` added to each element; negative ones drop out."""
    return Value(_node("shifted", SET, lift(elements, SET), lift(by, INTEGER)))


def empty(elements: Any) -> Any:
    return _equal(elements, set())


def least(elements: Any) -> Any:
    """The least element; −1 if there is none."""
    return Value(_node("least", INTEGER, lift(elements, SET)))


def count(collection: Any) -> Any:
    node = lift(collection)
    _item_shape(node)
    return Value(_node("cardinality" if node.shape is SET else "length", INTEGER, node))


def each(collection: Any, value: Callable[..., Any], only: Callable[..., Any] = lambda item: True) -> Any:
    """The list [value(x) for x in collection if only(x)]."""
    return _loop("each", collection, (value, None), (only, TRUTH), shape=lambda body: ListOf(body))


def every(collection: Any, holds: Callable[..., Any]) -> Any:
    return _loop("every", collection, (holds, TRUTH), shape=lambda body: TRUTH)


def some(collection: Any, holds: Callable[..., Any]) -> Any:
    return _loop("some", collection, (holds, TRUTH), shape=lambda body: TRUTH)


def where(collection: Any, holds: Callable[..., Any]) -> Any:
    """The elements of a set, or the positions in a list, at which the condition holds."""
    return _loop("where", collection, (holds, TRUTH), shape=lambda body: SET)


def total(elements: Any, term: Callable[..., Any]) -> Any:
    """The sum of term(j) over a set."""
    return _loop("total", Value(lift(elements, SET)), (term, REAL), shape=lambda body: body)


def _loop(op: str, collection: Any, *bodies: tuple[Any, Any], shape: Callable[[Any], Any]) -> Any:
    over = lift(collection)
    bound = variable(_item_shape(over))
    item = traced(bound)
    nodes = [lift(body(*item) if _takes_several(body) else body(item), wanted) for body, wanted in bodies]
    free = over.free.union(*(node.free for node in nodes)) - bound.free
    return Value(Node(op, shape(nodes[0].shape), (over, *nodes), bound.detail, free))


def _takes_several(body: Any) -> bool:
    """`lambda u, v:` unpacks an item that is a tuple."""
    return hasattr(body, "__code__") and body.__code__.co_argcount - len(body.__defaults__ or ()) > 1


def _item_shape(collection: Node) -> Any:
    if collection.shape is SET:
        return INTEGER
    if not isinstance(collection.shape, ListOf) or collection.shape.item is None:
        raise InputError(f"expected a set or a list that can have items, found {collection.shape!r}")
    return collection.shape.item
