from dataclasses import replace
from functools import reduce
from math import log2
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify import strategies
from colt_verify.concepts.automata import DFA, difference, words
from colt_verify.concepts.formulas import OPERATIONS, Gate, Literal, from_syntax, random_formula, without_xor
from colt_verify.concepts.samples import bits, truth_table, variable_names
from colt_verify.errors import InputError
from colt_verify.formulas.parser import parse_boolean
from colt_verify.formulas.syntax import Variable
from colt_verify.reductions.crypto.automata import (
    ALPHABET,
    SHORT_CIRCUIT,
    STACK,
    disagreement,
    pull_back,
    pull_back_circuit,
    short_circuit_dfa,
    stack_dfa,
    to_dfa,
    word,
)
from colt_verify.reductions.crypto.lazy import LazyDFA, Repeated
from colt_verify.reductions.crypto.programs import pebble, program, program_size

N = 3


def formulas(ops=tuple(OPERATIONS), most=14):
    return st.builds(
        lambda seed, s: random_formula(Random(seed), s, N, ops), st.integers(), st.integers(1, most)
    )


either = st.tuples(formulas(), st.just(STACK)) | st.tuples(formulas(("and", "or")), st.just(SHORT_CIRCUIT))


def complete(depth):
    return reduce(lambda f, _: Gate("xor", f, f), range(depth), Literal(0))


def textbook_stack_dfa(formula, n):
    """States (leaf, bits read, stack), written out with no branching program."""

    def schedule(f):
        if isinstance(f, Literal):
            return [(f, [])]
        first, second = sorted((f.left, f.right), key=lambda g: -g.leaves)
        leaves = schedule(first) + schedule(second)
        leaves[-1][1].append(f.op)
        return leaves

    leaves = schedule(formula)

    def step(state, symbol):
        if isinstance(state, bool):
            return state
        j, p, stack = state
        if (symbol == "$") != (p == n):
            return False
        if symbol == "$":
            return (j + 1, 0, stack) if j + 1 < len(leaves) else stack[0]
        leaf, gates = leaves[j]
        if leaf.variable == p:
            stack += (leaf.values[int(symbol)],)
            for op in gates:
                stack = (*stack[:-2], OPERATIONS[op](*stack[-2:]))
        return j, p + 1, stack

    states = [(0, 0, ())]
    for state in states:
        states += [t for t in dict.fromkeys(step(state, symbol) for symbol in ALPHABET) if t not in states]
    delta = tuple(tuple(states.index(step(state, symbol)) for symbol in ALPHABET) for state in states)
    return DFA(ALPHABET, delta, frozenset({states.index(True)}))


@given(formulas())
def test_the_stack_dfa_is_the_textbook_one(formula):
    ours, textbook = stack_dfa(formula, N), textbook_stack_dfa(formula, N)
    assert ours.size == textbook.size <= 2 * (N + 1) * formula.leaves ** log2(3) + 2
    assert difference(ours, textbook) is None
    assert len(program(formula, pebble)[0]) == program_size(formula, pebble)


@given(either, st.integers(0, 2))
def test_every_way_to_run_gives_the_formulas_value(case, spare):
    formula, construction = case
    r, dfa, lazy = formula.leaves + spare, to_dfa(formula, N, construction), LazyDFA(formula, N, construction)
    for x in range(1 << N):
        assert dfa(word(x, N, r)) == lazy(word(x, N, r)) == lazy(Repeated(x, N, r)) == formula(x)
    assert construction is STACK or dfa.size <= formula.leaves * (N + 1) + 1


@pytest.mark.parametrize("construction", [STACK, SHORT_CIRCUIT])
def test_the_lazy_dfa_is_the_table_on_malformed_and_short_words(construction):
    formula = Gate("or", Literal(1), Literal(0, (True, False)))
    dfa, lazy = to_dfa(formula, 2, construction), LazyDFA(formula, 2, construction)
    assert all(dfa(w) == lazy(w) for w in words(ALPHABET, 7))
    assert all(dfa(word(x, 2, 1)) == lazy(Repeated(x, 2, 1)) for x in range(4))


@given(strategies.dfas(alphabet="$10"), st.integers(0, 4))
def test_the_pull_back_of_any_dfa_as_a_circuit(dfa, r):
    assert pull_back_circuit(dfa, N, r).evaluate(range(8)) == list(map(pull_back(dfa, N, r), range(8)))


@given(either, st.data())
def test_one_query_finds_a_wrong_transition_exactly_when_it_matters(case, data):
    formula, construction = case
    dfa, r = to_dfa(formula, N, construction), formula.leaves
    q, target = (data.draw(st.integers(0, dfa.size - 1)) for _ in range(2))
    broken = replace(dfa, delta=(*dfa.delta[:q], (target, *dfa.delta[q][1:]), *dfa.delta[q + 1 :]))
    wrong = [x for x in range(1 << N) if broken(word(x, N, r)) != formula(x)]
    assert disagreement(formula, broken, N, r) in (wrong or [None])


@given(strategies.formulas(n=N))
def test_parsed_formulas_keep_their_meaning(tree):
    def value(node, x):
        if isinstance(node, Variable):
            return bits(x, N)[int(node.name[1:]) - 1]
        args = [value(arg, x) for arg in node.args]
        return {"and": all(args), "or": any(args), "not": not args[0], "implies": args[0] <= args[-1]}[
            node.op
        ]

    formula, names = from_syntax(tree, variable_names(N))
    again, _ = from_syntax(parse_boolean(formula.show(names)), names)
    assert truth_table(formula, N) == truth_table(again, N) == truth_table(lambda x: value(tree, x), N)


@given(formulas())
def test_xor_can_be_removed(formula):
    plain = without_xor(formula)
    assert truth_table(pull_back(short_circuit_dfa(plain, N), N, plain.leaves), N) == truth_table(formula, N)


@pytest.mark.parametrize(
    ("text", "names"),
    [("x3 and x1", "x1 x2 x3"), ("v0 or v2", "v0 v1 v2"), ("b or a10 or a9", "a9 a10 b"), ("true", "x1")],
)
def test_order_of_variables(text, names):
    assert from_syntax(parse_boolean(text))[1] == tuple(names.split())


@pytest.mark.parametrize("build", [stack_dfa, short_circuit_dfa])
@pytest.mark.parametrize(("text", "table"), [("true", 3), ("x1 and false", 0), ("not x1 or false", 1)])
def test_constants(build, text, table):
    formula, _ = from_syntax(parse_boolean(text))
    assert truth_table(pull_back(build(formula, 1), 1, 2), 1) == table


@pytest.mark.parametrize("build", [stack_dfa, short_circuit_dfa])
def test_depth_is_no_obstacle(build):
    formula = reduce(lambda f, i: Gate(("and", "or")[i % 2], Literal(i % N), f), range(3000), Literal(0))
    assert truth_table(pull_back(build(formula, N), N, formula.leaves), N) == truth_table(formula, N)


def test_complete_trees_attain_the_bounds():
    nodes, _ = program(complete(5), pebble)
    assert (len(nodes), max(len(node.stack) for node in nodes)) == (3**5, 5)


@pytest.mark.parametrize(
    ("build", "formula", "cause"),
    [
        (stack_dfa, complete(60), "limit"),
        (short_circuit_dfa, complete(1), "xor"),
        (stack_dfa, Literal(3), "x4"),
    ],
)
def test_refusals(build, formula, cause):
    with pytest.raises(InputError, match=cause):
        build(formula, N)
