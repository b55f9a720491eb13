import math
from itertools import count
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify import strategies
from colt_verify.checker.automaton.encoding import encode
from colt_verify.checker.certificate import replay
from colt_verify.concepts.automata import DFA, WordSample, characteristic_sample, dfas, minimal, prefix_tree
from colt_verify.consistency.dfa import merging, portfolio, solve_dfa
from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError
from colt_verify.generation.generate import generate
from colt_verify.solvers import sat


def samples(alphabet, longest=5, most=14):
    labeled = st.dictionaries(st.text(alphabet, max_size=longest), st.booleans(), max_size=most)
    return labeled.map(lambda examples: WordSample.of(alphabet, examples.items()))


SAMPLES = st.sampled_from(["a", "ab", "abc"]).flatmap(samples)


def fits(dfa, sample):
    return all(dfa(word) == label for word, label in sample)


def by_plain_encoding(sample):
    """Without any breaking of symmetry."""
    return next(k for k in count(1) if sat.solve(encode(prefix_tree(sample), k)) is not None)


def result(search):
    try:
        while True:
            next(search)
    except StopIteration as end:
        return end.value


@settings(max_examples=25)
@given(samples("ab", longest=4, most=8))
def test_plain_encoding_agrees_with_trying_every_dfa(sample):
    least = by_plain_encoding(sample)
    for k in (1, 2):
        assert any(fits(dfa, sample) for dfa in dfas("ab", k)) == (least <= k)


@settings(max_examples=150)
@given(SAMPLES)
def test_minimum_agrees_with_the_plain_encoding(sample):
    solution = solve_dfa(sample, certify=True)
    assert solution.lower == solution.upper == solution.hypothesis.size == by_plain_encoding(sample)
    assert fits(solution.hypothesis, sample)
    assert f"exactly {solution.upper} state" in replay(solution.certificate).statement


@given(SAMPLES, st.integers(1, 5))
def test_each_exact_search_agrees_with_the_plain_encoding(sample, k):
    bounds = portfolio.Bounds(sample, None, certify=False)
    expected = by_plain_encoding(sample) <= k
    for search in (merging.backtrack(bounds.merger, k, keep=False), portfolio.satisfy(bounds, k, NEVER)):
        found = result(search)
        assert isinstance(found, DFA) == expected
        assert not expected or (found.size <= k and fits(found, sample))


@given(SAMPLES, st.integers(0, 5))
def test_size_is_a_question(sample, size):
    assert solve_dfa(sample, size).consistent == (by_plain_encoding(sample) <= size)


@given(SAMPLES, st.integers(1, 9), st.sampled_from([0, 0.5, 1]))
def test_beam_finds_a_consistent_dfa(sample, width, novelty):
    merger = portfolio.Bounds(sample, None, certify=False).merger
    assert fits(result(merging.beam(merger, merger.nodes, width, novelty)), sample)


def test_compiled_searches_agree_with_interpreted_ones():
    merger = portfolio.Bounds(generate("dfa", 9, rows=150).sample, None, certify=False).merger
    outcomes = []
    for merger.patience in (math.inf, 0):
        outcomes.append([result(merging.backtrack(merger, 8, True)), result(merging.beam(merger, 99, 5, 0))])
    assert outcomes[0] == outcomes[1]


def test_timeout_gives_both_bounds_and_a_certificate_for_them():
    rng = Random(0)
    sample = WordSample.of(
        "01", ((format(x, "b"), rng.random() < 0.5) for x in rng.sample(range(2**12), 300))
    )
    solution = solve_dfa(sample, deadline=Deadline.after(0.2), certify=True)
    assert solution.lower < solution.upper == solution.hypothesis.size
    assert solution.exit_status == 3 and fits(solution.hypothesis, sample)
    assert f"between {solution.lower} and {solution.upper}" in replay(solution.certificate).statement


def test_contradiction_names_its_lines(tmp_path):
    (path := tmp_path / "words.txt").write_text("3 2\n1 1 a\n\n1 1 b\n0 1 a\n")
    solution = solve_dfa(path, certify=True)
    assert solution.consistent is False and solution.as_json()["lower"] == "inf"
    assert "lines 2 and 5" in solution.reason
    assert replay(solution.certificate).statement.startswith("no DFA is consistent")


@pytest.mark.parametrize("data", [[], [("", True)], {"ab": 1, "b": 1}, [((1, 2), False)]])
def test_one_state_suffices_for_one_label(data):
    assert solve_dfa(data).upper == 1


@pytest.mark.parametrize("data", [[("ab", "yes")], [1, 2], 7, WordSample.of("a", [("b", True)])])
def test_bad_data_is_refused(data):
    with pytest.raises(InputError):
        solve_dfa(data)


@pytest.mark.parametrize(
    ("name", "states"),
    {
        "dfaminer-res6-1.txt": 4,
        "dfaminer-res10-1.txt": 9,
        "dfaminer-res12-1.txt": 12,
        "dfaminer-res14-1.txt": 14,
        "dfaminer-sample.txt": 3,
        "inductor-dfa_300_2_5": 5,
        "flexfringe-simple.txt.dat": 4,
        "flexfringe-1_training.txt.dat": 4,
    }.items(),
)
def test_published_minima(shared, name, states):
    solution = solve_dfa(shared / "data" / "automata" / name)
    assert solution.lower == solution.upper == states


def test_abbadingo_problem_a_gets_a_small_dfa(shared):
    assert solve_dfa(shared / "data" / "automata" / "abbadingo-A-train.a", size=70)


@given(strategies.dfas(max_states=7))
def test_the_characteristic_sample_gives_the_minimal_dfa(dfa):
    assert solve_dfa(characteristic_sample(dfa)).hypothesis == minimal(dfa)


@pytest.mark.parametrize(
    ("name", "states"), [("aalpy-tomita_3", 5), ("aalpy-simple_abc_dfa", 2), ("automatalib-dfa", 4)]
)
def test_published_automata(shared, name, states):
    solution = solve_dfa(shared / "data" / "automata" / f"{name}.dot")
    assert solution.lower == solution.upper == states
