"""The rules of proof. Each takes a sequent and a step, and returns premises that together imply it.

A step names its rule and gives its arguments as text. An argument may be any formula: the rule asks for a
proof that it is defined.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from colt_verify.checker.bound import polynomial
from colt_verify.checker.bound.bisection import covered
from colt_verify.checker.bound.calculus import derivative, limit
from colt_verify.checker.bound.context import RELATIONS, Context, Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    Atom,
    Expr,
    Rational,
    all_atoms,
    function,
    raised,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.factoring import is_zero
from colt_verify.checker.bound.intervals import NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.lemmas import LEMMAS, statement_of
from colt_verify.checker.bound.normal import (
    Values,
    domain,
    exp,
    floor,
    fold,
    ln,
    substitute,
    summand,
    translate,
)
from colt_verify.checker.bound.ranges import Solved, range_of, solve
from colt_verify.checker.bound.sequents import Sequent, sequent, tidied, within
from colt_verify.checker.certificate import Invalid, require
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.syntax import Apply, Node, Variable, apply, conjuncts

Step = Mapping[str, Any]

MAX_SKIPPED = 100

# (shift, correction, order, sign): let G' = a and F(i) = G(i - shift) - correction·a(i).
# Then a(i) - (F(i + 1) - F(i)) has the sign of sign·a^(order), if that keeps one sign.
QUADRATURES: dict[str, tuple[Rational, Rational, int, int]] = {
    "left": (0, 0, 1, -1),
    "right": (1, 0, 1, 1),
    "midpoint": (Fraction(1, 2), 0, 2, -1),
    "trapezoid": (0, Fraction(1, 2), 2, 1),
}

_parsed = lru_cache(maxsize=1 << 12)(parse_term)


@dataclass
class Inference:
    """One step being applied: its arguments, and what it has asked for so far."""

    s: Sequent
    step: Step
    deadline: Deadline
    premises: list[Sequent] = field(default_factory=list)
    trusts: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.ctx, (self.f, self.signs) = self.s

    def prove(self, term: Expr, signs: int, ctx: Context | None = None) -> None:
        self.premises.append(within(ctx or self.ctx, Fact(term, signs)))

    def defined(self, ctx: Context, u: Expr, values: Values | None = None, smooth_in: str = "") -> None:
        for where, fact in domain(ctx, u, smooth_in, values or {}):
            self.premises.append(sequent(where.facts, fact, where.integers))

    def term(self, key: str) -> Expr:
        return self.read(self.step[key])

    def read(self, text: str) -> Expr:
        u = translate(self.ctx, _parsed(text))
        self.defined(self.ctx, u)
        return u

    def fact(self) -> Fact:
        return Fact(self.term("term"), RELATIONS[self.step["relation"]]).upright

    def variable(self, *, new: bool = False) -> str:
        x: str = self.step["variable"]
        require(_parsed(x) == Variable(x), f"{x!r} is not a name")
        require(not new or x not in self.s.free | self.ctx.integers, f"{x} is in use")
        return x

    def atom(self, *ops: str) -> Atom:
        """A subterm of the sequent, which is therefore defined."""
        atoms = [a for a in all_atoms(*self.s.terms) if a.op in ops]
        which: int = self.step["which"]
        require(which in range(len(atoms)), "there is no such subterm")
        return atoms[which]

    def assuming(self, *facts: Fact, integers: Iterable[str] = ()) -> Context:
        return tidied(self.ctx.facts + facts, self.ctx.integers.union(integers))

    def rewrite(self, values: Values, *facts: Fact, integers: Iterable[str] = ()) -> None:
        """Replace terms by equal ones throughout."""
        ctx = self.ctx.given(*facts, integers=integers)
        *given, goal = (
            Fact(substitute(ctx, u, values), signs)
            for u, signs in (*ctx.facts[: len(self.ctx.facts)], self.s.goal)
        )
        self.premises.append(sequent([*given, *facts], goal, ctx.integers))

    def inequality(self) -> None:
        require(self.signs in (NONNEGATIVE, POSITIVE), "the goal is not an inequality")

    def subtract(self, known: Fact) -> None:
        """f = c·g + (f - c·g), where g is known to be zero, or nonnegative."""
        c = self.term("times")
        signs = self.signs
        if known.signs != NULL:
            self.inequality()
            strict = known.signs == POSITIVE and bool(self.step.get("strict"))
            require(known.signs != NONZERO, "an inequation cannot be subtracted")
            self.prove(c, POSITIVE if strict else NONNEGATIVE)
            signs = NONNEGATIVE if strict else signs
        self.prove(self.f - c * known.term, signs)


RULES: dict[str, Callable[[Inference], None]] = {}


def rule(function: Callable[[Inference], None]) -> Callable[[Inference], None]:
    RULES[function.__name__] = function
    return function


def infer(s: Sequent, step: Step, deadline: Deadline) -> tuple[list[Sequent], list[str]]:
    """The premises that are not evident, and what the step trusts."""
    deadline.check()
    inference = Inference(s, step, deadline)
    RULES[step["rule"]](inference)
    return [premise for premise in dict.fromkeys(inference.premises) if not premise.evident], inference.trusts


# Logic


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
def name_floor(it: Inference) -> None:
    """⌊u⌋ is an integer k with k <= u < k + 1."""
    a, k = it.atom("floor"), it.variable(new=True)
    gap = a.args[0] - variable(k)
    it.rewrite({a: variable(k)}, Fact(gap, NONNEGATIVE), Fact(ONE - gap, POSITIVE), integers=[k])


# Algebra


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


# Calculus


@rule
def monotone(it: Inference) -> None:
    """f falls as x moves to an end of its range, so f is at least its value or limit there."""
    it.inequality()
    x, side = it.variable(), it.step["side"]
    end = _end(it, x, side)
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
    ends = {side: _end(it, x, side) for side in ("lower", "upper")}
    inside = _interior(it, x, **{side: (end,) if end else () for side, end in ends.items()})
    it.defined(inside, it.f, smooth_in=x)
    it.prove(-derivative(derivative(it.f, x), x), NONNEGATIVE, inside)
    for side, end in ends.items():
        require(end is not None and not it.step.get("limit"), "the range must be closed")
        _prove_at_end(it, x, side, end, inside, it.signs)


def _end(it: Inference, x: str, side: str) -> Solved | None:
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


# Integers and sums


@rule
def induction(it: Inference) -> None:
    """From an end of the range of an integer variable, upward or downward."""
    n, side = it.variable(), it.step["side"]
    start, span = _end(it, n, side), range_of(it.ctx, n)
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
    start, given = a.args[2] + len(skipped), _parsed(it.step["term"])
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
        body = translate(indices, _parsed(it.step["summand"]))
        it.defined(indices, body)
        a = function("sum", variable(i), body, *a.args[2:]).atoms[0]
    return a, i


def _between(it: Inference, i: str, low: Expr, high: Expr, integer: bool = True) -> Context:
    return it.assuming(
        Fact(variable(i) - low, NONNEGATIVE), Fact(high - variable(i), NONNEGATIVE), integers=[i] * integer
    )


# Leaves


@rule
def intervals(it: Inference) -> None:
    require(covered(it.s, it.step["boxes"], it.deadline), "the boxes do not settle the goal")


@rule
def arithmetic(it: Inference) -> None:
    from colt_verify.solvers import smt

    text, _ = polynomial.query(it.s, bool(it.step["tangents"]), bool(it.step["integers"]))
    answer = smt.solve_text(text, it.deadline)
    if not answer.unsat and answer.model is None:
        raise OutOfTime
    require(answer.unsat, "the polynomial query has a solution")
    it.trusts.append(smt.TRUST)
