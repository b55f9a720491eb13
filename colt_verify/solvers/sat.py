"""The door to CaDiCaL. A literal is a nonzero integer, and a model is the set of its true variables."""

import time
from collections.abc import Iterable, Sequence
from typing import Self

from pysat.solvers import Cadical195

from colt_verify.deadline import NEVER, Deadline

TRUST = "CaDiCaL's unsat"

Clauses = Iterable[Sequence[int]]


class Solver:
    """An incremental solver, to be used in a `with` block."""

    def __init__(self, clauses: Clauses = (), *, proof: bool = False) -> None:
        self._solver = Cadical195(with_proof=proof)
        self.add(clauses)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def add(self, clauses: Clauses) -> None:
        for clause in clauses:
            self._solver.add_clause(clause)

    def solve(self, deadline: Deadline = NEVER, assumptions: Sequence[int] = ()) -> frozenset[int] | None:
        """A model, or None if there is none. Raises `OutOfTime`."""
        conflicts = 2000  # CaDiCaL cannot be interrupted, so it runs in slices of conflicts
        while True:
            deadline.check()
            began = time.monotonic()
            self._solver.conf_budget(conflicts)
            status = self._solver.solve_limited(assumptions=list(assumptions))
            if status is not None:
                return frozenset(v for v in self._solver.get_model() if v > 0) if status else None
            if time.monotonic() - began < min(1, deadline.left / 8):
                conflicts *= 2

    @property
    def conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def proof(self) -> list[str]:
        """The lines of a DRAT refutation, after `solve` gave None."""
        return list(self._solver.get_proof())


def solve(clauses: Clauses, deadline: Deadline = NEVER) -> frozenset[int] | None:
    with Solver(clauses) as solver:
        return solver.solve(deadline)
