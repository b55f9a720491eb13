"""The sums of a goal, and the arguments of a step about one of them."""

from collections.abc import Iterator

from colt_verify.bounds.goal import Goal, step
from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    Atom,
    Expr,
    all_atoms,
    collect,
    function,
    total,
    variable,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE
from colt_verify.checker.bound.normal import (
    summand,
)
from colt_verify.checker.bound.rules import Step


def linear_sums(goal: Goal) -> Iterator[tuple[Atom, Expr]]:
    """The sums in which the goal is linear, with their coefficients."""
    for m, c in collect(goal.f, lambda a: a.op == "sum").items():
        if len(m) == 1 and m[0][1] == 1:
            yield m[0][0], c


def merged_sums(goal: Goal) -> Iterator[tuple[Atom, Expr]]:
    """As `linear_sums`, after those over one range as one sum again: the normal form takes sums apart."""
    found = list(linear_sums(goal))
    for index, low, high in dict.fromkeys((a.args[0], *a.args[2:]) for a, _ in found):
        if len(same := [(a, c) for a, c in found if a.args[2:] == (low, high)]) > 1:
            body = total(a.args[1] * c for a, c in same)
            yield function("sum", index, body, low, high).atoms[0], ONE
    yield from found


def over(goal: Goal, a: Atom, i: str, term: Expr | None = None) -> dict[str, object]:
    """The arguments of a step about this sum, or about another term over its range."""
    own = [b for b in all_atoms(*goal.s.terms) if b.op == "sum" and b.args[2:] == a.args[2:]]
    if term is None and a in own:
        return {"which": goal.which(a), "variable": i, "summand": None}
    return {
        "which": goal.which(own[0]),
        "variable": i,
        "summand": term_of(goal, a)[2] if term is None else term,
    }


def term_of(goal: Goal, a: Atom) -> tuple[Context, str, Expr]:
    """The term of a sum at a free index, with the context of that index."""
    i = goal.fresh("ijk")
    low, high = a.args[2:]
    ctx = goal.ctx.given(
        Fact(variable(i) - low, NONNEGATIVE), Fact(high - variable(i), NONNEGATIVE), integers=[i]
    )
    return ctx, i, summand(ctx, a, variable(i))


def telescoping(
    goal: Goal,
    a: Atom,
    c: Expr,
    i: str,
    term: Expr,
    sign: int = 0,
    skip: int = 0,
    quadrature: str | None = None,
) -> Step:
    """`sign` is that of the sum's coefficient c, or 0 if the antidifference is exact."""
    relation = {0: "==", 1: ">=", -1: "<="}[sign]
    return step(
        "telescope",
        **over(goal, a, i),
        term=term,
        relation=relation,
        times=c * (sign or 1),
        skip=skip,
        quadrature=quadrature,
    )
