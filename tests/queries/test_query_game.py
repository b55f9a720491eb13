from functools import partial
from itertools import count, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.automata import dfas, words
from colt_verify.errors import InputError
from colt_verify.learners.queries.adversary import worst_case_queries
from colt_verify.learners.queries.discrimination import learn_dfa
from colt_verify.learners.queries.monotone import learn_monotone_dnf
from colt_verify.learners.queries.teachers import Teacher, finite_teacher
from colt_verify.proofs.common.cube import monotone_dnfs


def concept(mask):
    return lambda x: bool(mask >> x & 1)


def candidate(masks, probe, teacher):
    """Asks for one label, then tries the first concept that is left."""
    label = teacher.member(probe)
    left = [concept(mask) for mask in masks if concept(mask)(probe) == label]
    while (x := teacher.counterexample(left[0])) is not None:
        left = [c for c in left if c(x) != left[0](x) and c(x) == teacher.member(x)]
    return left[0]


def brute_force(learner, target, choices):
    script = iter(choices)

    def search(h):
        wrong = [x for x in range(4) if h(x) != target(x)]
        return wrong[next(script) % len(wrong)] if wrong else None

    learner(teacher := Teacher(target, search))
    return teacher.membership_queries + teacher.equivalence_queries


@given(st.lists(st.integers(0, 15), min_size=1, max_size=7, unique=True), st.integers(0, 3))
def test_matches_brute_force_and_its_run_replays(masks, probe):
    learner, targets = partial(candidate, masks, probe), list(map(concept, masks))
    worst = worst_case_queries(learner, targets, range(4))
    scripts = list(product(range(3), repeat=3))
    assert worst and worst.queries == max(brute_force(learner, c, s) for c in targets for s in scripts)
    answers = (query.answer for query in worst.run.queries if query.kind == "equivalence")
    learner(teacher := Teacher(worst.run.target, lambda h: next(answers)))
    assert teacher.membership_queries + teacher.equivalence_queries == worst.queries


@pytest.mark.parametrize(("kind", "most"), [("equivalence", 4), ("membership", 7), ("all", 11)])
def test_monotone_dnf(kind, most):
    assert [len(monotone_dnfs(n)) for n in range(1, 5)] == [3, 6, 20, 168]
    assert worst_case_queries(learn_monotone_dnf, monotone_dnfs(3), range(8), count=kind).queries == most


def test_the_fast_dfa_learner_beats_every_adversary():
    learner = partial(learn_dfa, alphabet="a")
    worst = worst_case_queries(learner, dfas("a", 4), words("a", 9), count="equivalence")
    assert worst and 1 < worst.queries <= 4


def test_a_wrong_learner_is_shown_a_target_that_it_misses():
    worst = worst_case_queries(lambda t: concept(t.member(0)), map(concept, range(4)), range(2))
    assert not worst and worst.status == "wrong answer"
    assert any(worst.run.target(x) != worst.run.hypothesis(x) for x in range(2))


def test_an_endless_learner_is_stopped_even_if_it_swallows_errors():
    def stubborn(teacher):
        while True:
            try:  # noqa: SIM105
                teacher.member(0)
            except Exception:
                pass

    worst = worst_case_queries(stubborn, [bool], [0], limit=20)
    assert not worst and (worst.status, worst.queries) == ("over the limit", 20)
    assert worst_case_queries(stubborn, [bool], [0], timeout=1e-9).status == "out of time"


def test_a_run_of_exactly_the_limit_is_allowed():
    assert worst_case_queries(lambda t: concept(t.member(0)), map(concept, range(2)), [0], limit=1)


def test_a_learner_with_memory_is_refused():
    turn = count()
    with pytest.raises(InputError, match="not deterministic"):
        worst_case_queries(lambda t: concept(3 * t.member(next(turn))), [concept(0), concept(3)], range(2))


@pytest.mark.parametrize("x", [None, [0, 1]])
def test_points_must_be_hashable_and_not_none(x):
    with pytest.raises(InputError, match="tuples"):
        worst_case_queries(lambda teacher: bool, [bool], [x])


def test_minus_one_is_a_negative_label():
    h = learn_monotone_dnf(finite_teacher(lambda x: 1 if x == 3 else -1, range(4)))
    assert h.show("ab") == "(a and b)"
    worst = worst_case_queries(lambda t: lambda x: -1, [lambda x: 1], [0])
    assert worst.status == "wrong answer"


def test_a_target_that_is_not_monotone_is_named():
    with pytest.raises(InputError, match="not monotone"):
        learn_monotone_dnf(finite_teacher(lambda x: x == 1, range(4)))
