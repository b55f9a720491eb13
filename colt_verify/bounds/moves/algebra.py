"""Moves that rewrite the goal or use the facts."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import (
    ONE,
    ZERO,
    Atom,
    Expr,
    Rational,
    all_atoms,
    collect,
    magnitude,
    raised,
    single,
    total,
    variable,
)
from colt_verify.checker.bound.factoring import cancelled, factor, primitive, unfactored
from colt_verify.checker.bound.intervals import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.normal import power, substitute
from colt_verify.checker.bound.ranges import range_of, solve
from colt_verify.checker.bound.sequents import FALSE


def quotient(goal: Goal, u: Expr, v: Expr) -> Expr:
    return cancelled(u * power(goal.ctx, v, -1))


def eliminate(goal: Goal) -> Iterator[Move]:
    """Solve an equation for a real variable, or failing that for an integer one."""
    options = []
    for i, fact in enumerate(goal.ctx.facts):
        for x in sorted(fact.term.free) if fact.signs == NULL else ():
            if solved := solve(goal.ctx, fact, x):
                loses_integer = x in goal.ctx.integers and not goal.ctx.is_integer(solved.value)
                tangled = sum(x in a.free and (a, q) != (x, 1) for m, _ in fact.term.terms for a, q in m)
                options.append(((loses_integer, tangled, len(solved.value.text)), i, x))
    yield from goal.first(*([step("eliminate", which=i, variable=x)] for _, i, x in sorted(options)))


def forget(goal: Goal) -> Iterator[Move]:
    """Drop the variables that only the facts mention."""
    idle = sorted(goal.s.free - goal.f.free, key=lambda x: (len(range_of(goal.ctx, x).unsolved), x))
    steps = [step("forget", variable=x) for x in idle]
    if steps:
        yield from goal.first(steps, steps[:1])


def drop_factors(goal: Goal) -> Iterator[Move]:
    """Divide by the factors whose sign is plain; or prove the signs of two factors apart."""
    c, factors = factor(goal.f)

    def is_plain(p: Expr, e: Rational) -> bool:
        signs = goal.ctx.signs(raised(p, e))
        return signs & NONZERO != NONZERO and not signs & NULL & ~goal.signs

    def without(dropped: list[tuple[Expr, Rational]]) -> Expr:
        return unfactored(c, tuple(pair for pair in factors if pair not in dropped))

    def is_spread(p: Expr, e: Rational) -> bool:  # taking it out would leave it in other terms
        a = p.atom
        return (
            a is not None and a.op in ("exp", "factorial") and any((a, e) not in m for m, _ in goal.f.terms)
        )

    plain = [pair for pair in factors if is_plain(*pair) and not is_spread(*pair)]
    if sum(not is_plain(*pair) for pair in factors) > 1 and not plain:
        plain = [(p, e) for p, e in factors if e > 0 and not is_plain(p, e) and goal.sign(raised(p, e))][:1]
    choices = [plain]
    if any(a.op in ("ln", "exp") and a.free for a in goal.atoms):  # a common denominator may tangle the terms
        choices = [[], plain, [(p, e) for p, e in plain if e > 0]]
    dropped = min(choices, key=lambda choice: len(without(choice).text))
    times = unfactored(1, tuple(dropped))
    if times.free and len(dropped) < len(factors) and (sign := goal.sign(times)):
        yield from goal.attempt(step("scale", times=times * sign, term=without(dropped) * sign))


def logarithms(goal: Goal) -> Iterator[Move]:
    """Where one side is a single product with an exponential or a factorial in it."""

    def multiplicative(a: Atom) -> bool:
        return bool(a.free) and a.op in ("exp", "factorial", "prod")

    groups = [Expr([(m, 1)]) * c for m, c in collect(goal.f, multiplicative).items()]
    if len(groups) < 2:
        roots = any(q.denominator > 3 or magnitude(q) > 8 for m, _ in goal.f.terms for a, q in m if a.free)
        roots = roots and not any(a.op == "ln" and a.free for a in goal.atoms)
        groups = [Expr([term]) for term in goal.f.terms] if roots and len(goal.f.terms) == 2 else []
    if any(a.op == "sum" for a in goal.f.atoms):
        return
    signs = [goal.sign(group) for group in groups]
    if len(groups) < 2 or (signs.count(1) != 1 and signs.count(-1) != 1) or (0 in signs and len(groups) > 2):
        return
    left = total(
        group for group, sign in zip(groups, signs, strict=True) if sign > 0 or (not sign and -1 in signs)
    )
    for side in (left - goal.f, left):
        if not goal.plausible(side, POSITIVE):
            yield from goal.given(Fact(side, POSITIVE), logarithms)
            return
    yield from goal.attempt(step("logarithms", term=left))


def exponentials(goal: Goal) -> Iterator[Move]:
    """Where the logarithms have small constant coefficients, and nothing else is left or one holds an exp."""
    groups = collect(goal.f, lambda a: a.op == "ln" and a.free)
    rest = groups.pop((), Expr())
    if groups and all(len(m) == 1 and m[0][1] == 1 for m in groups):
        unit = min(groups.values(), key=lambda c: max(magnitude(k) for _, k in c.terms))
        ratios = [quotient(goal, c, unit).rational for c in groups.values()]
        nested = any(b.op in ("exp", "ln") and b.free for m in groups for b in m[0][0].args[0].atoms)
        if (
            all(r is not None and abs(r.numerator) + r.denominator < 14 for r in ratios)
            and (nested or not quotient(goal, rest, unit).free)
            and (sign := goal.sign(unit))
        ):
            g = (
                total(Expr([(m, 1)]) * quotient(goal, c, unit) for m, c in {**groups, (): rest}.items())
                * sign
            )
            k, g = primitive(g)
            g = g * (1 if k > 0 else -1)
            left = Expr(term for term in g.terms if term[1] > 0)
            scaling = [step("scale", times=unit * (sign * magnitude(k)), term=g)] * (g != goal.f)
            if max(magnitude(c) for m, c in g.terms if m and m[0][0].op == "ln") < 30:
                yield from goal.attempt(*scaling, step("exponentials", term=left))


def root_terms(goal: Goal) -> list[Expr]:
    """The terms with square roots in them, grouped by what is under the root."""
    groups: dict[tuple[Atom, ...], Expr] = {}
    for m, c in goal.f.terms:
        if under := tuple(a for a, q in m if q.denominator == 2 and a.free and a.op != "exp"):
            groups[under] = groups.get(under, ZERO) + Expr([(m, c)])
    return list(groups.values())


def _square(goal: Goal, root: Expr) -> Iterator[Move]:
    if sign := goal.sign(root):
        left = root if sign > 0 else goal.f - root
        if goal.plausible(left - goal.f, NONNEGATIVE):
            yield from goal.attempt(step("squares", term=left))
        else:
            yield from goal.given(Fact(left - goal.f, NONNEGATIVE), partial(_square, root=root))


def lone_root(goal: Goal) -> Iterator[Move]:
    """Square away the only root, if it is the only function in the goal or it holds the others."""
    roots, functions = root_terms(goal), {a for a in goal.f.atoms if a.free and a.op != "variable"}
    if len(roots) == 1 and functions <= {a for a, q in roots[0].terms[0][0] if q.denominator == 2}:
        yield from _square(goal, roots[0])


def squares(goal: Goal) -> Iterator[Move]:
    """Move a square root to one side."""
    for root in root_terms(goal):
        if any(a.op != "variable" for a in root.atoms):
            yield from _square(goal, root)


def use_hypothesis(goal: Goal) -> Iterator[Move]:
    """Cancel a sum, a product or a factorial against a fact, such as an induction hypothesis."""
    yield from _cancel(
        goal,
        [
            a
            for a in goal.f.atoms
            if any(b.op in ("sum", "prod", "factorial", "binomial", "pow") for b in all_atoms(single(a)))
        ],
    )


def use_facts(goal: Goal) -> Iterator[Move]:
    """Cancel a function's value, or a product of variables, against a fact."""
    yield from _cancel(goal, [a for a in goal.f.atoms if a.free and a.op in ("ln", "exp", "base")])
    coefficients = dict(goal.f.terms)
    for fact in goal.ctx.facts:
        if len(fact.term.free) > 1 or any(a.op != "variable" for a in fact.term.atoms):
            for k in dict.fromkeys(
                Fraction(coefficients[m]) / c for m, c in fact.term.terms if m and m in coefficients
            ):
                yield from _combine(goal, fact, ONE * k)


