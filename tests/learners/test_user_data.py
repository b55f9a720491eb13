"""Every learner gives the same result on the same data, however they are held."""

from itertools import product

import numpy as np
import pytest

from colt_verify import InputError
from colt_verify import learners as L

X = [list(x) for x in product((0, 1), repeat=3)]
y = [bool(x[0] and x[2]) for x in X]

FORMS = [
    (np.array(X), np.array(y)),
    (X, [int(label) for label in y]),
    (np.array(X, dtype=float), [1.0 if label else -1.0 for label in y]),
    (np.array(X, dtype=bool), np.array(y)[:, None]),
    (np.array(X, dtype=np.uint8), np.array(y, dtype=np.uint8)),
    (tuple(map(tuple, X)), tuple(y)),
]
BATCH = [
    L.eliminate,
    L.greedy_cover,
    L.tightest_rectangle,
    L.nearest_neighbor,
    lambda data: L.eliminate_clauses(data, 1),
    lambda data: L.eliminate_terms(data, 2),
    lambda data: L.greedy_list(data, 1),
    lambda data: L.sq_conjunction(L.exact_oracle(data), 3, 0.1),
]
ONLINE = [
    L.Elimination(3),
    L.Winnow1(3),
    L.Winnow2(3, 2, 3),
    L.Perceptron(3),
    L.KernelPerceptron(L.polynomial(2, 1)),
    L.WeightedMajority(3),
]


@pytest.mark.parametrize("learn", BATCH)
def test_batch_learners_fit_every_form(learn):
    for rows, labels in FORMS:
        assert L.predict(learn((rows, labels)), rows) == y
        assert L.predict(learn(zip(rows, labels, strict=True)), rows) == y


@pytest.mark.parametrize("learner", ONLINE)
def test_online_learners_err_alike_on_every_form(learner):
    assert {L.run(learner, *form).mistakes for form in FORMS} == {L.run(learner, X, y).mistakes}


@pytest.mark.parametrize("boost", [L.adaboost, L.three_way_vote, L.top_down_tree])
def test_boosters_agree_on_every_form(boost):
    assert all(np.array_equal(boost(*form, 3)(form[0]), boost(X, y, 3)(X)) for form in FORMS)


@pytest.mark.parametrize("data", [(X, ["a"] * 8), (X, y[:3]), (X, [0, 1, 2, 0] * 2), (None, None), 7])
@pytest.mark.parametrize("learn", BATCH)
def test_bad_data_is_refused(learn, data):
    with pytest.raises(InputError):
        learn(data)


def test_a_formula_is_measured_on_rows_as_on_integers():
    on_rows = L.Task(lambda x: x[0] == 1, L.uniform(L.cube(2)))
    on_integers = L.Task(lambda x: x & 1, L.uniform(range(4)), 2)
    assert L.error_distribution(L.eliminate, on_rows, 3) == L.error_distribution(L.eliminate, on_integers, 3)


@pytest.mark.parametrize(("h", "rows"), [(None, X), (L.eliminate((X, y)), [[2, 0, 1]])])
def test_bad_predictions_are_refused(h, rows):
    with pytest.raises(InputError):
        L.predict(h, rows)
