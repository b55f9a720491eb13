"""A fast DFA learner: Kearns and Vazirani's discrimination tree, with Rivest and Schapire's binary search.

Each state is a leaf, named by an access word; each inner node is a suffix that tells its two sides apart.
The transition on a from the state s leads to the leaf that sa reaches. Before it is accepted, sa is compared
with that leaf's word on the shortest suffixes, until chance agreement is unlikely. This finds most states
without an equivalence query, and is cheap: the shortest words are suffix-closed, so s·ae is asked as sa·e.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from colt_verify.concepts.automata import DFA, Word, words
from colt_verify.learners.queries.lstar import counterexample, symbols
from colt_verify.learners.queries.teachers import Teacher

DOUBT = 32  # how many pairs of states may pass the probes by chance: each costs an equivalence query
MOST_PROBES = 128


@dataclass(slots=True)
class Node:
    state: int  # at a leaf
    incoming: list[tuple[int, int]] = field(default_factory=list)  # (state, column) of the moves to a leaf
    suffix: Word = ()  # at an inner node
    children: "tuple[Node, ...]" = ()  # for the answers no and yes


class DiscriminationTree:
    def __init__(self, alphabet: tuple[str, ...], member: Callable[[Word], bool]) -> None:
        self.alphabet, self.member = alphabet, member
        self.probes = list(islice(words(alphabet, MOST_PROBES), MOST_PROBES))
        self.access: list[Word] = []
        self.leaves: list[Node] = []
        self.delta: list[list[int]] = []
        self.accepting: set[int] = set()
        self.pending: list[tuple[int, int, Node]] = []  # transitions, each with the node that it has reached
        self.refinements = 0
        self.root = Node(0)
        self.add_state((), self.root)

    def add_state(self, word: Word, leaf: Node) -> None:
        self.access.append(word)
        self.leaves.append(leaf)
        self.delta.append([0] * len(self.alphabet))
        if self.member(word):
            self.accepting.add(leaf.state)
        self.pending += [(leaf.state, i, self.root) for i in range(len(self.alphabet))]

    def split(self, node: Node, word: Word, suffix: Word) -> None:
        """`suffix` tells `word` from the state at this leaf, so `word` names a new state."""
        old, new = Node(node.state), Node(len(self.access))
        node.suffix, node.children = suffix, (old, new) if self.member(word + suffix) else (new, old)
        self.leaves[old.state] = old
        self.pending += [(q, i, node) for q, i in node.incoming]
        self.add_state(word, new)

    def sift(self, q: int, i: int, node: Node) -> None:
        member, word = self.member, (*self.access[q], self.alphabet[i])
        while node.children:
            node = node.children[member(word + node.suffix)]
        self.delta[q][i] = node.state
        node.incoming.append((q, i))
        if (known := self.access[node.state]) != word and (probe := self.probe(word, known)) is not None:
            self.split(node, word, probe)

    def probe(self, word: Word, known: Word) -> Word | None:
        """A short suffix that tells two words apart. Agreeing on a rare label counts for more. Probes are
        useless on some targets, so only counterexamples earn more than 2·lg n of them.
        """
        member, n = self.member, len(self.access)
        rate, lookalikes = (len(self.accepting) + 1) / (n + 2), float(n * n)
        for suffix in self.probes[: 2 * n.bit_length() + self.refinements]:
            if lookalikes < DOUBT:
                break
            if (label := member(word + suffix)) != member(known + suffix):
                return suffix
            lookalikes *= rate if label else 1 - rate
        return None

    def hypothesis(self) -> DFA:
        while self.pending:
            batch, self.pending = self.pending, []  # breadth first, so that access words stay short
            for transition in batch:
                self.sift(*transition)
        return DFA(self.alphabet, tuple(map(tuple, self.delta)), frozenset(self.accepting))

    def refine(self, h: DFA, word: Word) -> None:
        """Replacing a prefix of a counterexample by its state's access word keeps the label if the prefix is
        empty, and changes it if the prefix is everything. Where it first changes, a transition is wrong.
        """
        label, low, high = self.member(word), 0, len(word)
        while high - low > 1:
            middle = (low + high) // 2
            same = self.member(self.access[h.state(word[:middle])] + word[middle:]) == label
            low, high = (middle, high) if same else (low, middle)
        source, leaf = self.access[h.state(word[:low])], self.leaves[h.state(word[:high])]
        self.split(leaf, (*source, word[low]), word[high:])
        self.refinements += 1


def learn_dfa(teacher: Teacher[Word], alphabet: Iterable[str]) -> DFA:
    """The minimal DFA of a regular target. With n states, k symbols and counterexamples of length at most L,
    it takes at most n equivalence queries and O(kn² + n log L) membership queries.
    """
    tree = DiscriminationTree(symbols(alphabet), cache(teacher.member))
    h = tree.hypothesis()
    while (word := counterexample(teacher, h, tree.member)) is not None:
        while h(word) != tree.member(word):
            tree.refine(h, word)
            h = tree.hypothesis()
    return h
