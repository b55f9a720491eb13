"""Classes of sets in two forms: first-order, for proofs, and as bit masks, for enumeration."""

from collections.abc import Callable, Collection, Iterator, Sequence
from math import comb

import z3

from colt_verify.concepts.samples import ones
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case, Exhaustive

Family = Callable[[Expr], Expr]  # says of a set whether it is a member


class Sets:
    """Sets of points from any domain, finite or not."""

    def __init__(self) -> None:
        self.point, self.set = z3.DeclareSort("Point"), z3.DeclareSort("Set")
        self.has = z3.Function("has", self.set, self.point, z3.BoolSort())

    def family(self, name: str) -> Expr:
        return z3.Function(name, self.set, z3.BoolSort())

    def every_point(self, holds: Callable[[Expr], Expr]) -> Expr:
        x = z3.FreshConst(self.point)
        return z3.ForAll(x, holds(x))

    def every_set(self, holds: Family) -> Expr:
        c = z3.FreshConst(self.set)
        return z3.ForAll(c, holds(c))

    def some_set(self, holds: Family) -> Expr:
        return z3.Not(self.every_set(lambda c: z3.Not(holds(c))))

    def operation(self, name: str, member: Callable[[Expr, Expr], Expr]) -> tuple[Expr, Expr]:
        """The map c ↦ {x: member(c, x)}, and the axiom that defines it."""
        f = z3.Function(name, self.set, self.set)
        return f, self.every_set(lambda c: self.every_point(lambda x: self.has(f(c), x) == member(c, x)))

    def extensionality(self) -> Expr:
        def equal_if_alike(a: Expr, b: Expr) -> Expr:
            return z3.Implies(self.every_point(lambda x: self.has(a, x) == self.has(b, x)), a == b)

        return self.every_set(lambda a: self.every_set(lambda b: equal_if_alike(a, b)))

    def agree(self, a: Expr, b: Expr, on: Expr) -> Expr:
        return self.every_point(lambda x: z3.Implies(self.has(on, x), self.has(a, x) == self.has(b, x)))

    def realizes(self, family: Family, labeling: Expr, on: Expr) -> Expr:
        return self.some_set(lambda c: z3.And(family(c), self.agree(c, labeling, on)))

    def shatters(self, family: Family, points: Expr) -> Expr:
        return self.every_set(lambda labeling: self.realizes(family, labeling, points))


def phi(d: int, m: int) -> int:
    return sum(comb(m, i) for i in range(d + 1))


def thresholds(n: int) -> list[int]:
    return [(1 << i) - 1 for i in range(n + 1)]


def shattered(concepts: Collection[int], n: int) -> list[int]:
    return [s for s in range(1 << n) if len({c & s for c in concepts}) == 1 << s.bit_count()]


def vc(concepts: Collection[int], n: int) -> int:
    """The dimension of a class on n points; -1 if it is empty."""
    return max(map(int.bit_count, shattered(concepts, n)), default=-1)


def on_all_classes(holds: Callable[..., bool], sizes: Sequence[int] = range(4)) -> Exhaustive:
    def classes(n: int) -> Iterator[Case]:
        return ({"concepts": list(ones(members)), "n": n} for members in range(1, 1 << (1 << n)))

    return Exhaustive(classes, holds, sizes=sizes, deep=[4], scope="all classes on up to {n} points")
