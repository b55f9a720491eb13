"""Moves for sums that have a closed form, or that compare with one."""

from collections.abc import Iterator

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.algebra import quotient
from colt_verify.bounds.moves.cases import settle
from colt_verify.bounds.moves.estimates import use_lemma
from colt_verify.bounds.moves.sums.terms import linear_sums, merged_sums, over, telescoping, term_of
from colt_verify.bounds.proposals import antidifference
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    ZERO,
    Atom,
    Expr,
    all_atoms,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.normal import (
    domain,
    exp,
    fold,
    power,
    substitute,
    summand,
)


def closed_forms(goal: Goal) -> Iterator[Move]:
    for a, c in linear_sums(goal):
        ctx, i, term = term_of(goal, a)
        if binomial_parts(goal, a):
            moves = _known_sums(goal, a, c)
        elif (proposal := antidifference(ctx, term, i)) is None:
            continue
        elif poles := [
            fact
            for _, fact in domain(ctx, proposal)
            if fact.term.free <= goal.s.free and not goal.plausible(*fact)
        ]:
            moves = settle(goal, poles[0])
        elif not goal.plausible(*(ordered := Fact(a.args[3] + 1 - a.args[2], NONNEGATIVE))):
            moves = settle(goal, ordered)
        else:
            moves = goal.attempt(telescoping(goal, a, c, i, proposal))
        for move in moves:
            yield move
            return


def binomial_parts(goal: Goal, a: Atom) -> tuple[Expr, Expr, dict[str, int]] | None:
    """For a sum of C(n,i)^j·i^k·r^i: n, r, and the exponents j and k."""
    index, body = a.args[:2]
    if len(body.terms) != 1:
        return None
    n, logarithm, exponents = None, ZERO, {"binomial": 0, "variable": 0}
    for b, q in body.terms[0][0]:
        if b.op == "exp" and not index.free & (rate := quotient(goal, b.args[0], index)).free:
            logarithm += rate * q
        elif b.op == "variable" or (
            b.op == "binomial" and b.args[1] == index and not b.args[0].free & index.free
        ):
            exponents[b.op] = int(q)
            n = b.args[0] if b.op == "binomial" else n
        elif not (b.op == "pow" and b.args[1] == index):
            return None
    r = exp(goal.ctx, logarithm)
    for b, _ in body.terms[0][0]:
        r = r * b.args[0] if b.op == "pow" else r
    return None if n is None else (n, r, exponents)


def _known_sums(goal: Goal, a: Atom, c: Expr) -> Iterator[Move]:
    """The sums of the table of lemmas; a sum that lacks a few of their terms is completed first."""
    _, _, low, high = a.args
    if not (parts := binomial_parts(goal, a)):
        return
    n, r, exponents = parts
    if low.rational is not None and (n - high).rational is not None and (low or 0 < (n - high).offset < 4):
        whole = fold(goal.ctx, "sum", lambda ctx, i: summand(ctx, a, i), ZERO, n)
        missing = [ONE * k for k in range(min(4, int(low.offset)))] + [
            n - k for k in range(int((n - high).offset))
        ]
        gap = single(a) + total(summand(goal.ctx, a, i) for i in missing) - whole
        yield from goal.attempt(about("combine", Fact(gap, NULL), times=c))
    elif not low and goal.plausible(high - n, NONNEGATIVE):
        match exponents["binomial"], exponents["variable"]:
            case 1, 0:
                yield from use_lemma(goal, "binomial theorem", c, n=n, k=high, r=r)
            case 1, 1 | 2 as k if high == n:
                yield from use_lemma(
                    goal, "binomial mean" if k == 1 else "binomial second moment", c, n=n, r=r
                )
            case 2, 0 if high == n and r == ONE:
                yield from use_lemma(goal, "Vandermonde", c, n=n)


def binomial_tails(goal: Goal) -> Iterator[Move]:
    """Chernoff's method, with the best weight t or the one that is best for large n; and Pascal's rule."""
    for a, c in linear_sums(goal):
        parts = binomial_parts(goal, a)
        if not parts or parts[2] != {"binomial": 1, "variable": 0}:
            continue
        n, r, _ = parts
        low, high = a.args[2:]
        if (
            r == ONE
            and not low
            and any(
                b.op == "sum" and (other := binomial_parts(goal, b)) and other[0] == n - 1
                for b in all_atoms(*goal.s.terms)
            )
        ):
            yield from use_lemma(goal, "Pascal's rule, summed", c, n=n, k=high)
        name, k = ("binomial tail", low) if low.free else ("binomial head", high)
        if goal.sign(c) < 0:
            if edges := [fact for u in (k, n - k) if not goal.ctx.shows(fact := Fact(u, POSITIVE))]:
                yield from use_lemma(goal, name, -c, n=n, r=r, a=low, b=high, t=ONE)
                yield from goal.given(edges[0], binomial_tails)
            else:
                for t in (quotient(goal, k, n * r), quotient(goal, k, (n - k) * r), ONE):
                    yield from use_lemma(goal, name, -c, n=n, r=r, a=low, b=high, t=t)


def series(goal: Goal) -> Iterator[Move]:
    """Compare a sum with a known series, or sums over one range term by term."""
    for a, c in merged_sums(goal):
        ctx, i, term = term_of(goal, a)
        low, high = a.args[2:]
        sign = goal.sign(c)
        if a not in goal.atoms:
            rest = goal.f - substitute(goal.ctx, single(a))
            for share in (ZERO, quotient(goal, rest, high - low + 1)):
                yield from goal.attempt(step("termwise", **over(goal, a, i, term + share), times=ONE))
        elif term == power(ctx, variable(i), -2) and low == ONE and sign:
            yield from use_lemma(goal, f"Basel, {'lower' if sign > 0 else 'upper'}", c * sign, n=high)
        elif any(b.op == "factorial" for b in term.atoms) and sign < 0:
            x = quotient(goal, substitute(ctx, term, {i: variable(i) + 1}) * (variable(i) + 1), term)
            name, k = ("exponential tail", low) if low else ("exponential head", high)
            for t in (ONE, quotient(goal, k, x)) if x and i not in x.free else ():
                yield from use_lemma(goal, name, -c, x=x, a=low, b=high, t=t)
