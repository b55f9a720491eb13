"""Narrows both bounds at once: cliques and refutations from below, heuristics and models from above.

Each method is a generator that yields the work it has done, in about microseconds, and the one that has
had the least of its share goes next. Counting work instead of time makes runs repeatable.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from colt_verify.concepts.boolean import DNF, Term
from colt_verify.concepts.samples import ones
from colt_verify.consistency.dnf import covers
from colt_verify.consistency.dnf.boxes import Examples, prime
from colt_verify.consistency.dnf.cliques import cliques
from colt_verify.consistency.dnf.conflicts import MOST_VERTICES, conflict_graph
from colt_verify.consistency.dnf.refinement import Subsample, decide
from colt_verify.consistency.findings import Lower, Question
from colt_verify.deadline import OutOfTime
from colt_verify.solvers import sat


def fewest_terms(question: Question, part: str = "term") -> tuple[Lower, DNF]:
    search = Search(question, part)
    with suppress(OutOfTime):
        search.run()
    n, graph = question.sample.n, search.graph
    cover = search.cover
    if not question.deadline.passed or len(cover) * n < 100_000:
        cover = covers.irredundant(graph, [prime(term, graph.negatives) for term in cover])
    return search.lower, DNF(tuple(Term(term & (1 << n) - 1, term >> n) for term in cover))


class Search:
    def __init__(self, question: Question, part: str) -> None:
        sample = question.sample
        self.question, self.part = question, part
        self.row = {x: row for row, x in reversed(list(enumerate(sample.points)))}
        self.rng = random.Random(0)
        positives, negatives = (list(dict.fromkeys(x)) for x in (sample.positives, sample.negatives))
        self.rng.shuffle(negatives)
        self.graph = conflict_graph(positives, Examples(negatives, sample.n), sample.n, question.deadline)
        self.cover = list(self.graph.positives.literals)
        self.clique: list[int] = []
        self.told = Subsample()
        self.lower = Lower()

    def run(self) -> None:
        # Each method with its share of the work, and the work at which it begins.
        methods = [
            (self.find_cliques(), 1, 0),
            (self.improve(covers.bottom_up(self.graph)), 8, 0),
            (self.improve(covers.top_down(self.graph, self.rng)), 1, 300),
            (self.swap_terms(), 2, 300),
            (self.decide_from_below(), 4, 1000),
            (self.decide_from_above(), 2, 20_000),
        ]
        shares = {method: share for method, share, _ in methods}
        clock: dict[Iterator[int], float] = {method: start for method, _, start in methods}
        while not self.question.settled(self.lower.bound, len(self.cover)):
            self.question.deadline.check()
            method = min(clock, key=clock.__getitem__)
            if (work := next(method, None)) is None:
                del clock[method]
            else:
                clock[method] += (1 + work) / shares[method]

    def offer(self, cover: list[int] | None) -> None:
        if cover is not None and len(cover) < len(self.cover):
            self.cover = cover

    def improve(self, attempts: covers.Attempts) -> Iterator[int]:
        for cover, work in attempts:
            self.offer(cover)
            yield work

    def swap_terms(self) -> Iterator[int]:
        """Local search, begun again whenever another method finds a better cover."""
        while True:
            while len(self.cover) == len(self.graph.positives.points) > 100:
                yield 1000
            size = len(self.cover)
            for cover, work in covers.local_search(self.graph, self.cover, self.rng):
                self.offer(cover)
                size = min(size, len(cover or self.cover)) if cover else size
                yield work
                if len(self.cover) < size:
                    break
            yield 1

    def find_cliques(self) -> Iterator[int]:
        vertices = self.graph.positives.all & (1 << MOST_VERTICES) - 1
        for clique, work in cliques(self.graph.rivals, vertices):
            if len(clique) > len(self.clique):
                self.clique = clique
                if len(clique) >= self.lower.bound:
                    self.lower = self.clique_bound(clique)
            yield work

    def decide_from_below(self) -> Iterator[int]:
        size = self.question.size
        while True:
            yield from self.decide(int(self.lower.bound) if size is None else size)

    def decide_from_above(self) -> Iterator[int]:
        while self.question.size is None and len(self.cover) - 1 > self.lower.bound:
            yield from self.decide(len(self.cover) - 1)

    def decide(self, k: int) -> Iterator[int]:
        """Gives up when k no longer matters, and when a larger clique would break more symmetry."""
        clique, question = self.clique, self.question
        told = Subsample(self.told.positives.copy(), self.told.negatives.copy())
        attempt = decide(self.graph, k, clique, told, question.deadline, certify=question.certify)
        while self.lower.bound <= k < len(self.cover) and clique is self.clique:
            try:
                yield next(attempt)
            except StopIteration as end:
                self.offer(end.value)
                if end.value is None:
                    self.told, self.lower = told, self.sat_bound(k, told)
        yield 1

    def clique_bound(self, clique: list[int]) -> Lower:
        rows = [self.row[self.graph.positives.points[p]] for p in clique]
        reason = f"no {self.part} serves two of {self.question.places(rows)} (a clique of conflicts)"
        if len(clique) == 1:
            reason = f"{self.question.places(rows)} needs a {self.part}"
        return Lower(len(clique), reason, lambda: {"method": "clique", **self.conflicts_json(clique)})

    def sat_bound(self, k: int, told: Subsample) -> Lower:
        def evidence() -> dict[str, Any]:
            negatives = [self.row[self.graph.negatives.points[e]] for e in told.negatives]
            conflicts = self.conflicts_json(told.positives)
            return {"method": "drat", "terms": k, **conflicts, "negatives": negatives, "proof": told.proof}

        return Lower(k + 1, f"CaDiCaL refuted {k} {self.part}{'s' * (k != 1)}", evidence, (sat.TRUST,))

    def conflicts_json(self, positives: list[int]) -> dict[str, Any]:
        graph = self.graph
        return {
            "positives": [self.row[graph.positives.points[p]] for p in positives],
            "blockers": [[self.row[graph.negatives.points[e]] for e in graph.blockers[p]] for p in positives],
        }
