"""The linear relaxation of covering the positives by boxes (Mehrotra and Trick 1996).

Boxes come in as the dual solution, a weight for each positive, shows a need for them. Those weights bound
the cover from below, and rounding a few boxes at a time gives covers.
"""

import math
import random
from collections.abc import Generator
from dataclasses import dataclass

from colt_verify.checker.consistency.boxes import Examples
from colt_verify.checker.consistency.weights import heavier
from colt_verify.concepts.samples import ones, transpose
from colt_verify.consistency.dnf.conflicts import Conflicts
from colt_verify.consistency.dnf.covers import grow
from colt_verify.deadline import Deadline, OutOfTime

SCALE = 10**9  # the weight that a box may have


@dataclass(frozen=True)
class Weights:
    """No box without a negative weighs more than `most`."""

    positives: list[int]
    weights: list[int]
    most: int

    @property
    def bound(self) -> int:
        return -(-sum(self.weights) // self.most)


class Relaxation:
    """Fractional covers of the positives in the mask `left`. Its methods yield the work done."""

    def __init__(
        self, graph: Conflicts, left: int, boxes: list[int], rng: random.Random, deadline: Deadline
    ) -> None:
        self.graph, self.left, self.rng, self.deadline = graph, left, rng, deadline
        self.share = dict.fromkeys(boxes, 0.0)  # of each box in the last optimum
        self.weight: dict[int, int] = {}  # of each positive that has some, the heaviest first
        self.rounded_up = 0

    def optimize(self, enough: float) -> Generator[float, None, None]:
        """Until the value is at most `enough`, or greedy choices find no box that would lower it."""
        while True:
            yield from self._solve()
            if self.rounded_up <= enough:
                return
            count = len(self.share)
            for seed in self.rng.sample(list(self.weight), len(self.weight)):
                yield self._grow(seed)
            if len(self.share) == count:
                return

    def prove(self, known: float) -> Generator[float, None, Weights | None]:
        """Weights that show a greater lower bound than the known one, if the relaxation has them."""
        graph, negatives = self.graph, self.graph.negatives
        while True:
            yield from self.optimize(known)
            if self.rounded_up <= max(known, 1):
                return None
            order, weights = list(self.weight), list(self.weight.values())
            most = (sum(weights) - 1) // (self.rounded_up - 1)
            positives = Examples([graph.positives.points[p] for p in order], len(negatives.columns))
            columns = transpose([graph.rivals[p] for p in order], len(graph.rivals))
            heavy, before = None, negatives.work
            for heavy in heavier(positives, negatives, [columns[p] for p in order], weights, most):
                yield 10 + len(order) // 8 + negatives.work - before
                before = negatives.work
                if heavy is not None:
                    break
            if heavy is None:
                return Weights(order, weights, most)
            if heavy in self.share:  # rounding errors
                return None
            self.share[heavy] = 0

    def dive(self, most: int) -> Generator[float, None, list[int] | None]:
        """A cover of at most so many boxes: takes those with the largest shares, and covers the rest anew."""
        cover: list[int] = []
        rest = self
        while len(cover) + rest.rounded_up <= most:
            whole = [box for box, share in rest.share.items() if share > 0.999]
            parts = {
                box: share * (1 + self.rng.random()) for box, share in rest.share.items() if share <= 0.999
            }
            left = rest.left
            for box in whole + sorted(parts, key=parts.__getitem__)[-1:]:
                if covered := left & self.graph.positives.accepted(box):
                    cover.append(box)
                    left ^= covered
            if not left:
                return cover
            rest = Relaxation(self.graph, left, list(rest.share), self.rng, self.deadline)
            yield from rest.optimize(most - len(cover))
        return None

    def _grow(self, seed: int) -> float:
        """Adds a box around the seed, if it is too heavy."""
        graph, weight, rng = self.graph, self.weight, self.rng
        before, friends = graph.negatives.work, self.left & ~graph.rivals[seed]
        others = sorted(ones(friends), key=lambda p: -(weight.get(p, 0) + 1) * (3 + rng.random()))
        box = grow(graph, seed, others)
        if sum(weight.get(p, 0) for p in ones(graph.positives.accepted(box))) > SCALE * 1.00001:
            self.share.setdefault(box, 0)
        return 10 + len(others) + graph.negatives.work - before

    def _solve(self) -> Generator[float, None, None]:
        import numpy as np
        from scipy.optimize import linprog
        from scipy.sparse import csc_array

        useful = {self.left & self.graph.positives.accepted(box): box for box in self.share}
        useful.pop(0, None)
        columns, rows = [list(ones(mask)) for mask in useful], list(ones(self.left))
        members = np.searchsorted(rows, np.concatenate(columns))
        yield 2000 + len(members) + len(columns) * (2 + len(self.graph.negatives.columns) // 20)
        matrix = csc_array((-np.ones(len(members)), members, np.cumsum([0, *map(len, columns)])))
        options = {"time_limit": self.deadline.left}
        optimum = linprog(np.ones(len(columns)), matrix, -np.ones(len(rows)), options=options)
        if not optimum.success:
            raise OutOfTime
        boxes = list(useful.values())
        needed = np.argsort(optimum.lower.marginals - optimum.x, kind="stable")[: 500 + 3 * len(rows)]
        self.share = {boxes[j]: float(optimum.x[j]) for j in needed}
        weights = sorted(zip((-SCALE * optimum.ineqlin.marginals).tolist(), rows, strict=True), reverse=True)
        self.weight = {p: int(weight) for weight, p in weights if weight >= 1}
        self.rounded_up = math.ceil(optimum.fun - 0.001)
        yield optimum.nit * (20 + len(members) // 60)
