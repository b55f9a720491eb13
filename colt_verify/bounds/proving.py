"""Best-first search for a proof. A goal is an OR of moves, and a move an AND of goals.

Moves are drawn one at a time. A goal's cost is that of its cheapest move, or of drawing another, which
grows with each draw; so a line that stalls gives way to the others.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

from colt_verify.bounds.goal import Goal, Move
from colt_verify.bounds.moves import moves
from colt_verify.bounds.moves.leaves import Hopeless
from colt_verify.checker.bound.expressions import all_atoms, collect
from colt_verify.checker.bound.polynomial import ALGEBRAIC
from colt_verify.checker.bound.rules import Step
from colt_verify.checker.bound.sequents import Sequent
from colt_verify.deadline import Deadline

MAX_DEPTH = 45
STEP_COST = 1.0
DRAW_COST = 2.5
RANK_COST = 1.0  # a move that is drawn late stays dearer

_WEIGHTS = {"variable": 1.0, "ln": 0.8, "exp": 0.1, "base": 0.3, "sum": 5.0, "prod": 5.0}


def difficulty(s: Sequent) -> float:
    f = s.goal.term
    weight = sum(_WEIGHTS.get(a.op, 1.5) for a in all_atoms(f) if a.free)
    exponentials = len(collect(f, lambda a: a.op == "exp" and a.free).keys() - {()})
    size = 1 + weight + exponentials + len(f.text) / 400 + len(s.ctx.facts) / 5
    return size / 2 if all(a.op in ALGEBRAIC or not a.free for a in all_atoms(f)) else size


@dataclass
class _Entry:
    """What is known of a sequent, wherever in the tree it occurs."""

    source: Iterator[Move | None] | None  # None stands for effort spent without a move
    difficulty: float
    drawn: list[Move | None] = field(default_factory=list)
    proof: Step | None = None
    hopeless: bool = False


@dataclass
class _Node:
    entry: _Entry
    ancestors: frozenset[Sequent]
    cost: float
    draws: int = 0
    options: list["_Option"] = field(default_factory=list)


@dataclass
class _Option:
    move: Move
    rank: int
    children: list[_Node]

    @property
    def cost(self) -> float:
        costs = [child.cost for child in self.children]
        return STEP_COST + RANK_COST * self.rank + 0.7 * max(costs, default=0) + 0.3 * sum(costs)


class Prover:
    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self.entries: dict[Sequent, _Entry] = {}
        self.roots: dict[Sequent, _Node] = {}

    def prove(self, s: Sequent, until: Deadline) -> Step | None:
        """Go on with the search for a while."""
        if s not in self.roots:
            self.roots[s] = self._node(s, frozenset())
        root = self.roots[s]
        while root.entry.proof is None and root.cost < math.inf and not until.passed:
            self._advance(root)
        return root.entry.proof

    def proved(self, s: Sequent) -> bool:
        return s in self.entries and self.entries[s].proof is not None

    def exhausted(self, s: Sequent) -> bool:
        return s in self.roots and self.roots[s].cost == math.inf

    def _node(self, s: Sequent, ancestors: frozenset[Sequent]) -> _Node:
        if s not in self.entries:
            self.entries[s] = _Entry(moves(Goal(s, self.deadline)), difficulty(s))
        entry = self.entries[s]
        return _Node(entry, ancestors | {s}, 0 if entry.proof else entry.difficulty)

    def _advance(self, node: _Node) -> None:
        if node.entry.proof is None and not node.entry.hopeless:
            best = min(node.options, key=lambda option: option.cost, default=None)
            if best is None or self._draw_cost(node) < best.cost:
                self._draw(node)
            else:
                self._advance(max(best.children, key=lambda child: child.cost))
        for option in node.options:
            proofs = [child.entry.proof for child in option.children if child.entry.proof]
            if node.entry.proof is None and len(proofs) == len(option.children):
                node.entry.proof = option.move.proof(iter(proofs))
        costs = [self._draw_cost(node), *(option.cost for option in node.options)]
        node.cost = 0 if node.entry.proof else math.inf if node.entry.hopeless else min(costs)

    def _draw_cost(self, node: _Node) -> float:
        entry = node.entry
        if (entry.source is None and node.draws == len(entry.drawn)) or len(node.ancestors) > MAX_DEPTH:
            return math.inf
        return entry.difficulty + DRAW_COST * node.draws

    def _draw(self, node: _Node) -> None:
        entry = node.entry
        if node.draws == len(entry.drawn) and entry.source is not None:
            try:
                entry.drawn.append(next(entry.source))
            except StopIteration:
                entry.source = None
            except Hopeless:
                entry.hopeless = True
        if node.draws < len(entry.drawn):
            move = entry.drawn[node.draws]
            node.draws += 1
            if move and node.ancestors.isdisjoint(move.premises):
                children = [self._node(s, node.ancestors) for s in move.premises]
                node.options.append(_Option(move, node.draws - 1, children))
