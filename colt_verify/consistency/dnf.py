"""The fewest terms of a consistent DNF."""

import math
from itertools import count

from colt_verify.concepts.boolean import DNF
from colt_verify.concepts.samples import Sample
from colt_verify.consistency import textbook
from colt_verify.consistency.solution import Solution
from colt_verify.deadline import NEVER, Deadline, OutOfTime
from colt_verify.solvers import sat


def solve_dnf(
    sample: Sample, size: int | None = None, deadline: Deadline = NEVER, *, certify: bool = False
) -> Solution[DNF]:
    if set(sample.positives) & set(sample.negatives):
        return Solution("DNF", "terms", math.inf, math.inf, size=size)
    for k in count():
        if size is not None and k > size:
            break
        try:
            model = sat.solve(textbook.encode(sample, k), deadline)
        except OutOfTime:
            break
        if model is not None:
            h = textbook.decode(model, sample.n, k)
            return Solution("DNF", "terms", k, k, h, h.show(sample.names), size, trusts=(sat.TRUST,))
    return Solution("DNF", "terms", k, None, size=size, trusts=(sat.TRUST,))
