"""What each operation of the symbolic language means in Z3. Proofs for all sizes trust this file.

Sums, least elements and the lengths of filtered lists are not first-order. Each becomes a new function,
with `facts` about it that are true of the real one. So whatever follows from the facts is true.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations
from typing import Any

import z3

from colt_verify.reducibility.symbolic.language import Node
from colt_verify.reducibility.symbolic.program import LOOPS, Program
from colt_verify.reducibility.symbolic.shapes import SET, zero
from colt_verify.reducibility.symbolic.values import (
    Family,
    Set,
    Unsupported,
    below,
    choose,
    covering,
    listed,
    literal,
    natural,
    one,
    substitute,
)
from colt_verify.solvers import smt
from colt_verify.solvers.smt import Expr

SUMS = "linearity of finite sums"
COMPARED = 6  # the most sets whose sizes are related to each other
SPELLED_OUT = 40  # a known number of elements up to this is listed, not quantified over

Z3: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    "and": z3.And,
    "or": z3.Or,
    "not": z3.Not,
    "if": choose,
    "tuple": lambda *items: items,
    "list": lambda *items: [one(item) for item in items],
    "concatenation": operator.add,
    "length": lambda families: sum((family.size for family in families), z3.IntVal(0)),
    "set": lambda *elements: listed(elements),
    "member": lambda a, j: a.member(j),
    "subset": lambda a, b: _for_all(a, b.member),
    "union": lambda a, b: Set(lambda j: z3.Or(a.member(j), b.member(j)), candidates=covering(a, b)),
    "intersection": lambda a, b: _restricted(*((a, b.member) if b.candidates is None else (b, a.member))),
    "difference": lambda a, b: _restricted(a, lambda j: z3.Not(b.member(j))),
    "shifted": lambda a, by: Set(
        lambda j: z3.And(j >= 0, a.member(j - by)),
        candidates=None if a.candidates is None else [j + by for j in a.candidates],
    ),
}


@dataclass(frozen=True)
class Scope:
    values: Mapping[int, Any]  # of the variables of the syntax tree
    indices: tuple[Expr, ...] = ()  # the generic indices of the loops around this place
    known: dict[Node, Any] = field(default_factory=dict)


class Encoder:
    def __init__(self, program: Program, arguments: Sequence[Any], cutoff: int | None = None) -> None:
        """With a `cutoff`, sums are spelled out that far. Then models are good, but `unsat` means nothing."""
        self.cutoff = cutoff
        self.facts: list[Expr] = []
        self.theorems: set[str] = set()
        self.constants: set[int] = set()
        self.inputs = program.inputs
        self.top = Scope({p.detail: value for p, value in zip(program.parameters, arguments, strict=True)})
        self.counted: list[Set] = []  # sets outside all loops, with their sizes
        self.intervals: list[Set] = []
        self.result = self.value(program.tree, self.top)
        if self.counted and not cutoff:
            intervals = {a.size.get_id(): a for a in self.intervals}.values()
            self.facts += _counting([*self.counted, *intervals][:COMPARED])

    @property
    def query(self) -> Expr:
        """Satisfiable if the program is true on some arguments."""
        return z3.And(*self.facts, self.result)

    def cases(self) -> list[Expr]:
        """The query as a disjunction, so that each part of a conclusion is proved by itself."""
        return [z3.And(*self.facts, *case) for case in _cases(self.result, True)]

    def value(self, node: Node, scope: Scope) -> Any:
        scope = self.top if node.free <= self.inputs else scope
        if node not in scope.known:
            scope.known[node] = self._loop(node, scope) if node.op in LOOPS else self._apply(node, scope)
        return scope.known[node]

    def _apply(self, node: Node, scope: Scope) -> Any:
        args = [self.value(arg, scope) for arg in node.args]
        match node.op, args:
            case "variable", _:
                return scope.values[node.detail]
            case "constant", _:
                self.constants.add(int(node.detail))
                return literal(node.detail, node.shape)
            case "field" | "item", [whole]:
                return whole[node.detail]
            case "record", _:
                return dict(zip(node.shape.fields, args, strict=True))
            case "==", [Set() as a, Set() as b]:
                return z3.And(_for_all(a, b.member), _for_all(b, a.member))
            case "==", [a, b]:
                return a == b
            case "upto", [n]:
                size = z3.simplify(natural(n))
                few = z3.is_int_value(size) and size.as_long() <= SPELLED_OUT
                a = Set(below(n), size, [*map(z3.IntVal, range(size.as_long()))] if few else None, True)
                self.intervals += [] if scope.indices else [a]
                return a
            case "cardinality", [a]:
                size = self._size(a, scope)
                if not (scope.indices or a.interval) and a.candidates is None:
                    self.counted.append(replace(a, size=size))
                return size
            case "least", [a]:
                least = self._new(z3.IntSort(), scope)
                self._assume(z3.Or(least == -1, a.member(least)), scope)
                self._assume(_for_all(a, lambda j: z3.And(least >= 0, least <= j)), scope)
                return least
            case "lookup", [families, position]:
                item = literal(zero(node.shape), node.shape)
                for start, family in _placed(families):
                    i = z3.simplify(position - start)
                    item = choose(family.guard(i), family.value(i), item)
                return item
        return Z3[node.op](*args)

    def _loop(self, node: Node, scope: Scope) -> Any:
        over = self.value(node.args[0], scope)

        def bodies(item: Any, *index: Expr) -> tuple[Any, ...]:
            inner = Scope({**scope.values, node.detail: item}, (*scope.indices, *index))
            return tuple(self.value(body, inner) for body in node.args[1:])

        def mapped(family: Family) -> Family:
            """The bodies are encoded once, at a generic index, so that all uses share their functions."""
            if family.single:
                result = bodies(family.value(z3.IntVal(0)))
                return replace(family, value=lambda i: result)
            index = z3.FreshInt()
            generic = bodies(family.value(index), index)
            return replace(family, value=lambda i: substitute(generic, index, i))

        is_set = node.args[0].shape is SET
        if is_set and node.op == "where":
            if over.candidates is None:
                holds = mapped(Family(over.member, lambda j: j, None, dense=False))
                return _restricted(over, lambda j: holds.value(j)[0])
            tested = [(j, bodies(j)[0]) for j in over.candidates]
            return _restricted(over, lambda j: z3.Or(*(z3.And(j == e, test) for e, test in tested), False))
        size = self._size(over, scope) if is_set and node.op == "each" else None
        families = [mapped(family) for family in (_elements(over, size) if is_set else over)]
        match node.op:
            case "every":
                return z3.And(*(_for_each(f, lambda result: result[0]) for f in families), True)
            case "some":
                return z3.Not(
                    z3.And(*(_for_each(f, lambda result: z3.Not(result[0])) for f in families), True)
                )
            case "where":
                placed = list(_placed(families))
                return Set(
                    lambda j: z3.Or(*(z3.And(f.guard(j - s), f.value(j - s)[0]) for s, f in placed), False)
                )
            case "total":
                return sum((self._sum(f, scope) for f in families), literal(0, node.shape))
        unfiltered = node.args[2].op == "constant" and node.args[2].detail
        return [self._collected(family, scope, unfiltered) for family in families]

    def _collected(self, family: Family, scope: Scope, unfiltered: bool) -> Family:
        """The items of `each`, from a family of pairs (item, whether to keep it)."""
        items = replace(family, value=lambda i: family.value(i)[0])
        if unfiltered:
            return items
        size = self._new(z3.IntSort(), scope)
        self._assume(z3.And(size >= 0, size <= family.size), scope)
        return replace(
            items, guard=lambda i: z3.And(family.guard(i), family.value(i)[1]), size=size, dense=False
        )

    def _size(self, a: Set, scope: Scope) -> Expr:
        if a.size is not None:
            return a.size
        ones = (replace(f, value=lambda i: (z3.IntVal(1),)) for f in _elements(a, None))
        return sum((self._sum(family, scope) for family in ones), z3.IntVal(0))

    def _sum(self, family: Family, scope: Scope) -> Expr:
        """A sum over a finite set of natural numbers is bounded termwise."""
        if family.single:
            return z3.If(family.guard(z3.IntVal(0)), family.value(z3.IntVal(0))[0], 0)
        if self.cutoff:
            return z3.Sum(
                [z3.If(family.guard(j), family.value(j)[0], 0) for j in map(z3.IntVal, range(self.cutoff))]
            )
        j, has = z3.FreshInt(), family.guard
        term = family.value(j)[0]
        total = self._new(term.sort(), scope)
        low, high, last = (self._new(z3.IntSort(), scope) for _ in range(3))  # least term, greatest, last
        least, greatest = family.value(low)[0], family.value(high)[0]
        extremes = z3.And(has(low), has(high), has(last), least <= term, term <= greatest, j <= last)
        facts = [z3.ForAll(j, z3.Implies(has(j), extremes)), z3.Or(has(low), total == 0)]
        numerals = {abs(t.as_long()) for t in smt.subterms(z3.simplify(term)) if z3.is_int_value(t)}
        for c in sorted({0, *numerals}):  # beside any one term, there are at most `last` others
            facts.append(z3.Implies(z3.And(has(low), least >= -c), total >= greatest - c * last))
            facts.append(z3.Implies(z3.And(has(low), greatest <= c), total <= least + c * last))
        self._assume(z3.And(facts), scope)
        self.theorems.add(SUMS)
        return total

    def _new(self, sort: Any, scope: Scope) -> Expr:
        return z3.FreshFunction(*(index.sort() for index in scope.indices), sort)(*scope.indices)

    def _assume(self, fact: Expr, scope: Scope) -> None:
        self.facts.append(z3.ForAll(list(scope.indices), fact) if scope.indices else fact)


def _counting(sets: Sequence[Set]) -> list[Expr]:
    """A set is empty iff its size is 0; sizes grow with inclusion, and add up over disjoint sets."""
    facts = [_for_all(a, lambda j: z3.BoolVal(False)) == (a.size == 0) for a in sets if not a.interval]
    facts += [z3.Implies(_for_all(a, b.member), a.size <= b.size) for a, b in permutations(sets, 2)]
    for c in sets:
        for a, b in combinations([other for other in sets if other is not c], 2):
            either, outside = Z3["union"](a, b), Z3["difference"](c, b)
            apart = z3.And(_for_all(a, outside.member), _for_all(b, c.member))
            facts.append(z3.Implies(_for_all(c, either.member), c.size <= a.size + b.size))
            facts.append(z3.Implies(apart, a.size + b.size <= c.size))
    return facts


def _cases(formula: Expr, truth: bool) -> list[list[Expr]]:
    """The ways for the formula to have this truth value. Of a conjunction, only the last part is split."""
    parts = formula.children()
    if z3.is_not(formula):
        return _cases(parts[0], not truth)
    if parts and (z3.is_or(formula) if truth else z3.is_and(formula)):
        return [case for part in parts for case in _cases(part, truth)]
    if parts and (z3.is_and(formula) or z3.is_or(formula)):
        premises = [part if truth else z3.Not(part) for part in parts[:-1]]
        return [premises + case for case in _cases(parts[-1], truth)]
    return [] if formula.eq(z3.BoolVal(not truth)) else [[formula if truth else z3.Not(formula)]]


def _restricted(a: Set, holds: Callable[[Expr], Expr]) -> Set:
    return Set(lambda j: z3.And(a.member(j), holds(j)), candidates=a.candidates)


def _elements(a: Set, size: Expr) -> list[Family]:
    """Each element once. Their order is that of the set only in dense families."""
    if a.candidates is None:
        return [Family(a.member, lambda j: j, size, a.interval)]
    if a.interval:
        return [one(j) for j in a.candidates]
    return [
        one(j, z3.simplify(z3.And(a.member(j), *(j != earlier for earlier in a.candidates[:place]))))
        for place, j in enumerate(a.candidates)
    ]


def _placed(families: Sequence[Family]) -> Iterator[tuple[Expr, Family]]:
    """Each family with the position of its first item in the list."""
    start = z3.IntVal(0)
    for family in families:
        if not family.dense:
            raise Unsupported("it uses the positions in a filtered list")
        yield start, family
        start = z3.simplify(start + family.size)


def _for_each(family: Family, holds: Callable[[Any], Expr]) -> Expr:
    i = z3.IntVal(0) if family.single else z3.FreshInt()
    body = z3.Implies(family.guard(i), holds(family.value(i)))
    return body if family.single else z3.ForAll(i, body)


def _for_all(a: Set, holds: Callable[[Expr], Expr]) -> Expr:
    if a.candidates is not None:
        return z3.And(*(z3.Implies(a.member(j), holds(j)) for j in a.candidates), True)
    return _for_each(Family(a.member, lambda j: j, None, dense=False), holds)
