from collections import defaultdict
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.automata import DFA, difference, minimal, words
from colt_verify.errors import InputError
from colt_verify.learners.queries.discrimination import learn_dfa
from colt_verify.learners.queries.lstar import lstar, lstar_table
from colt_verify.learners.queries.teachers import Teacher, dfa_teacher, examples_for_query, sampling_teacher
from colt_verify.strategies import dfas

LEARNERS = pytest.mark.parametrize("learn", [lstar, learn_dfa])
THIRDS = DFA(("a",), ((1,), (2,), (0,)), frozenset({0}))


def random_dfa(n, seed, rate=0.5):
    rng = Random(seed)
    delta = tuple((rng.randrange(n), rng.randrange(n)) for _ in range(n))
    return minimal(DFA(("a", "b"), delta, frozenset(q for q in range(n) if rng.random() < rate)))


@LEARNERS
@given(target=dfas())
def test_learns_the_minimal_dfa_without_asking_twice(learn, target):
    asked = []
    teacher = dfa_teacher(target)
    member = teacher.member
    teacher.member = lambda word: asked.append(word) or member(word)
    h = learn(teacher, target.alphabet)
    assert difference(h, target) is None and h.size == minimal(target).size
    assert len(asked) == len(set(asked)) == teacher.membership_queries
    assert teacher.equivalence_queries <= h.size


@LEARNERS
@given(seed=st.integers(0, 10**6), rate=st.sampled_from([0.1, 0.5, 0.9]))
def test_long_counterexamples_as_strings(learn, seed, rate):
    target, rng = random_dfa(9, seed, rate), Random(seed)

    def search(h):
        long = ("".join(rng.choices("ab", k=12)) for _ in range(50))
        return next((word for word in long if h(word) != target(word)), None) or difference(h, target)

    assert minimal(learn(Teacher(target, search), "ab")) == target


def test_lstar_follows_the_textbook_run():
    table = lstar_table(teacher := dfa_teacher(THIRDS), "a")
    assert (table.repairs, teacher.equivalence_queries, teacher.membership_queries) == (2, 2, 6)
    assert table.suffixes == [(), ("a",)]


def test_combination_lock():
    key = Random(0).choices((0, 1), k=40)
    delta = tuple(tuple(q + 1 if a == bit else 0 for a in (0, 1)) for q, bit in enumerate(key))
    lock = DFA(("a", "b"), (*delta, (40, 40)), frozenset({40}))
    assert minimal(learn_dfa(dfa_teacher(lock), "ab")) == minimal(lock)


@pytest.mark.parametrize(("learn", "n"), [(lstar, 15), (learn_dfa, 300)])
def test_agrees_with_aalpy(learn, n):
    aalpy = pytest.importorskip("aalpy")
    target = random_dfa(n, 1)
    setup = {
        q: (q in target.accepting, dict(zip("ab", row, strict=True))) for q, row in enumerate(target.delta)
    }
    sul = aalpy.AutomatonSUL(model := aalpy.Dfa.from_state_setup(setup))
    oracle = aalpy.PerfectKnowledgeEqOracle(["a", "b"], sul, model)
    theirs, counts = aalpy.run_Lstar(["a", "b"], sul, oracle, "dfa", return_data=True, print_level=0)
    ours = learn(teacher := dfa_teacher(target), "ab")
    assert ours.size == theirs.size
    assert all(ours(w) == theirs.execute_sequence(theirs.initial_state, w)[-1] for w in words("ab", 7) if w)
    if learn is learn_dfa:
        assert teacher.membership_queries + teacher.equivalence_queries < counts["queries_learning"]


@LEARNERS
def test_a_bad_teacher_gets_an_error_and_no_endless_loop(learn):
    with pytest.raises(InputError, match="no counterexample"):
        learn(Teacher(THIRDS, lambda h: ()), "a")
    calls = defaultdict(count)
    with pytest.raises(InputError, match="two labels"):
        learn(Teacher(lambda word: next(calls[word]) > 0, lambda h: ()), "a")
    with pytest.raises(InputError, match="alphabet"):
        learn(dfa_teacher(THIRDS), "aa")
    with pytest.raises(InputError, match="no word over"):
        learn(sampling_teacher(bool, lambda: (0, 1), 0.1, 0.1), "01")


@LEARNERS
def test_examples_stand_in_for_equivalence_queries(learn):
    target, rng, drawn = random_dfa(12, 3), Random(0), []

    def draw():
        drawn.append(tuple(rng.choices("ab", k=8)))
        return drawn[-1]

    h = learn(teacher := sampling_teacher(target, draw, 0.05, 0.01), "ab")
    assert sum(h(w) != target(w) for w in words("ab", 8) if len(w) == 8) < 0.05 * 2**8
    assert all(
        h(w) == target(w) for w in drawn[-examples_for_query(teacher.equivalence_queries, 0.05, 0.01) :]
    )


def test_the_tests_grow_with_each_query():
    drawn = []
    teacher = sampling_teacher(bool, lambda: drawn.append(1) or 1, 0.1, 0.5)
    assert [teacher.counterexample(bool) or len(drawn) for _ in range(3)] == [14, 14 + 21, 14 + 21 + 28]
