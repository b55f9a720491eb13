"""Searches that take turns at narrowing the bounds on the smallest DFA."""

import base64
import heapq
import time
import zlib
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from typing import Any, TypeVar

from colt_verify.checker.automaton.encoding import decode, encode, in_order
from colt_verify.concepts.automata import DFA, WordSample, minimal, prefix_tree
from colt_verify.consistency.dfa.merging import Merger, backtrack, beam
from colt_verify.deadline import Deadline
from colt_verify.solvers import sat

T = TypeVar("T")
Search = Generator[None, None, None]

WIDEST = 1 << 23  # the beam's width times the number of states
MOST_CLAUSES = 3_000_000
SHORTEST_TURN = 0.001  # seconds, so that a search that only waits does not spin
SAT_DELAY = 0.6  # seconds before the first turn of SAT: merging settles dense samples sooner


@dataclass(frozen=True)
class Refutation:
    states: int
    reason: str
    trust: str
    evidence: Mapping[str, Any] | None


class Bounds:
    """The best DFA and the best refutation so far."""

    def __init__(self, sample: WordSample, size: int | None, certify: bool) -> None:
        self.sample, self.size, self.certify = sample, size, certify
        self.tree = prefix_tree(sample)
        self.merger = Merger(self.tree, sample.alphabet)
        self.refutation: Refutation | None = None
        self.dfa = self.merger.unmerged()

    @property
    def lower(self) -> int:
        return self.refutation.states + 1 if self.refutation else 1

    @property
    def goal(self) -> int:
        """The size whose refutation would answer the question."""
        return self.dfa.size - 1 if self.size is None else min(self.size, self.dfa.size - 1)

    @property
    def answered(self) -> bool:
        return self.lower > self.goal or (self.size is not None and self.dfa.size <= self.size)

    def open_at(self, k: int) -> bool:
        return self.lower <= k < self.dfa.size

    def improve(self, found: DFA | Refutation | None) -> None:
        if isinstance(found, Refutation) and found.states >= self.lower:
            self.refutation = found
        elif isinstance(found, DFA) and found.size < self.dfa.size:
            self.dfa = minimal(found)


def narrow(bounds: Bounds, deadline: Deadline) -> None:
    """Give the next turn to the search that has had the least of its share of the time."""
    searches = [
        by_evidence(bounds),
        by_backtracking(bounds),
        by_sat(bounds, deadline, from_below=True),
        by_sat(bounds, deadline, from_below=False),
    ]
    queue = [(0.0, 0), (0.0, 1), (SAT_DELAY, 2), (SAT_DELAY, 3)]
    try:
        while not (bounds.answered or deadline.passed):
            spent, i = heapq.heappop(queue)
            began = time.thread_time() - bounds.merger.compiling
            if next(searches[i], StopIteration) is None:
                turn = max(time.thread_time() - bounds.merger.compiling - began, SHORTEST_TURN)
                heapq.heappush(queue, (spent + turn / _shares(bounds)[i], i))
    finally:
        for search in searches:
            search.close()
    if wrong := [word for word, label in bounds.sample if bounds.dfa(word) != label]:
        raise AssertionError(f"the DFA that was found is wrong on {wrong[0]}")
    if bounds.lower > bounds.dfa.size:
        raise AssertionError(f"a DFA of {bounds.dfa.size} states was both found and refuted")


def _shares(bounds: Bounds) -> tuple[float, ...]:
    # A large sample should have a real hypothesis before any timeout.
    unmerged = bounds.merger.patience <= 0 and bounds.dfa.size == len(bounds.tree)
    # Over a large alphabet, a sparse sample falls into parts that backtracking searches again and again.
    by_sat = 0.5 if bounds.tree.symbols > 2 else 0.05
    close = 3 * bounds.lower >= 2 * bounds.dfa.size  # then the DFA is likely the smallest
    return 10 if unmerged else 0.15 if close else 0.4, 1, by_sat, by_sat / 2


def by_evidence(bounds: Bounds) -> Search:
    """Ever wider beams, until one would not fit in memory."""
    width = 1
    while width * bounds.dfa.size <= WIDEST or width == 1:
        for novelty in (0.0, 0.5, 1.0):
            k = bounds.dfa.size - 1
            search = beam(bounds.merger, k, width, novelty)
            bounds.improve((yield from _while(partial(bounds.open_at, k), search)))
            yield
        width *= 3


def by_backtracking(bounds: Bounds) -> Search:
    """Refute ever larger sizes, in steps that make each search tree about ten times the last."""
    step, last = 1, 1
    goal, at_goal = bounds.goal, backtrack(bounds.merger, bounds.goal, bounds.certify)
    while True:
        k, turns = min(bounds.lower - 1 + step, bounds.goal), count()
        # A long step that proves too costly is put off for a shorter one.
        allowed = 30 * last if k > bounds.lower else None

        def worthwhile(k: int = k, turns: Iterator[int] = turns, allowed: int | None = allowed) -> bool:
            return next(turns) != allowed and bounds.open_at(k)

        if goal != bounds.goal:
            goal, at_goal = bounds.goal, backtrack(bounds.merger, bounds.goal, bounds.certify)
        search = at_goal if k == goal else backtrack(bounds.merger, k, bounds.certify)
        found = yield from _while(worthwhile, search)
        taken = next(turns)
        if found is None or isinstance(found, DFA):
            step = max(1, min(step, k - bounds.lower + 1) // 2)
            bounds.improve(found)
        else:
            step, last = 2 * step if taken <= 4 * last else step, taken
            tree = found.slots and {
                "states": k,
                "tree": base64.b64encode(zlib.compress(found.slots)).decode(),
            }
            reason = f"a search tree of {found.nodes:,} nodes rules out {k} states"
            bounds.improve(Refutation(k, reason, "an exhaustive search", tree or None))
        yield


def by_sat(bounds: Bounds, deadline: Deadline, *, from_below: bool) -> Search:
    """Try the least size that is open, or else the one that would answer the question."""
    while True:
        k = bounds.lower if from_below else bounds.goal
        if (from_below or k > bounds.lower) and 3 * len(bounds.tree) * k * k <= MOST_CLAUSES:
            bounds.improve((yield from _while(partial(bounds.open_at, k), satisfy(bounds, k, deadline))))
        yield


def satisfy(bounds: Bounds, k: int, deadline: Deadline) -> Generator[None, None, DFA | Refutation]:
    tree, weight = bounds.tree, bounds.merger.weight
    order = heapq.nlargest(8 * k, range(1, len(tree)), key=weight.__getitem__)
    clauses = chain(encode(tree, k), in_order(tree, k, order))
    with sat.Solver(proof=bounds.certify) as solver:
        while batch := list(islice(clauses, 50_000)):
            solver.add(batch)
            yield
        while (satisfiable := solver.advance(Deadline.after(min(1, deadline.left) + 0.1))) is None:
            yield
        if satisfiable:
            return decode(solver.model(), bounds.sample.alphabet, k)
        proof = {"states": k, "order": order, "drat": "\n".join(solver.proof())} if bounds.certify else None
        return Refutation(
            k, f"CaDiCaL rules out {k} states in {solver.conflicts:,} conflicts", sat.TRUST, proof
        )


def _while(
    worthwhile: Callable[[], bool], search: Generator[None, None, T]
) -> Generator[None, None, T | None]:
    """The search's result, or None if it is given up."""
    while worthwhile():
        try:
            next(search)
        except StopIteration as end:
            result: T = end.value
            return result
        yield
    return None
