"""A sequent as a query in polynomial arithmetic, in SMT-LIB. If the query is unsat, the sequent holds.

Each atom becomes an unknown, of which the query says only what is true of it. The unknowns are numbered,
so no text of the user's reaches a solver.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from math import lcm
from typing import Any

from flint import ctx as arb_context

from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import (
    Atom,
    Expr,
    Rational,
    Unsupported,
    all_atoms,
    single,
    variable,
)
from colt_verify.checker.bound.intervals import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
)
from colt_verify.checker.bound.sequents import Sequent
from colt_verify.formulas.evaluate import to_fraction

MAX_DEGREE = 40
ALGEBRAIC = ("variable", "base", "abs", "floor")

_RELATIONS = {
    NONNEGATIVE: ">=",
    POSITIVE: ">",
    NULL: "=",
    NONZERO: "distinct",
    NONPOSITIVE: "<=",
    NEGATIVE: "<",
}

Clause = list[Fact]  # a disjunction


def query(s: Sequent, tangents: bool, integers: bool) -> tuple[str, dict[str, tuple[str, int]]]:
    """The query, and each variable as a power of an unknown. Without `tangents`, it leaves out the
    facts about transcendental terms that the goal does not mention.
    """
    own = all_atoms(s.goal.term)
    facts = [
        fact
        for fact in s.ctx.facts
        if tangents
        or not own
        or all(a.op in ALGEBRAIC or not a.free or a in own for a in all_atoms(fact.term))
    ]
    facts.append(s.goal.negation)
    atoms = all_atoms(*(fact.term for fact in facts))
    unknowns = {a: variable(f"t{i}").atoms[0] for i, a in enumerate(atoms)}

    def flat(u: Expr) -> Expr:
        return Expr((tuple(sorted((unknowns[a], q) for a, q in m)), c) for m, c in u.terms)

    clauses = [[Fact(flat(term), signs)] for term, signs in facts]
    for a in atoms:
        clauses += _about(
            s.ctx, a, single(unknowns[a]), flat(a.args[0]) if len(a.args) == 1 else Expr(), tangents
        )
    for a, b in combinations(atoms, 2) if tangents else ():
        if a.op == b.op in ("ln", "exp") and a.free and b.free:  # both increase strictly
            gaps = flat(a.args[0] - b.args[0]), flat(single(a) - single(b))
            clauses += [
                [Fact(gaps[0], ANY ^ sign), Fact(gaps[1], sign)] for sign in (POSITIVE, NULL, NEGATIVE)
            ]
    positive = {unknowns[a] for a in atoms if s.ctx.signs(single(a)) == POSITIVE}
    whole = {unknowns[a] for a in atoms if integers and s.ctx.is_integer(single(a))}
    text, roots = _smtlib(clauses, list(unknowns.values()), positive, whole)
    return text, {str(a): (t, roots[t]) for a, t in unknowns.items() if a.op == "variable"}


def _about(ctx: Context, a: Atom, t: Expr, u: Expr, tangents: bool) -> Iterator[Clause]:
    """What is true of the unknown t, which stands for the atom a, whose argument is u."""
    if (signs := ctx.signs(single(a))) != ANY:
        yield [Fact(t, signs)]
    match a.op:
        case "base":
            yield [Fact(t - u, NULL)]
        case "abs":
            yield [Fact(t, NONNEGATIVE)]
            yield [Fact(t - u, NULL), Fact(t + u, NULL)]
        case "floor":
            yield from ([Fact(u - t, NONNEGATIVE)], [Fact(t + 1 - u, POSITIVE)])
        case "ln" if tangents and a.free:
            yield from (
                [Fact(u, POSITIVE)],
                [Fact(u - 1 - t, NONNEGATIVE)],
                [Fact(u * t - u + 1, NONNEGATIVE)],
            )
        case "exp" if tangents and a.free:
            yield from ([Fact(t - 1 - u, NONNEGATIVE)], [Fact(t * u - t + 1, NONNEGATIVE)])
    if a.op not in ALGEBRAIC:
        enclosure = ctx.enclose(single(a))
        for end, sign in ((enclosure.lo, 1), (-enclosure.hi, -1)):
            if end == 0 or 1e-40 < abs(end) < 1e40:
                yield [Fact(t * sign - _rounded_down(end), NONNEGATIVE)]


def _rounded_down(x: Any) -> Fraction:
    with arb_context.workprec(40):
        return to_fraction(x.lower())


def _smtlib(
    clauses: list[Clause], unknowns: list[Atom], positive: set[Atom], whole: set[Atom]
) -> tuple[str, dict[Atom, int]]:
    """An unknown with fractional exponents is replaced by a root of it, and denominators are cleared."""
    powers = {power for clause in clauses for fact in clause for m, _ in fact.term.terms for power in m}
    roots = {t: lcm(*(q.denominator for a, q in powers if a == t)) for t in unknowns}

    def comparison(fact: Fact) -> str:
        rows = [({t: int(q * roots[t]) for t, q in m}, c) for m, c in fact.term.terms]
        shift = {t: max(0, -min(row.get(t, 0) for row, _ in rows)) for t in fact.term.atoms}
        shift = {t: k + (k % 2 if t not in positive and roots[t] == 1 else 0) for t, k in shift.items()}
        terms = [_product(c, {t: row.get(t, 0) + k for t, k in shift.items()}) for row, c in rows]
        return f"({_RELATIONS[fact.signs]} (+ 0.0 {' '.join(terms) or '0.0'}) 0.0)"

    lines = [f"(set-logic {'ALL' if whole else 'QF_NRA'})"]
    for t in unknowns:
        lines.append(f"(declare-const {t} Real)")
        if t in whole:
            lines += [
                f"(declare-const n{t} Int)",
                f"(assert (= (to_real n{t}) {_product(1, {t: roots[t]})}))",
            ]
        if roots[t] > 1:
            lines.append(f"(assert (>= {t} 0.0))")
        if any(a == t and q < 0 for a, q in powers):
            lines.append(f"(assert (distinct {t} 0.0))")
    lines += [f"(assert (or false {' '.join(map(comparison, clause))}))" for clause in clauses]
    return "\n".join([*lines, "(check-sat)", ""]), roots


def _product(c: Rational, degrees: dict[Atom, int]) -> str:
    if sum(degrees.values()) > MAX_DEGREE or max(abs(c.numerator), c.denominator).bit_length() > 10_000:
        raise Unsupported("the degree or a coefficient is too large")
    size = f"{abs(c.numerator)}.0" if c.denominator == 1 else f"(/ {abs(c.numerator)}.0 {c.denominator}.0)"
    factors = [size if c > 0 else f"(- {size})", *(t for t, k in degrees.items() for _ in range(k))]
    return f"(* {' '.join(factors)})" if len(factors) > 1 else factors[0]
