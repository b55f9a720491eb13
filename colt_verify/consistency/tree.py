"""Decision trees: the least depth of a consistent one, and the fewest errors within a depth.

Branch and bound with a cache of subproblems (DL8.5: Aglin, Nijssen and Schaus 2020), in which the last
two levels are counted at once (MurTree: Demirović and others 2022).
"""

from contextlib import suppress
from typing import Any

import numpy as np

from colt_verify.checker.consistency.hypotheses import literals_json
from colt_verify.checker.consistency.tree import Array, Path, Table, children
from colt_verify.concepts.boolean import Leaf, Split, Term, Tree, depth
from colt_verify.consistency.findings import DEEPEST, SEARCH, Lower, Question
from colt_verify.deadline import Deadline, OutOfTime

ROOT = (0, 0)


def least_depth(question: Question) -> tuple[Lower, Tree | None]:
    search = Search(Table(question.sample), question.deadline)
    greedy, errors = search.greedy(search.table.rows, DEEPEST)
    tree, lower = None if errors else greedy, 0
    with suppress(OutOfTime):
        while lower <= DEEPEST and not question.settled(lower, np.inf if tree is None else depth(tree)):
            d = lower if question.size is None else min(max(lower, question.size), DEEPEST)
            if search.least(ROOT, search.table.rows, d, 1):
                lower = d + 1
            else:
                tree = search.tree(ROOT, search.table.rows, d)
    if not lower:
        return Lower(), tree
    reason = f"a search over all trees of depth {lower - 1}"
    return Lower(lower, reason, lambda: search.evidence(lower - 1), (SEARCH,)), tree


def fewest_errors(limit: int, question: Question) -> tuple[Lower, Tree]:
    search = Search(Table(question.sample), question.deadline)
    rows, forced, lower = search.table.rows, search.table.forced, 0
    tree, errors = search.greedy(rows, limit)
    if not question.settled(forced, forced + errors):
        with suppress(OutOfTime):
            lower = search.least(
                ROOT, rows, limit, errors if question.size is None else question.size - forced + 1
            )
        if (ROOT, limit) in search.choices:  # better than the greedy tree, or at depth 2 as good
            tree = search.tree(ROOT, rows, limit)
    if not lower:
        reason = "points that occur with both labels" if forced else None
        return Lower(forced, reason, lambda: {"method": "search", "lemmas": []}), tree
    reason = f"a search over all trees of depth {limit}"
    return Lower(forced + lower, reason, lambda: search.evidence(limit), (SEARCH,)), tree


class Search:
    def __init__(self, table: Table, deadline: Deadline) -> None:
        self.table, self.deadline = table, deadline
        self.bounds: dict[tuple[Path, int], int] = {}  # from below
        self.choices: dict[tuple[Path, int], int | None] = {}  # the best first split so far; None for a leaf

    def least(self, path: Path, rows: Array, d: int, goal: int) -> int:
        """The fewest errors at depth d, if below the goal; or else a lower bound that reaches the goal."""
        key, table = (path, d), self.table
        known = self.bounds.get(key, 0)
        if known >= goal or key in self.choices:
            return known
        self.deadline.check()
        bound = min(table.counts(rows))
        if bound < goal or d <= 2:
            self.choices[key] = None
        if bound and d > 2:
            for j in self.promising(rows):
                goal = min(goal, bound)
                if bound <= known:
                    break
                sides = sorted(
                    zip(children(path, j), table.sides(rows, j), strict=True), key=lambda s: -len(s[1])
                )
                errors = [self.bounds.get((child, d - 1), 0) for child, _ in sides]
                for i, (child, part) in enumerate(sides):
                    if sum(errors) < goal:
                        errors[i] = self.least(child, part, d - 1, goal - errors[1 - i])
                bound = min(bound, sum(errors))
                if bound < goal:
                    self.choices[key] = j
        elif bound and d:
            bound = int(table.shallow(rows, d).min(initial=bound))
        self.bounds[key] = max(bound, known)
        return self.bounds[key]

    def tree(self, path: Path, rows: Array, d: int) -> Tree:
        """The tree that `least` found."""
        j = self.choices[path, d] if d > 2 else self.shallow_choice(rows, d)
        if j is None:
            return self.leaf(rows)
        sides = zip(children(path, j), self.table.sides(rows, j), strict=True)
        return _split(j, *(self.tree(child, part, d - 1) for child, part in sides))

    def shallow_choice(self, rows: Array, d: int) -> int | None:
        """The root of a best tree of depth at most 2, and of the shallowest such tree."""
        best, choice = min(self.table.counts(rows)), None
        for level in range(1, d + 1):
            if best and (splits := self.table.shallow(rows, level)).min(initial=best) < best:
                best, choice = splits.min(), int(splits.argmin())
        return choice

    def greedy(self, rows: Array, d: int) -> tuple[Tree, int]:
        """A good tree, and its errors."""
        errors = min(self.table.counts(rows))
        if not errors or not d:
            return self.leaf(rows), errors
        if self.deadline.passed:  # any split will do
            j = int((self.table.x[rows[0]] != self.table.x[rows[1]]).argmax())
        else:
            j = self.promising(rows)[0]
        (zero, e0), (one, e1) = (self.greedy(part, d - 1) for part in self.table.sides(rows, j))
        return _split(j, zero, one), e0 + e1

    def promising(self, rows: Array) -> list[int]:
        """The variables that split the rows, by Gini impurity."""
        table = self.table
        weight = table.weight[rows]
        both = np.stack([weight * ~table.positive[rows], weight * table.positive[rows]])
        one = both @ table.x[rows]
        zero = both.sum(axis=1, keepdims=True) - one
        impurity = (
            one.prod(axis=0) / (one.sum(axis=0) + 1e-9) + zero.prod(axis=0) / (zero.sum(axis=0) + 1e-9)
        ).tolist()
        return sorted(table.splitting(rows), key=impurity.__getitem__)

    def leaf(self, rows: Array) -> Leaf:
        negatives, positives = self.table.counts(rows)
        return Leaf(positives > negatives)

    def evidence(self, limit: int) -> dict[str, Any]:
        lemmas = [
            [literals_json(Term(*path)), d, bound]
            for (path, d), bound in self.bounds.items()
            if bound and Term(*path).size + d == limit
        ]
        return {"method": "search", "depth": limit, "lemmas": lemmas}


def _split(j: int, zero: Tree, one: Tree) -> Tree:
    return zero if zero == one else Split(j, zero, one)
