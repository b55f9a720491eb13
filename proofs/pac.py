"""The PAC model and its first learners."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement

from colt_verify.concepts.boolean import DNF, terms
from colt_verify.concepts.samples import Hypothesis, Sample, consistent, ones
from colt_verify.learners.elimination import eliminate_clauses
from colt_verify.suite.checks import Case, Exhaustive
from colt_verify.suite.claim import Claim


def samples_of_two_term_dnfs(n: int) -> Iterator[Case]:
    targets = map(DNF, combinations_with_replacement(terms(n), 2))
    subsets = range(1 << (1 << n))
    for sample in dict.fromkeys(
        Sample.of(n, ((x, c(x)) for x in ones(seen))) for c in targets for seen in subsets
    ):
        yield {"sample": sample}


def fits(learner: Callable[[Sample], Hypothesis]) -> Exhaustive:
    return Exhaustive(
        samples_of_two_term_dnfs,
        lambda sample: consistent(learner(sample), sample),
        sizes=range(1, 4),
        scope="every sample of a 2-term DNF on up to {n} variables",
    )


CLAIMS = [
    Claim(
        "pac.k-term-by-cnf",
        "Clause elimination finds a $k$-CNF consistent with any sample of a $k$-term DNF.",
        fits(partial(eliminate_clauses, k=2)),
        source="CS228 Prop 4.1; Kearns",
        expected="checked",
        near_miss=fits(partial(eliminate_clauses, k=1)),
    ),
]
