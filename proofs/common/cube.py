"""Small classes and samples over {0,1}^n, for exhaustive checks. A function is its truth table, as a mask."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from colt_verify import Exhaustive
from colt_verify.concepts.boolean import DNF, Term
from colt_verify.concepts.samples import Hypothesis, Sample, consistent, ones, truth_table
from colt_verify.concepts.truth_tables import Budget, decision_lists, k_cnf, k_dnf
from colt_verify.deadline import NEVER
from colt_verify.learners import Task, uniform
from colt_verify.suite.checks import Case

Tables = frozenset[int]


def everywhere(n: int) -> int:
    return (1 << (1 << n)) - 1


def tables(functions: Iterable[Hypothesis], n: int) -> Tables:
    return frozenset(truth_table(f, n) for f in functions)


@cache
def k_dnfs(n: int, k: int) -> Tables:
    return frozenset(k_dnf(Budget(1 << n, NEVER), n, k))


@cache
def k_cnfs(n: int, k: int) -> Tables:
    return frozenset(k_cnf(Budget(1 << n, NEVER), n, k))


@cache
def k_lists(n: int, k: int) -> Tables:
    return frozenset(decision_lists(Budget(1 << n, NEVER), n, k))


@cache
def monotone_dnfs(n: int) -> list[DNF]:
    """Every monotone function, by its prime implicants: an antichain of points."""
    antichains: list[tuple[int, ...]] = [()]
    for x in range(1 << n):
        antichains += [(*below, x) for below in antichains if all(y & ~x for y in below)]
    return [DNF(tuple(map(Term, antichain))) for antichain in antichains]


def sample_of(n: int, seen: int, f: int) -> Sample:
    return Sample.of(n, ((x, bool(f >> x & 1)) for x in ones(seen)))


def labelings(functions: Iterable[int], n: int) -> list[tuple[int, int]]:
    """Each set of points, with each way in which one of the functions labels it."""
    return sorted({(seen, f & seen) for f in functions for seen in range(everywhere(n) + 1)})


def every_sample(functions: Iterable[int], n: int) -> Iterator[Case]:
    """Each sample without repeats, and whether one of the functions fits it."""
    possible = set(labelings(functions, n))
    for seen, f in labelings(range(everywhere(n) + 1), n):
        yield {"sample": sample_of(n, seen, f), "exists": (seen, f) in possible}


def fits(learner: Callable[[Sample], Hypothesis], targets: Callable[[int], Tables], name: str) -> Exhaustive:
    def samples(n: int) -> Iterator[Case]:
        return ({"sample": sample_of(n, seen, f)} for seen, f in labelings(targets(n), n))

    return Exhaustive(
        samples,
        lambda sample: consistent(learner(sample), sample),
        sizes=range(1, 4),
        scope=f"the learner fits every sample of {name} on up to {{n}} variables",
    )


def memorize(sample: Sample) -> DNF:
    """The DNF that lists the positive examples. On the target 1 it is the worst consistent learner."""
    return DNF(tuple(Term(x, (1 << sample.n) - 1 ^ x) for x in dict.fromkeys(sample.positives)))


def all_positive(n: int) -> Task:
    return Task(lambda x: True, uniform(range(1 << n)), n)
