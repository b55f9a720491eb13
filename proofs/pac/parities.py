"""Parities, by Gaussian elimination."""

from collections.abc import Callable

from colt_verify import AllOf, Claim, Exhaustive
from colt_verify.concepts.boolean import Parity
from colt_verify.concepts.samples import Sample, consistent
from colt_verify.learners import LearningCurve, Task, solve_parity, uniform
from colt_verify.suite.claim import Check

from ..common.cube import every_sample, tables
from ..common.sample_size import enough


def parity(solve: Callable[[Sample], Parity | None]) -> Check:
    return AllOf(
        Exhaustive(
            lambda n: every_sample(tables(map(Parity, range(1 << n)), n), n),
            lambda sample, exists: consistent(h, sample) if (h := solve(sample)) else not exists,
            sizes=range(1, 4),
            scope="elimination finds a consistent parity if there is one, for every sample on up to {n} "
            "variables",
        ),
        enough("(n*ln(2) + ln(1/delta))/eps", "2^n", "n >= 1", integers="n"),
    )


def from_positives(sample: Sample) -> Parity | None:
    return solve_parity(Sample.of(sample.n, ((x, True) for x in sample.positives)))


CLAIMS = [
    Claim(
        "pac.parity",
        r"Gaussian elimination over GF(2) finds a consistent parity, so $(n\ln 2 + \ln(1/\delta))/\epsilon$ "
        "examples suffice.",
        parity(solve_parity),
        source="CS228 §14.1",
        expected="checked",
        near_miss=parity(from_positives),
        picture=LearningCurve(
            solve_parity,
            Task(Parity(0b101101), uniform(range(64)), 6),
            "(6*ln(2) + ln(1/delta))/m",
            sizes=range(4, 21, 2),
            trials=100,
        ),
    ),
]
