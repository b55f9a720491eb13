"""Deterministic finite automata, and labeled samples of words."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

Word = tuple[str, ...]


@dataclass(frozen=True)
class DFA:
    """A complete DFA on the states 0..size-1, starting at 0. `delta[q][i]` reads `alphabet[i]` in state q."""

    alphabet: tuple[str, ...]
    delta: tuple[tuple[int, ...], ...]
    accepting: frozenset[int]

    @property
    def size(self) -> int:
        return len(self.delta)

    @cached_property
    def column(self) -> dict[str, int]:
        return {symbol: i for i, symbol in enumerate(self.alphabet)}

    def state(self, word: Iterable[str]) -> int:
        q, delta, column = 0, self.delta, self.column
        for symbol in word:
            q = delta[q][column[symbol]]
        return q

    def __call__(self, word: Iterable[str]) -> bool:
        return self.state(word) in self.accepting


@dataclass(frozen=True)
class WordSample:
    alphabet: tuple[str, ...]
    words: tuple[Word, ...]
    labels: tuple[bool, ...]

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[tuple[Word, bool]]:
        return zip(self.words, self.labels, strict=True)


def words(alphabet: Sequence[str], longest: int) -> Iterator[Word]:
    return (word for length in range(longest + 1) for word in product(alphabet, repeat=length))


def dfas(alphabet: Sequence[str], size: int) -> Iterator[DFA]:
    """Every transition table with every set of accepting states."""
    for delta in product(product(range(size), repeat=len(alphabet)), repeat=size):
        for mask in range(1 << size):
            yield DFA(tuple(alphabet), delta, frozenset(q for q in range(size) if mask >> q & 1))


def minimal(dfa: DFA) -> DFA:
    """Moore's algorithm. States are numbered breadth first, so equal languages give equal DFAs."""
    block = [int(q in dfa.accepting) for q in range(dfa.size)]
    while True:
        numbers: dict[tuple[int, ...], int] = {}
        rows = ((block[q], *(block[r] for r in row)) for q, row in enumerate(dfa.delta))
        finer = [numbers.setdefault(row, len(numbers)) for row in rows]
        if len(numbers) == len(set(block)):
            break
        block = finer
    states, index = [0], {block[0]: 0}
    for q in states:
        for r in dfa.delta[q]:
            if block[r] not in index:
                index[block[r]] = len(states)
                states.append(r)
    delta = tuple(tuple(index[block[r]] for r in dfa.delta[q]) for q in states)
    return DFA(dfa.alphabet, delta, frozenset(i for i, q in enumerate(states) if q in dfa.accepting))


def difference(a: DFA, b: DFA) -> Word | None:
    """A shortest word on which two DFAs over one alphabet differ."""
    seen = {(0, 0)}
    queue: deque[tuple[int, int, Word]] = deque([(0, 0, ())])
    while queue:
        p, q, word = queue.popleft()
        if (p in a.accepting) != (q in b.accepting):
            return word
        for i, symbol in enumerate(a.alphabet):
            pair = a.delta[p][i], b.delta[q][b.column[symbol]]
            if pair not in seen:
                seen.add(pair)
                queue.append((*pair, (*word, symbol)))
    return None
