"""A sequent says: the goal holds at every point of the context at which it is defined."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import NamedTuple

from colt_verify.checker.bound.context import Context, Fact, context, exponent_gap, scaled
from colt_verify.checker.bound.expressions import ONE, Expr, Rational, magnitude, single, variable
from colt_verify.checker.bound.factoring import divided, is_zero, lowest_powers, primitive, shortened
from colt_verify.checker.bound.intervals import ANY, NONNEGATIVE, NULL, POSITIVE, Interval
from colt_verify.checker.bound.normal import substitute

FALSE = Fact(-ONE, NONNEGATIVE)


class Sequent(NamedTuple):
    ctx: Context
    goal: Fact

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequent) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @property
    def _key(self) -> object:
        return self.ctx.facts, self.ctx.integers, self.goal

    @property
    def terms(self) -> list[Expr]:
        return [self.goal.term, *(fact.term for fact in self.ctx.facts)]

    @property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(term.free for term in self.terms))

    @property
    def evident(self) -> bool:
        return self.ctx.shows(self.goal) or bool(self.goal.signs & NULL and is_zero(self.goal.term))


def sequent(facts: Iterable[Fact], goal: Fact, integers: Iterable[str]) -> Sequent:
    return within(tidied(tuple(facts), frozenset(integers)), goal)


def within(ctx: Context, goal: Fact) -> Sequent:
    c, p = primitive(shortened(substitute(ctx, goal.term)))
    return Sequent(ctx, Fact(p, scaled(goal.signs, c)).upright)


@lru_cache(maxsize=1 << 12)
def tidied(facts: tuple[Fact, ...], integers: frozenset[str]) -> Context:
    """A context that holds at every point of the given one: in normal form, rounded and without repeats."""
    ctx = context(facts, integers)
    for _ in range(3):
        if ctx.impossible:
            break
        normal = [part for u, signs in ctx.facts for part in _plainer(ctx, substitute(ctx, u), signs)]
        for name in sorted(integers & ctx.box.keys()):
            lo, hi, *_ = ctx.box[name]
            for end, sign in ((Interval(lo, lo).integer, 1), (Interval(hi, hi).integer, -1)):
                if end is not None and abs(end) < 1000:
                    normal.append(Fact((variable(name) - end) * sign, NONNEGATIVE))
        merged = _merged([_rounded(ctx, fact) for fact in _merged(normal)])
        if merged == ctx.facts:
            break
        ctx = context(merged, integers)
    return ctx


def _plainer(ctx: Context, u: Expr, signs: int) -> list[Fact]:
    """The fact with its positive factors set apart, and with exponentials as their exponents."""
    rows = [dict(m) for m, _ in u.terms]
    common = [(a, q) for a, q in lowest_powers(u) if all(a in row for row in rows)]
    positive = tuple((a, q) for a, q in common if ctx.enclose(single(a)).signs == POSITIVE)
    if len(rows) == 1 and len(positive) == len(common):  # nothing would be left
        return [Fact(u, signs)]
    u = divided(u, positive)
    factors = [Fact(single(a), POSITIVE) for a, _ in positive if a.op != "exp" and a.free]
    return [*factors, *_unfolded(Fact(exponent_gap(u) or u, signs))]


def _unfolded(fact: Fact) -> list[Fact]:
    """v >= |u| gives v >= u and v >= -u. So m >= max(a, b) becomes two facts."""
    for m, c in fact.term.terms if fact.signs in (POSITIVE, NONNEGATIVE) else ():
        if c < 0 and (a := Expr([(m, 1)]).atom) and a.op == "abs":
            rest = fact.term - Expr([(m, c)])
            return [Fact(rest + a.args[0] * k, fact.signs) for k in (c, -c)]
    return [fact]


def _rounded(ctx: Context, fact: Fact) -> Fact:
    """For an integer p, p + c >= 0 gives p + ⌊c⌋ >= 0."""
    k, p = primitive(fact.term - fact.term.offset)
    if fact.signs not in (POSITIVE, NONNEGATIVE) or not p or not ctx.is_integer(p):
        return fact
    c = Fraction(fact.term.offset) / magnitude(k)
    return Fact(p * (1 if k > 0 else -1) + (floor(c) if fact.signs & NULL else -floor(-c) - 1), NONNEGATIVE)


def _merged(facts: list[Fact]) -> tuple[Fact, ...]:
    """One fact for each term, and of those that differ by a constant, the strongest on each side."""
    stated: dict[Expr, int] = {}
    for term, signs in facts:
        c, p = primitive(term)
        stated[p] = stated.get(p, ANY) & scaled(signs, c)
    kept: dict[object, tuple[Rational, int, Fact]] = {}
    for p, signs in stated.items():
        if not signs or (p.rational is not None and not signs & scaled(POSITIVE, p.rational)):
            return (FALSE,)
        if p.rational is None:
            fact = Fact(p, signs).upright
            k, shape = primitive(fact.term - fact.term.offset)
            key = (shape, k > 0) if fact.signs in (POSITIVE, NONNEGATIVE) else fact
            entry = Fraction(fact.term.offset) / magnitude(k), fact.signs, fact
            kept[key] = min(kept.get(key, entry), entry, key=lambda row: row[:2])
    return tuple(
        sorted((fact for *_, fact in kept.values()), key=lambda fact: (len(fact.term.text), fact.term.text))
    )
