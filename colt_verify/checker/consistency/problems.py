"""What each problem minimizes, and the kinds of evidence that bound its minimum from below."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency import conjunction, cores, dnf, halfspace, lists, parity, tree, weights
from colt_verify.checker.consistency.hypotheses import mistakes
from colt_verify.checker.consistency.rows import natural, rows_labeled
from colt_verify.concepts.boolean import DecisionList, depth
from colt_verify.concepts.samples import Sample, flipped
from colt_verify.deadline import Deadline

Evidence = Mapping[str, Any]
Method = Callable[[Sample, Evidence, Deadline], float]  # gives the lower bound that the evidence shows


@dataclass(frozen=True)
class Problem:
    """The least size of a consistent hypothesis or, if the unit is "errors", the fewest errors."""

    name: str
    kind: str
    unit: str  # empty if all hypotheses have size 1
    methods: Mapping[str, Method]
    size: Callable[[Any], int] = lambda h: 0
    depth: int | None = None  # a limit on the size, where errors are counted

    @property
    def title(self) -> str:
        return self.kind if self.depth is None else f"{self.kind} of depth at most {self.depth}"

    def cost(self, h: Any, sample: Sample) -> int:
        """Replays the hypothesis on the whole sample."""
        if self.unit == "errors":
            require(self.depth is None or self.size(h) <= self.depth, "the tree is too deep")
            return mistakes(h, sample)
        require(not mistakes(h, sample), "the hypothesis does not fit the sample")
        return self.size(h)

    def lower_bound(self, sample: Sample, evidence: Evidence | None, deadline: Deadline) -> float:
        if evidence is None:
            return 0 if self.unit else 1
        method = evidence["method"]
        if method == "contradiction" and self.unit != "errors":
            positive = rows_labeled(sample, [evidence["positive"]], True)
            require(positive == rows_labeled(sample, [evidence["negative"]], False), "the two rows differ")
            return math.inf
        require(method in self.methods, f"{method!r:.40} is no evidence about a {self.kind}")
        return self.methods[method](sample, evidence, deadline)


def _dual(method: Method) -> Method:
    """The negation of a CNF of k clauses is a DNF of k terms."""
    return lambda sample, evidence, deadline: method(flipped(sample), evidence, deadline)


def _width(h: DecisionList) -> int:
    return max((term.size for term, _ in h.rules), default=0)


DNF = Problem(
    "dnf",
    "DNF",
    "terms",
    {"clique": dnf.clique, "drat": dnf.drat, "weights": weights.fractional},
    lambda h: len(h.terms),
)
CNF = Problem(
    "cnf", "CNF", "clauses", {k: _dual(m) for k, m in DNF.methods.items()}, lambda h: len(h.clauses)
)
TREE = Problem("tree", "decision tree", "levels", {"search": tree.least_depth}, depth)
LIST = Problem("list", "decision list", "literals per rule", {"stuck": lists.stuck}, _width)
CONJUNCTION = Problem(
    "conjunction", "conjunction", "errors", {"search": conjunction.search, "drat": cores.drat}
)
HALFSPACE = Problem("halfspace", "half-space", "", {"farkas": halfspace.farkas}, lambda h: 1)
PARITY = Problem(
    "parity",
    "parity",
    "variables",
    {"odd sum": parity.odd_sum, "information sets": parity.fewest_variables},
    lambda h: h.variables.bit_count(),
)
PARITY_ERRORS = Problem("parity errors", "parity", "errors", {"information sets": parity.fewest_errors})


def tree_errors(limit: int) -> Problem:
    search = partial(tree.fewest_errors, limit)
    return Problem("tree errors", "decision tree", "errors", {"search": search}, depth, limit)


def problem_named(name: str, limit: Any) -> Problem:
    if name == "tree errors":
        return tree_errors(natural(limit))
    return {p.name: p for p in (DNF, CNF, TREE, LIST, CONJUNCTION, HALFSPACE, PARITY, PARITY_ERRORS)}[name]
