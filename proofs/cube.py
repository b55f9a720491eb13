"""Small classes and samples over {0,1}^n, for exhaustive checks. A function is its truth table, as a mask."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from colt_verify.concepts.boolean import terms
from colt_verify.concepts.samples import Hypothesis, Sample, consistent, ones, truth_table
from colt_verify.suite.checks import Case, Exhaustive

Tables = frozenset[int]


def everywhere(n: int) -> int:
    return (1 << (1 << n)) - 1


def tables(functions: Iterable[Hypothesis], n: int) -> Tables:
    return frozenset(truth_table(f, n) for f in functions)


def closure(start: Iterable[int], neighbors: Callable[[int], Iterable[int]]) -> Tables:
    found = frontier = set(start)
    while frontier := {g for f in frontier for g in neighbors(f)} - found:
        found = found | frontier
    return frozenset(found)


@cache
def k_dnfs(n: int, k: int) -> Tables:
    parts = tables(terms(n, k), n)
    return closure([0], lambda f: (f | t for t in parts))


def k_cnfs(n: int, k: int) -> Tables:
    return frozenset(everywhere(n) ^ f for f in k_dnfs(n, k))


@cache
def k_lists(n: int, k: int) -> Tables:
    parts = tables(terms(n, k), n)
    return closure([0, everywhere(n)], lambda f: (g for t in parts for g in (f | t, f & ~t)))


def sample_of(n: int, seen: int, f: int) -> Sample:
    return Sample.of(n, ((x, bool(f >> x & 1)) for x in ones(seen)))


def labelings(functions: Iterable[int], n: int) -> list[tuple[int, int]]:
    """Each set of points, with each way in which one of the functions labels it."""
    return sorted({(seen, f & seen) for f in functions for seen in range(everywhere(n) + 1)})


def fits(learner: Callable[[Sample], Hypothesis], targets: Callable[[int], Tables], name: str) -> Exhaustive:
    def samples(n: int) -> Iterator[Case]:
        return ({"sample": sample_of(n, seen, f)} for seen, f in labelings(targets(n), n))

    return Exhaustive(
        samples,
        lambda sample: consistent(learner(sample), sample),
        sizes=range(1, 4),
        scope=f"the learner fits every sample of {name} on up to {{n}} variables",
    )
