"""The tightest interval."""

import z3
from z3 import And, Exists, ForAll, Implies, Not, Or

from colt_verify import AllOf, Bound, Claim, Corroborated, FailureBound, Using, Valid
from colt_verify.learners import Interval, LearningCurve, SampledTask, Task, tightest_interval, uniform
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import INDEX, vectors

from ..common.sample_size import RANGES, SMALL


def interval_errs_in_strips() -> Implication:
    (drawn,), (a, b, low, high, left, right, x) = vectors("drawn"), z3.Reals("a b low high left right x")
    c, h = Interval(a, b), Interval(low, high)
    tightest = [ForAll([INDEX], h(drawn)), Exists([INDEX], drawn == low), Exists([INDEX], drawn == high)]
    both_hit = And(Exists([INDEX], drawn <= left), Exists([INDEX], drawn >= right))
    return [ForAll([INDEX], c(drawn)), *tightest], And(
        Implies(h(x), c(x)), Implies(And(both_hit, c(x), Not(h(x))), Or(x < left, x > right))
    )


def interval(examples: str) -> Check:
    exact = "(1-eps)^m + m*eps*(1-eps)^(m-1)"
    upper = Using(
        ["independence", "the union bound"],
        "Take the shortest closed strip of mass at least ε/2 at each end of the target. Without their inner "
        "ends the two weigh at most ε, and the sample misses each with probability at most (1 − ε/2)^m.",
        AllOf(
            Valid(
                interval_errs_in_strips,
                scope="the tightest interval errs only on positives in the two strips",
            ),
            Bound("2*(1-eps/2)^m <= delta", assume=[*RANGES, f"m >= {examples}"], integers="m"),
        ),
    )
    tail = "sum(binomial(m, j)*eps^j*(1-eps)^(m-j), j, 0, 1)"
    lower = Using(
        ["exchangeability of spacings", "independence"],
        "Without atoms the error is the first spacing plus the last, which is distributed as the first two. "
        "Those exceed ε iff at most one example falls in the lowest ε of the mass.",
        AllOf(
            Bound(f"{tail} == {exact}", assume=["0 < eps < 1", "m >= 1"], integers="m"),
            Bound(f"{exact} > 1/2", assume=["0 < eps < 1", "1 <= m <= 1/(2*eps)"], integers="m"),
        ),
    )
    six_points = Task(Interval(0, 5), uniform(range(6)))
    test = FailureBound(tightest_interval, six_points, examples, depends_on="set", values=SMALL)
    return Corroborated(AllOf(upper, lower), test)


CLAIMS = [
    Claim(
        "pac.interval",
        r"From $m \ge (2/\epsilon)\ln(2/\delta)$ positive examples, the tightest interval has no false "
        r"positives and fails with probability at most $2(1-\epsilon/2)^m \le \delta$. Without atoms that "
        r"probability is exactly $(1-\epsilon)^m + m\epsilon(1-\epsilon)^{m-1}$, so on the order of "
        r"$1/\epsilon$ examples are needed.",
        interval("(2/eps)*ln(2/delta)"),
        source="CS228 Thm 2.2",
        expected="proved",
        near_miss=interval("(1/(2*eps))*ln(1/delta)"),
        picture=LearningCurve(
            tightest_interval,
            SampledTask(lambda rng: (rng.random(), True), lambda h: 1 - (h.high - h.low)),
            "(2/m)*ln(2/delta)",
            sizes=[10, 15, 20, 30, 40, 60, 80, 120, 160],
        ),
    ),
]
