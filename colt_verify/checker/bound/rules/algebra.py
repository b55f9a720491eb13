"""Rules that transform both sides, or subtract what is known."""

from colt_verify.checker.bound.context import RELATIONS, Context, Fact
from colt_verify.checker.bound.factoring import is_zero
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.lemmas import LEMMAS, statement_of
from colt_verify.checker.bound.normal import (
    Values,
    exp,
    floor,
    ln,
    translate,
)
from colt_verify.checker.bound.rules.inference import Inference, rule
from colt_verify.checker.certificate import require
from colt_verify.formulas.syntax import Apply, Node, apply, conjuncts


@rule
def scale(it: Inference) -> None:
    """f = c·g, with c and g nonnegative; positive, if the goal is strict."""
    it.inequality()
    c, g = it.term("times"), it.term("term")
    require(is_zero(it.f - c * g), "the product is not the goal")
    it.prove(c, it.signs)
    it.prove(g, it.signs)


@rule
def combine(it: Inference) -> None:
    fact = it.fact()
    it.prove(*fact)
    it.subtract(fact)


@rule
def logarithms(it: Inference) -> None:
    """Compare two positive sides by their logarithms."""
    left = it.term("term")
    it.prove(left, POSITIVE)
    it.prove(left - it.f, POSITIVE)
    it.prove(ln(it.ctx, left) - ln(it.ctx, left - it.f), it.signs)


@rule
def exponentials(it: Inference) -> None:
    """Compare two sides by their exponentials."""
    left = it.term("term")
    it.prove(exp(it.ctx, left) - exp(it.ctx, left - it.f), it.signs)


@rule
def squares(it: Inference) -> None:
    """A >= B, if A >= 0 and A² >= B²."""
    it.inequality()
    left = it.term("term")
    it.prove(left, NONNEGATIVE)
    it.prove(it.f * (left * 2 - it.f), it.signs)


@rule
def lemma(it: Inference) -> None:
    """Subtract a multiple of an instance of a lemma."""
    name = it.step["name"]
    statement = statement_of(name)
    values = {x: it.read(it.step["at"][x]) for x in statement.variables}
    for x in sorted(statement.integers):
        it.prove(values[x] - floor(it.ctx, values[x]), NULL)
    for assumption in statement.assumptions:
        for part in conjuncts(assumption):
            it.prove(*instance(it.ctx, part, values))
    it.subtract(instance(it.ctx, statement.claim, values))
    it.trusts += filter(None, [LEMMAS[name].theorem])


def instance(ctx: Context, comparison: Node, values: Values) -> Fact:
    assert isinstance(comparison, Apply)
    return Fact(translate(ctx, apply("-", *comparison.args), values), RELATIONS[comparison.op]).upright
