"""Moves that compare a sum with an integral, or with a simpler sum."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.algebra import quotient
from colt_verify.bounds.moves.cases import named
from colt_verify.bounds.moves.sums.known import binomial_parts
from colt_verify.bounds.moves.sums.terms import linear_sums, merged_sums, over, telescoping, term_of
from colt_verify.bounds.numeric import Ball, Point, ball
from colt_verify.bounds.proposals import antiderivative, antidifference
from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    ZERO,
    Atom,
    Expr,
    Unsupported,
    collect,
    single,
    variable,
)
from colt_verify.checker.bound.factoring import cancelled
from colt_verify.checker.bound.intervals import NONNEGATIVE, NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.normal import (
    evidently_defined,
    exp,
    general_power,
    ln,
    power,
    substitute,
    summand,
)
from colt_verify.checker.bound.rules.sums import QUADRATURES

FAR = 100  # an index at which a ratio of terms is near its limit


def integrals(goal: Goal) -> Iterator[Move]:
    """Compare a sum with an integral, or with its largest term, perhaps after its first few terms."""
    for a, c in merged_sums(goal):
        if not any(b.op == "binomial" for b in a.args[1].atoms) and (sign := goal.sign(c)):
            ctx, i, term = term_of(goal, a)
            low, high = a.args[2:]
            for skip in (0, 1, 3, 10, 40) if low.rational is not None else (0, 1):
                short = Fact(low + skip - 1 - high, POSITIVE)
                before = [] if goal.plausible(*short.negation) else [about("split", short)]
                plans = (
                    [*before, telescoping(goal, a, c, i, given, sign, skip, quadrature)]
                    for guess, given, quadrature in _comparisons(ctx, a, term, i, skip)
                    if _looks_right(goal, a, c, i, guess, sign, skip)
                )
                if move := next((move for plan in plans for move in goal.attempt(*plan)), None):
                    yield move
                    break


def _comparisons(
    ctx: Context, a: Atom, term: Expr, i: str, skip: int
) -> Iterator[tuple[Expr, Expr, str | None]]:
    """Approximate antidifferences, each with the term and the quadrature that a step gives for it: integrals,
    a constant bound on the terms, and the geometric series with the first ratio.
    """
    at, start = variable(i), a.args[2] + skip
    with suppress(Unsupported):
        if (integral := _integral(ctx, term, i)) is not None:
            for name, (shift, correction, _, _) in QUADRATURES.items():
                yield substitute(ctx, integral, {i: at - shift}) - term * correction, integral, name
        for simpler in _linearized(ctx, a, term, i) if integral is None else ():
            if (integral := _integral(ctx, simpler, i)) is not None:
                for shift in (0, 1):
                    yield (guess := substitute(ctx, integral, {i: at - shift})), guess, None
    with suppress(Unsupported):
        ratio = summand(ctx, a, start + 1) * power(ctx, summand(ctx, a, start), -1)
        for guess in (
            summand(ctx, a, start) * at,
            summand(ctx, a, a.args[3]) * at,
            term * power(ctx, cancelled(ratio - 1), -1),
        ):
            yield guess, guess, None
    if term.free == {i}:  # the geometric series with the last ratio
        last, following = (Point({i: ball(k)}, 0)(term) for k in (FAR, FAR + 1))
        if abs(following / last) < 0.99:
            limit = Fraction(float(following / last)).limit_denominator(100)
            yield (guess := term * (1 / (limit - 1))), guess, None


_integral = lru_cache(maxsize=64)(antiderivative)


def _looks_right(goal: Goal, a: Atom, c: Expr, i: str, guess: Expr, sign: int, skip: int) -> bool:
    """Do the first terms, and the whole goal, compare the right way at a few sample points?"""
    seen = False
    for point in goal.points[:25]:
        if skip > 3:  # the sample points have short sums
            moved = {x: point.values[x] + skip for x in a.args[3].free}
            point = Point({**point.values, **moved}, point.longest_sum + skip)
            if not all(map(point.admits, goal.ctx.facts)):
                continue

        def at(u: Expr, k: Ball, point: Point = point) -> Ball:
            return Point({**point.values, i: k, a.args[0].atoms[0]: k}, point.longest_sum)(u)

        low, high, body = point(a.args[2]), point(a.args[3]), a.args[1]
        if high >= low + skip:
            gaps = [(at(body, k) - at(guess, k + 1) + at(guess, k)) * sign for k in (low + skip, high)]
            estimate = (
                sum(at(body, low + k) for k in range(skip)) + at(guess, high + 1) - at(guess, low + skip)
            )
            if (
                any(not gap.is_finite() or gap < 0 for gap in gaps)
                or point(goal.f) + point(c) * (estimate - point.atom(a)) < 0
            ):
                return False
            seen = True
    return seen


def simpler_terms(goal: Goal) -> Iterator[Move]:
    """Inside a sum, replace a function by a linear bound on it."""
    for a, c in merged_sums(goal):
        ctx, i, term = term_of(goal, a)
        for simpler in _linearized(ctx, a, term, i) if (sign := goal.sign(c)) else ():
            gap = (term - simpler) * sign
            yield from goal.attempt(step("termwise", **over(goal, a, i, gap), times=c * sign))


def _linearized(ctx: Context, a: Atom, term: Expr, i: str) -> Iterator[Expr]:
    for m, c in collect(term, lambda b: i in b.free and b.op != "variable").items():
        if (b := Expr([(m, 1)]).atom) and len(b.args) == 1:
            u = b.args[0]
            if b.op == "ln":  # of all that the term takes the logarithm of: tangents, and the first secant
                x = exp(ctx, term * power(ctx, c, -1))
                first = substitute(ctx, x, {i: a.args[2]})
                if i not in c.free and x.atom is None:
                    yield from (c * (x - 1), c * (ONE - power(ctx, x, -1)))
                    yield c * (x - 1) * ln(ctx, first) * power(ctx, first - 1, -1)
            for bound in {"abs": [u, -u], "floor": [u, u - 1], "exp": [u + 1]}.get(b.op, []):
                yield term + c * (bound - single(b))


def known_bounds(goal: Goal) -> Iterator[Move | None]:
    """A sum inside a function, or a growth function among other variables: prove a standard bound on it,
    and go on with a variable in its place.
    """
    linear = dict(linear_sums(goal))
    for a in goal.atoms:
        counts = a.op == "sum" and binomial_parts(goal, a) and not goal.f.free <= a.free
        if a.op == "sum" and (a not in linear or counts):
            for bound in _estimates(goal, a):
                signs = goal.seen(gap := bound - single(a)) & NONZERO
                if signs != NONZERO and goal.plausible(substitute(goal.ctx, goal.f, {a: bound}), goal.signs):
                    facts = [Fact(gap, signs | NULL).upright]
                    if goal.sign(single(a)) > 0:
                        facts.append(Fact(single(a), NONNEGATIVE if a in linear else POSITIVE))
                    for move in _having(goal, facts, a):
                        yield from (move, None, None)  # it looks dearer than it is
                        return


def _having(goal: Goal, facts: list[Fact], a: Atom) -> Iterator[Move]:
    if not facts:
        yield from named(goal, a, "szw")
    for move in goal.attempt(about("have", facts[0])) if facts else ():
        yield from goal.followed(move, partial(_having, facts=facts[1:], a=a))


def _estimates(goal: Goal, a: Atom) -> Iterator[Expr]:
    """What a sum is often compared with."""
    ctx, i, term = term_of(goal, a)
    low, high = a.args[2:]
    if parts := binomial_parts(goal, a):
        n, r, _ = parts
        if goal.ctx.shows(Fact(high, POSITIVE)):
            yield general_power(goal.ctx, exp(goal.ctx, ONE) * quotient(goal, n * r, high), high)
        yield from (general_power(goal.ctx, n * r + 1, high), general_power(goal.ctx, r + 1, n))
        return
    exact = antidifference(ctx, term, i)
    for skip in (0, 1):
        guesses = [exact] if exact else [guess for guess, *_ in _comparisons(ctx, a, term, i, skip)]
        for guess in guesses:
            first, last = (substitute(goal.ctx, guess, {i: at}) for at in (low + skip, high + 1))
            if evidently_defined(goal.ctx, last - first):
                yield last - first + (summand(goal.ctx, a, low) if skip else ZERO)
