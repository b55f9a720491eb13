from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.errors import InputError
from colt_verify.learners.boosting.adaboost import adaboost
from colt_verify.learners.boosting.three_vote import amplified, three_way_vote
from colt_verify.learners.boosting.top_down import top_down_tree
from colt_verify.learners.boosting.weak import stump_learner, weighted_sample

BOOSTERS = pytest.mark.parametrize("boost", [adaboost, three_way_vote, top_down_tree])
CUBE = np.array(list(product((0, 1), repeat=3)))
MAJORITY = CUBE.sum(axis=1) > 1
ROWS = st.lists(
    st.tuples(st.integers(-2, 2), st.integers(0, 3), st.booleans(), st.integers(1, 5)), min_size=1, max_size=9
).map(np.array)


def gaussian(m=300):
    X = np.random.default_rng(0).standard_normal((m, 4)).astype(np.float32)
    return X, X.sum(axis=1) > 0


@given(ROWS)
def test_the_stump_is_the_best_one(rows):
    X, y, p = weighted_sample(rows[:, :2], rows[:, 2], rows[:, 3], exact=True)
    errors = (p[((X[:, j] > t) == side) != y].sum() for j in (0, 1) for t in range(-3, 4) for side in (0, 1))
    assert p[stump_learner(X, y)(p)(X) != y].sum() == min(errors)


@pytest.mark.parametrize(
    "pair", [(1.0, np.nextafter(1, 2)), (2**62, 2**62 + 1), (-1e308, 1.7e308), (Fraction(1, 3), 1)]
)
def test_stumps_cut_between_close_and_huge_values(pair):
    X = [[value] for value in pair]
    assert adaboost(X, [0, 1], 1)(X).tolist() == [False, True]


@given(ROWS)
def test_exact_runs_meet_the_bounds(rows):
    X, y, p = weighted_sample(rows[:, :2], rows[:, 2], rows[:, 3], exact=True)
    run, tree = adaboost(X, y, 4, weights=p, exact=True), top_down_tree(X, y, 4, weights=p, exact=True)
    assert p[run(X) != y].sum() ** 2 <= prod(4 * e * (1 - e) for e in run.errors)
    assert all(isinstance(e, Fraction | int) for e in run.errors)
    assert p[tree(X) != y].sum() == tree.error and len(tree.masses) <= 4


def test_adaboost_agrees_with_scikit_learn():
    ensemble, trees = pytest.importorskip("sklearn.ensemble"), pytest.importorskip("sklearn.tree")
    X, y = gaussian()
    theirs = ensemble.AdaBoostClassifier(n_estimators=25, random_state=0).fit(X[:200], y[:200])

    def gini_stump(p):
        return trees.DecisionTreeClassifier(max_depth=1).fit(X[:200], y[:200], sample_weight=p).predict

    ours = adaboost(X[:200], y[:200], 25, weak=gini_stump)
    assert np.allclose(ours.errors, theirs.estimator_errors_)
    assert np.allclose(-np.log(ours.vote.betas), theirs.estimator_weights_)
    assert np.array_equal(ours(X), theirs.predict(X))


def test_floats_and_fractions_agree():
    exact, rough = (adaboost(CUBE, MAJORITY, 3, exact=flag) for flag in (True, False))
    assert exact.errors == (Fraction(1, 4), Fraction(1, 6), Fraction(1, 10))
    assert np.allclose(np.array(exact.weights, dtype=float), rough.weights)
    assert np.array_equal(exact(CUBE), MAJORITY) and np.array_equal(rough(CUBE), MAJORITY)


def test_a_long_run_survives_underflow():
    run = adaboost(CUBE, MAJORITY, 3000)
    assert len(run.errors) == 3000 and np.array_equal(run(CUBE), MAJORITY)


def test_exact_weights_that_explode_are_refused():
    rng = np.random.default_rng(0)

    def guess(p):
        labels = rng.random(8) < np.where(MAJORITY, 0.6, 0.4)
        labels[:2] = True, False  # neither always right nor always wrong
        return lambda X: labels

    with pytest.raises(InputError, match="exact=False"):
        adaboost(CUBE, MAJORITY, 200, exact=True, weak=guess)


@pytest.mark.parametrize("exact", [False, True])
def test_an_always_wrong_hypothesis_is_negated(exact):
    run = adaboost(CUBE, CUBE[:, 0], 5, weak=lambda p: lambda X: X[:, 0] == 0, exact=exact)
    assert run.errors == (1,) and np.array_equal(run(CUBE), CUBE[:, 0])


def test_the_recursive_vote_amplifies():
    X = np.array(list(product((0, 1), repeat=5)))
    y, bound = X.sum(axis=1) > 2, Fraction(2, 5)  # some variable has error ≤ 2/5 under any distribution
    for depth in range(5):
        assert np.mean(three_way_vote(X, y, depth, exact=True)(X) != y) <= bound
        bound = amplified(bound)


def test_a_tree_fits_exclusive_or():
    parity = CUBE.sum(axis=1) % 2
    assert np.array_equal(top_down_tree(CUBE, parity, 8)(CUBE), parity)


@BOOSTERS
def test_labels_may_be_signs_and_zero_weights_do_not_count(boost):
    X, y = [[0], [1], [2], [3]], [-1, -1, 1, -1]
    assert boost(X, y, 3, weights=[1, 1, 1, 0])(X).tolist() == [False, False, True, True]


@BOOSTERS
def test_bad_input(boost):
    for X, y, size, options, message in [
        ([[0], [float("nan")]], [0, 1], 2, {}, "nan"),
        ([[0], [1]], [0, 2], 2, {}, "label"),
        ([[0], [1]], [0], 2, {}, "labels"),
        ([[0], [1]], [0, 1], 2.5, {}, "whole number"),
        ([[0], [1]], [0, 1], 2, {"weights": [1, -1]}, "weights"),
        (np.zeros((0, 2)), [], 2, {}, "no examples"),
    ]:
        with pytest.raises(InputError, match=message):
            boost(X, y, size, **options)
    with pytest.raises(InputError, match="made for 3"):
        boost(CUBE, MAJORITY, 2)([[0, 1]])
