"""Hypothesis strategies for the objects of the theory. Each shrinks toward small examples.

>>> from hypothesis import find
>>> find(graphs(), lambda graph: len(graph.edges) > 0)
Graph(n=2, edges=((0, 1),))
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, compress

from hypothesis import strategies as st

from colt_verify.concepts.automata import DFA, Word, WordSample
from colt_verify.concepts.boolean import DNF, Term
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Hypothesis, Sample
from colt_verify.formulas.syntax import RELATIONS, UNARY, Apply, Fold, Node, Variable, apply, number

ARITHMETIC = ("+", "-", "*", "/", "neg")
OPERATIONS = (*ARITHMETIC, "^", *UNARY, "min", "max", "binomial", "if", "sum", "prod", "e", "pi")


@st.composite
def graphs(draw: st.DrawFn, *, min_vertices: int = 0, max_vertices: int = 8) -> Graph:
    """Simple graphs of every density."""
    n = draw(st.integers(min_vertices, max_vertices))
    pairs = list(combinations(range(n), 2))
    return Graph(n, tuple(compress(pairs, [draw(st.booleans()) for _ in pairs])))


def terms(n: int) -> st.SearchStrategy[Term]:
    """Satisfiable conjunctions of literals over n variables."""
    masks = st.integers(0, (1 << n) - 1)
    return st.builds(lambda used, signs: Term(used & ~signs, used & signs), masks, masks)


def dnfs(n: int, *, max_terms: int = 3) -> st.SearchStrategy[DNF]:
    return st.lists(terms(n), max_size=max_terms).map(lambda chosen: DNF(tuple(chosen)))


@st.composite
def samples(
    draw: st.DrawFn,
    *,
    min_variables: int = 1,
    max_variables: int = 6,
    max_examples: int = 20,
    target: Hypothesis | None = None,
    contradictory: bool = False,
) -> Sample:
    """Boolean samples, labeled by `target` or freely. Only if `contradictory` may a point repeat."""
    n = draw(st.integers(min_variables, max_variables))
    points = draw(st.lists(st.integers(0, (1 << n) - 1), max_size=max_examples, unique=not contradictory))
    return Sample.of(n, [(x, draw(st.booleans()) if target is None else target(x)) for x in points])


@st.composite
def dfas(draw: st.DrawFn, *, alphabet: Sequence[str] = "01", min_states: int = 1, max_states: int = 5) -> DFA:
    """Complete DFAs, not necessarily minimal."""
    row = st.tuples(*[st.integers(0, max_states - 1)] * len(alphabet))
    states = draw(st.lists(st.tuples(row, st.booleans()), min_size=min_states, max_size=max_states))
    delta = tuple(tuple(target % len(states) for target in targets) for targets, _ in states)
    return DFA(tuple(alphabet), delta, frozenset(q for q, (_, accepts) in enumerate(states) if accepts))


def words(*, alphabet: Sequence[str] = "01", max_length: int = 6) -> st.SearchStrategy[Word]:
    return st.lists(st.sampled_from(tuple(alphabet)), max_size=max_length).map(tuple)


@st.composite
def word_samples(
    draw: st.DrawFn,
    *,
    alphabet: Sequence[str] = "01",
    max_length: int = 6,
    max_examples: int = 20,
    target: DFA | None = None,
) -> WordSample:
    """Distinct words, labeled freely, or by `target` over its own alphabet."""
    symbols = tuple(alphabet) if target is None else target.alphabet
    chosen = draw(
        st.lists(words(alphabet=symbols, max_length=max_length), max_size=max_examples, unique=True)
    )
    labels = (draw(st.booleans()) if target is None else target(word) for word in chosen)
    return WordSample(symbols, tuple(chosen), tuple(labels))


@st.composite
def expressions(
    draw: st.DrawFn,
    *,
    names: Sequence[str] = ("x", "y"),
    operations: Sequence[str] = OPERATIONS,
    max_depth: int = 3,
) -> Node:
    """Numeric syntax trees, as the parser builds them. They need not be defined everywhere."""
    numerals = st.integers(0, 4).map(number) | st.integers(1, 300).map(lambda k: number(Fraction(k, 100)))

    def grow(depth: int, bound: tuple[str, ...]) -> Node:
        leaves = st.sampled_from([Variable(name) for name in bound]) | numerals if bound else numerals
        op = draw(st.sampled_from([None, *operations])) if depth and draw(st.integers(0, 3)) else None
        if op is None:
            return draw(leaves)
        if op in ("sum", "prod"):
            index = next(name for i in range(len(bound) + 1) if (name := f"i{i or ''}") not in bound)
            low = number(draw(st.integers(0, 2)))
            return Fold(op, grow(depth - 1, (*bound, index)), index, low, draw(leaves))
        count = 0 if op in ("e", "pi") else 1 if op in (*UNARY, "neg") else 4 if op == "if" else 2
        args = [grow(depth - 1, bound) for _ in range(count)]
        if op == "if":
            args[:2] = [apply(draw(st.sampled_from(RELATIONS)), *args[:2])]
        return apply(op, *args)

    return grow(max_depth, tuple(names))


def comparisons(
    *, names: Sequence[str] = ("x", "y"), operations: Sequence[str] = OPERATIONS, max_depth: int = 3
) -> st.SearchStrategy[Node]:
    """Inequalities and identities between two `expressions`."""
    sides = expressions(names=names, operations=operations, max_depth=max_depth)
    return st.builds(apply, st.sampled_from(RELATIONS), sides, sides)


def formulas(
    atoms: st.SearchStrategy[Node] | None = None, *, n: int = 4, max_leaves: int = 12
) -> st.SearchStrategy[Node]:
    """Combinations by and, or, not and implies of `atoms`: by default the Boolean variables x1, ..., xn."""

    def combined(parts: st.SearchStrategy[Node]) -> st.SearchStrategy[Node]:
        several = st.lists(parts, min_size=2, max_size=3).map(tuple)
        return (
            st.builds(Apply, st.sampled_from(("and", "or")), several)
            | st.builds(apply, st.just("not"), parts)
            | st.builds(apply, st.just("implies"), parts, parts)
        )

    leaves = st.sampled_from([Variable(f"x{j + 1}") for j in range(n)]) if atoms is None else atoms
    return st.recursive(leaves, combined, max_leaves=max_leaves)
