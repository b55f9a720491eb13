from fractions import Fraction

import numpy as np
import pytest

from colt_verify.errors import InputError
from colt_verify.learners.batch.networks import Network, fit_random_features, random_network, train_network
from colt_verify.learners.batch.retraining import retrain

X = np.random.default_rng(1).standard_normal((30, 3))
Y = X[:, 0] * X[:, 1] > 0


def test_a_step_follows_the_gradient():
    start = random_network(3, 4)

    def loss(w):
        return np.logaddexp(0, -np.where(Y, 1, -1) * Network(start.u, w)(X)).mean()

    slopes = [(loss(start.w + 1e-7 * e.reshape(4, 3)) - loss(start.w)) / 1e-7 for e in np.eye(12)]
    assert np.allclose((start.w - train_network(start, X, Y, 1).w).ravel(), slopes, atol=1e-5)


def test_evaluation_is_exact():
    network = Network([Fraction(1, 3), -1], [[2**40, 0], [0, 1]])
    assert network([[2**30, -5]]).tolist() == [Fraction(2**70, 3)]
    assert Network([2**40], [[2**30]])([[2**30]]).tolist() == [2**100]


def test_random_features_are_ridge_regression():
    linear = pytest.importorskip("sklearn.linear_model")
    network, values = random_network(3, 8), np.sin(X[:20, 0])
    theirs = linear.Ridge(0.1, fit_intercept=False).fit(network.features(X[:20]), values)
    assert np.allclose(
        fit_random_features(network, X[:20], values, 0.1)(X), theirs.predict(network.features(X))
    )


def test_bad_input():
    with pytest.raises(InputError, match="features"):
        random_network(2, 4)(X)
    with pytest.raises(InputError, match="step_size"):
        train_network(random_network(3, 4), X, Y, 5, step_size=0)
    with pytest.raises(InputError, match="each unit"):
        Network([1], [[1], [2]])


def test_retraining_settles_only_at_a_stable_point():
    run = retrain(np.mean, lambda theta: [1 + theta / 2 - 3, 1 + theta / 2 + 3], 0, tolerance=1e-9)
    assert run and run.iterates[-1] == pytest.approx(2)
    assert not retrain(lambda z: z, lambda theta: 1 + theta / 2, Fraction(0))
    assert not retrain(lambda z: z, lambda theta: float("nan"), 0)


def test_retraining_in_place_is_not_mistaken_for_stability():
    def drift(theta):
        theta += 1
        return theta

    run = retrain(lambda z: z, drift, np.zeros(2), rounds=3)
    assert not run and [theta[0] for theta in run.iterates] == [0, 1, 2, 3]
