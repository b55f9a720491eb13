"""Each proof fails when the definition that it runs is slightly wrong."""

from dataclasses import replace
from functools import partial

import pytest
import z3

from colt_verify.concepts.formulas import OPERATIONS, signed_gate
from colt_verify.reductions.crypto import automata_proofs, root_proofs
from colt_verify.reductions.crypto.automata import counting_step, waiting_step
from colt_verify.reductions.crypto.chain import (
    FORMULA_TO_LAZY_DFA,
    ROOT_TO_CIRCUIT,
    ROOT_TO_LOG_DEPTH,
    root_to_dfa,
)
from colt_verify.reductions.crypto.circuits import square_and_multiply
from colt_verify.reductions.crypto.classes import RootBit
from colt_verify.reductions.crypto.drawing import draw_dfa
from colt_verify.reductions.crypto.keys import Key, units
from colt_verify.reductions.crypto.programs import pebble, short_circuit
from colt_verify.suite.claim import Effort
from colt_verify.suite.solver_checks import Valid
from colt_verify.verdicts import Verdict


def valid(statement, *arguments):
    return Valid(partial(statement, *arguments), scope="").run(Effort()).verdict is Verdict.PROVED


@pytest.mark.parametrize(("step", "counts"), [(counting_step, True), (waiting_step, False)])
@pytest.mark.parametrize(
    "change",
    [
        lambda at: {"variable": at.variable + 1},
        lambda at: {"successor": at.reject},
        lambda at: {"decided": z3.BoolVal(False)},
        lambda at: {"dollar": z3.Not(at.dollar)},
    ],
)
def test_a_wrong_transition(step, counts, change):
    def wrong(state, at, where):
        return step(state, replace(at, **change(at)), where)

    assert valid(automata_proofs.block_is_one_move, step, counts)
    assert not valid(automata_proofs.block_is_one_move, wrong, counts)


def test_a_dfa_that_counts_past_the_end_of_a_block_has_too_many_states():
    def lax(state, at, where):
        return counting_step(state, replace(at, n=z3.If(at.dollar, at.n, -1)), where)

    assert valid(automata_proofs.block_is_one_move, lax, True)
    assert not valid(automata_proofs.no_other_state, lax, True)


def test_wrong_rules():
    def swapped(op, first, second, exits):
        return pebble(op, second, first, exits)

    gates = automata_proofs.every_gate()
    assert not valid(automata_proofs.rule_computes_gate, swapped, gates)
    assert not valid(automata_proofs.rule_computes_gate, short_circuit, [OPERATIONS["xor"]])
    assert not valid(automata_proofs.stack_is_low, swapped)
    assert not valid(automata_proofs.copies, pebble, gates, 1)
    assert not valid(automata_proofs.complete_tree_is_high, short_circuit)


def test_wrong_steps_for_circuits():
    def no_de_morgan(op, a, b, gate):
        return gate(op, a[0], b[0]), gate(op, a[1], b[1])

    def always_multiplies(power, y, bit, times):
        return square_and_multiply(power, y, True, times)

    assert valid(root_proofs.unfolding_step, signed_gate, 2)
    assert not valid(root_proofs.unfolding_step, no_de_morgan, 2)
    assert not valid(root_proofs.exponent_doubles, always_multiplies)
    assert not valid(root_proofs.quotient_is_close, 1)


@pytest.mark.parametrize("reduction", [ROOT_TO_CIRCUIT, ROOT_TO_LOG_DEPTH, FORMULA_TO_LAZY_DFA])
def test_the_framework_accepts(reduction):
    assert replace(reduction, sizes=reduction.sizes[:2]).check().run(Effort()).verdict is Verdict.CHECKED


@pytest.mark.parametrize("first", [ROOT_TO_CIRCUIT, ROOT_TO_LOG_DEPTH])
def test_the_chain_through_the_other_circuits(first):
    chain = root_to_dfa(first)
    words = [chain.example_map(55, y) for y in units(55)]
    for i in range(6):
        concept = RootBit(Key(5, 11), i)
        assert chain.concept_map(55, concept).on_repeated(words) == list(map(concept, units(55)))


def test_the_picture_has_every_state_but_the_rejecting_one():
    from matplotlib.figure import Figure

    draw_dfa("(x1 or x2) and not x3", figure := Figure())
    assert sum(text.get_position()[1] == 0 for text in figure.axes[0].texts) == 9
