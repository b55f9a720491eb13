"""Classes over the reals, each given by a formula, and the built-in ones among them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from colt_verify.errors import InputError
from colt_verify.formulas.parser import parse_claim, parse_name
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import Fold, Node, Number, children, number, substitute, variables

MOST_TERMS = 10_000

Vector = tuple[Fraction, ...]  # a point, or the parameters of a hypothesis


@dataclass(frozen=True, eq=False)
class RealClass:
    """One concept for each value of the parameters: the points at which the formula is true.
    A hypothesis gives no label to a point at which the formula has no value.
    """

    formula: Node
    point: tuple[str, ...]
    title: str
    definition: Mapping[str, Any]  # the data from which a checker rebuilds the class
    notes: tuple[str, ...] = ()
    promising: tuple[Vector, ...] = ()  # points for the search to try first

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(name for name in variables(self.formula) if name not in self.point)

    def label(self, hypothesis: Vector, x: Vector) -> bool | None:
        """Computed exactly. None if the formula has no value there, or none that can be told."""
        from colt_verify.formulas.evaluate import Undecided, Undefined, truth

        values = zip(self.parameters + self.point, hypothesis + x, strict=True)
        try:
            return truth(self.formula, {name: number(value) for name, value in values})
        except (Undefined, Undecided):
            return None

    def realizes(self, hypothesis: Vector, points: Sequence[Vector], labeling: int) -> bool:
        """Bit i of a labeling is the label of point i."""
        return all(self.label(hypothesis, x) is bool(labeling >> i & 1) for i, x in enumerate(points))

    def describe(self, hypothesis: Vector) -> str:
        values = zip(self.parameters, hypothesis, strict=True)
        return ", ".join(f"{name} = {value}" for name, value in values) or show(self.formula)

    def concept(self, hypothesis: Vector) -> Node:
        return substitute(self.formula, dict(zip(self.parameters, map(number, hypothesis), strict=True)))

    def as_json(self) -> tuple[str, Mapping[str, Any]]:
        return self.title, self.definition


def real_class(formula: str | Node, point: str | Iterable[str]) -> RealClass:
    """
    >>> real_class("a <= x <= b", "x").parameters
    ('a', 'b')
    """
    node = parse_claim(formula) if isinstance(formula, str) else formula
    several = isinstance(point, Iterable) and not isinstance(point, str)
    given = map(str, point) if several else str(point).replace(",", " ").split()
    names = tuple(map(parse_name, given))
    if not names or len(set(names)) < len(names):
        raise InputError("--point must name each coordinate once, as in --point x,y")
    for name in names:
        if name not in variables(node):
            raise InputError(
                f"--point names {name}, but the formula has only {', '.join(variables(node)) or 'numbers'}"
            )
    if _terms(node) > MOST_TERMS:
        raise InputError(f"with its sums written out the formula has over {MOST_TERMS:,} parts: shorten it")
    title = f"{{{show_point(names)}: {show(node)}}}"
    return RealClass(node, names, title, {"formula": show(node), "point": list(names)})


def _terms(node: Node) -> int:
    match node:
        case Fold(_, body, _, Number(low), Number(high)):
            return max(1, int(high - low) + 1) * _terms(body)
    return 1 + sum(map(_terms, children(node)))


def show_point(x: Sequence[object]) -> str:
    return str(x[0]) if len(x) == 1 else f"({', '.join(map(str, x))})"


def _shape(formula: str, point: Sequence[str], promising: Iterable[Iterable[int]]) -> RealClass:
    return replace(real_class(formula, point), promising=tuple(tuple(map(Fraction, x)) for x in promising))


def _axes(d: int) -> list[str]:
    return list("xyz"[:d]) if d <= 3 else [f"x{j + 1}" for j in range(d)]


def _units(d: int, length: int) -> list[list[int]]:
    return [[length * (i == j) for j in range(d)] for i in range(d)]


def thresholds() -> RealClass:
    return _shape("x >= a", ["x"], [[0]])


def intervals(k: int) -> RealClass:
    formula = " or ".join(f"a{i} <= x <= b{i}" for i in range(1, k + 1))
    return _shape(formula, ["x"], ([i] for i in range(2 * k)))


def boxes(d: int) -> RealClass:
    formula = " and ".join(f"a{j} <= {x} <= b{j}" for j, x in enumerate(_axes(d), 1))
    return _shape(formula, _axes(d), _units(d, 2) + _units(d, -2))


def half_spaces(d: int) -> RealClass:
    formula = " + ".join(f"w{j}*{x}" for j, x in enumerate(_axes(d), 1)) + " >= b"
    return _shape(formula, _axes(d), [[0] * d, *_units(d, 2)])


def balls(d: int) -> RealClass:
    formula = " + ".join(f"({x} - c{j})^2" for j, x in enumerate(_axes(d), 1)) + " <= r^2"
    return _shape(formula, _axes(d), [[0] * d, *_units(d, 2)])


def polygons(k: int) -> RealClass:
    from cmath import pi, rect

    formula = " and ".join(f"a{i}*x + b{i}*y >= c{i}" for i in range(1, k + 1))
    corners = (rect(k * k + 1, 2 * pi * i / (2 * k + 1)) for i in range(2 * k + 1))
    return _shape(formula, ["x", "y"], ([round(z.real), round(z.imag)] for z in corners))
