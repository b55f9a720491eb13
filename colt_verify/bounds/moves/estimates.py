"""Moves that bound a root, a logarithm, an exponential or a factorial, from the table of lemmas."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, islice, permutations, product

from colt_verify.bounds.goal import Goal, Move, about, step
from colt_verify.bounds.moves.algebra import quotient, root_terms
from colt_verify.bounds.readable import text
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import ONE, Expr, by_variables, collect, magnitude, single, total
from colt_verify.checker.bound.factoring import primitive
from colt_verify.checker.bound.intervals import NONNEGATIVE, NULL, POSITIVE
from colt_verify.checker.bound.lemmas import LEMMAS, statement_of
from colt_verify.checker.bound.normal import binomial, exp, power, substitute
from colt_verify.checker.bound.rules.algebra import instance
from colt_verify.formulas.syntax import conjuncts


def use_lemma(goal: Goal, name: str, times: Expr, **at: Expr) -> Iterator[Move]:
    """The move, if the lemma applies and what remains of the goal is plausible."""
    statement = statement_of(name)
    conditions = (
        instance(goal.ctx, part, at) for assumption in statement.assumptions for part in conjuncts(assumption)
    )
    if all(goal.plausible(*fact) for fact in conditions):
        known = instance(goal.ctx, statement.claim, at)
        if goal.plausible(goal.f - times * known.term, goal.signs | NULL):
            arguments = {"name": name, "times": times, "at": {x: text(u) for x, u in at.items()}}
            strictly = (True, False) if known.signs == goal.signs == POSITIVE else (False,)
            yield from goal.first(*([step("lemma", **arguments, strict=strict)] for strict in strictly))


def _bound(goal: Goal, function: str, coefficient: Expr, x: Expr) -> Iterator[Move]:
    """The weakest bound on function(x) that will do."""
    if sign := goal.sign(coefficient):
        side = "above" if sign > 0 else "below"
        names = [name for name in LEMMAS if name.startswith(f"{function} ") and side in name]
        names = [name for name in names if "strictly" not in name or goal.signs == POSITIVE]
        yield from islice(
            (move for name in names for move in use_lemma(goal, name, coefficient * sign, x=x)), 1
        )


def shares(goal: Goal) -> Iterator[Move]:
    """A sum of roots is at most a budget: each is at most its share, or their squares add up to little."""
    roots = [u for u in root_terms(goal) if goal.sign(u) < 0]
    rest = [Expr([term]) for term in (goal.f - total(roots)).terms]
    budget = total(u for u in rest if goal.sign(u) > 0)
    costs = [-u for u in (*roots, goal.f - total(roots) - budget) if u]
    if not (roots and len(costs) > 1 and budget and goal.plausible(budget, POSITIVE)):
        return
    first, others = (
        max((float(point(u) / point(budget)) for point in goal.points), default=1)
        for u in (costs[0], total(costs[1:]))
    )
    fair = [Fraction(k, n) for n in (2, 3, 4, 5, 10, 20) for k in range(1, n)]
    if share := next((q for q in fair if first <= q + 1e-12 and others <= 1 - q + 1e-12), None):
        yield from goal.attempt(about("combine", Fact(budget * share - costs[0], NONNEGATIVE), times=ONE))
    else:
        gaps = [u - budget * Fraction(1, len(costs)) for u in costs]
        times = power(goal.ctx, budget, -1) * Fraction(len(costs), 2)
        yield from _without_squares(goal, goal.f, gaps, times)


def _without_squares(goal: Goal, f: Expr, gaps: list[Expr], times: Expr) -> Iterator[Move]:
    """Subtract times·gap² from f, of which the goal is a multiple, for each gap."""
    rest = partial(_without_squares, f=f - times * gaps[0] * gaps[0], gaps=gaps[1:], times=times)
    for move in use_lemma(goal, "square", times * quotient(goal, goal.f, f), x=gaps[0]):
        yield from goal.followed(move, rest) if gaps[1:] and move.parts else [move]


def logarithms(goal: Goal) -> Iterator[Move]:
    """Logarithms with proportional coefficients are bounded together, as the logarithm of a product."""
    linear = {
        m[0][0]: c
        for m, c in collect(goal.f, lambda a: a.op == "ln" and a.free).items()
        if len(m) == 1 and m[0][1] == 1
    }
    constants = {
        m[0][0]: c for m, c in collect(goal.f, lambda a: a.op == "ln").items() if len(m) == 1 and m[0][1] == 1
    }
    groups: dict[Expr, list[Expr]] = {}
    for a, c in (constants | linear).items():
        k, p = primitive(c)
        groups.setdefault(p, []).append(single(a) * k)
    candidates = []
    for p, logs in groups.items():
        subsets = [logs, [u for u in logs if u.free], *combinations(logs, 2), *combinations(logs, 1)]
        for u in dict.fromkeys(total(subset) for subset in subsets):
            if u.free:
                k = min((c for m, c in u.terms if m[0][0].free), key=magnitude)
                candidates.append((p * k, exp(goal.ctx, u * (1 / Fraction(k)))))
    for a, c in linear.items():  # the tangents that cancel all, or half, of a linear term
        if (y := a.args[0].atom) and (slope := by_variables(goal.f, y.free).get(((y, 1),))):
            candidates += [
                (c, -quotient(goal, slope, c) * a.args[0] * share) for share in (1, Fraction(1, 2))
            ]
    modest = [
        (c, x)
        for c, x in candidates
        if len(x.text) < 600 and all(magnitude(q) < 5 for m, _ in x.terms for _, q in m)
    ]
    for c, x in list(dict.fromkeys(modest))[:12]:
        yield from _bound(goal, "ln", c, x)


def exponentials(goal: Goal) -> Iterator[Move]:
    for m, c in collect(goal.f, lambda a: a.op == "exp" and a.free).items():
        if m:
            yield from _bound(goal, "exp", c, total(a.args[0] * q for a, q in m))


def binomials(goal: Goal) -> Iterator[Move]:
    """A binomial coefficient is one term of the binomial theorem."""
    for m, c in collect(goal.f, lambda a: a.op == "factorial").items():
        above, below = ([a.args[0] for a, q in m for _ in range(int(q) * sign)] for sign in (1, -1))
        for n, k in product(above, sorted(below, key=lambda u: len(u.text))):
            if any((n - k - j).rational is not None for j in below):
                times = -quotient(goal, Expr([(m, 1)]) * c, binomial(goal.ctx, n, k))
                weights = [ONE, quotient(goal, k, n), quotient(goal, k, n - k), quotient(goal, ONE, n)]
                if k.atom:  # the ratio of a binomial distribution
                    odds = quotient(goal, substitute(goal.ctx, times, {k.atom: k + 1}), times)
                    weights = [odds] * odds.free.isdisjoint(k.free) + weights
                for t in dict.fromkeys(weights) if goal.sign(times) > 0 else ():
                    yield from use_lemma(goal, "one binomial term", times, n=n, k=k, t=t)
                return


def factorials(goal: Goal) -> Iterator[Move]:
    """Bound the logarithms of factorials: a quotient of two or three together, and one by the weakest
    bound that will do. Stirling's formula is always tried, since it loses least.
    """
    logs = {
        m[0][0].args[0].atoms[0].args[0]: c
        for m, c in collect(goal.f, lambda a: a.op == "ln" and a.free and _is_factorial(a.args[0])).items()
        if len(m) == 1 and m[0][1] == 1
    }
    crude: list[Iterator[Move]] = []
    for (n, c), (rest, d) in permutations(logs.items(), 2):
        if c == -d and goal.plausible(n - rest, NONNEGATIVE) and (sign := goal.sign(c)):
            names = ["falling factorial, upper"] if sign < 0 else ["falling factorial, lower"]
            names += ["binomial above (n/k)^k"] * (sign > 0 and n - rest in logs)
            crude += [use_lemma(goal, name, c * sign, n=n, k=n - rest) for name in names[::-1]]
    for n, c in logs.items():
        names = [name for name in LEMMAS if name.startswith("factorial above")]
        crude += [use_lemma(goal, name, c, n=n) for name in names if goal.sign(c) > 0]
    yield from islice(chain(*crude), 1)
    for n, c in logs.items():
        if sign := goal.sign(c):
            if goal.plausible(n - 1, NONNEGATIVE):
                yield from use_lemma(goal, f"Stirling, {'lower' if sign > 0 else 'upper'}", c * sign, n=n)
            else:
                yield from goal.given(Fact(n - 1, NONNEGATIVE), factorials)
            return


def _is_factorial(u: Expr) -> bool:
    return u.atom is not None and u.atom.op == "factorial"
