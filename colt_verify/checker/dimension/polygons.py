"""Recognizing the formulas whose concepts are convex polygons."""

from contextlib import suppress
from math import inf

from colt_verify.checker.dimension.lifting import NotLinear, expanded
from colt_verify.concepts.shapes import RealClass
from colt_verify.formulas.syntax import Apply, Node


def half_planes(cls: RealClass) -> int | None:
    """k, if every concept is an intersection of k half-planes, or every concept's complement is."""
    if len(cls.point) != 2:
        return None
    k = min(_sides(cls, cls.formula, True), _sides(cls, cls.formula, False))
    return int(k) if k < inf else None


def _sides(cls: RealClass, node: Node, true: bool) -> float:
    """The formula has this truth value on an intersection of so many half-planes."""
    match node:
        case Apply("not", (a,)):
            return _sides(cls, a, not true)
        case Apply("and" | "or" as op, args) if true == (op == "and"):
            return sum(_sides(cls, arg, true) for arg in args)
        case Apply("<" | "<=" | ">" | ">=" as op, args):
            return _pieces(cls, Apply("-", args), true == ("<" in op))
    return inf


def _pieces(cls: RealClass, node: Node, convex: bool) -> float:
    """The term is the maximum of so many affine functions of the point; if not `convex`, the minimum."""
    with suppress(NotLinear):
        if {point for _, point in expanded(cls, node)} <= {(), *((name,) for name in cls.point)}:
            return 1
    match node:
        case Apply("+" | "-" as op, (a, b)):
            return _pieces(cls, a, convex) * _pieces(cls, b, convex == (op == "+"))
        case Apply("neg", (a,)):
            return _pieces(cls, a, not convex)
        case Apply("abs", (a,)) if convex:
            return _pieces(cls, a, True) + _pieces(cls, a, False)
        case Apply("max" | "min" as op, args) if convex == (op == "max"):
            return sum(_pieces(cls, arg, convex) for arg in args)
    return inf
