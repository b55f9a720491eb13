"""Normal forms as syntax trees again, for certificates and for people."""

from fractions import Fraction
from functools import lru_cache
from itertools import count

from colt_verify.checker.bound.context import RELATIONS, Fact
from colt_verify.checker.bound.expressions import ONE, Atom, Expr, Monomial, Rational, magnitude, total
from colt_verify.formulas.extent import joined
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import Apply, Fold, Node, Variable, apply, number, substitute

RELATION_OF = {signs: relation for relation, signs in RELATIONS.items()}


@lru_cache(maxsize=1 << 12)
def text(u: Expr) -> str:
    return show(formula(u))


def formula(u: Expr) -> Node:
    terms = sorted(u.terms, key=lambda term: (term[1] < 0, not term[0]))
    return joined([("+" if c > 0 else "-", _term(m, magnitude(c))) for m, c in terms]) if terms else number(0)


def comparison(fact: Fact) -> Node:
    """With the negative terms moved to the right."""
    left = Expr(term for term in fact.term.terms if term[1] > 0)
    right = left - fact.term
    if right.free and not left.free:
        return apply(RELATION_OF[fact.signs].replace(">", "<"), formula(right), formula(left))
    return apply(RELATION_OF[fact.signs], formula(left), formula(right))


def _term(m: Monomial, c: Rational) -> Node:
    powers = sorted(
        (power for power in m if power[0].op != "exp"), key=lambda power: power[0].op != "variable"
    )
    above = [_power(a, q) for a, q in powers if q > 0]
    if exponent := total(a.args[0] * q for a, q in m if a.op == "exp"):
        above.append(Apply("e") if exponent == ONE else apply("exp", formula(exponent)))
    above = [number(c.numerator), *above] if c.numerator != 1 or not above else above
    below = [number(c.denominator)] * (c.denominator > 1) + [_power(a, -q) for a, q in powers if q < 0]
    numerator = joined([("*", factor) for factor in above])
    return apply("/", numerator, joined([("*", factor) for factor in below])) if below else numerator


def _power(a: Atom, q: Rational) -> Node:
    if q == Fraction(1, 2):
        return apply("sqrt", _atom(a))
    exponent = number(q) if q.denominator == 1 else apply("/", number(q.numerator), number(q.denominator))
    return _atom(a) if q == 1 else apply("^", _atom(a), exponent)


def _atom(a: Atom) -> Node:
    if a.op == "variable":
        return Variable(str(a))
    if a.op in ("sum", "prod"):
        index, body, low, high = a.args
        name = next(name for k in count() for letter in "ijk" if (name := f"{letter}{k or ''}") not in a.free)
        return Fold(
            a.op,
            substitute(formula(body), {index.atoms[0]: Variable(name)}),
            name,
            formula(low),
            formula(high),
        )
    args = tuple(map(formula, a.args))
    return args[0] if a.op == "base" else Apply("^" if a.op == "pow" else a.op, args)
