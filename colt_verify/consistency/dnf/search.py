"""Narrows both bounds at once: cliques and refutations from below, heuristics and models from above."""

import math
import random
from typing import Any

from colt_verify.checker.consistency.boxes import Examples
from colt_verify.concepts.boolean import DNF, Term
from colt_verify.consistency.dnf import covers
from colt_verify.consistency.dnf.cliques import cliques
from colt_verify.consistency.dnf.conflicts import MOST_VERTICES, conflict_graph
from colt_verify.consistency.dnf.fractional import Relaxation, Weights
from colt_verify.consistency.dnf.refinement import Refutation, Subsample, decide
from colt_verify.consistency.findings import SEARCH, Lower, Question
from colt_verify.consistency.portfolio import Method, Work, interleave
from colt_verify.consistency.separation import separating_terms
from colt_verify.solvers import sat

FEW = 100  # positives, for which a term each is a fair start


def fewest_terms(question: Question, part: str = "term") -> tuple[Lower, DNF]:
    search = Search(question, part)
    search.run()
    sample, graph, cover = question.sample, search.graph, search.cover
    if not search.improved and len(cover) > FEW:
        terms = separating_terms(graph.positives.points, graph.negatives.points)
        cover = [term.plain | term.negated << sample.n for term in terms]
    if len(cover) * sample.n * (1 + len(sample) // 2000) < 10**6:
        cover = covers.irredundant(graph, [covers.prime(term, graph.negatives) for term in cover])
    return search.lower, DNF(tuple(Term(term & (1 << sample.n) - 1, term >> sample.n) for term in cover))


class Search:
    def __init__(self, question: Question, part: str) -> None:
        sample = question.sample
        self.question, self.part = question, part
        self.row = {x: row for row, x in reversed(list(enumerate(sample.points)))}
        self.rng = random.Random(0)
        positives, negatives = (list(dict.fromkeys(x)) for x in (sample.positives, sample.negatives))
        self.rng.shuffle(negatives)
        self.graph = conflict_graph(positives, Examples(negatives, sample.n), sample.n, question.deadline)
        self.cover, self.improved = list(self.graph.positives.literals), False
        self.clique: list[int] = []
        self.lower = Lower()
        self.told = Subsample()  # what the last refutation needed
        self.attempts: dict[int, Work] = {}  # by the number of terms

    def run(self) -> None:
        methods = [
            Method(self.tiring(self.find_cliques())),
            Method(self.improve(covers.bottom_up(self.graph)), 16),
            Method(self.tiring(self.build_terms()), 2, 200),
            Method(self.tiring(self.swap_terms()), 2, 200),
            Method(self.tiring(self.recolor(), 2_000_000), 4, 100_000),
            Method(self.tiring(self.relax(), 2_000_000), 6, 50_000),
            Method(self.decide_from_below(), 4, 500),
            Method(self.decide_from_above(), 2, 10_000),
        ]
        question = self.question
        interleave(methods, lambda: question.settled(self.lower.bound, len(self.cover)), question.deadline)
        self.attempts.clear()  # frees their solvers

    def tiring(self, heuristic: Work, patience: int = 20_000) -> Work:
        """Charges a heuristic more, the longer it has not moved a bound."""
        patience += len(self.question.sample) * self.question.sample.n // 10
        idle, gap = 0.0, self.gap
        for work in heuristic:
            idle = idle + work if self.gap == gap else 0
            yield work * math.sqrt(1 + idle / patience)
            gap = self.gap

    @property
    def gap(self) -> float:
        return len(self.cover) - self.lower.bound

    def offer(self, cover: list[int] | None) -> None:
        if cover is not None and len(cover) < len(self.cover):
            self.cover, self.improved = cover, True

    def improve(self, attempts: covers.Attempts) -> Work:
        for cover, work in attempts:
            self.offer(cover)
            yield work

    def build_terms(self) -> Work:
        if not self.graph.is_coloring:
            yield from self.improve(covers.top_down(self.graph, self.rng))

    def awaiting_cover(self) -> Work:
        while not self.improved and len(self.cover) > FEW:
            yield 100

    def swap_terms(self) -> Work:
        """Local search, begun again whenever another method finds a better cover."""
        yield from self.awaiting_cover()
        while True:
            mine = self.cover
            for work in self.improve(covers.local_search(self.graph, mine, self.rng)):
                mine = self.cover
                yield work
                if self.cover is not mine:
                    break
            yield 1

    def recolor(self) -> Work:
        """Begins late, because it needs the compiler."""
        yield from self.awaiting_cover()
        while self.graph.is_coloring and sum(map(int.bit_count, self.graph.rivals)) < 5_000_000:
            size = len(self.cover)
            k = size - 1 if self.question.size is None else self.question.size
            for work in self.improve(covers.tabu_search(self.graph, k, self.rng)):
                yield work
                if len(self.cover) < size and self.question.size is None:
                    break

    def relax(self) -> Work:
        """Begins late, because it needs SciPy."""
        graph, size = self.graph, self.question.size
        if len(graph.rivals) > MOST_VERTICES:
            return
        yield from self.awaiting_cover()
        relaxation = Relaxation(graph, graph.positives.all, self.cover, self.rng, self.question.deadline)
        weights = yield from relaxation.prove(self.lower.bound)
        if weights is not None and weights.bound > self.lower.bound:
            self.lower = self.weights_bound(weights)
        while True:
            yield 0
            self.offer((yield from relaxation.dive(len(self.cover) - 1 if size is None else size)))

    def find_cliques(self) -> Work:
        vertices = self.graph.positives.all & (1 << MOST_VERTICES) - 1
        for clique, work in cliques(self.graph.rivals, vertices):
            if len(clique) > len(self.clique):
                self.clique = clique
                self.attempts.clear()  # a larger clique breaks more symmetry
                if len(clique) >= self.lower.bound:
                    self.lower = self.clique_bound(clique)
            yield work

    def decide_from_below(self) -> Work:
        size = self.question.size
        while True:
            yield self.advance(int(self.lower.bound) if size is None else size)

    def decide_from_above(self) -> Work:
        while self.question.size is None:
            yield self.advance(len(self.cover) - 1) if self.gap <= 3 + self.lower.bound / 2 else 1000

    def advance(self, k: int) -> float:
        if k not in self.attempts:
            wanted = (self.lower.bound, len(self.cover) - 1)
            self.attempts = {j: old for j, old in self.attempts.items() if j in wanted} | {k: self.decide(k)}
        return next(self.attempts[k], 0)

    def decide(self, k: int) -> Work:
        yield k * self.question.sample.n  # the formula's variables
        outcome = yield from decide(self.graph, k, self.clique, self.told, self.question)
        if isinstance(outcome, Refutation):
            self.told = outcome.told
            if k >= self.lower.bound:
                self.lower = self.sat_bound(k, outcome)
        else:
            self.offer(outcome)

    def clique_bound(self, clique: list[int]) -> Lower:
        rows = [self.row[self.graph.positives.points[p]] for p in clique]
        reason = f"no {self.part} serves two of {self.question.places(rows)} (a clique of conflicts)"
        if len(clique) == 1:
            reason = f"{self.question.places(rows)} needs a {self.part}"
        return Lower(len(clique), reason, lambda: {"method": "clique", **self.conflicts_json(clique)})

    def sat_bound(self, k: int, refutation: Refutation) -> Lower:
        told, proof = refutation.told, refutation.proof

        def evidence() -> dict[str, Any] | None:
            if proof is None:
                return None
            negatives = [self.row[self.graph.negatives.points[e]] for e in told.negatives]
            conflicts = self.conflicts_json(told.positives)
            return {"method": "drat", "terms": k, **conflicts, "negatives": negatives, "proof": proof}

        return Lower(k + 1, f"CaDiCaL refuted {k} {self.part}{'s' * (k != 1)}", evidence, (sat.TRUST,))

    def weights_bound(self, found: Weights) -> Lower:
        numbers = {"method": "weights", "weights": found.weights, "most": found.most}
        reason = f"weights on {len(found.positives)} examples, too much for {found.bound - 1} {self.part}s"
        return Lower(found.bound, reason, lambda: numbers | self.conflicts_json(found.positives), (SEARCH,))

    def conflicts_json(self, positives: list[int]) -> dict[str, Any]:
        graph = self.graph
        return {
            "positives": [self.row[graph.positives.points[p]] for p in positives],
            "blockers": [[self.row[graph.negatives.points[e]] for e in graph.blockers[p]] for p in positives],
        }
