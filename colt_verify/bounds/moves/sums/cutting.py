"""Moves that cut a sum or a product in two."""

from collections.abc import Iterator
from itertools import permutations

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.cases import floors, settle
from colt_verify.bounds.moves.sums.terms import linear_sums, term_of
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import (
    Atom,
    Expr,
    all_atoms,
    single,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL
from colt_verify.checker.bound.normal import (
    floor,
    substitute,
)
from colt_verify.checker.bound.ranges import solve


def _cut(goal: Goal, a: Atom, k: Expr) -> Iterator[Move]:
    for inside in (Fact(k + 1 - a.args[2], NONNEGATIVE), Fact(a.args[3] - k, NONNEGATIVE)):
        if not goal.plausible(*inside):
            return settle(goal, inside)
    return goal.attempt(step("cut", which=goal.which(a, "sum", "prod"), term=k))


def _peel(goal: Goal, a: Atom, side: str) -> Iterator[Move]:
    return _cut(goal, a, a.args[2] if side == "lower" else a.args[3] - 1)


def pieces(goal: Goal) -> Iterator[Move]:
    """Cut a sum where an absolute value in its terms changes its sign."""
    for a, _ in linear_sums(goal):
        ctx, i, term = term_of(goal, a)
        for b in term.atoms:
            if b.op == "abs" and (turn := solve(ctx, Fact(b.args[0], NULL), i)):
                k = floor(goal.ctx, turn.value)
                if k - a.args[2] + 1 and k - a.args[3] and all(u.op != "floor" for u in goal.atoms):
                    for move in _cut(goal, a, k):
                        yield next(goal.followed(move, floors), move)


def one_term(goal: Goal) -> Iterator[Move]:
    """A sum of nonnegative terms is at least its first, or its last."""

    def drop(rest: Goal) -> Iterator[Move]:
        for a, c in linear_sums(rest):
            yield from rest.attempt(about("combine", Fact(single(a), NONNEGATIVE), times=c))

    for a, c in linear_sums(goal):
        ctx, _, term = term_of(goal, a)
        for side in ("lower", "upper") if goal.sign(c) > 0 and ctx.shows(Fact(term, NONNEGATIVE)) else ():
            for move in _peel(goal, a, side):
                yield from goal.followed(move, drop)


def align(goal: Goal) -> Iterator[Move]:
    """Two sums of one term, whose limits differ by a constant, become one."""
    folds = [a for a in all_atoms(*goal.s.terms) if a.op in ("sum", "prod")]
    for a in folds:  # 0^i is 1 at one end of the range and 0 elsewhere
        for b in a.args[1].atoms:
            for side, end in (("lower", a.args[2]), ("upper", a.args[3])):
                if (
                    b.op == "pow"
                    and not b.args[0]
                    and not substitute(goal.ctx, b.args[1], {a.args[0].atoms[0]: end})
                ):
                    yield from _peel(goal, a, side)
                    return
    for a, b in permutations(folds, 2):
        if a.op == b.op and a.args[1] == b.args[1] and (a in goal.atoms or b in goal.atoms):
            for side, excess in (("upper", a.args[3] - b.args[3]), ("lower", b.args[2] - a.args[2])):
                if excess.rational is not None and 0 < excess.rational < 8:
                    yield from _peel(goal, a, side)
                    return