def _cancel(goal: Goal, atoms: list[Atom]) -> Iterator[Move]:
    for fact in goal.ctx.facts:
        multipliers: dict[Expr, None] = {}
        for a in set(atoms).intersection(fact.term.atoms):
            ours, theirs = collect(goal.f, a.__eq__), collect(fact.term, a.__eq__)
            for m in ours.keys() & theirs.keys() - {()}:
                multipliers[quotient(goal, ours[m], theirs[m])] = None
        for times in sorted(multipliers, key=lambda u: (len(u.text), u.text)):
            yield from _combine(goal, fact, times)


def _combine(goal: Goal, fact: Fact, times: Expr) -> Iterator[Move]:
    rest = goal.f - times * fact.term
    if (
        fact.signs != NONZERO
        and (fact.signs == NULL or goal.sign(times) > 0)
        and goal.plausible(rest, goal.signs | NULL)
    ):
        yield from goal.first(
            *([about("combine", fact, times=times, strict=strict)] for strict in (True, False))
        )


def change_variables(goal: Goal) -> Iterator[Move]:
    """Name a repeated subterm or a ratio, if fewer variables then remain in the goal."""
    inner = [a.args[0] for a in goal.atoms if a.op in ("exp", "ln", "base", "abs")]
    names = sorted(goal.f.free)
    candidates = [primitive(u - u.offset)[1] for u in inner] + [
        total(a.args[0] * q for a, q in m) for m in collect(goal.f, lambda a: a.op == "exp")
    ]
    candidates += [variable(x) * raised(variable(y), -1) for x, y in permutations(names, 2)]
    new, found = goal.fresh("uvw"), 0
    for u in dict.fromkeys(candidates):
        equation = Fact(variable(new) - u, NULL)
        for old in sorted(u.free) if len(u.free) > 1 else ():
            signs = goal.ctx.signs(u)
            ctx = goal.ctx.given(*[Fact(variable(new), signs)] * (signs in (POSITIVE, NONNEGATIVE)))
            if solved := solve(ctx, equation, old):
                _, factors = factor(substitute(ctx, goal.f, {old: solved.value}))
                if len(frozenset().union(*(p.free for p, _ in factors if not p.atom))) < len(names):
                    for move in goal.attempt(step("change", term=u, variable=new, old=old)):
                        yield move
                        found += 1
                    break
        if found > 1:
            return


