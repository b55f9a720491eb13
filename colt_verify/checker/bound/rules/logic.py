"""Rules of cases and substitution."""

from colt_verify.checker.bound.context import RELATIONS, Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    variable,
)
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.normal import (
    substitute,
)
from colt_verify.checker.bound.ranges import range_of, solve
from colt_verify.checker.bound.rules.inference import Inference, rule
from colt_verify.checker.bound.sequents import sequent
from colt_verify.checker.certificate import Invalid, require


@rule
def split(it: Inference) -> None:
    fact = it.fact()
    it.prove(it.f, it.signs, it.assuming(fact))
    it.prove(it.f, it.signs, it.assuming(fact.negation))


@rule
def have(it: Inference) -> None:
    fact = it.fact()
    it.prove(*fact)
    it.prove(it.f, it.signs, it.assuming(fact))


@rule
def contrapose(it: Inference) -> None:
    """Assume that the goal fails, and refute a fact."""
    fact = it.ctx.facts[it.step["which"]]
    rest = [other for other in it.ctx.facts if other != fact]
    it.premises.append(sequent([*rest, it.s.goal.negation], fact.negation, it.ctx.integers))


@rule
def sandwich(it: Inference) -> None:
    require(it.signs == NULL, "the goal is not an equation")
    it.prove(it.f, NONNEGATIVE)
    it.prove(-it.f, NONNEGATIVE)


@rule
def forget(it: Inference) -> None:
    """Keep of a variable that the goal does not mention only that its bounds are in order."""
    x = it.variable()
    require(x not in it.f.free, f"the goal mentions {x}")
    it.premises.append(sequent(range_of(it.ctx, x).others, it.s.goal, it.ctx.integers - {x}))


@rule
def eliminate(it: Inference) -> None:
    """Solve an equation for a variable."""
    x = it.variable()
    solved = solve(it.ctx, it.ctx.facts[it.step["which"]], x)
    if solved is None or solved.signs != NULL:
        raise Invalid(f"the fact does not determine {x}")
    it.rewrite({x: solved.value})


@rule
def change(it: Inference) -> None:
    """Name a term, and write the variable `old` in terms of that name."""
    u, new, old = it.term("term"), it.variable(new=True), it.step["old"]
    require(new not in u.free, f"{new} is in use")
    equation = Fact(variable(new) - u, NULL)
    signs = it.ctx.signs(u)
    known = [Fact(variable(new), signs).upright] if signs in RELATIONS.values() else []
    ctx = it.ctx.given(equation, *known, integers=[new] if it.ctx.is_integer(u) else [])
    if (solved := solve(ctx, equation, old)) is None:
        raise Invalid(f"the term does not determine {old!r}")
    *facts, goal = (
        Fact(substitute(ctx, v, {old: solved.value}), s) for v, s in (*it.ctx.facts, *known, it.s.goal)
    )
    it.premises.append(sequent(facts, goal, ctx.integers))


@rule
def name(it: Inference) -> None:
    """Put a new variable for a sum or a floor. ⌊u⌋ is an integer k with k <= u < k + 1."""
    a, k = it.atom("floor", "sum"), it.variable(new=True)
    if a.op == "sum":
        it.rewrite({a: variable(k)})
    else:
        gap = a.args[0] - variable(k)
        it.rewrite({a: variable(k)}, Fact(gap, NONNEGATIVE), Fact(ONE - gap, POSITIVE), integers=[k])
