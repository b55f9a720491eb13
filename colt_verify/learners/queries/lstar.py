"""L* (Angluin 1987), rule by rule as it is taught. For large targets use `discrimination.learn_dfa`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from colt_verify.concepts.automata import DFA, Word
from colt_verify.errors import InputError
from colt_verify.learners.queries.teachers import Teacher

Row = tuple[bool, ...]


@dataclass
class ObservationTable:
    """The answers to the words se and sae, for s in `prefixes` (S), a symbol a, and e in `suffixes` (E)."""

    alphabet: tuple[str, ...]
    member: Callable[[Word], bool]
    prefixes: list[Word]
    suffixes: list[Word]
    repairs: int = 0

    def row(self, word: Word) -> Row:
        return tuple(self.member(word + e) for e in self.suffixes)

    def states(self) -> dict[Row, Word]:
        """Each distinct row of S, with its first word."""
        first: dict[Row, Word] = {}
        for s in self.prefixes:
            first.setdefault(self.row(s), s)
        return first

    def missing_prefix(self) -> Word | None:
        """The first sa whose row is no row of S; None if the table is closed."""
        states = self.states()
        moves = ((*s, a) for s in self.prefixes for a in self.alphabet)
        return next((sa for sa in moves if self.row(sa) not in states), None)

    def missing_suffix(self) -> Word | None:
        """The first ae that tells apart two words of S with equal rows; None if the table is consistent."""
        first = self.states()
        pairs = ((first[self.row(t)], t) for t in self.prefixes)
        tests = [(a, *e) for a in self.alphabet for e in self.suffixes]
        return next(
            (ae for s, t in pairs for ae in tests if self.member(s + ae) != self.member(t + ae)), None
        )

    def repair(self) -> bool:
        """Take one step towards a closed and consistent table; False if it is both already."""
        if (sa := self.missing_prefix()) is not None:
            self.prefixes.append(sa)
        elif (ae := self.missing_suffix()) is not None:
            self.suffixes.append(ae)
        else:
            return False
        self.repairs += 1
        return True

    def dfa(self) -> DFA:
        """The automaton of a closed and consistent table whose S begins with the empty word."""
        states = self.states()
        number = {row: q for q, row in enumerate(states)}
        delta = tuple(tuple(number[self.row((*s, a))] for a in self.alphabet) for s in states.values())
        return DFA(
            self.alphabet, delta, frozenset(number[row] for row, s in states.items() if self.member(s))
        )


def symbols(alphabet: Iterable[str]) -> tuple[str, ...]:
    letters = tuple(alphabet)
    if not letters or len(set(letters)) < len(letters):
        raise InputError(f"the alphabet is {letters}: give one or more distinct symbols")
    return letters


def counterexample(teacher: Teacher[Word], h: DFA, member: Callable[[Word], bool]) -> Word | None:
    """The equivalence query, held against earlier answers: a changed answer would make a learner loop."""
    if (answer := teacher.counterexample(h)) is None:
        return None
    if h(word := tuple(answer)) == member(word):
        raise InputError(f"the target gave two labels to {word}: it must always answer the same")
    return word


def lstar_table(teacher: Teacher[Word], alphabet: Iterable[str]) -> ObservationTable:
    """The table with which L* stops. No word is asked twice."""
    table = ObservationTable(symbols(alphabet), cache(teacher.member), [()], [()])
    while True:
        while table.repair():
            pass
        if (word := counterexample(teacher, table.dfa(), table.member)) is None:
            return table
        prefixes = (word[: i + 1] for i in range(len(word)))
        table.prefixes += [s for s in prefixes if s not in table.prefixes]


def lstar(teacher: Teacher[Word], alphabet: Iterable[str]) -> DFA:
    """The minimal DFA of a regular target."""
    return lstar_table(teacher, alphabet).dfa()
