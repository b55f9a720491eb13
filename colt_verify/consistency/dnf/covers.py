"""Heuristics for the upper bound. A cover is a list of terms that accept all positives and no negative."""

import math
import random
from collections.abc import Iterable, Iterator
from itertools import count, islice

from colt_verify.checker.consistency.boxes import Examples
from colt_verify.concepts.samples import ones
from colt_verify.consistency.dnf.conflicts import Conflicts
from colt_verify.consistency.dnf.tabu_kernel import recolor
from colt_verify.kernels import compiled

Attempts = Iterator[tuple[list[int] | None, int]]  # now and then a cover; always the work done since


def grow(graph: Conflicts, seed: int, others: Iterable[int]) -> int:
    """The box of the seed and of each of the others that it can take in without a negative."""
    literals, rivals, intruders = graph.positives.literals, graph.rivals, graph.negatives.accepted
    box, barred = literals[seed], rivals[seed]
    for p in others:
        if not barred >> p & 1 and ((wider := box & literals[p]) == box or not intruders(wider)):
            box = wider
            barred |= rivals[p]
    return box


def prime(term: int, negatives: Examples) -> int:
    """The term without the literals that it does not need in order to reject all negatives."""
    literals = sorted(ones(term), key=lambda literal: -negatives.true_at[literal].bit_count())
    after = [negatives.all]  # the negatives that the literals after each position accept
    for literal in reversed(literals):
        after.append(after[-1] & negatives.true_at[literal])
    kept, accepted = 0, negatives.all
    for literal, rest in zip(literals, reversed(after[:-1]), strict=True):
        if accepted & rest:
            kept |= 1 << literal
            accepted &= negatives.true_at[literal]
    return kept


def bottom_up(graph: Conflicts) -> Attempts:
    """First fit, with the positives that have most conflicts first: a greedy coloring."""
    cover, left = [], graph.positives.all
    while left:
        seed, before = next(ones(left)), graph.negatives.work
        cover.append(grow(graph, seed, _first(left & ~graph.rivals[seed], 2000)))
        work = min(left.bit_count(), 2000) // 4 + graph.negatives.work - before
        left &= ~graph.positives.accepted(cover[-1])
        yield None, work
    yield cover, 0


def top_down(graph: Conflicts, rng: random.Random) -> Attempts:
    """Builds each term from the literals of one positive by information gain (Quinlan's FOIL).

    This finds short terms among many irrelevant variables, where boxes fit noise. Of the terms for several
    seeds it takes the one that accepts most, with more seeds in each round.
    """
    positives, negatives = graph.positives, graph.negatives
    cost = len(positives.columns) * (1 + (len(positives.points) + len(negatives.points)) // 4000)
    seeds = 1
    while True:
        cover, left = [], positives.all
        while left:
            terms = []
            for seed in rng.choices(list(_first(left, 200)), k=min(seeds, left.bit_count())):
                term, good, bad = 0, left, negatives.all
                literals = list(ones(positives.literals[seed]))
                while bad:
                    literal = _best_literal(graph, literals, good, bad)
                    term |= 1 << literal
                    good &= positives.true_at[literal]
                    bad &= negatives.true_at[literal]
                    yield None, cost
                terms.append(prime(term, negatives))
            cover.append(max(terms, key=lambda term: (left & positives.accepted(term)).bit_count()))
            left &= ~positives.accepted(cover[-1])
        yield irredundant(graph, cover), 0
        seeds += 1


def _best_literal(graph: Conflicts, literals: list[int], good: int, bad: int) -> int:
    p, n = good.bit_count(), bad.bit_count()

    def gain(literal: int) -> float:
        q = (good & graph.positives.true_at[literal]).bit_count()
        m = (bad & graph.negatives.true_at[literal]).bit_count()
        return q * math.log(q * (p + n) / (p * (q + m))) if m < n else -math.inf

    return max(literals, key=gain)


def irredundant(graph: Conflicts, cover: list[int]) -> list[int]:
    """Drops each term whose positives the others accept, the smallest first."""
    accepted = {term: graph.positives.accepted(term) for term in cover}
    order = sorted(accepted, key=lambda term: accepted[term].bit_count())
    later = [0]
    for term in reversed(order):
        later.append(later[-1] | accepted[term])
    kept, covered = [], 0
    for term, rest in zip(order, reversed(later[:-1]), strict=True):
        if accepted[term] & ~(covered | rest):
            kept.append(term)
            covered |= accepted[term]
    return kept[::-1]


def local_search(graph: Conflicts, cover: list[int], rng: random.Random) -> Attempts:
    """Swaps one term at a time, in a set that is one term short of the best cover.

    Positives gain weight while they are uncovered, as in row weighting for set cover (Gao and others 2015).
    """
    positives, negatives = graph.positives, graph.negatives
    terms = {term: positives.accepted(term) for term in cover}  # the oldest first
    weight = [1] * len(positives.points)
    newest, size = None, len(terms)
    while size > 1:
        before = negatives.work
        once = twice = 0
        for accepted in terms.values():
            twice |= once & accepted
            once |= accepted
        if once == positives.all:
            size = len(terms)
            yield list(terms), 0
        if len(terms) >= size:
            loss = {t: sum(weight[p] for p in ones(a & ~twice)) for t, a in terms.items() if t != newest}
            del terms[min(loss, key=loss.__getitem__, default=next(iter(terms)))]
            yield None, len(terms) + (once ^ twice).bit_count() // 3
            continue
        uncovered = list(ones(positives.all ^ once))
        for p in uncovered:
            weight[p] += 1
        seed = rng.choice(uncovered)
        friends = positives.all & ~graph.rivals[seed]
        others = sorted(ones(friends & ~once), key=lambda p: -weight[p] * rng.random())
        others += sorted(ones(friends & once & ~twice), key=lambda p: -weight[p] * rng.random())
        newest = grow(graph, seed, others)
        terms[newest] = positives.accepted(newest)
        yield None, 10 + len(others) + negatives.work - before


def tabu_search(graph: Conflicts, k: int, rng: random.Random) -> Attempts:
    """Colors the conflict graph with k colors. The groups are a cover if their boxes hold no negative."""
    import numpy as np

    dice, n = np.random.default_rng(rng.getrandbits(64)), len(graph.rivals)
    degrees = [mask.bit_count() for mask in graph.rivals]
    first = np.cumsum([0, *degrees])
    neighbors = np.array([q for mask in graph.rivals for q in ones(mask)], np.int32)
    for length in count(1):
        color = dice.integers(k, size=n)
        around, tabu = np.zeros((2, n, k), np.int64)
        np.add.at(around, (np.repeat(np.arange(n), degrees), color[neighbors]), 1)
        for step in range(0, length**2 * 100_000, 5000):
            if compiled(recolor)(step, step + 5000, first, neighbors, color, around, tabu, dice):
                boxes = [
                    graph.positives.box(np.flatnonzero(color == c).tolist()) for c in set(color.tolist())
                ]
                yield None if any(map(graph.negatives.accepted, boxes)) else boxes, 10_000
                break
            yield None, 8 * n + 600 * k


def _first(mask: int, count: int) -> Iterator[int]:
    return islice(ones(mask), count)
