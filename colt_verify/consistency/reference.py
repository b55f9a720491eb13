"""Plain exact solvers for small instances. They share no code with the fast ones, and so serve as oracles."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar

from colt_verify.concepts.boolean import DNF, Term, terms
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Hypothesis, Sample, consistent, errors

H = TypeVar("H", bound=Hypothesis)


def first_consistent(hypotheses: Iterable[H], sample: Sample) -> H | None:
    return next((h for h in hypotheses if consistent(h, sample)), None)


def fewest_errors(hypotheses: Iterable[H], sample: Sample) -> H:
    return min(hypotheses, key=lambda h: errors(h, sample))


def conjunctions(n: int) -> list[Term]:
    """One term for each conjunction over n variables: the satisfiable ones, then x1 ∧ ¬x1."""
    return [*terms(n), *([Term(1, 1)] if n else [])]


def colorings(graph: Graph, k: int) -> Iterator[tuple[int, ...]]:
    """The proper k-colorings in which the colors first appear in increasing order."""
    neighbors, colors, classes = graph.neighbors(), [0] * graph.n, [0] * min(k, graph.n)

    def extend(v: int, used: int) -> Iterator[tuple[int, ...]]:
        if v == graph.n:
            yield tuple(colors)
            return
        for color in range(min(used + 1, k)):
            if not classes[color] & neighbors[v]:
                colors[v] = color
                classes[color] ^= 1 << v
                yield from extend(v + 1, max(used, color + 1))
                classes[color] ^= 1 << v

    return extend(0, 0)


def coloring(graph: Graph, k: int) -> tuple[int, ...] | None:
    return next(colorings(graph, k), None)


def chromatic_number(graph: Graph) -> int:
    return next(k for k in count() if coloring(graph, k) is not None)


def k_term_dnf(sample: Sample, k: int) -> DNF | None:
    """A consistent DNF of at most k terms, if there is one.

    Each positive joins a group, and a group stands for the longest term that accepts all of it.
    """
    positives, negatives = list(dict.fromkeys(sample.positives)), sample.negatives
    everything = (1 << sample.n) - 1
    known: dict[tuple[int, int], bool] = {}

    def rejects_negatives(term: tuple[int, int]) -> bool:
        if term not in known:
            plain, tested = term[0], term[0] | term[1]
            known[term] = plain not in [x & tested for x in negatives]
        return known[term]

    def extend(i: int, groups: Sequence[tuple[int, int]]) -> Sequence[tuple[int, int]] | None:
        while i < len(positives) and any(positives[i] & (p | q) == p for p, q in groups):
            i += 1
        if i == len(positives):
            return groups
        x = positives[i]
        for g, (plain, negated) in enumerate([*groups, (everything, everything)][:k]):
            term = plain & x, negated & ~x
            if rejects_negatives(term) and (found := extend(i + 1, [*groups[:g], term, *groups[g + 1 :]])):
                return found
        return None

    groups = extend(0, [])
    return None if groups is None else DNF(tuple(Term(*group) for group in groups))


def fewest_terms(sample: Sample) -> DNF | None:
    """A consistent DNF with as few terms as possible; None if a point has both labels."""
    if set(sample.positives) & set(sample.negatives):
        return None
    return next(dnf for k in count() if (dnf := k_term_dnf(sample, k)) is not None)
