"""Rules that move a variable to the ends of its range."""

from colt_verify.checker.bound.calculus import derivative, limit
from colt_verify.checker.bound.context import Context, Fact
from colt_verify.checker.bound.expressions import (
    raised,
    variable,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.normal import (
    substitute,
)
from colt_verify.checker.bound.ranges import Solved, range_of
from colt_verify.checker.bound.rules.inference import Inference, rule
from colt_verify.checker.bound.sequents import tidied
from colt_verify.checker.certificate import require


@rule
def monotone(it: Inference) -> None:
    """f falls as x moves to an end of its range, so f is at least its value or limit there."""
    it.inequality()
    x, side = it.variable(), it.step["side"]
    end = end_of(it, x, side)
    inside = _interior(it, x, **{side: (end,) if end else ()})
    strict = bool(it.step.get("strict"))
    require(not strict or end is None or not end.signs & NULL, "x may be at the end already")
    it.defined(inside, it.f, smooth_in=x)
    it.prove(
        derivative(it.f, x) * (1 if side == "lower" else -1), POSITIVE if strict else NONNEGATIVE, inside
    )
    _prove_at_end(it, x, side, end, inside, NONNEGATIVE if strict else it.signs)


@rule
def concave(it: Inference) -> None:
    """A concave function is at least the smaller of its values at the ends."""
    it.inequality()
    x = it.variable()
    ends = {side: end_of(it, x, side) for side in ("lower", "upper")}
    inside = _interior(it, x, **{side: (end,) if end else () for side, end in ends.items()})
    it.defined(inside, it.f, smooth_in=x)
    it.prove(-derivative(derivative(it.f, x), x), NONNEGATIVE, inside)
    for side, end in ends.items():
        require(end is not None and not it.step.get("limit"), "the range must be closed")
        _prove_at_end(it, x, side, end, inside, it.signs)


def end_of(it: Inference, x: str, side: str) -> Solved | None:
    """The bound on x that the step names; None for infinity."""
    bounds = {"lower": range_of(it.ctx, x).lower, "upper": range_of(it.ctx, x).upper}[side]
    return None if it.step[side] is None else bounds[it.step[side]]


def _interior(it: Inference, x: str, **ends: tuple[Solved, ...]) -> Context:
    """Holds for each real x strictly between the given ends, or between an end and the value of x."""
    span = range_of(it.ctx, x)
    bounds = ends.get("lower", span.lower) + ends.get("upper", span.upper)
    strict = [Solved(value, signs & ~NULL).fact(variable(x)) for value, signs in bounds]
    return tidied((*span.others, *strict), it.ctx.integers - {x})


def _prove_at_end(it: Inference, x: str, side: str, end: Solved | None, inside: Context, signs: int) -> None:
    outside = tidied(range_of(it.ctx, x).others, inside.integers)
    if end and not it.step.get("limit"):
        it.defined(outside, it.f, {x: end.value})
        it.prove(substitute(outside, it.f, {x: end.value}), signs, outside)
        return
    require(end is None or not end.signs & NULL, "a limit needs an open end")
    u = it.ctx.fresh(it.f, variable(x))
    step = variable(u) * (1 if side == "lower" else -1)
    near = {x: end.value + step if end else raised(variable(u), -1) * (-1 if side == "lower" else 1)}
    small = outside.given(Fact(variable(u), POSITIVE))
    small = small.given(*(Fact(substitute(small, v, near), s) for v, s in inside.facts if x in v.free))
    value = limit(small, substitute(small, it.f, near), u)
    it.defined(outside, value)
    it.prove(value, signs, outside)
