"""Rules for integers, sums and products."""

from fractions import Fraction
from functools import reduce

from colt_verify.checker.bound.calculus import derivative
from colt_verify.checker.bound.context import RELATIONS, Context, Fact
from colt_verify.checker.bound.expressions import (
    Atom,
    Expr,
    Rational,
    all_atoms,
    function,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE, NONPOSITIVE, NULL
from colt_verify.checker.bound.normal import (
    floor,
    fold,
    substitute,
    summand,
    translate,
)
from colt_verify.checker.bound.ranges import Solved, range_of
from colt_verify.checker.bound.rules.derivatives import end_of
from colt_verify.checker.bound.rules.inference import Inference, parsed, rule
from colt_verify.checker.bound.sequents import tidied
from colt_verify.checker.certificate import Invalid, require

MAX_SKIPPED = 100

# (shift, correction, order, sign): let G' = a and F(i) = G(i - shift) - correction·a(i).
# Then a(i) - (F(i + 1) - F(i)) has the sign of sign·a^(order), if that keeps one sign.
QUADRATURES: dict[str, tuple[Rational, Rational, int, int]] = {
    "left": (0, 0, 1, -1),
    "right": (1, 0, 1, 1),
    "midpoint": (Fraction(1, 2), 0, 2, -1),
    "trapezoid": (0, Fraction(1, 2), 2, 1),
}


@rule
def induction(it: Inference) -> None:
    """From an end of the range of an integer variable, upward or downward."""
    n, side = it.variable(), it.step["side"]
    start, span = end_of(it, n, side), range_of(it.ctx, n)
    if start is None or n not in it.ctx.integers or not it.ctx.is_integer(start.value):
        raise Invalid("induction needs an integer variable and an integer start")
    far = span.upper if side == "lower" else span.lower
    following = variable(n) + (1 if side == "lower" else -1)
    begun = Solved(start.value, start.signs | NULL).fact(variable(n))
    it.defined(tidied((*span.others, begun, *(end.fact(variable(n)) for end in far)), it.ctx.integers), it.f)
    base = tidied(span.others, it.ctx.integers)
    it.prove(substitute(base, it.f, {n: start.value}), it.signs, base)
    going = tidied((*span.others, begun, *(end.fact(following) for end in far)), it.ctx.integers)
    it.prove(
        substitute(going, it.f, {n: following}), it.signs, tidied((*going.facts, it.s.goal), going.integers)
    )


@rule
def cut(it: Inference) -> None:
    """Cut the sums and products over one range in two, after the index that the step gives."""
    limits, k = it.atom("sum", "prod").args[2:], it.term("term")
    low, high = limits
    it.prove(k - floor(it.ctx, k), NULL)
    it.prove(k + 1 - low, NONNEGATIVE)
    it.prove(high - k, NONNEGATIVE)

    def parted(a: Atom) -> Expr:
        left, right = (
            fold(it.ctx, a.op, lambda inner, i: summand(inner, a, i), *ends)
            for ends in ((low, k), (k + 1, high))
        )
        return left + right if a.op == "sum" else left * right

    folds = [a for a in all_atoms(*it.s.terms) if a.op in ("sum", "prod") and a.args[2:] == limits]
    it.rewrite({a: parted(a) for a in folds})


@rule
def telescope(it: Inference) -> None:
    """If each term from i = start on compares with F(i + 1) - F(i), their sum compares with
    F(high + 1) - F(start). The `skip` terms before that are added as they are.

    The step gives F; or a `quadrature` and an antiderivative G of the term, which make F.
    """
    (a, i), signs = _series(it), RELATIONS[it.step["relation"]]
    skipped, high = [a.args[2] + k for k in range(it.step["skip"])[:MAX_SKIPPED]], a.args[3]
    start, given = a.args[2] + len(skipped), parsed(it.step["term"])
    require(signs in (NULL, NONNEGATIVE, NONPOSITIVE), "the relation is ==, >= or <=")
    it.prove(high + 1 - start, NONNEGATIVE)
    if it.step["quadrature"] is None:
        knots, indices = _between(it, i, start, high + 1), _between(it, i, start, high)
        antidifference = translate(knots, given)
        it.defined(knots, antidifference)
        difference = substitute(indices, antidifference, {i: variable(i) + 1}) - antidifference
        it.prove(summand(indices, a, variable(i)) - difference, signs, indices)
        shift: Rational = 0
    else:
        shift, correction, order, sign = QUADRATURES[it.step["quadrature"]]
        reals = _between(it, i, start - shift, high + 1 - shift, integer=False)
        integral, term = translate(reals, given), summand(it.ctx, a, variable(i))
        it.defined(reals, integral, smooth_in=i)
        it.defined(reals, term, smooth_in=i)
        it.prove(derivative(integral, i) - term, NULL, reals)
        it.prove(reduce(derivative, [i] * order, term) * sign, signs, reals)
        antidifference = integral - term * correction
    first, last = (substitute(it.ctx, antidifference, {i: at - shift}) for at in (start, high + 1))
    head = total(summand(it.ctx, a, at) for at in skipped)
    it.subtract(Fact(substitute(it.ctx, single(a)) - head - last + first, signs).upright)


@rule
def termwise(it: Inference) -> None:
    """A sum of nonnegative terms is nonnegative."""
    a, i = _series(it)
    indices = _between(it, i, a.args[2], a.args[3])
    it.prove(summand(indices, a, variable(i)), NONNEGATIVE, indices)
    it.subtract(Fact(substitute(it.ctx, single(a)), NONNEGATIVE))


def _series(it: Inference) -> tuple[Atom, str]:
    """A sum of the sequent, or the sum of the step's `summand` over its range; and a name for its index."""
    a, i = it.atom("sum"), it.variable(new=True)
    if it.step["summand"] is not None:
        indices = _between(it, i, a.args[2], a.args[3])
        body = translate(indices, parsed(it.step["summand"]))
        it.defined(indices, body)
        a = function("sum", variable(i), body, *a.args[2:]).atoms[0]
    return a, i


def _between(it: Inference, i: str, low: Expr, high: Expr, integer: bool = True) -> Context:
    return it.assuming(
        Fact(variable(i) - low, NONNEGATIVE), Fact(high - variable(i), NONNEGATIVE), integers=[i] * integer
    )
