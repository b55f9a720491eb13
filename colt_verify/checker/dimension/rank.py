"""Upper bounds for real classes by linear algebra.

Expand each comparison as f(x, θ) = g(x) + Σ c_i(θ)·φ_i(x). By Dudley's theorem the rank of the φ_i bounds
its VC dimension, and the Sauer–Shelah lemma bounds the labelings of a combination of comparisons.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import count, islice
from math import comb, prod

from flint import fmpq, fmpq_mat

from colt_verify.checker.dimension.encoding import INCREASING, some_points, spelled_out
from colt_verify.checker.dimension.lifting import MOST_PRODUCTS, NotLinear, Polynomial, expanded, uses
from colt_verify.concepts.shapes import RealClass
from colt_verify.deadline import Deadline
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.syntax import CONNECTIVES, Apply, Node, Number, apply, number
from colt_verify.solvers import smt

DUDLEY, SAUER = "Dudley's theorem", "the Sauer–Shelah lemma"
MOST_COMPARISONS = 256


def rank_bound(cls: RealClass) -> tuple[int, str, tuple[str, ...]] | None:
    """The bound, its reason, and the theorems that it uses."""
    cases = (atom for whole in _comparisons(cls.formula) for atom in _by_cases(cls, whole))
    if len(atoms := list(islice(cases, MOST_COMPARISONS + 1))) > MOST_COMPARISONS:
        return None
    mixed = [atom for atom in dict.fromkeys(atoms) if uses(cls, atom) == (True, True)]
    switches = {atom for atom in atoms if uses(cls, atom) == (True, False)}
    try:
        ranks = [_rank(*_difference(cls, atom)) for atom in mixed]
    except NotLinear:
        return None
    if len(ranks) <= 1 and not switches:
        return _linear(sum(ranks))
    with suppress(NotLinear):
        return _linear(_rank(_difference(cls, _only_inequality(cls))[0], constant=True))
    for m in count(1):
        if prod(sum(comb(m, i) for i in range(rank + 1)) for rank in ranks) << len(switches) < 1 << m:
            break
    return (
        m - 1,
        f"the comparisons, linear after lifting, give {m} points fewer than 2^{m} labelings",
        (DUDLEY, SAUER),
    )


def _linear(rank: int) -> tuple[int, str, tuple[str, ...]]:
    return rank, f"the functions of the point that the parameters combine have rank {rank}", (DUDLEY,)


def leading_bound(
    cls: RealClass, monomial: tuple[str, ...], sign: int, deadline: Deadline
) -> tuple[int, str, tuple[str, ...]] | None:
    """If this monomial's coefficient has one sign in every nonempty concept, divide by it: it then joins g.
    A coefficient 0 can be raised a little, once the constant term has moved the boundary off the points.
    """
    if monomial not in leading_monomials(cls):
        return None
    polynomial = _difference(cls, _only_inequality(cls))[0]
    coefficient: Node = number(0)
    for (parameters, point), c in polynomial.items():
        if point == monomial:
            term: Node = number(sign * c)
            for factor in parameters:
                term = apply("*", term, parse_term(factor))
            coefficient = apply("+", coefficient, term)
    negative = apply("<", coefficient, number(0))
    if not some_points(replace(cls, formula=apply("and", cls.formula, negative)), 1, [1], deadline)[0].unsat:
        return None
    rank = _rank(polynomial, constant=True, fixed=True)
    why = (
        f"the coefficient of {'*'.join(monomial)} has one sign, and the other functions have rank {rank - 1}"
    )
    return rank - 1, why, (DUDLEY, smt.TRUST)


def leading_monomials(cls: RealClass) -> list[tuple[str, ...]]:
    """Those to try in `leading_bound`, the highest first."""
    try:
        polynomial = _difference(cls, _only_inequality(cls))[0]
    except NotLinear:
        return []
    return sorted({point for (_, point), c in polynomial.items() if point and c}, key=lambda x: (-len(x), x))


def _comparisons(node: Node) -> Iterator[Apply]:
    assert isinstance(node, Apply)
    if node.op in CONNECTIVES:
        for arg in node.args:
            yield from _comparisons(arg)
    else:
        yield node


def _by_cases(cls: RealClass, atom: Apply) -> Iterator[Apply]:
    """Comparisons that decide this one, in which no abs, min, max or if mixes parameters with the point."""
    if (split := _branches(cls, atom)) is None:
        yield atom
        return
    for part in split:
        for smaller in _comparisons(part):
            yield from _by_cases(cls, smaller)


def _branches(cls: RealClass, node: Node) -> tuple[Node, Node, Node] | None:
    """A condition, and what the node is where that holds, and where it fails."""
    node = spelled_out(node)
    if not isinstance(node, Apply) or uses(cls, node) != (True, True):
        return None
    match node:
        case Apply("if", (condition, a, b)):
            return condition, a, b
        case Apply("abs", (a,)):
            return apply(">=", a, number(0)), a, apply("neg", a)
        case Apply("min" | "max" as op, (a, *rest)):
            b = Apply(op, tuple(rest)) if rest[1:] else rest[0]
            return apply("<=" if op == "min" else ">=", a, b), a, b
    for i, arg in enumerate(node.args):
        if split := _branches(cls, arg):
            a, b = (Apply(node.op, (*node.args[:i], part, *node.args[i + 1 :])) for part in split[1:])
            return split[0], a, b
    return None


def _only_inequality(cls: RealClass) -> Apply:
    """The one comparison that mentions the point. The others add only the constant concepts."""
    atoms = [atom for atom in _comparisons(cls.formula) if uses(cls, atom)[1]]
    if len(atoms) != 1 or atoms[0].op in ("==", "!="):
        raise NotLinear
    return atoms[0]


def _difference(cls: RealClass, comparison: Apply) -> tuple[Polynomial, bool]:
    """What is compared with 0, and whether a free constant must be added to it.
    With F strictly monotone and t free of the point, F(u) compares with t as u does with some constant.
    """
    left, right = sorted(comparison.args, key=lambda side: not uses(cls, side)[1])
    constant = False
    while not uses(cls, right)[1] and (inner := _under_monotone(left)):
        left, right, constant = inner, number(0), True
    return expanded(cls, Apply("-", (left, right))), constant


def _under_monotone(node: Node) -> Node | None:
    match node:
        case Apply(op, (u,)) if op in INCREASING:
            return u
        case Apply("/", (Number(k), Apply("+", terms))) if k:  # the logistic function
            match terms:
                case (Number(c), Apply("exp", (u,))) | (Apply("exp", (u,)), Number(c)) if c >= 0:
                    return u
    return None


def _rank(polynomial: Polynomial, constant: bool, fixed: bool = False) -> int:
    """Of the φ_i, with the function 1 if `constant`, and with g if `fixed`."""
    functions: dict[tuple[str, ...], dict[tuple[str, ...], Fraction]] = defaultdict(dict)
    for (parameters, point), coefficient in polynomial.items():
        if (parameters or fixed) and coefficient:
            functions[parameters][point] = coefficient
    rows = list(functions.values())
    if constant:
        rows.append({(): Fraction(1)})
    columns = list({point for row in rows for point in row})
    if len(rows) * len(columns) > 50 * MOST_PRODUCTS:
        raise NotLinear
    entries = [fmpq(*row.get(point, 0).as_integer_ratio()) for row in rows for point in columns]
    return int(fmpq_mat(len(rows), len(columns), entries).rank())
