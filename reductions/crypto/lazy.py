"""The DFA of a formula that is too large to write down, such as an unfolded circuit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from colt_verify.concepts.formulas import OPERATIONS, Formula, Literal, fold
from colt_verify.concepts.samples import bits, point

from .automata import Construction, Reading, State, block
from .programs import Node, next_leaf, root


def _where(condition: bool, a: Any, b: Any) -> Any:
    return a if condition else b


@dataclass(frozen=True)
class Repeated:
    """The word (x$)^r, for an r of any size."""

    x: int
    n: int
    r: int

    def __iter__(self) -> Iterator[str]:
        symbols = block(self.x, self.n)
        return chain.from_iterable(symbols for _ in range(self.r))


@dataclass(frozen=True)
class LazyDFA:
    """The same automaton as `to_dfa` gives; a state exists only while a run is in it."""

    formula: Formula
    n: int
    construction: Construction

    def __call__(self, word: Iterable[str]) -> bool:
        return self.on_repeated([word])[0] if isinstance(word, Repeated) else self.read(word)

    def read(self, word: Iterable[str]) -> bool:
        """Symbol by symbol, up to the end of the word or the first absorbing state."""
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

    def on_repeated(self, words: Sequence[Repeated]) -> list[bool]:
        """The answers on words (x$)^r, in a time that does not grow with r.

        Every block of a word is the same, so all copies of a subformula are left by the same exit. The
        run through each is followed once, for all words together: at a leaf symbol by symbol, and at a
        gate by the construction's rule.
        """
        if any(word.n != self.n or word.r < self.formula.leaves for word in words):
            return [self.read(word) for word in words]
        points = tuple(word.x for word in words)

        def at_leaf(leaf: Literal) -> int:
            return _leaf_accepts(leaf.variable, leaf.values, self.n, self.construction, points)

        def at_gate(op: str, a: int, b: int) -> int:
            accepted: int = self.construction.rule(
                OPERATIONS[op],
                lambda _, exits: exits[0] & ~a | exits[1] & a,
                lambda _, exits: exits[0] & ~b | exits[1] & b,
                (0, (1 << len(words)) - 1),
            )
            return accepted

        accepted = fold(self.formula, at_leaf, at_gate)
        return list(map(bool, bits(accepted, len(words))))


@lru_cache(1024)
def _leaf_accepts(
    variable: int, values: tuple[bool, bool], n: int, construction: Construction, points: tuple[int, ...]
) -> int:
    dfa = LazyDFA(Literal(variable, values), n, construction)
    return point(dfa.read(block(x, n)) for x in points)
