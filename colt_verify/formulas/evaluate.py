"""Evaluating a formula at a point: exactly while values are rational, and in Arb balls beyond."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from operator import add, mul, sub
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from colt_verify.formulas.syntax import (
    RELATIONS,
    Apply,
    Fold,
    Node,
    Number,
    Variable,
    apply,
    number,
    substitute,
)

Value = Any  # an fmpq, or an arb that contains the true value

PRECISIONS = (128, 1024, 8192)
MAX_BITS = 1 << 18  # larger rationals become balls
MAX_TERMS = 200_000  # of all sums and products in one evaluation

SIGNS = dict(zip(RELATIONS, ({-1}, {-1, 0}, {1}, {0, 1}, {0}, {-1, 1}), strict=True))


class Undefined(Exception):
    def __init__(self, term: Node) -> None:
        self.term = term


class Undecided(Exception):
    """The balls are too wide, or the numbers too large."""


def truth(
    claim: Node,
    point: Mapping[str, Node],
    vanishes: Callable[[Node], bool] = lambda _: False,
    terms: int = MAX_TERMS,
) -> bool:
    """The truth of a claim where each variable has a constant term as its value. Raises `Undefined` or
    `Undecided`. Balls cannot show that an irrational term is zero; `vanishes` may.
    """
    return bool(_refining(lambda: _Evaluator(point, vanishes, [terms]).holds(claim)))


def value(term: Node, point: Mapping[str, Node], vanishes: Callable[[Node], bool] = lambda _: False) -> Value:
    return _refining(lambda: _Evaluator(point, vanishes, [MAX_TERMS]).value(term))


def _refining(compute: Callable[[], Any]) -> Any:
    for precision in PRECISIONS:
        try:
            with ctx.workprec(precision):
                return compute()
        except _TooWide:
            continue
    raise Undecided


class _TooWide(Exception):
    pass


def to_fraction(x: Value) -> Fraction:
    """A rational exactly; the midpoint of a ball."""
    if isinstance(x, fmpq):
        return Fraction(int(x.p), int(x.q))
    mantissa, exponent = x.mid().man_exp()
    if abs(exponent) > MAX_BITS:
        raise Undecided
    return int(mantissa) * Fraction(2) ** int(exponent)


@dataclass(frozen=True)
class _Evaluator:
    point: Mapping[str, Node]
    vanishes: Callable[[Node], bool]
    terms: list[int]  # how many may yet be added up, shared with the evaluators of inner sums

    def holds(self, node: Node) -> bool:
        match node:
            case Apply("true" | "false" as constant):
                return constant == "true"
            case Apply("and", args):
                return all(map(self.holds, args))
            case Apply("or", args):
                return any(map(self.holds, args))
            case Apply("not", (a,)):
                return not self.holds(a)
            case Apply("implies", (a, b)):
                return not self.holds(a) or self.holds(b)
            case Apply(relation, (a, b)):
                return self.compare(a, self.value(a), b, self.value(b)) in SIGNS[relation]
        raise TypeError(node)

    def compare(self, a: Node, x: Value, b: Node, y: Value) -> int:
        """The sign of a - b, given their values. A comparison of balls is true only when it is certain."""
        if x > y:
            return 1
        if x < y:
            return -1
        if x == y or self.vanishes(substitute(apply("-", a, b), self.point)):
            return 0
        raise _TooWide

    def sign(self, a: Node, x: Value) -> int:
        return self.compare(a, x, number(0), fmpq(0))

    def floor(self, a: Node, x: Value) -> tuple[int, bool]:
        """The floor, and whether it is the value itself."""
        if isinstance(x, fmpq):
            return int(x.floor()), x.q == 1
        if not x.rad() < 0.25:
            raise _TooWide
        nearest = 0 if abs(x) < 0.5 else round(to_fraction(x))
        side = self.compare(a, x, number(nearest), fmpq(nearest))
        return nearest - (side < 0), side == 0

    def integer(self, a: Node, within: Node) -> int:
        n, whole = self.floor(a, self.value(a))
        if not whole:
            raise Undefined(within)
        return n

    def value(self, node: Node) -> Value:
        x = self.compute(node)
        if isinstance(x, fmpq):
            return x if x.height_bits() <= MAX_BITS else arb(x)
        if not x.is_finite():
            raise _TooWide
        return x

    def compute(self, node: Node) -> Value:
        match node:
            case Number(q):
                return fmpq(q.numerator, q.denominator)
            case Variable(name):
                return self.value(self.point[name])
            case Fold():
                return self.fold(node)
            case Apply("e"):
                return arb.const_e()
            case Apply("pi"):
                return arb.pi()
            case Apply("if", (condition, a, b)):
                return self.value(a if self.holds(condition) else b)
            case Apply("+" | "-" | "*" as op, args):
                return reduce({"+": add, "-": sub, "*": mul}[op], map(self.value, args))
            case Apply("/", (a, b)):
                x, y = self.value(a), self.value(b)
                if self.sign(b, y) == 0:
                    raise Undefined(node)
                return x / y
            case Apply("^", (a, b)):
                return self.power(a, b, node)
            case Apply("sqrt", (a,)):
                return self.power(a, number(Fraction(1, 2)), node)
            case Apply("min" | "max" as op, args):
                values = list(map(self.value, args))
                if all(isinstance(x, fmpq) for x in values):
                    return (min if op == "min" else max)(values)
                return reduce(getattr(arb, op), map(arb, values))
            case Apply("factorial", (a,)):
                if (n := self.integer(a, node)) < 0:
                    raise Undefined(node)
                return fmpq(fmpz.fac_ui(n)) if n < MAX_BITS >> 4 else arb(n + 1).gamma()
            case Apply("binomial", (a, b)):
                n, k = self.integer(a, node), self.integer(b, node)
                if n < 0:
                    raise Undefined(node)
                return binomial(n, k)
            case Apply(function, (a,)):
                return self.function(function, a, node)
        raise TypeError(node)

    def function(self, name: str, a: Node, node: Node) -> Value:
        x = self.value(a)
        match name:
            case "neg":
                return -x
            case "abs":
                return abs(x)
            case "floor" | "ceil":
                n, whole = self.floor(a, x)
                return fmpq(n + (name == "ceil" and not whole))
            case "ln" | "log2":
                if self.sign(a, x) <= 0:
                    raise Undefined(node)
                return arb(x).log() / (arb.const_log2() if name == "log2" else 1)
        return getattr(arb(x), name)()

    def power(self, a: Node, b: Node, node: Node) -> Value:
        x, y = self.value(a), self.value(b)
        if not (isinstance(y, fmpq) and y.q == 1 and 0 < y < 64):
            if (sign := self.sign(a, x)) == 0:
                if self.sign(b, y) < 0:
                    raise Undefined(node)
                return fmpq(int(self.sign(b, y) == 0))
            if sign < 0:
                y = fmpq(self.integer(b, node))
        elif isinstance(x, arb):
            return reduce(mul, [x] * int(y.p))
        if (
            isinstance(x, fmpq)
            and isinstance(y, fmpq)
            and x.height_bits() * abs(y.p) <= MAX_BITS
            and y.q < 64
        ):
            root = x if y.q == 1 else fmpq(x.p.root(int(y.q)), x.q.root(int(y.q)))
            if root ** int(y.q) == x:
                return root ** int(y.p)
        return (-1 if x < 0 and y.p % 2 else 1) * abs(arb(x)) ** arb(y)

    def fold(self, node: Fold) -> Value:
        low, high = self.integer(node.low, node), self.integer(node.high, node)
        self.terms[0] -= max(0, high - low + 1)
        if self.terms[0] < 0:
            raise Undecided
        total = fmpq(int(node.op == "prod"))
        for i in range(low, high + 1):
            term = replace(self, point={**self.point, node.index: number(i)}).value(node.body)
            total = total + term if node.op == "sum" else total * term
            if isinstance(total, fmpq) and total.height_bits() > MAX_BITS >> 4 and high - i > 500:
                total = arb(total)
        return total


def binomial(n: int, k: int) -> Value:
    k = min(k, n - k)
    if k < 0:
        return fmpq(0)
    if n < 1 << 63 and k * n.bit_length() <= MAX_BITS:
        return fmpq(fmpz.bin_uiui(n, k))
    if k < 1000:
        return fmpq(fmpz(n - k + 1).rising(k), fmpz.fac_ui(k))
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()
