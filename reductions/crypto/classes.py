"""The concept classes along the chain: cube-root bits, circuits, formulas and DFAs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from colt_verify.concepts.automata import DFA
from colt_verify.concepts.circuits import Circuit
from colt_verify.concepts.formulas import OPERATIONS, Formula, formulas, operations, random_formula, width
from colt_verify.reducibility.prediction import ConceptClass

from .automata import ALPHABET
from .keys import Key, factored, generate_key, keys, random_unit, units
from .lazy import LazyDFA, Repeated
from .programs import program_size


@dataclass(frozen=True)
class RootBit:
    """The concept c_{N,i}: bit i of the cube root mod N."""

    key: Key
    i: int

    def __call__(self, y: int) -> bool:
        return bool(self.key.root(y) >> self.i & 1)


def _some_root_bit(most: int) -> Any:
    from hypothesis import strategies as st

    def build(bits: int, rng: Any) -> tuple[int, RootBit, int]:
        key = generate_key(bits, rng)
        return key.N, RootBit(key, rng.randrange(bits)), random_unit(key.N, rng)

    return st.builds(build, st.integers(3, max(3, most)), st.randoms(use_true_random=True))


# The layer is the modulus N, which is public.
CUBE_ROOT_BITS = ConceptClass(
    "bits of cube roots",
    contains=lambda N, c: isinstance(c, RootBit) and c.key.N == N,
    size=lambda c: c.key.n,
    is_point=lambda N, y: 0 <= y < N,
    concepts=lambda N: (RootBit(factored(N), i) for i in range(N.bit_length())),
    points=units,
    parameters=lambda n: [key.N for key in keys(n)],
    strategy=_some_root_bit,
)


def _circuits(n: int, size: int) -> Iterator[Circuit]:
    """Every circuit of so many gates on n inputs, whose output is its last wire or the negation."""
    if size == 0:
        yield from (Circuit(n, (), (wire,)) for wire in (2 * n, 2 * n + 1))
        return
    last = 2 * (n + size)
    for gates in dict.fromkeys(circuit.gates for circuit in _circuits(n, size - 1)):
        for a, b in combinations(range(2, last), 2):
            for op in ("and", "xor"):
                yield from (Circuit(n, (*gates, (op, a, b)), (wire,)) for wire in (last, last + 1))


def _some_circuit(most: int) -> Any:
    from hypothesis import strategies as st

    @st.composite
    def draw_one(draw: st.DrawFn) -> tuple[tuple[int, int], Circuit, int]:
        n, size = draw(st.integers(1, most)), draw(st.integers(0, 3 * most))
        earlier = [st.integers(0, 2 * (n + i) + 1) for i in range(size)]
        gates = tuple(draw(st.tuples(st.sampled_from(("and", "xor")), wire, wire)) for wire in earlier)
        circuit = Circuit(n, gates, (2 * (n + size) + draw(st.booleans()),))
        return (n, circuit.depth), circuit, draw(st.integers(0, (1 << n) - 1))

    return draw_one()


def _is_point(p: tuple[int, int], x: int) -> bool:
    return 0 <= x < 1 << p[0]


# The layer is (number of inputs, most depth).
CIRCUITS = ConceptClass(
    "circuits",
    contains=lambda p, c: (
        isinstance(c, Circuit) and (c.inputs, len(c.outputs)) == (p[0], 1) and c.depth <= p[1]
    ),
    size=lambda c: c.size,
    is_point=_is_point,
    concepts=lambda p: (c for size in range(p[1] + 1) for c in _circuits(p[0], size)),
    points=lambda p: range(1 << p[0]),
    parameters=lambda size: [(2, size)],
    strategy=_some_circuit,
)


def _formula_class(name: str, ops: Sequence[str]) -> ConceptClass:
    """The layer is (number of variables, most leaves)."""

    def contains(p: tuple[int, int], f: object) -> bool:
        if not isinstance(f, Formula):
            return False
        return width(f) <= p[0] and f.leaves <= p[1] and operations(f) <= set(ops)

    def some(most: int) -> Any:
        from hypothesis import strategies as st

        def build(n: int, leaves: int, spare: int, rng: Any) -> tuple[tuple[int, int], Formula, int]:
            return (n, leaves + spare), random_formula(rng, leaves, n, ops), rng.randrange(1 << n)

        sizes = st.integers(1, most), st.integers(1, 4 * most), st.integers(0, 2)
        return st.builds(build, *sizes, st.randoms(use_true_random=False))

    return ConceptClass(
        name,
        contains=contains,
        size=lambda f: f.leaves,
        is_point=_is_point,
        concepts=lambda p: (f for leaves in range(1, p[1] + 1) for f in formulas(leaves, p[0], ops)),
        points=lambda p: range(1 << p[0]),
        parameters=lambda leaves: [(2, leaves)],
        strategy=some,
    )


FORMULAS = _formula_class("formulas", tuple(OPERATIONS))
AND_OR_FORMULAS = _formula_class("formulas over ∧ and ∨", ("and", "or"))

# The layer is the length of the words.
DFAS = ConceptClass(
    "DFAs",
    contains=lambda _, dfa: isinstance(dfa, DFA) and dfa.alphabet == ALPHABET,
    size=lambda dfa: dfa.size,
    is_point=lambda length, word: len(word) == length and set(word) <= set(ALPHABET),
)
LAZY_DFAS = ConceptClass(
    "DFAs, built lazily",
    contains=lambda _, dfa: isinstance(dfa, LazyDFA),
    size=lambda dfa: 2 * (dfa.n + 1) * program_size(dfa.formula, dfa.construction.rule) + 2,  # at most
    is_point=lambda length, word: isinstance(word, Repeated) and word.r * (word.n + 1) == length,
)
