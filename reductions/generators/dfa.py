"""Words labeled by a hidden DFA."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count, product
from math import exp
from random import Random

from colt_verify.checker.automaton import encoding
from colt_verify.concepts.automata import DFA, Word, WordSample, minimal, prefix_tree, shortest_words
from colt_verify.concepts.formulas import random_formula
from colt_verify.errors import InputError
from colt_verify.generation.family import Candidate, Clausal, Instance, require_between, require_small

from ..crypto.automata import short_circuit_dfa, word

ROWS_PER_STATE = 50
TEST_ROWS = 1800  # as in Abbadingo One


def random_target(
    n: int, yes: bool, rng: Random, *, rows: int | None = None, test: int | None = None, symbols: int = 2
) -> Instance:
    """The target has n states, or n + 1 for no. Words are uniform up to the length 2 lg n + 3.

    A few of the rows tell all its states apart, if there is room: then no smaller DFA is consistent.
    """
    rows = ROWS_PER_STATE * n if rows is None else rows
    require_between("rows", rows, 1, 2_000_000)
    test = min(rows, TEST_ROWS) if test is None else test
    require_between("option test", test, 0, 2_000_000)
    require_between("option symbols", symbols, 2, 100)
    target = random_dfa(n + (not yes), symbols, rng)
    longest = next(L for L in count(1) if symbols**L >= max(6 * n * n, rows + test))
    separating = _separating_words(target, max(1, longest - 3), rng)
    if not (known := len(separating) <= rows) and not yes:
        raise InputError(f"this no-instance needs at least {len(separating)} rows: raise --rows")
    chosen = dict.fromkeys(separating if known else [])
    while len(chosen) < rows + test:
        chosen[_random_word(target.alphabet, longest, rng)] = None
    words = list(chosen)
    theorem = (
        f"The sample tells {n + 1} prefixes apart: for any two it has a suffix that is accepted after one "
        "and rejected after the other. So they reach different states (Myhill and Nerode)."
    )
    instance = _instance(target, n, rng.sample(words[:rows], rows), words[rows:])
    details = {**instance.details, "density": rows / sum(symbols**L for L in range(longest + 1))}
    instance = replace(instance, least=target.size if known else None, details=details)
    return instance if yes else replace(instance, witness=None, theorem=theorem)


def formula_target(
    leaves: int, yes: bool, rng: Random, *, rows: int = 500, test: int = 500, variables: int = 16
) -> Instance:
    """The target is the DFA of a random formula over ∧ and ∨, the most balanced of a few."""
    require_between("option variables", variables, 1, 60)
    require_between("rows", rows, 1, 2**variables)
    require_between("option test", test, 0, 2**variables - rows)
    require_small((rows + test) * leaves * (variables + 1), "the sample", "symbols")
    points = rng.sample(range(2**variables), rows + test)
    formulas = [random_formula(rng, leaves, variables) for _ in range(20)]
    formula = min(formulas, key=lambda f: abs(sum(2 * f(x) - 1 for x in points[:100])))
    target = minimal(short_circuit_dfa(formula, variables))
    target = replace(target, alphabet=("0", "1", "2"))  # as files write $
    words = [tuple("".join(word(x, variables, leaves)).replace("$", "2")) for x in points]
    return _instance(target, target.size, words[:rows], words[rows:])


def random_dfa(n: int, symbols: int, rng: Random) -> DFA:
    """A uniform transition table and accepting set, drawn again until its minimal DFA has n states."""
    alphabet, reachable = tuple(map(str, range(symbols))), 1.0
    for _ in range(50):  # the share of the states that can be reached solves r = 1 - e^(-symbols r)
        reachable = 1 - exp(-symbols * reachable)
    while True:
        states = range(round(n / reachable))
        delta = tuple(tuple(rng.choices(states, k=symbols)) for _ in states)
        dfa = DFA(alphabet, delta, frozenset(q for q in states if rng.random() < 0.5))
        if len(shortest_words(dfa)) == n and (dfa := minimal(dfa)).size == n:
            return dfa


def _separating_words(dfa: DFA, length: int, rng: Random) -> list[Word]:
    """A prefix for each state of a minimal DFA, with the suffixes that set it apart from the others.

    The prefixes are long and random where they can be, so that these words look like the rest.
    """
    drawn = (_random_word(dfa.alphabet, length, rng) for _ in range(10 * dfa.size))
    prefix = shortest_words(dfa) | {dfa.state(word): word for word in drawn}
    words, blocks = [], [list(prefix.values())]
    suffixes = (suffix for size in count() for suffix in product(dfa.alphabet, repeat=size))
    while blocks := [block for block in blocks if len(block) > 1]:
        suffix, finer = next(suffixes), []
        for block in blocks:
            sides = [[word for word in block if dfa(word + suffix) == label] for label in (False, True)]
            words += [word + suffix for word in block] if all(sides) else []
            finer += sides
        blocks = finer
    return list(dict.fromkeys(words))


def _random_word(alphabet: tuple[str, ...], longest: int, rng: Random) -> Word:
    """Uniform among the words of at most this length."""
    s, word = len(alphabet), []
    rank = rng.randrange((s ** (longest + 1) - 1) // (s - 1))
    while rank:
        rank, a = divmod(rank - 1, s)
        word.append(alphabet[a])
    return tuple(word)


def _instance(target: DFA, k: int, training: Iterable[Word], test: Iterable[Word]) -> Instance:
    sample, held_out = (
        WordSample.of(target.alphabet, ((w, target(w)) for w in ws)) for ws in (training, test)
    )
    return Instance(
        sample,
        f"Is some DFA of at most {k} states consistent with the sample?",
        bound=k,
        unit="states",
        witness=_candidate(target),
        details={"target": target.as_json()},
        encodings={"prefixes": lambda: prefix_encoding(sample, k)},
        test=held_out or None,
    )


def prefix_encoding(sample: WordSample, k: int) -> Clausal:
    """Heule and Verwer's, with the states in breadth-first order of the first prefixes that reach them.

    One more variable for each word says that its label is right, and is soft.
    """
    tree = prefix_tree(sample)
    require_small(7 * k * k * len(tree), "the encoding", "literals")
    depth = [0]
    for parent in tree.parent[1:]:
        depth.append(depth[parent] + 1)
    order = sorted(range(1, len(tree)), key=depth.__getitem__)[: 8 * k]
    hard = [*encoding.encode(replace(tree, label=[None] * len(tree)), k), *encoding.in_order(tree, k, order)]
    top, soft = encoding.variable_count(tree, k) + k * len(order), []
    for v, label in enumerate(tree.label):
        if label is not None:
            top += 1
            hard += ([-top, *clause] for clause in encoding.labeled(tree, k, v))
            soft.append((1, [top]))
    return Clausal(top, hard, soft, lambda true: _candidate(encoding.decode(true, sample.alphabet, k)))


def _candidate(dfa: DFA) -> Candidate:
    return Candidate(dfa, dfa.show(), dfa.size)
