"""From a statement to the sequents that together say it: the claim is defined, and true."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from typing import NamedTuple

from colt_verify.checker.bound.context import RELATIONS, Fact, context
from colt_verify.checker.bound.expressions import Unsupported
from colt_verify.checker.bound.normal import translate
from colt_verify.checker.bound.sequents import FALSE, Sequent, tidied, within
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import (
    Apply,
    Fold,
    Node,
    Variable,
    apply,
    children,
    number,
    substitute,
    variables,
)

MAX_CASES = 512

Case = tuple[Apply, ...]  # comparisons without `if`, all defined and true

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
_ZERO = number(0)
_SMALL_EXPONENTS: tuple[Node, ...] = tuple(map(number, range(5)))


class Condition(NamedTuple):
    """`term` has a value only if the guards imply the requirement, for all values of the indices."""

    term: Node
    requirement: Apply
    guards: tuple[Node, ...]
    indices: tuple[str, ...]


class Obligation(NamedTuple):
    sequent: Sequent
    defines: Node | None  # the term whose definedness is at stake, if any


def obligations(statement: Statement) -> list[Obligation]:
    """Those that are not evident."""
    found = []
    for term, requirement, guards, indices in conditions(statement.claim, (), (), statement.variables):
        given = (*statement.assumptions, *guards)
        found += [
            Obligation(s, term) for s in sequents(given, requirement, statement.integers.union(indices))
        ]
    found += [
        Obligation(s, None) for s in sequents(statement.assumptions, statement.claim, statement.integers)
    ]
    return list({o.sequent: o for o in reversed(found) if not o.sequent.evident}.values())[::-1]


def sequents(given: Sequence[Node], claim: Node, integers: frozenset[str]) -> Iterator[Sequent]:
    """Together they say that the claim is not false where it is defined and all of `given` hold."""
    failures = cases(claim, False)
    for before in _joined([cases(node, True) for node in given]):
        for failure in failures:
            facts = [_fact(literal) for literal in before + failure[:-1]]
            ctx = tidied(tuple(facts), integers)
            for literal in before + failure:
                for _, requirement, guards, indices in conditions(literal, (), (), ()):
                    if not indices and all(context().shows(_fact(guard)) for guard in guards):
                        known = within(ctx, _fact(requirement))
                        ctx = ctx if known.evident else tidied((*ctx.facts, known.goal), integers)
            yield within(ctx, _fact(failure[-1]).negation if failure else FALSE)


def _fact(literal: Node) -> Fact:
    assert isinstance(literal, Apply)
    return Fact(translate(context(), apply("-", *literal.args)), RELATIONS[literal.op]).upright


def cases(node: Node, truth: bool) -> list[Case]:
    """Wherever the proposition is defined and has this truth value, one of the cases holds."""
    match node:
        case Apply("true" | "false" as value):
            return [()] if (value == "true") == truth else []
        case Apply("not", (a,)):
            return cases(a, not truth)
        case Apply("implies", (a, b)):
            return cases(apply("or", apply("not", a), b), truth)
        case Apply("and" | "or" as op, args):
            parts = [cases(arg, truth) for arg in args]
            return (
                _joined(parts)
                if (op == "and") == truth
                else _limited([case for part in parts for case in part])
            )
        case Apply(relation, args):
            if choice := _first_choice(node):
                condition, *branches = choice.args
                parts = [
                    _joined([cases(condition, side), cases(_replaced(node, choice, branch), truth)])
                    for side, branch in zip((True, False), branches, strict=True)
                ]
                return _limited(parts[0] + parts[1])
            return [(Apply(relation if truth else _OPPOSITE[relation], args),)]
    raise TypeError(node)


def _joined(parts: list[list[Case]]) -> list[Case]:
    return reduce(lambda left, right: _limited([a + b for a in left for b in right]), parts, [()])


def _limited(found: list[Case]) -> list[Case]:
    if len(found) > MAX_CASES:
        raise Unsupported("too many cases")
    return found


def _first_choice(node: Node) -> Apply | None:
    """An outermost `if`, outside sums and products."""
    if not isinstance(node, Apply):
        return None
    return node if node.op == "if" else next(filter(None, map(_first_choice, node.args)), None)


def _replaced(node: Node, old: Node, new: Node) -> Node:
    if node == old:
        return new
    return (
        Apply(node.op, tuple(_replaced(arg, old, new) for arg in node.args))
        if isinstance(node, Apply)
        else node
    )


def conditions(
    node: Node, guards: tuple[Node, ...], indices: tuple[str, ...], taken: Sequence[str]
) -> Iterator[Condition]:
    """What definedness asks, in the order of evaluation. `taken` are the names that an index must avoid."""

    def inside(child: Node, *more: Node) -> Iterator[Condition]:
        return conditions(child, guards + more, indices, taken)

    def needs(relation: str, a: Node, b: Node = _ZERO, *when: Node) -> Condition:
        return Condition(node, apply(relation, a, b), guards + when, indices)

    def whole(a: Node) -> Condition:
        return needs("==", a, apply("floor", a))

    match node:
        case Apply("and" | "or" | "implies" as op, args):
            for k, arg in enumerate(args):
                yield from inside(arg, *(apply("not", a) if op == "or" else a for a in args[:k]))
            return
        case Apply("if", (condition, a, b)):
            yield from inside(condition)
            yield from inside(a, condition)
            yield from inside(b, apply("not", condition))
            return
        case Fold(_, body, index, low, high):
            for limit in (low, high):
                yield from inside(limit)
                yield whole(limit)
            used = {*taken, *indices, *variables(node, *guards)}
            i = Variable(next(name for k in count() if (name := f"{index}{k or ''}") not in used))
            ranging = (*guards, apply("<=", low, i), apply("<=", i, high))
            yield from conditions(substitute(body, {index: i}), ranging, (*indices, i.name), taken)
            return
    for child in children(node):
        yield from inside(child)
    match node:
        case Apply("/", (_, b)):
            yield needs("!=", b)
        case Apply("ln" | "log2", (a,)):
            yield needs(">", a)
        case Apply("sqrt", (a,)):
            yield needs(">=", a)
        case Apply("^", (base, y)) if y not in _SMALL_EXPONENTS:
            yield needs("!=", base, _ZERO, apply("<", y, _ZERO))
            yield needs(">=", base, _ZERO, apply("!=", y, apply("floor", y)))
        case Apply("factorial" | "binomial", args):
            yield needs(">=", args[0])
            yield from map(whole, args)
