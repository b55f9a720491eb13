from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.boolean import Parity, Term, clauses, terms
from colt_verify.concepts.samples import Sample, consistent, point
from colt_verify.errors import InputError
from colt_verify.learners.batch.elimination import by_duality, eliminate, eliminate_clauses, eliminate_terms
from colt_verify.learners.batch.geometric import (
    Interval,
    tightest_interval,
    tightest_rectangle,
    trimmed_interval,
)
from colt_verify.learners.batch.greedy import greedy_cover, greedy_list
from colt_verify.learners.batch.margin import maximum_margin
from colt_verify.learners.batch.neighbors import nearest_neighbor
from colt_verify.learners.batch.parity import solve_parity

samples = st.lists(st.tuples(st.integers(0, 15), st.booleans()), max_size=8).map(
    lambda rows: Sample.of(4, rows)
)


@given(samples)
def test_elimination_keeps_exactly_what_no_example_rules_out(sample):
    assert set(eliminate_clauses(sample, 2).clauses) == {
        c for c in clauses(4, 2) if all(map(c, sample.positives))
    }
    assert set(eliminate_terms(sample, 2).terms) == {
        t for t in terms(4, 2) if not any(map(t, sample.negatives))
    }
    h, by_clauses = eliminate(sample), eliminate_clauses(sample, 1)
    assert all(h(x) == by_clauses(x) for x in range(16))


@given(samples)
def test_duality_serves_any_hypothesis(sample):
    plain, wrapped = by_duality(eliminate, sample), by_duality(lambda s: eliminate(s).__call__, sample)
    assert all(plain(x) == wrapped(x) for x in range(16))


@given(samples)
def test_parity_and_cover_succeed_iff_something_fits(sample):
    for learner, kind in (solve_parity, Parity), (greedy_cover, Term):
        h = learner(sample)
        assert (h is not None) == any(consistent(kind(mask), sample) for mask in range(16))
        assert h is None or consistent(h, sample)


def test_parity_of_a_hundred_variables():
    rng = np.random.default_rng(0)
    X, secret = rng.integers(0, 2, (400, 100)), rng.integers(0, 2, 100)
    y = X @ secret % 2
    assert solve_parity((X, y)) == Parity(point(secret))
    y[-1] ^= 1
    assert solve_parity((X, y)) is None


def test_every_way_of_giving_examples_agrees():
    X = np.array(list(product((0, 1), repeat=3)))
    y = X[:, 0] & (1 - X[:, 2])
    for data in (
        (X, y),
        (X.tolist(), 2 * y - 1),
        (X == 1, y == 1),
        zip(X, y, strict=True),
        list(zip(X * 1.0, y, strict=True)),
    ):
        assert eliminate(data) == Term(1, 4)
    assert greedy_list([((0,), 1), ((0,), 0)], 1) is None


def test_intervals_and_rectangles():
    x = np.array([5, -99, 2, 3, 8, 50])
    assert tightest_interval((x, x < 20)) == Interval(-99, 8)
    assert trimmed_interval((x, np.where(x < 20, 1, -1)), 1) == Interval(2, 5)
    assert not trimmed_interval((x, x < 20), 3)(3)
    box = tightest_rectangle([((0, Fraction(1, 3)), 1), ((2, 0), 1), ((9, 9), 0)])
    assert str(box) == "[0, 2] × [0, 1/3]"
    assert box((1, Fraction(1, 3))) and not box((1, 0.34)) and not tightest_rectangle([])((0, 0))


def test_nearest_neighbor_agrees_with_scikit_learn():
    peer = pytest.importorskip("sklearn.neighbors").KNeighborsClassifier(1)
    rng = np.random.default_rng(0)
    X, y, queries = rng.normal(size=(200, 4)), rng.random(200) < 0.5, rng.normal(size=(100, 4))
    assert list(map(nearest_neighbor((X, y)), queries)) == peer.fit(X, y).predict(queries).tolist()


def test_nearest_neighbor_does_not_overflow():
    assert nearest_neighbor([(2**32, 0), (5, 1)])(0)
    assert nearest_neighbor([((2**63, 1), 0), ((2**63 + 1, 1), 1)])((2**63 + 1, 1))
    assert nearest_neighbor((np.array([[0], [200]], dtype=np.uint8), [0, 1]))(np.array([190], dtype=np.uint8))


def test_maximum_margin_agrees_with_scikit_learn():
    peer = pytest.importorskip("sklearn.svm").SVC(kernel="linear", C=1e6, tol=1e-6)
    X = np.random.default_rng(0).normal(size=(150, 4))
    X = np.vstack([X, -X])  # so the peer's offset is 0
    X = X[abs(X @ [1, 2, -1, 0]) > 0.2]
    best = maximum_margin(X, y := X @ [1, 2, -1, 0] > 0)
    assert np.allclose(np.array(best.weights, dtype=float), peer.fit(X, y).coef_[0], atol=1e-2)
    assert list(map(best, X)) == y.tolist()


@given(
    st.lists(st.tuples(*[st.integers(-2, 4)] * 3), min_size=1, max_size=8),
    st.sampled_from([1, 1e-200, 1e200, 10**30, Fraction(1, 7)]),
    st.sampled_from([1, 70]),
)
def test_maximum_margin_is_exactly_optimal(rows, scale, copies):
    rows = [[t * scale for t in row] for row in rows] * copies
    best = maximum_margin(rows, [1] * len(rows))
    Z = np.array([[Fraction(t) for t in row] for row in rows])
    p = sum(share * Z[i] for i, share in best.support.items())
    assert sum(best.support.values()) == 1 and min(best.support.values()) > 0
    assert p @ p == best.squared_margin == min(Z @ p)
    assert min(Z @ best.weights) == 1 if best else not any(p)
    assert str(best)


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (lambda: eliminate(([[0, 2]], [1])), "only 0 and 1"),
        (lambda: eliminate(([[0, 1], [1]], [1, 0])), "differ in length"),
        (lambda: eliminate(([[0], [1]], [1, 2])), "a label is 2"),
        (lambda: eliminate(([[0], [1]], [0, -1])), "both 0 and -1"),
        (lambda: tightest_interval([(1, 0), (2, -1), (3, 1)]), "both 0 and -1"),
        (lambda: eliminate([]), "no examples"),
        (lambda: greedy_list(([[0]], [1]), -1), "k is -1"),
        (lambda: tightest_interval([(float("nan"), 1)]), "one number"),
        (lambda: tightest_interval([1, 2, 3]), "pairs"),
        (lambda: tightest_interval(([1, 2, 3], [1])), "one label for each"),
        (lambda: maximum_margin([[np.inf]], [1]), r"inf at \[0, 0\]"),
        (lambda: maximum_margin([["a"]], [1]), "other than numbers"),
        (lambda: maximum_margin([[1], [1]], [1, 0])([1]), "not separable"),
    ],
)
def test_bad_input_is_named(job, cause):
    with pytest.raises(InputError, match=cause):
        job()
