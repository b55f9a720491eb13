"""The conjunction with the fewest errors.

Two methods take turns. Branch and bound over the literals suits ordinary data, where few short conjunctions
are good. Core-guided MaxSAT suits samples that hide a set cover.
"""

from collections.abc import Generator
from itertools import pairwise
from typing import Any

from colt_verify.checker.consistency.conjunction import MOST_CORES, Node, literal_kills, root
from colt_verify.checker.consistency.cores import Relaxation
from colt_verify.checker.consistency.hypotheses import masks
from colt_verify.concepts.boolean import Term
from colt_verify.consistency.findings import SEARCH, Lower, Question
from colt_verify.consistency.portfolio import Method, Work, interleave
from colt_verify.solvers import sat

MOST_CLAUSES = 2_000_000


def fewest_errors(question: Question) -> tuple[Lower, Term]:
    search = Search(question)
    interleave(
        [Method(search.branch_and_bound()), Method(search.cores(), 2, 5000)],
        lambda: question.settled(search.lower.bound, _errors(search.best)),
        question.deadline,
    )
    return search.lower, Term(*masks(search.literals(), question.sample.n))


class Search:
    def __init__(self, question: Question) -> None:
        self.question, self.kills = question, literal_kills(question.sample)
        self.root = self.best = root(question.sample, self.kills)
        if self.root.open:  # a literal and its negation reject everything
            self.offer(Node.of(self.root.positives.bit_count(), 0, 0, {}))
        floor = self.root.bound(min(_errors(self.best), self.root.floor + MOST_CORES))
        self.lower = _search_bound(floor, [0], ()) if floor else Lower()

    @property
    def goal(self) -> int:
        """Only conjunctions with fewer errors than this matter."""
        size = self.question.size
        return _errors(self.best) if size is None else min(_errors(self.best), size + 1)

    def offer(self, node: Node) -> None:
        self.best = min(self.best, node, key=_errors)

    def branch_and_bound(self) -> Work:
        node = self.root
        while node.open and node.floor < _errors(self.best):  # first a greedy descent
            self.offer(node := node.taking(_branch(node)))
            yield len(node.open)
        steps: list[int | list[int]] = []
        stack = [self.root]
        while stack:
            node = stack.pop()
            self.offer(node)
            goal, work = self.goal, 4
            step: int | list[int] = 0
            if node.floor < goal and (step := [l for l in node.open if node.too_costly(l, goal)]):
                stack.append(node.without(step))
            else:
                bound = node.bound(goal)
                work += bound - node.floor
                if step := _branch(node) if bound < goal else 0:
                    stack += node.without([step]), node.taking(step)
            if self.question.certify:
                steps.append(step)
            yield 5 + work * len(node.open) * (1 + len(self.question.sample) // 2000) // 4
        self.lower = _search_bound(self.goal, steps, (SEARCH,))
        yield 0

    def cores(self) -> Work:
        """Assumes each weighted variable false, and relaxes the cores until there is a model."""
        entries = sum(good.bit_count() for good, _ in self.root.open.values())
        yield entries + len(self.root.open) * len(self.question.sample) // 20
        if entries > MOST_CLAUSES:
            return
        relaxation = Relaxation(self.root, self.goal)
        weight, literals = relaxation.weight, list(self.root.open)
        assumed = {v: None for v in weight if weight[v]}
        successor: dict[int, int] = {}  # "at least j + 1" matters once "at least j" has lost its weight
        added = 0
        with sat.Solver(growing=True) as solver:
            while added < MOST_CLAUSES:
                solver.add(relaxation.clauses[added:])
                yield len(relaxation.clauses) - added + len(assumed) // 4
                added = len(relaxation.clauses)
                if (yield from solver.steps(self.question.deadline, [-v for v in assumed])):
                    model, node = solver.model(), self.root
                    for literal in (l for i, l in enumerate(literals, 1) if i in model):
                        node = node.taking(literal) if literal in node.open else node
                    self.offer(node)
                    return
                core = yield from _shrunk(solver)
                more = relaxation.relax(core)
                successor |= pairwise(more)
                spent = [v for v in core if not weight[v]]
                assumed |= dict.fromkeys(more[:1] + [successor[v] for v in spent if v in successor])
                for v in spent:
                    del assumed[v]
                if relaxation.bound > self.lower.bound:
                    self.lower = _core_bound(relaxation, self.question)

    def literals(self) -> list[int]:
        """A few literals that keep the best node's positives, and reject all negatives that such can."""
        free = {l: bad for l, (good, bad) in self.kills.items() if not good & self.best.positives}
        chosen, left = [], -1
        while free := {l: bad & left for l, bad in free.items() if bad & left}:
            chosen.append(max(free, key=lambda l: free[l].bit_count()))
            left &= ~free[chosen[-1]]
        return chosen


def _errors(node: Node) -> int:
    return node.lost + node.negatives.bit_count()


def _branch(node: Node) -> int:
    """The most profitable literal among those that reject a negative which few others reject."""
    rejected = [0] * 5  # by more than 0, 1, ... literals
    for _, bad in node.open.values():
        for i in range(4, 0, -1):
            rejected[i] |= rejected[i - 1] & bad
        rejected[0] |= bad
    scarce = next((rejected[0] ^ more for more in rejected[1:] if more != rejected[0]), rejected[0])
    gains = {l: bad.bit_count() - good.bit_count() for l, (good, bad) in node.open.items() if bad & scarce}
    return max(gains, key=gains.__getitem__)


def _shrunk(solver: sat.Solver) -> Generator[float, None, list[int]]:
    """The solver's last core, without the variables that it is quickly seen not to need."""
    core = solver.core()
    for literal in core[:50]:
        if literal in core and len(core) > 1:
            rest = [other for other in core if other != literal]
            if solver.within(50, rest) is False:
                core = solver.core()
            yield 200
    return [-literal for literal in core]


def _search_bound(bound: int, steps: list[Any], trusts: tuple[str, ...]) -> Lower:
    evidence = {"method": "search", "errors": bound, "steps": steps}
    return Lower(bound, "a search over the literals", lambda: evidence, trusts)


def _core_bound(relaxation: Relaxation, question: Question) -> Lower:
    def evidence() -> dict[str, Any]:
        with sat.Solver(relaxation.some_core_fails(), proof=True) as solver:
            solver.solve(question.replay_deadline)
            proof = "\n".join(solver.proof())
        return {"method": "drat", "goal": relaxation.goal, "cores": relaxation.cores, "proof": proof}

    return Lower(relaxation.bound, "cores that CaDiCaL found", evidence, (sat.TRUST,))
