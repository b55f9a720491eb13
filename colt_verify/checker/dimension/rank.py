"""Upper bounds for real classes by linear algebra.

Expand each comparison as f(x, θ) = g(x) + Σ c_i(θ)·φ_i(x). By Dudley's theorem the rank of the φ_i bounds
its VC dimension, and the Sauer–Shelah lemma bounds the labelings of a combination of comparisons.
A term that is not polynomial, in the point alone or the parameters alone, counts as one more variable.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import count, product
from math import comb, prod

from flint import fmpq, fmpq_mat

from colt_verify.checker.dimension.encoding import INCREASING, MOST_FACTORS, spelled_out
from colt_verify.concepts.shapes import RealClass
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import CONNECTIVES, Apply, Node, Number, conjuncts, number, variables

DUDLEY, SAUER = "Dudley's theorem", "the Sauer–Shelah lemma"
MOST_PRODUCTS = 20_000

Monomial = tuple[tuple[str, ...], tuple[str, ...]]  # its sorted factors in the parameters, and in the point
Polynomial = dict[Monomial, Fraction]


class _NotLinear(Exception):
    pass


def rank_bound(cls: RealClass) -> tuple[int, str, tuple[str, ...]] | None:
    """The bound, its reason, and the theorems that it uses."""
    atoms = list(_comparisons(cls.formula))
    mixed = [atom for atom in atoms if _uses(cls, atom) == (True, True)]
    switches = {atom for atom in atoms if _uses(cls, atom) == (True, False)}
    try:
        ranks = [_rank(cls, atom) for atom in dict.fromkeys(mixed)]
        if len(ranks) <= 1 and not switches:
            return _linear(sum(ranks))
        if len(mixed) == 1 and mixed[0].op not in ("==", "!=") and {*mixed, *switches} == set(atoms):
            # Conditions on the parameters add only the constant concepts, which a constant term gives too.
            return _linear(_rank(cls, mixed[0], constant=True))
    except _NotLinear:
        return None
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


def half_planes(cls: RealClass) -> int | None:
    """k, if the formula is a conjunction of k inequalities that are affine in a point of the plane."""
    parts, affine = conjuncts(cls.formula), {(), *((name,) for name in cls.point)}
    for part in parts:
        if len(cls.point) != 2 or not isinstance(part, Apply) or part.op not in ("<", "<=", ">", ">="):
            return None
        try:
            if any(point not in affine for _, point in _expanded(cls, Apply("-", part.args))):
                return None
        except _NotLinear:
            return None
    return len(parts)


def _comparisons(node: Node) -> Iterator[Apply]:
    assert isinstance(node, Apply)
    if node.op in CONNECTIVES:
        for arg in node.args:
            yield from _comparisons(arg)
    else:
        yield node


def _uses(cls: RealClass, node: Node) -> tuple[bool, bool]:
    """Does it mention a parameter? A coordinate?"""
    names = set(variables(node))
    return bool(names - set(cls.point)), bool(names & set(cls.point))


def _rank(cls: RealClass, comparison: Apply, constant: bool = False) -> int:
    left, right = sorted(comparison.args, key=lambda side: not _uses(cls, side)[1])
    # With F increasing and t free of the point, F(u) compares with t as u does with some constant.
    while isinstance(left, Apply) and left.op in INCREASING and not _uses(cls, right)[1]:
        left, right, constant = left.args[0], number(0), True
    functions: dict[tuple[str, ...], dict[tuple[str, ...], Fraction]] = defaultdict(dict)
    for (parameters, point), coefficient in _expanded(cls, Apply("-", (left, right))).items():
        if parameters and coefficient:
            functions[parameters][point] = coefficient
    rows = [*functions.values(), *([{(): Fraction(1)}] if constant else [])]
    columns = list({point for row in rows for point in row})
    if len(rows) * len(columns) > 50 * MOST_PRODUCTS:
        raise _NotLinear
    entries = [fmpq(*row.get(point, 0).as_integer_ratio()) for row in rows for point in columns]
    return int(fmpq_mat(len(rows), len(columns), entries).rank())


def _expanded(cls: RealClass, node: Node) -> Polynomial:
    match spelled_out(node):
        case Number(value):
            return {((), ()): value}
        case Apply("neg", (a,)):
            return {monomial: -c for monomial, c in _expanded(cls, a).items()}
        case Apply("-", (a, b)):
            return _expanded(cls, Apply("+", (a, Apply("neg", (b,)))))
        case Apply("+", args):
            total: Polynomial = defaultdict(Fraction)
            for arg in args:
                for monomial, c in _expanded(cls, arg).items():
                    total[monomial] += c
            return total
        case Apply("*", args):
            return reduce(_times, (_expanded(cls, arg) for arg in args))
        case Apply("^", (a, Number(k))) if k % 1 == 0 < k <= MOST_FACTORS:
            return reduce(_times, [_expanded(cls, a)] * int(k))
        case Apply("/", (a, Number(value))) if value:
            return _times(_expanded(cls, a), {((), ()): 1 / value})
        case Apply("/", (a, b)) if a != number(1):
            return _times(_expanded(cls, a), _expanded(cls, Apply("/", (number(1), b))))
    parameter, coordinate = _uses(cls, node)
    if parameter and coordinate:
        raise _NotLinear
    return {((show(node),), ()) if parameter else ((), (show(node),)): Fraction(1)}


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MOST_PRODUCTS or any(len(a) + len(b) > 4 * MOST_FACTORS for a, b in p):
        raise _NotLinear
    result: Polynomial = defaultdict(Fraction)
    for ((a, x), c), ((b, y), d) in product(p.items(), q.items()):
        result[tuple(sorted(a + b)), tuple(sorted(x + y))] += c * d
    return result
