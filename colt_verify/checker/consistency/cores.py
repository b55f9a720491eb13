"""Lower bounds on the errors of a conjunction, by unsatisfiable cores (OLL: Andres and others 2012).

A conjunction sets the variables of `Relaxation`: those of its literals, those of the examples on which it
errs, and those that count. Unless it makes `goal` errors, this satisfies all clauses, and its errors are at
least `bound` plus the weights of the true variables. A core is a set of weighted variables of which every
model has one true.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.conjunction import Node, literal_kills, root
from colt_verify.checker.consistency.rows import natural
from colt_verify.concepts.samples import Sample, ones, transpose
from colt_verify.deadline import Deadline


class Relaxation:
    """Variable i + 1 takes the i-th open literal of the node."""

    def __init__(self, node: Node, goal: int) -> None:
        self.goal, self.bound, self.top = goal, node.floor, len(node.open)
        self.weight: Counter[int] = Counter()
        self.clauses: list[list[int]] = []
        self.cores: list[Sequence[int]] = []
        for label, rows in (True, node.positives), (False, node.negatives):
            columns = [good if label else bad for good, bad in node.open.values()]
            for mask, copies in Counter(filter(None, transpose(columns, rows.bit_length()))).items():
                rejecting = [i + 1 for i in ones(mask)]
                if label and len(rejecting) == 1:
                    self.weight[rejecting[0]] += copies
                    continue
                error = [self._fresh(copies)] if node.floor + copies < goal else []
                self.clauses += [[-v, *error] for v in rejecting] if label else [rejecting + error]

    def relax(self, core: Sequence[int]) -> list[int]:
        """Charges the core's first true variable to the bound. Gives variables for its second, third..."""
        require(
            len(set(core)) == len(core) and all(self.weight[natural(v)] for v in core), "a core has no weight"
        )
        share = min((self.weight[v] for v in core), default=self.goal)
        self.cores.append(core)
        self.bound = min(self.goal, self.bound + share)
        self.weight.subtract(dict.fromkeys(core, share))
        more = self._count(core, self.goal - self.bound + 1)[1:]
        self.weight.update(dict.fromkeys(more, share))
        return more

    def some_core_fails(self) -> Iterator[list[int]]:
        """The clauses, and that in some core all variables are false."""
        yield from self.clauses
        yield [self.top + 1 + i for i in range(len(self.cores))]
        yield from ([-self.top - 1 - i, -v] for i, core in enumerate(self.cores) for v in core)

    def _fresh(self, weight: int = 0) -> int:
        self.top += 1
        self.weight[self.top] = weight
        return self.top

    def _count(self, variables: Sequence[int], most: int) -> list[int]:
        """Variables for "at least 1, 2, ... of these are true", up to `most` (a totalizer)."""
        if len(variables) <= 1:
            return list(variables)
        half = len(variables) // 2
        left, right = self._count(variables[:half], most), self._count(variables[half:], most)
        total = [self._fresh() for _ in range(min(most, len(variables)))]
        for (i, a), (j, b) in product(enumerate([0, *left]), enumerate([0, *right])):
            if 0 < i + j <= len(total):
                self.clauses.append([-v for v in (a, b) if v] + [total[i + j - 1]])
        return total


def drat(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    from colt_verify.checker.drat import require_refutation

    relaxation = Relaxation(root(sample, literal_kills(sample)), natural(evidence["goal"]))
    for core in evidence["cores"]:
        deadline.check()
        relaxation.relax(core)
    require_refutation(relaxation.some_core_fails(), evidence["proof"], deadline)
    return relaxation.bound
