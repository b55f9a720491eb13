"""Points of the cube as Z3 sets, for proofs in every dimension."""

import z3
from z3 import And

from colt_verify.solvers.smt import Expr

BOOL = z3.BoolSort()
VARIABLE, PART, LITERAL = map(z3.DeclareSort, ("Variable", "Part", "Literal"))
POINT = z3.SetSort(VARIABLE)
NONE, ALL = z3.EmptySet(VARIABLE), z3.FullSet(VARIABLE)


def satisfies(x: Expr, plain: Expr, negated: Expr) -> Expr:
    """Is the term with these plain and negated variables true at x?"""
    return And(z3.IsSubset(plain, x), z3.SetIntersect(negated, x) == NONE)
