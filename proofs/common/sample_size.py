"""The step from a count of hypotheses to a sample size."""

from colt_verify import AllOf, Bound, Using
from colt_verify.suite.claim import Check

SMALL = {"eps": ["1/10", "1/3"], "delta": ["1/20", "1/2"]}

RANGES = ["0 < eps < 1", "0 < delta < 1"]


def by_occam(*bounds: Check) -> Check:
    return Using(
        ["independence", "the union bound"],
        "A hypothesis with error at least ε fits m independent examples with probability at most (1 − "
        "ε)^m, so one of H such hypotheses does with probability at most H(1 − ε)^m.",
        AllOf(*bounds),
    )


def enough(examples: str, hypotheses: str, *assume: str, integers: str) -> Check:
    """So many examples make it unlikely that a bad one among so many hypotheses is consistent."""
    return by_occam(
        Bound(
            f"({hypotheses})*(1-eps)^m <= delta",
            assume=[*RANGES, *assume, f"m >= {examples}"],
            integers=f"m,{integers}",
        )
    )
