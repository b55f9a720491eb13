"""Lower bounds on the errors of a decision tree of limited depth.

The evidence is a search tree with its equal nodes merged. A lemma [path, d, b] says: on the rows that
satisfy the path's literals, every tree of depth at most d makes at least b errors. Up to depth 2 that is
counted. Otherwise it must hold of a leaf, and follow for each first split from the lemmas on its two sides.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.hypotheses import masks
from colt_verify.checker.consistency.rows import bit_rows, natural
from colt_verify.concepts.samples import Sample, ones
from colt_verify.deadline import Deadline

Array = Any  # a numpy array
Path = tuple[int, int]  # the variables that are 1 and those that are 0


class Table:
    """A sample without the pairs of rows that differ only in their label, each of which forces one error."""

    def __init__(self, sample: Sample) -> None:
        import numpy as np

        surplus: dict[int, int] = defaultdict(int)
        for x, label in sample:
            surplus[x] += 1 if label else -1
        surplus = {x: count for x, count in surplus.items() if count}
        self.x = bit_rows(list(surplus), sample.n).astype(bool)
        # Floats hold these counts and their sums exactly, and multiply matrices quickly.
        self.weight = np.abs(np.array(list(surplus.values()), float))
        self.positive = np.array([count > 0 for count in surplus.values()], bool)
        self.rows = np.arange(len(surplus))
        self.forced = (len(sample) - int(self.weight.sum())) // 2

    def counts(self, rows: Array) -> tuple[int, int]:
        """Of negative and of positive examples."""
        weight = self.weight[rows]
        positives = int(weight @ self.positive[rows])
        return int(weight.sum()) - positives, positives

    def splitting(self, rows: Array) -> list[int]:
        """The variables that are not constant on the rows. A tree gains nothing from testing another."""
        x = self.x[rows]
        return list((x.any(axis=0) & ~x.all(axis=0)).nonzero()[0].tolist())

    def sides(self, rows: Array, j: int) -> tuple[Array, Array]:
        one = self.x[rows, j]
        return rows[~one], rows[one]

    def shallow(self, rows: Array, depth: int) -> Array:
        """For each variable, the fewest errors of a tree of depth 1 or 2 with that variable at the root."""
        import numpy as np

        cells = []  # for each class and pair (i, j), the examples with x_i x_j = 11, 10, 01 and 00
        for label in False, True:
            mine = rows[self.positive[rows] == label]
            x, weight = self.x[mine].astype(float), self.weight[mine]
            single, total = weight @ x, weight.sum()
            if depth == 1:
                cells.append([single, total - single])
            else:
                both, i = (x.T * weight) @ x, single[:, None]
                cells.append([both, i - both, single - both, total - i - single + both])
        e = list(map(np.minimum, *cells))
        return e[0] + e[1] if depth == 1 else (e[0] + e[1]).min(axis=1) + (e[2] + e[3]).min(axis=1)


def children(path: Path, j: int) -> Iterator[Path]:
    yield path[0], path[1] | 1 << j
    yield path[0] | 1 << j, path[1]


def fewest_errors(depth: int, sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    table = Table(sample)
    known: dict[tuple[Path, int], int] = {}
    for literals, d, bound in sorted(evidence["lemmas"], key=lambda lemma: natural(lemma[1])):
        deadline.check()
        path, rows = masks(literals, sample.n), table.rows
        for value, variables in zip((1, 0), path, strict=True):
            for j in ones(variables):
                rows = table.sides(rows, j)[value]
        least = min(table.counts(rows))
        if d > 2:
            for j in table.splitting(rows):
                least = min(least, sum(known.get((child, d - 1), 0) for child in children(path, j)))
        elif d:
            least = table.shallow(rows, d).min(initial=least)
        require(natural(bound) <= least, f"the lemma on the path {literals} at depth {d} does not follow")
        known[path, d] = bound
    return table.forced + known.get(((0, 0), depth), 0)


def least_depth(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    depth = natural(evidence["depth"])
    require(fewest_errors(depth, sample, evidence, deadline) > 0, f"the lemmas allow depth {depth}")
    return depth + 1
