"""The two searches by state merging. Each is a generator that pauses often, and returns what it found."""

import math
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from colt_verify.checker.automaton.search_tree import MOST_CELLS, MOST_NODES
from colt_verify.concepts.automata import DFA, PrefixTree
from colt_verify.consistency.dfa import kernels
from colt_verify.consistency.dfa.kernels import (
    ACCEPT,
    CHILD,
    HEADER,
    LABEL,
    RED,
    REDS,
    REJECT,
    SYMBOLS,
    WEIGHT,
)
from colt_verify.errors import InputError
from colt_verify.kernels import compiled

PATIENCE = 0.5  # seconds of interpreted search before the compiler is worth its wait
LARGE = 100_000  # cells from which on it is worth it at once
REMEMBERED = 1 << 22  # failed merges that the exact search keeps


class Merger:
    """A prefix tree laid out for the kernels, which it runs interpreted until that has taken too long."""

    def __init__(self, tree: PrefixTree, alphabet: tuple[str, ...]) -> None:
        if len(tree) * (CHILD + tree.symbols) > MOST_CELLS:
            raise InputError(
                f"the sample has {len(tree):,} prefixes over {tree.symbols:,} symbols, and the limit is "
                f"{MOST_CELLS // (CHILD + tree.symbols):,} for so many: use fewer words or symbols"
            )
        self.alphabet, self.nodes = alphabet, len(tree)
        weight = [int(label is not None) for label in tree.label]
        for v in range(len(tree) - 1, 0, -1):
            weight[tree.parent[v]] += weight[v]
        self.weight = weight
        node = HEADER + (CHILD + tree.symbols) * np.arange(len(tree))
        cell = self.start = np.zeros(node[-1] + CHILD + tree.symbols, np.int32)
        cell[node + LABEL] = [{None: 0, True: ACCEPT, False: REJECT}[label] for label in tree.label]
        cell[node + WEIGHT] = weight
        cell[(node[tree.parent] + CHILD + tree.symbol)[1:]] = node[1:]
        cell[SYMBOLS], cell[REDS], cell[HEADER + RED] = tree.symbols, 1, 1
        # A label that agrees is evidence by how surprising it is, in bits.
        counts = np.array([tree.label.count(True), tree.label.count(False)]) + 1
        self.bits = np.log2(counts.sum() / counts)
        self.patience = PATIENCE if len(cell) < LARGE else 0.0
        self.compiling = 0.0  # seconds spent on loading the compiled kernels
        self.loaded: set[object] = set()

    def state(self) -> tuple[Any, Any, Any, Any]:
        """The arguments that all kernels begin with: cell, trail, stack and red."""
        # A node is folded away or promoted at most once, with a write for each field and one for its edge.
        trail = np.empty(2 * len(self.start), np.int64)
        stack, red = np.empty(2 * self.nodes + 2, np.int64), np.full(self.nodes, HEADER, np.int64)
        return self.start.astype(np.int64), trail, stack, red

    def run(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        began = time.thread_time()
        if self.patience > 0:
            result = kernel(*(a.data if isinstance(a, np.ndarray) else a for a in arguments))
            self.patience -= time.thread_time() - began
            return result
        result = compiled(kernel)(*arguments)
        if kernel not in self.loaded:
            self.loaded.add(kernel)
            self.compiling += time.thread_time() - began
        return result

    @property
    def pace(self) -> int:
        """How much work to do between two pauses."""
        return 50_000 if self.patience > 0 else 5_000_000

    def unmerged(self) -> DFA:
        """The prefix tree as a DFA."""
        rows = self.start[HEADER:].reshape(self.nodes, -1)
        children = (rows[:, CHILD:] - HEADER) // rows.shape[1]
        delta = np.where(rows[:, CHILD:], children, np.arange(self.nodes)[:, None]).tolist()
        accepting = np.flatnonzero(rows[:, LABEL] == ACCEPT).tolist()
        return DFA(self.alphabet, tuple(map(tuple, delta)), frozenset(accepting))

    def automaton(self, cell: Any, red: Any) -> DFA:
        """The DFA of the red nodes, when no blue one is left. A transition that no word uses is a loop."""
        states = red[: cell[REDS]].tolist()
        children = (cell[x + CHILD : x + CHILD + len(self.alphabet)] for x in states)
        delta = tuple(
            tuple(int(cell[y + RED]) - 1 if y else q for y in row) for q, row in enumerate(children)
        )
        accepting = frozenset(q for q, x in enumerate(states) if cell[x + LABEL] == ACCEPT)
        return DFA(self.alphabet, delta, accepting)


@dataclass(frozen=True)
class SearchTree:
    nodes: int
    slots: bytes | None  # the branching slot of each node in preorder, if they were kept


def backtrack(merger: Merger, k: int, keep: bool) -> Generator[None, None, DFA | SearchTree]:
    """A consistent DFA of at most k states, or the search tree that shows that there is none."""
    state = cell, _, _, red = merger.state()
    slots = k * len(merger.alphabet) + 1
    frame = np.full((min(slots, merger.nodes) + 1, 4), -1, np.int64)
    dead = np.zeros((slots, min(k, REMEMBERED // slots + 1)), np.int64)
    log, kept = np.empty(1 << 14, np.int64), bytearray()
    while True:
        outcome, logged = merger.run(kernels.search, *state, k, frame, dead, log, merger.pace)
        nodes = int(cell[kernels.VISITED])
        if keep := keep and nodes <= MOST_NODES:
            kept += log[:logged].astype("<u4").tobytes()
        if outcome == kernels.FOUND:
            return merger.automaton(cell, red)
        if outcome == kernels.REFUTED:
            return SearchTree(nodes, bytes(kept) if keep else None)
        yield


def beam(merger: Merger, k: int, width: int, novelty: float) -> Generator[None, None, DFA | None]:
    """Evidence-driven merging that keeps the `width` likeliest sequences of moves, within k states.

    Naming one of r red nodes takes lg r bits, which a promotion saves; it is credited `novelty` times that.
    """
    state = cell, _, _, red = merger.state()
    frame = np.zeros((merger.nodes + 1, 4), np.int64)
    paths, scores = np.zeros((1, 0), np.int32), np.zeros(1)
    best, most, batch = None, 1, 1
    while len(paths):
        reds = np.zeros(len(paths), np.int64)
        evidence = np.full((len(paths), most + 1, 2), -1, np.int32)
        i = 0
        while i < len(paths):
            rows, cell[kernels.WORK] = slice(i, i + batch), 0
            merger.run(kernels.weigh, *state, frame, paths[rows], reds[rows], evidence[rows])
            i += batch
            batch = min(2 * batch, width) if cell[kernels.WORK] < merger.pace else batch // 2 + 1
            yield
        if (reds < 0).any():
            i = int(np.argmax(np.where(reds < 0, reds, -math.inf)))
            if -reds[i] <= k:
                rows = slice(i, i + 1)
                merger.run(kernels.weigh, *state, frame, paths[rows], reds[rows], evidence[rows])
                best = merger.automaton(cell, red)
                k = best.size - 1
        gains = np.where(evidence[:, :, 0] < 0, -math.inf, evidence @ merger.bits)
        growing = np.flatnonzero((reds > 0) & (reds < k))
        gains[growing, reds[growing]] = novelty * np.log2(reds[growing] + 1)
        gains[reds > k] = -math.inf
        totals = (scores[:, None] + gains).ravel()
        chosen = np.flatnonzero(totals > -math.inf)
        chosen = np.sort(chosen[np.argsort(-totals[chosen], kind="stable")[:width]])  # neighbors share moves
        parents, moves = np.divmod(chosen, most + 1)
        paths, scores = np.column_stack([paths[parents], moves.astype(np.int32)]), totals[chosen]
        most = int(reds.max()) + 1
    return best
