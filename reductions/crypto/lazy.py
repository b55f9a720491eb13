"""The DFA of a formula that is too large to write down, such as an unfolded circuit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from colt_verify.concepts.formulas import OPERATIONS, Formula, Literal, fold
from colt_verify.concepts.samples import bits, point

from .automata import Construction, Reading, State, block
from .programs import Node, next_leaf, root


def _where(condition: bool, a: Any, b: Any) -> Any:
    return a if condition else b


@dataclass(frozen=True)
class LazyDFA:
    """The same automaton as `to_dfa` gives; a state exists only while a run is in it."""

    formula: Formula
    n: int
    construction: Construction

    def __call__(self, word: Iterable[str]) -> bool:
        """Reads symbol by symbol, and stops in an absorbing state: so the word may be endless."""
        state: State = (root(self.formula), 0, False)
        node, readings = None, {}
        for symbol in word:
            if state[0] is not node:
                node = state[0]
                readings = self._readings(node)
            state = self.construction.step(state, readings[symbol], _where)
            if isinstance(state[0], bool) and not state[2]:
                return state[0]
        return False

    def _readings(self, node: Node | bool) -> dict[str, Reading]:
        decided = isinstance(node, bool)
        variable, (zero, one) = (
            (0, (node, node)) if isinstance(node, bool) else next_leaf(node, self.construction.rule)
        )
        return {
            symbol: Reading(self.n, symbol == "$", variable, to, decided, isinstance(to, bool), False)
            for symbol, to in (("0", zero), ("1", one), ("$", zero))
        }

    def on_repeated(self, points: Sequence[int]) -> list[bool]:
        """The answer on (x$)^r for each point x, where r is at least the number of leaves.

        Every block of the word is the same, so all copies of a subformula are left by the same exit. The
        run through each is followed once, for all points together: at a leaf symbol by symbol, and at a
        gate by the construction's rule. The time does not grow with r.
        """

        @cache
        def at_leaf(variable: int, values: tuple[bool, bool]) -> int:
            dfa = LazyDFA(Literal(variable, values), self.n, self.construction)
            return point(dfa(block(x, self.n)) for x in points)

        def at_gate(op: str, a: int, b: int) -> int:
            accepted: int = self.construction.rule(
                OPERATIONS[op],
                lambda _, exits: exits[0] & ~a | exits[1] & a,
                lambda _, exits: exits[0] & ~b | exits[1] & b,
                (0, (1 << len(points)) - 1),
            )
            return accepted

        accepted = fold(self.formula, lambda leaf: at_leaf(leaf.variable, leaf.values), at_gate)
        return list(map(bool, bits(accepted, len(points))))
