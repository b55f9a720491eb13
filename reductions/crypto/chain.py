"""The prediction-preserving reductions from cube roots to circuits, to formulas, to DFAs."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from colt_verify.concepts.circuits import Circuit
from colt_verify.reducibility.prediction import PredictionReduction

from .automata import STACK, short_circuit_dfa, stack_dfa, word
from .circuits import beame_cook_hoover, multiplier_tree, repeated_squaring
from .classes import AND_OR_FORMULAS, CIRCUITS, CUBE_ROOT_BITS, DFAS, FORMULAS, LAZY_DFAS
from .keys import Key, expansion
from .lazy import LazyDFA, Repeated


def _to_circuit(
    name: str,
    build: Callable[[Key], Circuit],
    *,
    expanded: bool,
    size: Callable[[int], int],
    depth: Callable[[int, int], int],  # of n, and of the number of bits of n
) -> PredictionReduction:
    built = lru_cache(1)(build)  # the bits of one modulus share a circuit

    def layer(N: int) -> tuple[int, int]:
        n = N.bit_length()
        return n * n if expanded else n, depth(n, n.bit_length())

    return PredictionReduction(
        name,
        CUBE_ROOT_BITS,
        CIRCUITS,
        example_map=lambda N, y: expansion(y, N) if expanded else y,
        concept_map=lambda _, c: built(c.key).output(c.i),
        size_bound=lambda _, n: size(n),
        parameter_map=layer,
        sizes=(3, 4, 5),
        deep=(6, 7),
        larger=6,
    )


# The constants in these bounds are checked wherever the circuits are built.
ROOT_TO_CIRCUIT = _to_circuit(
    "cube-root-to-circuit",
    repeated_squaring,
    expanded=False,
    size=lambda n: 32 * n**3,
    depth=lambda n, lg: 48 * n * lg,
)
ROOT_TO_TREE = _to_circuit(
    "cube-root-to-multiplier-tree",
    multiplier_tree,
    expanded=True,
    size=lambda n: 32 * n**3,
    depth=lambda _, lg: 24 * lg * lg,
)
ROOT_TO_LOG_DEPTH = _to_circuit(
    "cube-root-to-log-depth-circuit",
    beame_cook_hoover,
    expanded=True,
    size=lambda n: 24 * n**4,
    depth=lambda _, lg: 96 * lg,
)

CIRCUIT_TO_FORMULA = PredictionReduction(
    "circuit-to-formula",
    CIRCUITS,
    FORMULAS,
    example_map=lambda _, x: x,
    concept_map=lambda _, circuit: circuit.formulas()[0],
    size_bound=lambda p, _: 2 ** p[1],
    parameter_map=lambda p: (p[0], 2 ** p[1]),
    sizes=(1, 2),
    deep=(3,),
)

FORMULA_TO_DFA = PredictionReduction(
    "formula-to-dfa",
    FORMULAS,
    DFAS,
    example_map=lambda p, x: word(x, *p),
    concept_map=lambda p, f: stack_dfa(f, p[0]),
    size_bound=lambda p, s: 2 * (p[0] + 1) * s * s + 2,
    parameter_map=lambda p: (p[0] + 1) * p[1],
    sizes=(1, 2),
    deep=(3, 4),
)
FORMULA_TO_SHORT_CIRCUIT_DFA = replace(
    FORMULA_TO_DFA,
    name="formula-to-short-circuit-dfa",
    source=AND_OR_FORMULAS,
    concept_map=lambda p, f: short_circuit_dfa(f, p[0]),
    size_bound=lambda p, s: s * (p[0] + 1) + 1,
)
FORMULA_TO_LAZY_DFA = replace(
    FORMULA_TO_DFA,
    name="formula-to-lazy-dfa",
    target=LAZY_DFAS,
    example_map=lambda p, x: Repeated(x, *p),
    concept_map=lambda p, f: LazyDFA(f, p[0], STACK),
)


def root_to_dfa(first: PredictionReduction = ROOT_TO_TREE) -> PredictionReduction:
    """The whole chain. For N = 55 the tree's formulas have some 10^16 leaves, so nothing is written out."""
    return first.then(CIRCUIT_TO_FORMULA).then(FORMULA_TO_LAZY_DFA)
