"""The door to CaDiCaL. A literal is a nonzero integer, and a model is the set of its true variables."""

import time
from collections.abc import Generator, Iterable, Sequence
from typing import Self

from pysat.solvers import Cadical195

from colt_verify.deadline import NEVER, Deadline

TRUST = "CaDiCaL's unsat"

Clauses = Iterable[Sequence[int]]


class Solver:
    """An incremental solver, to be used in a `with` block.

    If clauses will be added after a `solve`, a proof needs `growing`: otherwise CaDiCaL would bring back
    clauses that its proof has deleted.
    """

    def __init__(self, clauses: Clauses = (), *, proof: bool = False, growing: bool = False) -> None:
        self._solver = Cadical195(with_proof=proof)
        self._slice = 2000  # CaDiCaL cannot be interrupted, so it runs in slices of conflicts
        if growing:
            self._solver.configure({"elim": 0, "decompose": 0})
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
        while (status := self.advance(deadline, assumptions)) is None:
            pass
        return self.model() if status else None

    def steps(self, deadline: Deadline, assumptions: Sequence[int] = ()) -> Generator[int, None, bool]:
        """Is there a model? Meanwhile yields the work done, in about microseconds."""
        status = None
        while status is None:
            before = self._work()
            status = self.advance(deadline, assumptions)
            yield self._work() - before
        return status

    def advance(self, deadline: Deadline = NEVER, assumptions: Sequence[int] = ()) -> bool | None:
        """Search for a short while. Is there a model? None if that is still open."""
        deadline.check()
        began = time.monotonic()
        status = self.within(self._slice, assumptions)
        if status is None:
            seconds, allowed = time.monotonic() - began, min(2, deadline.left / 4)
            if 2 * seconds < allowed:
                self._slice *= 2
            elif seconds > 2 * allowed:
                self._slice = max(500, self._slice // 2)
        return status

    def within(self, conflicts: int, assumptions: Sequence[int] = ()) -> bool | None:
        """Is there a model? None if that takes more conflicts."""
        self._solver.conf_budget(conflicts)
        status: bool | None = self._solver.solve_limited(assumptions=list(assumptions))
        return status

    def model(self) -> frozenset[int]:
        return frozenset(v for v in self._solver.get_model() if v > 0)

    def core(self) -> list[int]:
        """Those of the last assumptions that ruled out every model."""
        return list(self._solver.get_core() or ())

    def _work(self) -> int:
        counts = self._solver.accum_stats()
        return int(counts["propagations"] // 8 + 25 * counts["conflicts"])

    @property
    def conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def proof(self) -> list[str]:
        """The lines of a DRAT refutation, after `solve` gave None."""
        return list(self._solver.get_proof())


def solve(clauses: Clauses, deadline: Deadline = NEVER) -> frozenset[int] | None:
    with Solver(clauses) as solver:
        return solver.solve(deadline)


def conflicts_needed(clauses: Clauses, cap: int) -> int:
    """A repeatable measure of hardness: the conflicts of one uninterrupted run, up to the cap."""
    with Solver(clauses) as solver:
        solver.within(cap)
        return min(cap, solver.conflicts)
