"""Moves for sums, products and whatever else grows by steps: closed forms, integrals and induction."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.algebra import cancelled, quotient
from colt_verify.bounds.moves.cases import settle
from colt_verify.bounds.moves.estimates import use_lemma
from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import ONE, ZERO, Atom, Expr, all_atoms, collect, single, total, variable
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.normal import exp, fold, power, substitute, summand
from colt_verify.checker.bound.ranges import range_of

_STEPWISE = ("sum", "prod", "factorial", "binomial", "pow")


def _sums(goal: Goal) -> Iterator[tuple[Atom, Expr]]:
    """The sums in which the goal is linear, with their coefficients."""
    for m, c in collect(goal.f, lambda a: a.op == "sum").items():
        if len(m) == 1 and m[0][1] == 1:
            yield m[0][0], c


def _term(goal: Goal, a: Atom) -> tuple[Context, str, Expr]:
    """The term of a sum at a free index, with the context of that index."""
    i = goal.fresh("ijk")
    low, high = a.args[2:]
    ctx = goal.ctx.given(Fact(variable(i) - low, NONNEGATIVE), Fact(high - variable(i), NONNEGATIVE), integers=[i])
    return ctx, i, summand(ctx, a, variable(i))


def _peel(goal: Goal, a: Atom, side: str) -> Iterator[Move]:
    nonempty = Fact(a.args[3] - a.args[2], NONNEGATIVE)
    if goal.plausible(*nonempty):
        yield from goal.attempt(step("peel", which=goal.which(a, "sum", "prod"), side=side))
    else:
        yield from settle(goal, nonempty)


def align(goal: Goal) -> Iterator[Move]:
    """Two sums of one term, whose limits differ by a constant, become one."""
    folds = [a for a in all_atoms(*goal.s.terms) if a.op in ("sum", "prod")]
    for a, b in permutations(folds, 2):
        if a.op == b.op and a.args[1] == b.args[1] and (a in goal.atoms or b in goal.atoms):
            for side, excess in (("upper", a.args[3] - b.args[3]), ("lower", b.args[2] - a.args[2])):
                if excess.rational is not None and 0 < excess.rational < 8:
                    yield from _peel(goal, a, side)
                    return


def peel(goal: Goal) -> Iterator[Move]:
    """An integral often needs the first term set apart."""
    for a, _ in _sums(goal):
        yield from _peel(goal, a, "lower")


def _telescope(goal: Goal, a: Atom, c: Expr, i: str, antidifference: Expr, exact: bool) -> Iterator[Move]:
    sign = 1 if exact else goal.sign(c)
    relation = "==" if exact else ">=" if sign > 0 else "<="
    if sign:
        yield from goal.attempt(
            step("telescope", which=goal.which(a), variable=i, term=antidifference, relation=relation, times=c * sign)
        )


def closed_forms(goal: Goal) -> Iterator[Move]:
    for a, c in _sums(goal):
        ctx, i, term = _term(goal, a)
        for move in _known_sums(goal, a, c):
            yield move
            return
        if any(b.op == "binomial" and i in b.args[1].free for b in term.atoms):
            continue
        ratio = quotient(goal, substitute(ctx, term, {i: variable(i) + 1}), term)
        if i not in ratio.free:
            if not goal.plausible(ratio - 1, ~NULL):
                yield from settle(goal, Fact(ratio - 1, NULL))
            else:
                yield from _telescope(goal, a, c, i, term * power(ctx, ratio - 1, -1), exact=True)
            return
        if all(b.op in ("variable", "base") and q.denominator == 1 for m, _ in ratio.terms for b, q in m if i in b.free) and not _is_plain_power(term, i):
            from colt_verify.bounds.proposals import antidifference

            if (proposal := antidifference(ctx, term, i)) is not None:
                yield from _telescope(goal, a, c, i, proposal, exact=True)
                return


def _is_plain_power(term: Expr, i: str) -> bool:
    """A negative power of the index has no closed sum."""
    return len(term.terms) == 1 and len(m := term.terms[0][0]) == 1 and m[0][1] < 0


def _binomial_parts(goal: Goal, a: Atom) -> tuple[Expr, Expr, dict[str, int]] | None:
    """For a sum of C(n,i)^j·i^k·r^i: n, r, and the exponents j and k."""
    index, body = a.args[:2]
    if len(body.terms) != 1:
        return None
    n, logarithm, exponents = None, ZERO, {"binomial": 0, "variable": 0}
    for b, q in body.terms[0][0]:
        if b.op == "exp" and not index.free & (rate := quotient(goal, b.args[0], index)).free:
            logarithm += rate * q
        elif b.op == "variable" or (b.op == "binomial" and b.args[1] == index and not b.args[0].free & index.free):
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
    if not (parts := _binomial_parts(goal, a)):
        return
    n, r, exponents = parts
    if low.rational is not None and (n - high).rational is not None and (low or 0 < (n - high).offset < 4):
        whole = fold(goal.ctx, "sum", lambda ctx, i: summand(ctx, a, i), ZERO, n)
        missing = [ONE * k for k in range(min(4, int(low.offset)))] + [n - k for k in range(int((n - high).offset))]
        gap = single(a) + total(summand(goal.ctx, a, i) for i in missing) - whole
        yield from goal.attempt(about("combine", Fact(gap, NULL), times=c))
    elif not low and goal.plausible(high - n, NONNEGATIVE):
        match exponents["binomial"], exponents["variable"]:
            case 1, 0:
                yield from use_lemma(goal, "binomial theorem", c, n=n, k=high, r=r)
            case 1, 1 | 2 as k if high == n:
                yield from use_lemma(goal, "binomial mean" if k == 1 else "binomial second moment", c, n=n, r=r)
            case 2, 0 if high == n and r == ONE:
                yield from use_lemma(goal, "Vandermonde", c, n=n)


def binomial_tails(goal: Goal) -> Iterator[Move]:
    """Chernoff's method, with the best weight t or the one that is best for large n; and Pascal's rule."""
    for a, c in _sums(goal):
        parts = _binomial_parts(goal, a)
        if not parts or parts[2] != {"binomial": 1, "variable": 0}:
            continue
        n, r, _ = parts
        low, high = a.args[2:]
        if r == ONE and not low and any(b.op == "sum" and (other := _binomial_parts(goal, b)) and other[0] == n - 1 for b in all_atoms(*goal.s.terms)):
            yield from use_lemma(goal, "Pascal's rule, summed", c, n=n, k=high)
        name, k = ("binomial tail", low) if low.free else ("binomial head", high)
        if goal.sign(c) < 0:
            for below in (n, n - k, ZERO):
                edges = [fact for u in (k, below) if u and not goal.plausible(*(fact := Fact(u, POSITIVE)))]
                if edges:
                    yield from settle(goal, edges[0])
                    break
                t = quotient(goal, k, below * r) if below else ONE
                yield from use_lemma(goal, name, -c, n=n, r=r, a=low, b=high, t=t)


def integrals(goal: Goal) -> Iterator[Move]:
    """Compare a sum with an integral, with a known series, or term by term."""
    found = list(_sums(goal))
    for a, c in found:
        ctx, i, term = _term(goal, a)
        low, high = a.args[2:]
        sign = goal.sign(c)
        if not sign:
            continue
        if term == power(ctx, variable(i), -2) and low == ONE:
            yield from use_lemma(goal, f"Basel, {'lower' if sign > 0 else 'upper'}", c * sign, n=high)
        if any(b.op == "factorial" for b in term.atoms) and not low and sign < 0:
            x = quotient(goal, substitute(ctx, term, {i: variable(i) + 1}) * (variable(i) + 1), term)
            if i not in x.free:
                yield from use_lemma(goal, "exponential series", -c, x=x, n=high)
        if len(same := [(b, k) for b, k in found if b.args[2:] == a.args[2:]]) > 1 and a == same[0][0]:
            body = total(summand(ctx, b, variable(i)) * k for b, k in same)
            rest = goal.f - total(single(b) * k for b, k in same)
            for share in (ZERO, quotient(goal, rest, high - low + 1)):
                yield from goal.attempt(step("termwise", which=goal.which(a), variable=i, term=body + share, times=ONE))
        if any(b.op in _STEPWISE for b in all_atoms(term)):
            candidates = []
        else:
            from colt_verify.bounds.proposals import antiderivative

            integral = antiderivative(ctx, term, i)
            shifts = () if integral is None else (0, 1, Fraction(1, 2))
            candidates = [substitute(ctx, integral or ZERO, {i: variable(i) - shift}) for shift in shifts]
        candidates += [summand(goal.ctx, a, end) * variable(i) for end in (low, high)]
        moves = [move for candidate in candidates for move in _telescope(goal, a, c, i, candidate, exact=False)]
        yield from moves[:2] or _peel(goal, a, "lower")


def induction(goal: Goal) -> Iterator[Move]:
    stepwise = [a for a in goal.atoms if a.op in _STEPWISE] or [a for a in goal.atoms if a.op == "exp" and goal.signs == NULL]
    limits = frozenset().union(*(u.free for a in stepwise for u in (a.args[2:] or a.args)))
    assumed = frozenset().union(*(a.free for fact in goal.ctx.facts for a in all_atoms(fact.term) if a.op in _STEPWISE))
    in_terms = frozenset().union(*(a.args[1].free for a in stepwise if a.args[2:]))
    for n in sorted((limits & goal.ctx.integers) - assumed - in_terms):
        span = range_of(goal.ctx, n)
        for side, bounds in (("lower", span.lower), ("upper", span.upper)):
            starts = sorted(range(len(bounds)), key=lambda i: -len(bounds[i].value.text))  # noqa: B023
            yield from goal.first(*([step("induction", variable=n, side=side, **{side: i})] for i in starts))
