"""One door to all the solvers."""

from typing import Any

from colt_verify.concepts.samples import Sample
from colt_verify.consistency.dnf import solve_dnf
from colt_verify.consistency.solution import Solution
from colt_verify.deadline import Deadline
from colt_verify.formats.tables import read_table


def solve(problem: str, data: Any, *, size: int | None = None, timeout: float | None = 600) -> Solution[Any]:
    sample = data if isinstance(data, Sample) else read_table(data)
    return solve_dnf(sample, size, Deadline.after(timeout))
