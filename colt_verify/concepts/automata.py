"""Deterministic finite automata, and labeled samples of words."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

from colt_verify.errors import InputError

Word = tuple[str, ...]
MOST_SYMBOLS = 5_000_000  # in the words of a characteristic sample, roughly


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

    def state(self, word: Iterable[str], start: int = 0) -> int:
        q, delta, column = start, self.delta, self.column
        for symbol in word:
            q = delta[q][column[symbol]]
        return q

    def __call__(self, word: Iterable[str]) -> bool:
        return self.state(word) in self.accepting

    def show(self) -> str:
        """The transition table on one line.

        >>> DFA(("a",), ((1,), (0,)), frozenset({0})).show()
        'start q0; accepting q0; q0: a -> q1; q1: a -> q0'
        """
        accepting = ", ".join(f"q{q}" for q in sorted(self.accepting)) or "none"
        moves = (", ".join(f"{a} -> q{row[i]}" for a, i in self.column.items()) for row in self.delta)
        rows = (f"q{q}: {text}" for q, text in enumerate(moves) if text)
        return "; ".join(["start q0", f"accepting {accepting}", *rows])

    __str__ = show

    def as_json(self) -> dict[str, Any]:
        return {"delta": [list(row) for row in self.delta], "accepting": sorted(self.accepting)}


@dataclass(frozen=True)
class WordSample:
    alphabet: tuple[str, ...]
    words: tuple[Word, ...]
    labels: tuple[bool, ...]
    lines: tuple[int, ...] = field(default=(), compare=False)  # where each word is in its file
    notes: tuple[str, ...] = field(default=(), compare=False)  # how the file was read

    @classmethod
    def of(cls, alphabet: Iterable[str], examples: Iterable[tuple[Iterable[str], bool]]) -> "WordSample":
        rows = [(tuple(word), bool(label)) for word, label in examples]
        return cls(tuple(alphabet), tuple(word for word, _ in rows), tuple(label for _, label in rows))

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[tuple[Word, bool]]:
        return zip(self.words, self.labels, strict=True)

    def __str__(self) -> str:
        return f"a sample of {len(self):,} words, {sum(self.labels):,} accepted"


def contradiction(sample: WordSample) -> tuple[int, int] | None:
    """The positions of one word with both labels."""
    first: dict[Word, int] = {}
    for j, (word, label) in enumerate(sample):
        if sample.labels[i := first.setdefault(word, j)] != label:
            return i, j
    return None


@dataclass(frozen=True)
class PrefixTree:
    """The prefixes of a sample's words, numbered as they first occur. Node 0 is the empty word."""

    symbols: int
    parent: list[int]
    symbol: list[int]  # the position in the alphabet of the prefix's last symbol
    label: list[bool | None]

    def __len__(self) -> int:
        return len(self.parent)


def prefix_tree(sample: WordSample) -> PrefixTree:
    """The sample must be free of contradictions."""
    column = {symbol: a for a, symbol in enumerate(sample.alphabet)}
    tree = PrefixTree(len(sample.alphabet), [0], [0], [None])
    child: dict[tuple[int, str], int] = {}
    for word, label in sample:
        v = 0
        for symbol in word:
            u, v = v, child.setdefault((v, symbol), len(child) + 1)
            if v == len(tree.parent):
                tree.parent.append(u)
                tree.symbol.append(column[symbol])
                tree.label.append(None)
        tree.label[v] = label
    return tree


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


def shortest_words(dfa: DFA) -> dict[int, Word]:
    """For each state that can be reached, the first word that leads there."""
    queue, word_to = [0], {0: Word()}
    for q in queue:
        for symbol, r in zip(dfa.alphabet, dfa.delta[q], strict=True):
            if r not in word_to:
                word_to[r] = (*word_to[q], symbol)
                queue.append(r)
    return word_to


def characteristic_sample(dfa: DFA) -> WordSample:
    """Words whose smallest consistent DFA is the minimal DFA of the language (Gold 1978).

    Any two states share a suffix that tells them apart. A state's suffixes follow each way into it.
    """
    dfa = minimal(dfa)
    access, symbols = shortest_words(dfa), 0
    suffixes: list[list[Word]] = [[()] for _ in dfa.delta]
    answers: list[tuple[bool, ...]] = [(q in dfa.accepting,) for q in range(dfa.size)]  # to those
    while len(set(answers)) < dfa.size:
        blocks = defaultdict(list)
        for q, answer in enumerate(answers):
            blocks[answer].append(q)
        for p, *others in blocks.values():
            steps = (pair for q in others for pair in enumerate(zip(dfa.delta[p], dfa.delta[q], strict=True)))
            if step := next(((a, r, s) for a, (r, s) in steps if answers[r] != answers[s]), None):
                a, r, s = step
                i = next(i for i, answer in enumerate(answers[r]) if answer != answers[s][i])
                suffix = (dfa.alphabet[a], *suffixes[r][i])
                for q in p, *others:
                    symbols += len(dfa.alphabet) * (len(access[q]) + len(suffix))
                    if symbols > MOST_SYMBOLS:
                        raise InputError(
                            f"the words that describe this DFA have over {MOST_SYMBOLS:,} symbols"
                        )
                    suffixes[q].append(suffix)
                    answers[q] += (dfa.state(suffix, q) in dfa.accepting,)
    ways = [(), *((*word, symbol) for word in access.values() for symbol in dfa.alphabet)]
    chosen = dict.fromkeys(way + suffix for way in ways for suffix in suffixes[dfa.state(way)])
    return WordSample.of(dfa.alphabet, ((word, dfa(word)) for word in chosen))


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
