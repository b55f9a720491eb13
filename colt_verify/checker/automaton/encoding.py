"""The CNF for "some DFA of at most k states fits the sample" (Heule and Verwer 2010).

With s symbols: the variable q + 1 says that state q accepts, k + (ps + a)k + q + 1 that symbol a leads
from state p to q, and k + sk² + vk + q + 1 that node v of the prefix tree reaches state q.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import combinations

from colt_verify.concepts.automata import DFA, PrefixTree


def leads(p: int, a: int, k: int, symbols: int) -> range:
    first = k + (p * symbols + a) * k + 1
    return range(first, first + k)


def reaches(v: int, k: int, symbols: int) -> range:
    return leads(k, v, k, symbols)


def variable_count(tree: PrefixTree, k: int) -> int:
    return k * (1 + tree.symbols * k + len(tree))


def encode(tree: PrefixTree, k: int) -> Iterator[list[int]]:
    """Every consistent DFA on the states 0..k-1 with start 0 satisfies these clauses, and conversely."""
    s = tree.symbols
    yield [reaches(0, k, s)[0]]
    for p in range(k):
        for a in range(s):
            yield list(leads(p, a, k, s))
            yield from ([-y, -z] for y, z in combinations(leads(p, a, k, s), 2))
    for v, label in enumerate(tree.label):
        here = reaches(v, k, s)
        yield list(here)
        yield from ([-x, -y] for x, y in combinations(here, 2))
        if label is not None:
            yield from labeled(tree, k, v)
        if v:
            for p, before in enumerate(reaches(tree.parent[v], k, s)):
                for x, y in zip(here, leads(p, tree.symbol[v], k, s), strict=True):
                    yield [-before, -y, x]
                    yield [-before, -x, y]


def labeled(tree: PrefixTree, k: int, v: int) -> Iterator[list[int]]:
    """The state that node v reaches has its label."""
    return ([-x, q + 1 if tree.label[v] else -q - 1] for q, x in enumerate(reaches(v, k, tree.symbols)))


def in_order(tree: PrefixTree, k: int, nodes: Sequence[int]) -> Iterator[list[int]]:
    """The states are numbered in the order in which the root, and then `nodes`, first reach them.

    Renaming the states of any DFA achieves this. Each row of new variables says which states have been met.
    """
    met = reaches(0, k, tree.symbols)
    for i, v in enumerate(nodes):
        here, now = reaches(v, k, tree.symbols), reaches(len(tree) + i, k, tree.symbols)
        yield from ([-here[q], met[q - 1]] for q in range(1, k))
        yield from ([-now[q], met[q], here[q]] for q in range(k))
        met = now


def decode(model: Container[int], alphabet: Sequence[str], k: int) -> DFA:
    """The DFA of a model, given as its true variables."""
    s = len(alphabet)
    delta = tuple(
        tuple(next((q for q, y in enumerate(leads(p, a, k, s)) if y in model), p) for a in range(s))
        for p in range(k)
    )
    return DFA(tuple(alphabet), delta, frozenset(q for q in range(k) if q + 1 in model))
