"""Real classes as Z3 queries without quantifiers.

A query is a relaxation: what Z3 cannot express becomes a fresh number, of which only true facts are stated.
So `unsat` is sound, and a model counts only once it has been evaluated exactly.
"""

import operator
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise

import z3

from colt_verify.concepts.shapes import RealClass, Vector
from colt_verify.deadline import Deadline
from colt_verify.formulas.syntax import Apply, Fold, Node, Number, Variable, number, substitute, variables
from colt_verify.solvers import smt
from colt_verify.solvers.smt import Expr

INCREASING = ("exp", "ln", "log2", "sqrt", "sinh", "tanh")
MOST_FACTORS = 64  # of a power, and terms of a sum

_OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "min": lambda a, b: z3.If(a <= b, a, b),
    "max": lambda a, b: z3.If(a >= b, a, b),
}
_UNARY = {
    "neg": operator.neg,
    "not": z3.Not,
    "abs": lambda a: z3.If(a >= 0, a, -a),
    "floor": lambda a: z3.ToReal(z3.ToInt(a)),
    "ceil": lambda a: -z3.ToReal(z3.ToInt(-a)),
}


def spelled_out(node: Node) -> Node:
    """A short sum or product term by term, and a negative power as a quotient. Other nodes stay."""
    match node:
        case Fold(op, body, index, Number(low), Number(high)) if (
            low % 1 == high % 1 == 0 <= high - low < MOST_FACTORS
        ):
            terms = (substitute(body, {index: number(i)}) for i in range(int(low), int(high) + 1))
            return reduce(lambda a, b: Apply("+" if op == "sum" else "*", (a, b)), terms)
        case Apply("^", (base, Apply("neg", (Number(k),)))) if k > 0:
            return Apply("/", (number(1), Apply("^", (base, Number(k)))))
    return node


class Query:
    def __init__(self, cls: RealClass) -> None:
        self.cls = cls
        self.facts: list[Expr] = []  # among them, that the formula has a value wherever it is used
        self.partial = False  # it may have none, for some parameters and points
        self.applied: dict[str, list[tuple[Expr, Expr]]] = defaultdict(list)

    def member(self, hypothesis: Sequence[Expr], x: Sequence[Expr]) -> Expr:
        self.values = dict(zip(self.cls.parameters + self.cls.point, [*hypothesis, *x], strict=True))
        return self._encode(self.cls.formula, ())

    def _encode(self, node: Node, guards: tuple[Expr, ...]) -> Expr:
        """The node is evaluated only where the guards hold."""
        match spelled_out(node):
            case Number(value):
                return smt.real(value)
            case Variable(name):
                return self.values[name]
            case Apply("true" | "false" as constant):
                return z3.BoolVal(constant == "true")
            case Apply("and" | "or" as op, args):
                parts = []
                for arg in args:
                    parts.append(self._encode(arg, guards))
                    guards += (parts[-1] if op == "and" else z3.Not(parts[-1]),)
                return (z3.And if op == "and" else z3.Or)(parts)
            case Apply("implies", (a, b)):
                return self._encode(Apply("or", (Apply("not", (a,)), b)), guards)
            case Apply("if", (condition, a, b)):
                c = self._encode(condition, guards)
                return z3.If(c, self._encode(a, (*guards, c)), self._encode(b, (*guards, z3.Not(c))))
            case Apply(op, args) if op in _OPERATIONS:
                values = [self._encode(arg, guards) for arg in args]
                if op == "/":
                    self.partial |= bool(variables(args[1]))
                    self.facts.append(z3.Implies(z3.And(guards), values[1] != 0))
                return reduce(_OPERATIONS[op], values)
            case Apply("^", (a, Number(k))) if k % 1 == 0 < k <= MOST_FACTORS:
                return reduce(operator.mul, [self._encode(a, guards)] * int(k))
            case Apply(op, (a,)) if op in _UNARY:
                return _UNARY[op](self._encode(a, guards))
            case Apply(op, (a,)) if op in INCREASING:
                self.partial |= op in ("ln", "log2", "sqrt") and bool(variables(a))
                return self._increasing(op, self._encode(a, guards), z3.And(guards))
            case Apply("e" | "pi" as name):
                low, value = Fraction("2.718281828" if name == "e" else "3.141592653"), z3.Real(f"!{name}")
                self.facts += [smt.real(low) < value, value < smt.real(low + Fraction(1, 10**9))]
                return value
        self.partial = True
        return z3.FreshReal()

    def _increasing(self, op: str, x: Expr, evaluated: Expr) -> Expr:
        y = z3.FreshReal()
        if op == "sqrt":
            self.facts.append(z3.Implies(evaluated, z3.And(y >= 0, y * y == x)))
            return y
        # Where a logarithm is not evaluated its argument is not used, so any positive one can stand in.
        x = z3.If(evaluated, x, 1) if op in ("ln", "log2") else x
        self.facts.append(
            {"exp": y > 0, "tanh": z3.And(y > -1, y < 1), "sinh": z3.BoolVal(True)}.get(op, x > 0)
        )
        zero, image = {"exp": (0, 1), "ln": (1, 0), "log2": (1, 0)}.get(op, (0, 0))
        for u, v in [(zero, image), *self.applied[op][-MOST_FACTORS:]]:
            self.facts += [(x < u) == (y < v), (x > u) == (y > v)]
        self.applied[op].append((x, y))
        return y


def labeled(members: Sequence[Expr], labeling: int) -> list[Expr]:
    return [member if labeling >> i & 1 else z3.Not(member) for i, member in enumerate(members)]


def some_points(
    cls: RealClass, m: int, labelings: Sequence[int], deadline: Deadline
) -> tuple[smt.Answer, list[list[Expr]]]:
    """Do some m points, in the order of their first coordinate, get all these labelings? If not, no m points
    are shattered. The points are symbolic, and each labeling has its own copy of the parameters.
    """
    query, points = Query(cls), [[z3.FreshReal() for _ in cls.point] for _ in range(m)]
    wanted = [a[0] <= b[0] for a, b in pairwise(points)]
    for labeling in labelings:
        deadline.check()
        hypothesis = [z3.FreshReal() for _ in cls.parameters]
        wanted += labeled([query.member(hypothesis, x) for x in points], labeling)
    return smt.solve([*wanted, *query.facts], deadline), points


class OnPoints:
    """Queries about given points."""

    def __init__(self, cls: RealClass, points: Sequence[Vector]) -> None:
        query, self.hypothesis = Query(cls), [z3.FreshReal() for _ in cls.parameters]
        members = [query.member(self.hypothesis, list(map(smt.real, x))) for x in points]
        self.literals, self.facts = [(z3.Not(member), member) for member in members], z3.And(query.facts)
        self.partial = query.partial

    def fit(self, labeling: int, count: int, deadline: Deadline) -> tuple[bool, Vector | None]:
        """Is this labeling of the first `count` points impossible? If not, a candidate hypothesis or None."""
        deadline.check()
        wanted = [pair[labeling >> i & 1] for i, pair in enumerate(self.literals[:count])]
        answer = smt.solve([self.facts, *wanted], deadline)
        if answer.model is None:
            return answer.unsat, None
        return False, tuple(smt.rational(answer.model, parameter) for parameter in self.hypothesis)
