"""Moves for sums, products and whatever else grows by steps: closed forms, integrals and induction."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import permutations

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.algebra import quotient, use_hypothesis
from colt_verify.bounds.moves.cases import floors, settle
from colt_verify.bounds.moves.estimates import use_lemma
from colt_verify.bounds.numeric import Ball, Point, ball
from colt_verify.bounds.proposals import antiderivative, antidifference
from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    ZERO,
    Atom,
    Expr,
    Unsupported,
    all_atoms,
    collect,
    function,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.factoring import cancelled
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.normal import domain, exp, floor, fold, ln, power, substitute, summand
from colt_verify.checker.bound.ranges import range_of, solve
from colt_verify.checker.bound.rules import QUADRATURES, Step

FAR = 100  # an index at which a ratio of terms is near its limit

_STEPWISE = ("sum", "prod", "factorial", "binomial", "pow")


def _sums(goal: Goal) -> Iterator[tuple[Atom, Expr]]:
    """The sums in which the goal is linear, with their coefficients."""
    for m, c in collect(goal.f, lambda a: a.op == "sum").items():
        if len(m) == 1 and m[0][1] == 1:
            yield m[0][0], c


def _merged_sums(goal: Goal) -> Iterator[tuple[Atom, Expr]]:
    """As `_sums`, after those over one range as one sum again: the normal form takes sums apart."""
    found = list(_sums(goal))
    for index, low, high in dict.fromkeys((a.args[0], *a.args[2:]) for a, _ in found):
        if len(same := [(a, c) for a, c in found if a.args[2:] == (low, high)]) > 1:
            body = total(a.args[1] * c for a, c in same)
            yield function("sum", index, body, low, high).atoms[0], ONE
    yield from found


def _over(goal: Goal, a: Atom, i: str, term: Expr | None = None) -> dict[str, object]:
    """The arguments of a step about this sum, or about another term over its range."""
    own = [b for b in all_atoms(*goal.s.terms) if b.op == "sum" and b.args[2:] == a.args[2:]]
    if term is None and a in own:
        return {"which": goal.which(a), "variable": i, "summand": None}
    return {
        "which": goal.which(own[0]),
        "variable": i,
        "summand": _term(goal, a)[2] if term is None else term,
    }


def _term(goal: Goal, a: Atom) -> tuple[Context, str, Expr]:
    """The term of a sum at a free index, with the context of that index."""
    i = goal.fresh("ijk")
    low, high = a.args[2:]
    ctx = goal.ctx.given(
        Fact(variable(i) - low, NONNEGATIVE), Fact(high - variable(i), NONNEGATIVE), integers=[i]
    )
    return ctx, i, summand(ctx, a, variable(i))


def _cut(goal: Goal, a: Atom, k: Expr) -> Iterator[Move]:
    for inside in (Fact(k + 1 - a.args[2], NONNEGATIVE), Fact(a.args[3] - k, NONNEGATIVE)):
        if not goal.plausible(*inside):
            return settle(goal, inside)
    return goal.attempt(step("cut", which=goal.which(a, "sum", "prod"), term=k))


def _peel(goal: Goal, a: Atom, side: str) -> Iterator[Move]:
    return _cut(goal, a, a.args[2] if side == "lower" else a.args[3] - 1)


def pieces(goal: Goal) -> Iterator[Move]:
    """Cut a sum where an absolute value in its terms changes its sign."""
    for a, _ in _sums(goal):
        ctx, i, term = _term(goal, a)
        for b in term.atoms:
            if b.op == "abs" and (turn := solve(ctx, Fact(b.args[0], NULL), i)):
                k = floor(goal.ctx, turn.value)
                if k - a.args[2] + 1 and k - a.args[3] and all(u.op != "floor" for u in goal.atoms):
                    for move in _cut(goal, a, k):
                        yield next(goal.followed(move, floors), move)


def one_term(goal: Goal) -> Iterator[Move]:
    """A sum of nonnegative terms is at least its last, or its first."""

    def drop(rest: Goal) -> Iterator[Move]:
        for a, c in _sums(rest):
            yield from rest.attempt(about("combine", Fact(single(a), NONNEGATIVE), times=c))

    for a, c in _sums(goal):
        ctx, _, term = _term(goal, a)
        for side in ("upper", "lower") if goal.sign(c) > 0 and ctx.shows(Fact(term, NONNEGATIVE)) else ():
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


def _telescoping(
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
        **_over(goal, a, i),
        term=term,
        relation=relation,
        times=c * (sign or 1),
        skip=skip,
        quadrature=quadrature,
    )


def closed_forms(goal: Goal) -> Iterator[Move]:
    for a, c in _sums(goal):
        ctx, i, term = _term(goal, a)
        if _binomial_parts(goal, a):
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
            moves = goal.attempt(_telescoping(goal, a, c, i, proposal))
        for move in moves:
            yield move
            return


def _binomial_parts(goal: Goal, a: Atom) -> tuple[Expr, Expr, dict[str, int]] | None:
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
    if not (parts := _binomial_parts(goal, a)):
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
    for a, c in _sums(goal):
        parts = _binomial_parts(goal, a)
        if not parts or parts[2] != {"binomial": 1, "variable": 0}:
            continue
        n, r, _ = parts
        low, high = a.args[2:]
        if (
            r == ONE
            and not low
            and any(
                b.op == "sum" and (other := _binomial_parts(goal, b)) and other[0] == n - 1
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
    for a, c in _merged_sums(goal):
        ctx, i, term = _term(goal, a)
        low, high = a.args[2:]
        sign = goal.sign(c)
        if a not in goal.atoms:
            rest = goal.f - substitute(goal.ctx, single(a))
            for share in (ZERO, quotient(goal, rest, high - low + 1)):
                yield from goal.attempt(step("termwise", **_over(goal, a, i, term + share), times=ONE))
        elif term == power(ctx, variable(i), -2) and low == ONE and sign:
            yield from use_lemma(goal, f"Basel, {'lower' if sign > 0 else 'upper'}", c * sign, n=high)
        elif any(b.op == "factorial" for b in term.atoms) and sign < 0:
            x = quotient(goal, substitute(ctx, term, {i: variable(i) + 1}) * (variable(i) + 1), term)
            name, k = ("exponential tail", low) if low else ("exponential head", high)
            for t in (ONE, quotient(goal, k, x)) if x and i not in x.free else ():
                yield from use_lemma(goal, name, -c, x=x, a=low, b=high, t=t)


def simpler_terms(goal: Goal) -> Iterator[Move]:
    """Inside a sum, replace a function by a linear bound on it."""
    for a, c in _merged_sums(goal):
        ctx, i, term = _term(goal, a)
        for simpler in _linearized(ctx, a, term, i) if (sign := goal.sign(c)) else ():
            gap = (term - simpler) * sign
            yield from goal.attempt(step("termwise", **_over(goal, a, i, gap), times=c * sign))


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


def integrals(goal: Goal) -> Iterator[Move]:
    """Compare a sum with an integral, or with its largest term, perhaps after its first few terms."""
    for a, c in _merged_sums(goal):
        if not any(b.op == "binomial" for b in a.args[1].atoms) and (sign := goal.sign(c)):
            ctx, i, term = _term(goal, a)
            low, high = a.args[2:]
            for skip in (0, 1, 3, 10, 40) if low.rational is not None else (0, 1):
                short = Fact(low + skip - 1 - high, POSITIVE)
                before = [] if goal.plausible(*short.negation) else [about("split", short)]
                plans = (
                    [*before, _telescoping(goal, a, c, i, given, sign, skip, quadrature)]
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


def induction(goal: Goal) -> Iterator[Move]:
    """First those whose step can use the hypothesis at once."""
    stepwise = [a for a in goal.atoms if a.op in _STEPWISE]
    stepwise = stepwise or [a for a in goal.atoms if a.op == "exp" and goal.signs == NULL]
    limits = frozenset().union(*(u.free for a in stepwise for u in (a.args[2:] or a.args)))
    assumed = (a.free for fact in goal.ctx.facts for a in all_atoms(fact.term) if a.op in _STEPWISE)
    in_terms = (a.args[1].free for a in stepwise if a.args[2:])
    doubtful = []
    for n in sorted((limits & goal.ctx.integers).difference(*assumed, *in_terms)):
        span = range_of(goal.ctx, n)
        for side, bounds in (("lower", span.lower), ("upper", span.upper)):
            starts = sorted(enumerate(bounds), key=lambda pair: -len(pair[1].value.text))
            for move in goal.first(
                *([step("induction", variable=n, side=side, **{side: i})] for i, _ in starts)
            ):
                if further := next(goal.followed(move, _induction_step), None if move.parts else move):
                    yield further
                else:
                    doubtful.append(move)
    yield from doubtful[:1]


def _induction_step(goal: Goal) -> Iterator[Move]:
    for move in align(goal):
        yield from goal.followed(move, _induction_step) if move.parts else [move]
        return
    yield from use_hypothesis(goal)
