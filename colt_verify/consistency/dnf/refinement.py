"""Do k terms suffice? Colors the conflict graph by SAT, and adds the other constraints as models break them."""

from collections.abc import Generator
from dataclasses import dataclass, field
from itertools import islice

from colt_verify.checker.consistency.dnf import Grouping
from colt_verify.concepts.samples import ones
from colt_verify.consistency.dnf.cliques import core
from colt_verify.consistency.dnf.conflicts import Conflicts
from colt_verify.deadline import Deadline
from colt_verify.solvers import sat


@dataclass
class Subsample:
    """The examples that the SAT solver has been told of, in that order."""

    positives: list[int] = field(default_factory=list)
    negatives: list[int] = field(default_factory=list)
    proof: str = ""


def decide(
    graph: Conflicts, k: int, clique: list[int], told: Subsample, deadline: Deadline, *, certify: bool
) -> Generator[int, None, list[int] | None]:
    """Yields the work done, and returns a cover of at most k terms, or None if `told` has none.

    `told` grows. It may begin with what another k needed.
    """
    positives, negatives = graph.positives, graph.negatives
    grouping = Grouping(len(positives.columns), k)
    wanted = sum(1 << p for p in told.positives)
    if not told.negatives and graph.is_coloring:
        wanted |= core(graph.rivals, positives.all, k)
    new_positives, new_negatives = _ordered(graph, clique, wanted), told.negatives
    told.positives, told.negatives = [], []
    position: dict[int, int] = {}
    placed = linked = 0
    with sat.Solver(proof=certify, growing=True) as solver:
        while True:
            for p in new_positives:
                clauses = grouping.place([position[q] for q in ones(graph.rivals[p] & placed)])
                solver.add(clauses)
                position[p], placed = len(position), placed | 1 << p
                told.positives.append(p)
                yield 10 + len(clauses)
            for e in new_negatives:
                solver.add(grouping.reject(negatives.points[e]))
                told.negatives.append(e)
                yield k * (1 + grouping.n // 4)
            while told.negatives and linked < len(position):
                solver.add(grouping.accept(linked, positives.points[told.positives[linked]]))
                yield len(grouping.choices[linked]) * grouping.n
                linked += 1
            status = None
            while status is None:
                before = solver.propagations + 100 * solver.conflicts
                status = solver.advance(deadline)
                yield (solver.propagations + 100 * solver.conflicts - before) // 8 + k * (
                    grouping.n + len(position)
                ) // 4
            if not status:
                told.proof = "\n".join(solver.proof()) if certify else ""
                return None
            model = solver.model()
            groups: list[list[int]] = [[] for _ in range(k)]
            for p, r in position.items():
                groups[min(t for t in grouping.choices[r] if grouping.member(r, t) in model)].append(p)
            boxes = [_box(graph, group) for group in groups]
            intruders = (islice(ones(negatives.accepted(box)), NEG) for box in boxes if box >= 0)
            new_negatives = sorted({e for some in intruders for e in some})
            before = negatives.work
            new_positives = [] if new_negatives else _extend(graph, groups, boxes, POS + len(position) // DIV)
            if not new_negatives and not new_positives:
                return [box for box in boxes if box >= 0]
            yield negatives.work - before


NEG, POS, DIV = 3, 2, 16


def _box(graph: Conflicts, group: list[int]) -> int:
    """Of an empty group, -1: every literal."""
    box = -1
    for p in group:
        box &= graph.positives.literals[p]
    return box


def _extend(graph: Conflicts, groups: list[list[int]], boxes: list[int], most: int) -> list[int]:
    """Widens the boxes to take in the other positives. Gives the first few that fit in none."""
    positives = graph.positives
    members = [sum(1 << p for p in group) for group in groups]
    left = positives.all
    for box in boxes:
        left &= ~positives.accepted(box) if box >= 0 else left
    misfits: list[int] = []
    while left and len(misfits) < most:
        p = next(ones(left))
        left ^= 1 << p
        point = positives.literals[p]
        options = [t for t, group in enumerate(members) if not group & graph.rivals[p]]
        for t in sorted(options, key=lambda t: (boxes[t] < 0, (boxes[t] & ~point).bit_count())):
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
