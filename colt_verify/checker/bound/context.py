"""What is known at a step of a proof, and the signs that follow from it at a glance."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from colt_verify.checker.bound import intervals
from colt_verify.checker.bound.expressions import (
    Atom,
    Expr,
    Monomial,
    Rational,
    collect,
    function,
    single,
    total,
)
from colt_verify.checker.bound.factoring import factor, prime_factors, primitive
from colt_verify.checker.bound.intervals import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    REALS,
    Enclosure,
    Interval,
)

RELATIONS = {">=": NONNEGATIVE, ">": POSITIVE, "==": NULL, "!=": NONZERO, "<=": NONPOSITIVE, "<": NEGATIVE}


class Fact(NamedTuple):
    """The sign of `term` is one of `signs`."""

    term: Expr
    signs: int

    @property
    def negation(self) -> "Fact":
        return Fact(self.term, ANY ^ self.signs).upright

    @property
    def upright(self) -> "Fact":
        """The same fact, with the relation >=, >, == or !=."""
        return Fact(-self.term, mirror(self.signs)) if self.signs in (NEGATIVE, NONPOSITIVE) else self


def mirror(signs: int) -> int:
    return signs & NULL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def scaled(signs: int, c: Rational) -> int:
    return signs if c > 0 else mirror(signs) if c < 0 else NULL


def product_signs(a: int, b: int) -> int:
    return (a | b) & NULL | (b if a & POSITIVE else 0) | (mirror(b) if a & NEGATIVE else 0)


def sum_signs(a: int, b: int) -> int:
    opposed = a & mirror(b) & NONZERO
    return ANY if opposed else (a | b) & NONZERO | a & b & NULL


def power_signs(signs: int, q: Rational) -> int:
    """The signs of u^q where it is defined."""
    if q.denominator > 1:
        signs &= NONNEGATIVE
    elif q % 2 == 0:
        signs = (signs | mirror(signs)) & NONNEGATIVE
    return (signs & NONZERO if q < 0 else signs) or ANY


def exponent_gap(u: Expr) -> Expr | None:
    """If u is a·exp(A) - b·exp(B), with positive numbers a and b: A - B + ln(a/b), which has its sign."""
    if len(u.terms) != 2 or not u.free or any(a.op != "exp" for a in u.atoms):
        return None
    (m, b), (k, a) = sorted(u.terms, key=lambda term: term[1])
    if not b < 0 < a:
        return None
    logarithm = total(function("ln", p) * e for p, e in prime_factors(-Fraction(a) / b))
    return total(x.args[0] * q for x, q in k) - total(x.args[0] * q for x, q in m) + logarithm


@lru_cache(maxsize=1 << 12)
def context(facts: tuple[Fact, ...] = (), integers: frozenset[str] = frozenset()) -> "Context":
    return Context(facts, integers)


class Context:
    """The points at which all facts are defined and true, and the named variables are integers."""

    def __init__(self, facts: tuple[Fact, ...], integers: frozenset[str]) -> None:
        self.facts, self.integers = facts, integers
        self.stated: dict[Expr, int] = {}
        for term, signs in facts:
            c, p = primitive(term)
            self.stated[p] = self.stated.get(p, ANY) & scaled(signs, c)
        self.box = self._narrowed()
        self.enclose = Enclosure(self.box)
        self._signs: dict[tuple[Expr, int], int] = {}
        self.normal_forms: dict[Atom, Expr] = {}
        self.impossible = any(interval.empty for interval in self.box.values()) or any(
            not signs & self.enclose(p).signs for p, signs in self.stated.items()
        )

    def given(self, *facts: Fact, integers: Iterable[str] = ()) -> "Context":
        return context(self.facts + facts, self.integers.union(integers))

    def shows(self, fact: Fact) -> bool:
        """True only if the fact holds at every point of the context where it is defined."""
        return self.impossible or not self.signs(fact.term) & ~fact.signs

    def is_integer(self, u: Expr) -> bool:
        return all(
            all(divisors := [self._divisor(a, q) for a, q in m]) and (c * prod(divisors)).denominator == 1
            for m, c in u.terms
        )

    def _divisor(self, a: Atom, q: Rational) -> int:
        """An integer of which a^q is a whole multiple, or 0 if none is known."""
        if a.op != "exp":
            whole = a in self.integers or a.op in ("floor", "factorial", "binomial")
            return int(whole and q > 0 and q.denominator == 1)
        (m, c), *more = (a.args[0] * q).terms  # is it a natural number to a natural power?
        bases = [b.args[0] for b, r in m if b.op == "ln" and r == 1]
        exponent = Expr([(tuple(power for power in m if power[0].op != "ln" or power[1] != 1), c)])
        if more or len(bases) != 1 or not (self.is_integer(bases[0]) and self.is_integer(exponent)):
            return 0
        least = next((k for k in (3, 2, 1, 0) if self.enclose(exponent).lo >= k), None)
        return 0 if least is None else int((bases[0].rational or 1) ** least)

    def signs(self, u: Expr, depth: int = 2) -> int:
        """A set that holds every sign that u takes. `depth` limits how many facts are combined."""
        if u.rational is not None:
            return scaled(POSITIVE, u.rational)
        if (u, depth) not in self._signs:
            signs = ANY
            for method in (self._directly, self._by_terms, self._by_groups, self._by_factors, self._by_facts):
                if signs not in (NEGATIVE, NULL, POSITIVE):
                    signs &= method(u, depth)
            self._signs[u, depth] = signs or NULL  # with no sign left, u is nowhere defined
        return self._signs[u, depth]

    def _directly(self, u: Expr, depth: int) -> int:
        c, p = primitive(u)
        return scaled(self.stated.get(p, ANY), c) & self.enclose(u).signs

    def _by_terms(self, u: Expr, depth: int) -> int:
        if a := u.atom:
            if a.op == "abs":
                return power_signs(self.signs(a.args[0], depth), 2)
            if a.op in ("ln", "base"):
                return self.signs(a.args[0] - int(a.op == "ln"), depth)
            return NONNEGATIVE if a.op == "pow" and not self.signs(a.args[0], depth) & NEGATIVE else ANY
        if gap := exponent_gap(u):
            return self.signs(gap, depth)
        signs = NULL
        for m, c in u.terms:
            if (signs := sum_signs(signs, scaled(self._monomial(m, depth), c))) == ANY:
                break
        return signs

    def _by_groups(self, u: Expr, depth: int) -> int:
        """Collect the terms by their exponentials, logarithms and roots."""
        groups = collect(u, lambda a: a.op != "variable" and a.free) if depth == 2 else {}
        if not 1 < len(groups) < len(u.terms):
            return ANY
        signs = NULL
        for m, c in groups.items():
            if (
                signs := sum_signs(signs, product_signs(self._monomial(m, depth), self.signs(c, depth)))
            ) == ANY:
                break
        return signs

    def _monomial(self, m: Monomial, depth: int) -> int:
        signs = POSITIVE
        for a, q in m:
            signs = product_signs(signs, power_signs(self.signs(single(a), depth), q))
        return signs

    def _by_factors(self, u: Expr, depth: int) -> int:
        if (
            len(u.terms) == 1
            or depth < 2
            or all(len(m) <= 1 and sum(q for _, q in m) in (0, 1) for m, _ in u.terms)
        ):
            return ANY
        c, factors = factor(u)
        if any(p == primitive(u)[1] for p, _ in factors):
            return ANY
        signs = scaled(POSITIVE, c)
        for p, e in factors:
            signs = product_signs(signs, power_signs(self.signs(p, depth), e))
        return signs

    def _by_facts(self, u: Expr, depth: int) -> int:
        """Write u as a multiple of a fact's term, plus a rest."""
        signs, coefficients = ANY, dict(u.terms)
        for term, known in self.facts if depth else ():
            shared = [(m, c) for m, c in term.terms if m and m in coefficients]
            if known != NONZERO and shared and (len(term.atoms) > 1 or len(u.atoms) == 1):
                k = Fraction(coefficients[shared[0][0]]) / shared[0][1]
                rest = u - term * k
                if len(rest.terms) <= len(u.terms) + 1:
                    signs &= sum_signs(
                        scaled(known, k), self.signs(rest, depth - 1 if len(rest.terms) < 4 else 0)
                    )
        return signs

    def _narrowed(self) -> dict[str, Interval]:
        """From a·x + b >= 0 and enclosures of a and b, an enclosure of the atom x."""
        box: dict[str, Interval] = {}
        linear = [row for fact in self.facts for row in _linear_forms(fact)]
        linear.sort(key=lambda row: len(row[1].atoms) + len(row[2].atoms))
        for _ in range(3):
            before, enclose = dict(box), Enclosure(box)
            for x, a, b, signs in linear:
                slope = enclose(a)
                if slope.signs not in (POSITIVE, NEGATIVE):
                    continue
                allowed = intervals.with_signs(signs)
                value = intervals.times(
                    intervals.plus(allowed, intervals.negative(enclose(b))), intervals.reciprocal(slope)
                )
                old = box.get(x, REALS)
                new = intervals.meet(old, value)
                new = intervals.whole(new) if x in self.integers else new
                if new.empty:
                    return {x: new}
                if new != old:
                    box[x] = new
                    enclose = Enclosure(box)
            if box == before:
                break
        return box

    def fresh(self, *expressions: Expr, prefer: str = "uvwzst") -> str:
        """A name that is not in use."""
        terms = [*expressions, *(fact.term for fact in self.facts)]
        taken = self.integers.union(*(u.free for u in terms))
        return next(
            name
            for i in range(len(taken) + 1)
            for letter in prefer
            if (name := f"{letter}{i or ''}") not in taken
        )


@lru_cache(maxsize=1 << 12)
def _linear_forms(fact: Fact) -> list[tuple[Atom, Expr, Expr, int]]:
    """Each way to write the fact as a·x + b, for an atom x."""
    forms = []
    for x in fact.term.atoms if fact.signs != NONZERO else ():
        groups = collect(fact.term, x.__eq__)
        if x.free and set(groups) <= {(), ((x, 1),)}:
            forms.append((x, groups[((x, 1),)], groups.get((), Expr()), fact.signs))
    return forms
