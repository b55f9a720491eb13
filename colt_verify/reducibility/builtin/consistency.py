"""Consistency problems: is there a small hypothesis that fits a sample?"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from random import Random
from typing import Any

from colt_verify.concepts import boolean
from colt_verify.concepts.samples import Sample, flipped
from colt_verify.concepts.three_node import Network
from colt_verify.consistency import reference
from colt_verify.reducibility.builtin.records import (
    CNF,
    DNF,
    NETWORK,
    SAMPLE,
    TERM,
    cnf_accepts,
    dnf_accepts,
    fits,
    is_over,
    is_sample,
    network_accepts,
    term_accepts,
)
from colt_verify.reducibility.problem import Problem, Sizes
from colt_verify.reducibility.symbolic import INTEGER, count, each, every

Bounded = tuple[Sample, int]


def _examples(sample: Any) -> Any:
    return count(sample.positives) + count(sample.negatives)


def _small_samples(n: int) -> Iterator[Bounded]:
    """Every partial labeling of the cube, those with fewer points first."""
    for m in range((1 << n) + 1):
        for points, labels in product(combinations(range(1 << n), m), product((True, False), repeat=m)):
            yield from ((Sample.of(n, zip(points, labels, strict=True)), k) for k in range(3))


def _random_samples(n: int) -> Any:
    from hypothesis import strategies as st

    from colt_verify.strategies import samples

    return st.tuples(samples(max_variables=n, max_examples=2 * n), st.integers(0, 3))


def _bounded(name: str, witness: Any, **fields: Any) -> Problem:
    """A problem whose instance is a sample with a number k."""
    return Problem(
        name,
        shapes=((SAMPLE, INTEGER), witness),
        is_instance=lambda instance: is_sample(instance[0]) & (instance[1] >= 0),
        size=lambda instance: _examples(instance[0]),
        instances=_small_samples,
        strategy=_random_samples,
        extent="{n} variables, with k ≤ 2",
        sizes=Sizes(labeled=2, larger=5),
        **fields,
    )


def _dnf_solves(instance: Any, dnf: Any) -> Any:
    sample, k = instance
    small = (count(dnf.terms) <= k) & every(dnf.terms, lambda term: is_over(sample.n, term))
    return small & fits(sample, dnf_accepts, dnf)


def _every_term(n: int) -> Iterator[boolean.Term]:
    """The satisfiable ones first."""
    yield from boolean.terms(n)
    yield from (boolean.Term(p, q) for p in range(1 << n) for q in range(1 << n) if p & q)


def _dnfs(instance: Bounded) -> Iterator[boolean.DNF]:
    """Every list of at most k terms that reject the negatives."""
    sample, k = instance
    negatives = sample.negatives
    pool = _every_term(sample.n) if k <= 2 else reference.conjunctions(sample.n)
    terms = [term for term in pool if not any(map(term, negatives))]
    return (boolean.DNF(chosen) for size in range(k + 1) for chosen in product(terms, repeat=size))


def _changed_term(n: int, term: boolean.Term, rng: Random) -> boolean.Term:
    bit = (1 << rng.randrange(n)) if n else 0
    return (
        boolean.Term(term.plain ^ bit, term.negated)
        if rng.random() < 0.7
        else replace(term, negated=term.negated ^ bit)
    )


def _changed_dnf(instance: Bounded, dnf: boolean.DNF, rng: Random) -> boolean.DNF:
    """Shuffle the terms, and change one, or a copy of it if there is room."""
    sample, k = instance
    first, *rest = rng.sample(dnf.terms, len(dnf.terms)) or [boolean.Term()]
    spare = [first] if len(dnf.terms) < k and rng.random() < 0.5 else []
    return boolean.DNF((_changed_term(sample.n, first, rng) if rng.random() < 0.7 else first, *rest, *spare))


K_TERM_DNF = _bounded(
    "k-term DNF consistency",
    DNF,
    solves=_dnf_solves,
    candidates=_dnfs,
    candidates_cover="every witness (for k > 2, one contradictory term stands for all)",
    solve=lambda instance: reference.k_term_dnf(*instance),
    nearby=_changed_dnf,
)


def _cnf_solves(instance: Any, cnf: Any) -> Any:
    sample, k = instance
    small = (count(cnf.clauses) <= k) & every(cnf.clauses, lambda clause: is_over(sample.n, clause))
    return small & fits(sample, cnf_accepts, cnf)


def _flipped(instance: Bounded) -> Bounded:
    return flipped(instance[0]), instance[1]


def _negation(dnf: boolean.DNF | None) -> boolean.CNF | None:
    if dnf is None:
        return None
    return boolean.CNF(tuple(boolean.Clause(term.negated, term.plain) for term in dnf.terms))


K_CLAUSE_CNF = _bounded(
    "k-clause CNF consistency",
    CNF,
    solves=_cnf_solves,
    candidates=lambda instance: map(_negation, _dnfs(_flipped(instance))),
    candidates_cover="every witness (for k > 2, one tautology stands for all)",
    solve=lambda instance: _negation(reference.k_term_dnf(*_flipped(instance))),
)


def _few_errors(instance: Any, term: Any) -> Any:
    sample, k = instance
    missed = each(sample.positives, lambda x: x, only=lambda x: ~term_accepts(term, x))
    admitted = each(sample.negatives, lambda x: x, only=lambda x: term_accepts(term, x))
    return is_over(sample.n, term) & (count(missed) + count(admitted) <= k)


FEW_ERRORS = _bounded(
    "finding a conjunction with at most k errors",
    TERM,
    solves=_few_errors,
    candidates=lambda instance: _every_term(instance[0].n),
    nearby=lambda instance, term, rng: _changed_term(instance[0].n, term, rng),
)


def _network_solves(sample: Any, network: Any) -> Any:
    widths = [count(unit.weights) for unit in (network.first, network.second, network.output)]
    return (
        (widths[0] == sample.n)
        & (widths[1] == sample.n)
        & (widths[2] == 2)
        & fits(sample, network_accepts, network)
    )


def _changed_network(sample: Sample, network: Network, rng: Random) -> Network:
    """Swap the units, perhaps negate one, and nudge its weights."""
    unit, (a, b), theta = network.second, network.output.weights, network.output.theta
    if rng.random() < 0.5:
        gap = min((unit.theta - s for x in sample.points if (s := _sum(unit, x)) < unit.theta), default=1)
        unit, b, theta = boolean.Threshold(tuple(-w for w in unit.weights), gap - unit.theta), -b, theta - b
    if rng.random() < 0.5:
        unit = replace(unit, weights=tuple(w + Fraction(rng.randint(-1, 1), 8) for w in unit.weights))
    return Network(unit, network.first, boolean.Threshold((b, a), theta))


def _sum(unit: boolean.Threshold, x: int) -> int | Fraction:
    return sum(w for j, w in enumerate(unit.weights) if x >> j & 1)


# The weights are real, so the witnesses cannot be listed. One query answers for all at once.
THREE_NODE = Problem(
    "training a 3-node network",
    shapes=(SAMPLE, NETWORK),
    is_instance=is_sample,
    solves=_network_solves,
    size=_examples,
    solve=reference.three_node_network,
    nearby=_changed_network,
)
