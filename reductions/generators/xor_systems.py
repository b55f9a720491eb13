"""Sparse linear systems over GF(2): the same shape for both answers, and hard for resolution."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

from .shuffling import permutation

CONTRADICTION = "in which every variable occurs four times while the right-hand sides sum to one"


@dataclass(frozen=True)
class Equation:
    variables: tuple[int, ...]  # from 1
    odd: bool

    def clauses(self) -> Iterator[list[int]]:
        """One against each assignment with the wrong sum."""
        for values in product((0, 1), repeat=len(self.variables)):
            if sum(values) % 2 != self.odd:
                yield [-v if value else v for v, value in zip(self.variables, values, strict=True)]


def xor_formula(n: int, satisfiable: bool, rng: Random) -> tuple[list[list[int]], set[int]]:
    """The clauses of n equations on four of n variables each, and the literals of a planted assignment.

    Every variable is in four equations, so these sum to 0 = 0. For an unsatisfiable system, one
    right-hand side is flipped: then they sum to 0 = 1, and the assignment falsifies one clause.
    """
    while True:
        slots = [slot % n + 1 for slot in permutation(4 * n, rng)]
        scopes = [tuple(slots[i::n]) for i in range(n)]
        if all(len(set(scope)) == 4 for scope in scopes):
            break
    planted = {rng.choice((v, -v)) for v in range(1, n + 1)}
    flipped = None if satisfiable else rng.randrange(n)
    equations = (
        Equation(scope, (sum(v in planted for v in scope) + (i == flipped)) % 2 == 1)
        for i, scope in enumerate(scopes)
    )
    return [clause for equation in equations for clause in equation.clauses()], planted
