"""A term as a polynomial in the point and the parameters. A part that is not polynomial, in the point alone
or the parameters alone, counts as one more variable.
"""

from collections import defaultdict
from fractions import Fraction
from functools import reduce
from itertools import product

from colt_verify.checker.dimension.encoding import MOST_FACTORS, spelled_out
from colt_verify.concepts.shapes import RealClass
from colt_verify.formulas.printer import show
from colt_verify.formulas.syntax import Apply, Node, Number, number, variables

MOST_PRODUCTS = 20_000

Monomial = tuple[tuple[str, ...], tuple[str, ...]]  # its sorted factors in the parameters, and in the point
Polynomial = dict[Monomial, Fraction]


class NotLinear(Exception):
    pass


def uses(cls: RealClass, node: Node) -> tuple[bool, bool]:
    """Does it mention a parameter? A coordinate?"""
    names = set(variables(node))
    return bool(names - set(cls.point)), bool(names & set(cls.point))


def expanded(cls: RealClass, node: Node) -> Polynomial:
    match spelled_out(node):
        case Number(value):
            return {((), ()): value}
        case Apply("neg", (a,)):
            return {monomial: -c for monomial, c in expanded(cls, a).items()}
        case Apply("-", (a, b)):
            return expanded(cls, Apply("+", (a, Apply("neg", (b,)))))
        case Apply("+", args):
            total: Polynomial = defaultdict(Fraction)
            for arg in args:
                for monomial, c in expanded(cls, arg).items():
                    total[monomial] += c
            return total
        case Apply("*", args):
            return reduce(_times, (expanded(cls, arg) for arg in args))
        case Apply("^", (a, Number(k))) if k % 1 == 0 < k <= MOST_FACTORS:
            return reduce(_times, [expanded(cls, a)] * int(k))
        case Apply("/", (a, Number(value))) if value:
            return _times(expanded(cls, a), {((), ()): 1 / value})
        case Apply("/", (a, b)) if a != number(1):
            return _times(expanded(cls, a), expanded(cls, Apply("/", (number(1), b))))
    parameter, coordinate = uses(cls, node)
    if parameter and coordinate:
        raise NotLinear
    return {((show(node),), ()) if parameter else ((), (show(node),)): Fraction(1)}


def _times(p: Polynomial, q: Polynomial) -> Polynomial:
    if len(p) * len(q) > MOST_PRODUCTS or any(len(a) + len(b) > 4 * MOST_FACTORS for a, b in p):
        raise NotLinear
    result: Polynomial = defaultdict(Fraction)
    for ((a, x), c), ((b, y), d) in product(p.items(), q.items()):
        result[tuple(sorted(a + b)), tuple(sorted(x + y))] += c * d
    return result
