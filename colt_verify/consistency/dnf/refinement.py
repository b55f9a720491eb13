"""Do k terms suffice? SAT colors the conflict graph, and other constraints come in as models break them."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from colt_verify.checker.consistency.dnf import Grouping
from colt_verify.concepts.samples import ones
from colt_verify.consistency.dnf.cliques import periphery
from colt_verify.consistency.dnf.conflicts import Conflicts
from colt_verify.consistency.findings import Question
from colt_verify.solvers import sat

MOST_LEMMAS = 2_000_000  # replaying more would take over 4 GB
INTRUDERS = 3  # negatives that are added for each box that holds some


@dataclass
class Subsample:
    """The examples that the SAT solver has been told of, in that order."""

    positives: list[int] = field(default_factory=list)
    negatives: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Refutation:
    told: Subsample
    proof: str | None  # if a certificate is wanted, and it is not too long


def decide(
    graph: Conflicts, k: int, clique: list[int], start: Subsample, question: Question, *, once: bool = True
) -> Generator[int, None, list[int] | Refutation]:
    """Yields the work done, and returns a cover of at most k terms or a refutation.

    A plain coloring usually takes one formula, which CaDiCaL may simplify freely unless `once` is false.
    """
    wanted, easy = sum(1 << p for p in start.positives), []
    if once := once and graph.is_coloring and not start.negatives:
        easy = periphery(graph.rivals, graph.positives.all, k)
        wanted |= graph.positives.all ^ sum(1 << p for p in easy)
    new = Subsample(_ordered(graph, clique, wanted), start.negatives)
    with sat.Solver(proof=question.certify, growing=not once) as solver:
        formula, grown = Formula(graph, k), False
        while True:
            for clauses in formula.extend(new):
                solver.add(clauses)
                yield 10 + len(clauses) + sum(map(len, clauses)) // 8
            status = yield from solver.steps(question.deadline)
            if not status and question.certify and once and grown:  # the proof may have gaps
                return (yield from decide(graph, k, clique, formula.told, question, once=False))
            if not status:
                keep = question.certify and solver.conflicts <= MOST_LEMMAS
                return Refutation(formula.told, "\n".join(solver.proof()) if keep else None)
            before = graph.negatives.work
            boxes = [graph.positives.box(group) for group in formula.groups(solver.model())]
            intruders = {e for box in boxes for e in islice(ones(graph.negatives.accepted(box)), INTRUDERS)}
            misfits = [] if intruders else _widen(graph, boxes, easy, 2 + len(formula.told.positives) // 16)
            if not intruders and not misfits:
                return [box for box in boxes if graph.positives.accepted(box)]
            new, grown = Subsample(misfits, sorted(intruders)), True
            yield graph.negatives.work - before + formula.variables // 8


class Formula:
    """The clauses of `Grouping` for a growing subsample. Literals come in with the first negative."""

    def __init__(self, graph: Conflicts, k: int) -> None:
        self.graph, self.told = graph, Subsample()
        self.grouping = Grouping(len(graph.positives.columns), k)
        self._position: dict[int, int] = {}
        self._placed = self._linked = 0

    @property
    def variables(self) -> int:
        return self.grouping.member(len(self._position), 0)

    def extend(self, new: Subsample) -> Iterator[list[list[int]]]:
        graph, grouping, told = self.graph, self.grouping, self.told
        for p in new.positives:
            yield grouping.place([self._position[q] for q in ones(graph.rivals[p] & self._placed)])
            self._position[p] = len(told.positives)
            self._placed |= 1 << p
            told.positives.append(p)
        for e in new.negatives:
            yield list(grouping.reject(graph.negatives.points[e]))
            told.negatives.append(e)
        while told.negatives and self._linked < len(told.positives):
            yield list(grouping.accept(self._linked, graph.positives.points[told.positives[self._linked]]))
            self._linked += 1

    def groups(self, model: frozenset[int]) -> list[list[int]]:
        grouping = self.grouping
        groups: list[list[int]] = [[] for _ in range(grouping.k)]
        for r, p in enumerate(self.told.positives):
            groups[min(t for t in grouping.choices[r] if grouping.member(r, t) in model)].append(p)
        return groups


def _widen(graph: Conflicts, boxes: list[int], first: list[int], most: int) -> list[int]:
    """Widens the boxes to take in the other positives, these first. Gives a few that fit in none."""
    positives = graph.positives
    members = [positives.accepted(box) for box in boxes]
    left = positives.all
    for accepted in members:
        left &= ~accepted
    misfits: list[int] = []
    order = chain(first, range(len(positives.points)))
    while left and len(misfits) < most:
        p = next(q for q in order if left >> q & 1)
        left ^= 1 << p
        point = positives.literals[p]
        options = [t for t, group in enumerate(members) if not group & graph.rivals[p]]
        for t in sorted(options, key=lambda t: (boxes[t] & ~point).bit_count()):
            if not graph.negatives.accepted(boxes[t] & point):
                boxes[t] &= point
                members[t] = positives.accepted(boxes[t])
                left &= ~members[t]
                break
        else:
            misfits.append(p)
    return misfits


def _ordered(graph: Conflicts, clique: list[int], wanted: int) -> list[int]:
    """The clique, then those with most conflicts among the earlier: the order breaks the symmetry."""
    order, placed = list(clique), sum(1 << p for p in clique)
    rest = list(ones(wanted & ~placed))
    for _ in range(min(len(rest), Grouping.ORDERED)):
        order.append(max(rest, key=lambda p: (graph.rivals[p] & placed).bit_count()))
        placed |= 1 << order[-1]
        rest.remove(order[-1])
    return order + rest