def contrapose(goal: Goal) -> Iterator[Move]:
    """Refute a fact that is harder than the goal."""
    facts = sorted(enumerate(goal.ctx.facts), key=lambda pair: -len(pair[1].term.text))
    for i, fact in facts:
        if not goal.points or any(a.free and a.op != "variable" for a in fact.term.atoms):
            yield from goal.attempt(step("contrapose", which=i))


def invert(goal: Goal) -> Iterator[Move]:
    """The goal bounds a variable that a fact, such as m <= a·ln(m) + b, cannot be solved for."""
    for x in sorted(goal.f.free):
        unsolved = [fact for fact in range_of(goal.ctx, x).unsolved if not fact.signs & NEGATIVE]
        plain = all(a.op == "variable" for a in goal.atoms if x in a.free)
        if len(unsolved) == 1 and plain and solve(goal.ctx, goal.s.goal, x):
            yield from goal.attempt(step("contrapose", which=goal.ctx.facts.index(unsolved[0])))
            return


def round_up(goal: Goal) -> Iterator[Move]:
    """An integer above -1 is nonnegative."""
    if (
        goal.signs == NONNEGATIVE
        and all(a.op == "variable" for a in goal.atoms)
        and goal.ctx.is_integer(goal.f)
        and any(not goal.ctx.is_integer(fact.term) for fact in goal.ctx.facts)
    ):
        yield from goal.attempt(about("have", Fact(goal.f + 1, POSITIVE)))


def absurd(goal: Goal) -> Iterator[Move]:
    """No sample point satisfies the facts, so they may contradict each other."""
    if goal.s.goal != FALSE:
        yield from goal.attempt(about("have", FALSE))


def both_ways(goal: Goal) -> Iterator[Move]:
    yield from goal.attempt(step("sandwich"))


def one_way(goal: Goal) -> Iterator[Move]:
    if sign := goal.sign(goal.f):
        yield from goal.attempt(about("have", Fact(goal.f * sign, POSITIVE)))
    for p, _ in factor(goal.f)[1]:
        if goal.ctx.signs(p) & NULL and primitive(p)[1] != goal.f:
            yield from goal.attempt(about("have", Fact(p, NONZERO)))
            return


def by_contradiction(goal: Goal) -> Iterator[Move]:
    for fact in goal.ctx.facts:
        if fact.signs == NONZERO:
            yield from goal.attempt(about("split", Fact(fact.term, POSITIVE)))
    yield from goal.attempt(about("split", Fact(goal.f, NULL)))
