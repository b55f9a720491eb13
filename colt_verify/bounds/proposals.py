"""Guessing antiderivatives and antidifferences. The rule that uses a guess proves what it needs of it."""

from collections.abc import Callable

from colt_verify.checker.bound.calculus import derivative
from colt_verify.checker.bound.context import Context
from colt_verify.checker.bound.expressions import ONE, ZERO, Expr, all_atoms, collect, raised, total, variable
from colt_verify.checker.bound.factoring import factor, unfactored
from colt_verify.checker.bound.normal import ln, power, substitute

MAX_PARTS = 7  # rounds of integration or summation by parts
MAX_LENGTH = 600  # of what is left after a round; a term that grows is not converging


def antiderivative(ctx: Context, term: Expr, i: str) -> Expr | None:
    return _inverse(ctx, lambda u: derivative(u, i), term, i, MAX_PARTS)


def antidifference(ctx: Context, term: Expr, i: str) -> Expr | None:
    """F with F(i + 1) - F(i) = term."""
    return _inverse(ctx, lambda u: substitute(ctx, u, {i: variable(i) + 1}) - u, term, i, MAX_PARTS)


def _inverse(ctx: Context, operator: Callable[[Expr], Expr], f: Expr, i: str, depth: int) -> Expr | None:
    """Try the term times a simple factor; if its image is a multiple of the term plus lower terms, go on."""
    if not f or not depth or len(f.text) > MAX_LENGTH:
        return None if f else ZERO
    groups = collect(f, lambda a: i in a.free)
    m = max(groups, key=lambda m: sum(q for a, q in m if a.op in ("variable", "ln")))
    lead = Expr([(m, 1)])
    inner = [a.args[0] for a in all_atoms(f) if a.op in ("base", "ln") and i in a.free]
    exponents = [k for a in f.atoms if a.op == "exp" for k, _ in a.args[0].terms]
    roots = [q for k in exponents for a, q in k if a == i and q < 1]
    linear = list(dict.fromkeys([*inner, *(raised(variable(i), 1 - q) for q in roots), variable(i)]))
    multipliers = [ONE, *linear, *(v * ln(ctx, v) for v in linear)]
    for term in (f, lead):
        for v in multipliers:
            guess = unfactored(*factor(term * v))
            ratio = unfactored(*factor(operator(guess) * power(ctx, term, -1)))
            if ratio and i not in ratio.free:
                part = guess * power(ctx, ratio, -1) * (ONE if term is f else groups[m])
                rest = ZERO if term is f else _inverse(ctx, operator, f - lead * groups[m], i, depth - 1)
                return None if rest is None else part + rest
    for v in multipliers[: 1 + len(linear)]:
        image = operator(lead * v)
        if len(image.text) < 4 * MAX_LENGTH and (c := collect(image, lambda a: i in a.free).get(m)):
            share = groups[m] * power(ctx, c, -1)
            left = total(
                Expr([(k, 1)]) * unfactored(*factor(u))
                for k, u in collect(f - image * share, lambda a: i in a.free).items()
            )
            rest = _inverse(ctx, operator, left, i, depth - 1)
            return None if rest is None else lead * v * share + rest
    return None
