from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.errors import InputError
from colt_verify.learners.online.adversary import cube
from colt_verify.learners.online.conversions import FirstSurvivor, LongestSurvivor
from colt_verify.learners.online.experts import Hedge, WeightedMajority
from colt_verify.learners.online.perceptron import KernelPerceptron, Perceptron, gaussian, polynomial
from colt_verify.learners.online.protocol import Conservative, run
from colt_verify.learners.online.winnow import Elimination, Winnow1, Winnow2
from colt_verify.learners.pac import uniform_on

HALF = Fraction(1, 2)
sequences = st.lists(st.tuples(st.sampled_from(cube(3)), st.booleans()), min_size=1, max_size=40)


def multiplicative(sequence, predict, factor):
    """The mistakes of a textbook learner whose weights begin at 1."""
    w, mistakes = [Fraction(1)] * 3, []
    for t, (x, label) in enumerate(sequence):
        if predict(sum(a * b for a, b in zip(w, x, strict=True)), sum(w)) != label:
            mistakes.append(t)
            w = [weight * factor(on, label) for weight, on in zip(w, x, strict=True)]
    return tuple(mistakes)


@given(sequences)
def test_rules_are_those_of_the_textbook(sequence):
    alpha = Fraction(4, 3)
    for learner, predict, factor in [
        (Winnow1(3), lambda on, _: on >= 3, lambda on, label: 2 * label if on else 1),
        (Winnow2(3, alpha, 2), lambda on, _: on >= 2, lambda on, label: alpha ** (on * (2 * label - 1))),
        (WeightedMajority(3, HALF), lambda on, W: 2 * on >= W, lambda on, label: HALF ** (on != label)),
    ]:
        assert run(learner, *zip(*sequence, strict=True)).mistakes == multiplicative(
            sequence, predict, factor
        )


@given(sequences)
def test_skipping_ahead_changes_nothing(sequence):
    X, y = zip(*sequence, strict=True)
    for learner in Elimination(3), Winnow1(3), Winnow2(3, 2, 3), Perceptron(3), WeightedMajority(3):
        quick, plain = run(learner, X, y), run(Conservative(learner), X, y)
        assert quick.mistakes == plain.mistakes and np.array_equal(quick.state, plain.state)


def test_a_subclass_with_its_own_update_sees_every_example():
    class Eager(Perceptron):
        def update(self, w, x, label):
            return w + x

    assert run(Eager(1), [[1]] * 5, [1] * 5).state.tolist() == [5]


def test_perceptron_agrees_with_scikit_learn():
    peer = pytest.importorskip("sklearn.linear_model").Perceptron(fit_intercept=False, shuffle=False)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 10))
    y = X @ rng.normal(size=10) + rng.normal(size=3000) / 5 > 0
    y[0] = False  # at w = 0 the peer counts a mistake for either label
    assert np.allclose(
        run(Perceptron(10), X, y).state, peer.partial_fit(X, y, classes=[False, True]).coef_[0]
    )


def test_kernels_agree_with_scikit_learn():
    pairwise = pytest.importorskip("sklearn.metrics.pairwise")
    X = np.random.default_rng(0).normal(size=(9, 3))
    assert np.allclose(polynomial(3, 1)(X, X[0]), pairwise.polynomial_kernel(X, degree=3, gamma=1)[0])
    assert np.allclose(gaussian(2)(X, X[0]), pairwise.rbf_kernel(X, gamma=1 / 8)[0])


@pytest.mark.parametrize("scale", [2**31, 2**61, 10**40, Fraction(1, 3)])
def test_perceptrons_are_exact_at_any_scale(scale):
    rng = np.random.default_rng(1)
    X, y = rng.integers(-3, 4, (60, 3)), rng.random(60) < 0.5
    scaled = [[t * scale for t in row] for row in X.tolist()]
    for learner in Perceptron(3), KernelPerceptron(polynomial(3)):
        assert run(learner, scaled, y).mistakes == run(learner, X, y).mistakes


def test_the_hypothesis_does_not_overflow_on_larger_points():
    for learner in Perceptron(1), Conservative(Perceptron(1)):
        assert not run(learner, [[2**20]], [0]).hypothesis([2**50])


def test_hedge_is_exact_and_floats_agree():
    losses = np.random.default_rng(0).integers(0, 2, (600, 3))
    w, paid = np.array([Fraction(1, 3)] * 3), 0
    for row in losses.tolist():
        paid += sum(w * row) / sum(w)
        w = w * [HALF**loss for loss in row]
    assert Hedge(3, HALF).run(losses).total == paid
    assert Hedge(3, 0.5).run(losses).regret == pytest.approx(float(paid) - losses.sum(axis=0).min())
    assert Hedge(2, HALF).play(np.array([0, 1])).tolist() == [Fraction(2, 3), Fraction(1, 3)]


def test_a_tiny_weight_breaks_a_tie():
    charged, advice = np.array([0, 0, 2000]), np.array([[1, 0, 0], [1, 0, 1], [0, 1, 1]])
    assert WeightedMajority(3).predict(charged, advice).tolist() == [False, True, True]
    assert not WeightedMajority(3).predict(charged, (1, 0, 0))
    assert Winnow2(49, 49, 1).predict(np.full(49, -1), (1,) * 49)
    assert not Winnow2(1, 3, 1 + Fraction(1, 10**30)).predict(np.zeros(1, int), (1,))


def test_a_weight_too_small_for_a_float_recovers():
    losses = [[1, 0]] * 2000 + [[0, 1]] * 6000
    assert Hedge(2, 0.5).run(losses).total < (2000 * np.log(2) + np.log(2)) * 2


@pytest.mark.parametrize("convert", [FirstSurvivor, LongestSurvivor])
def test_conversions_learn_within_their_sample_size(convert):
    examples, eps, delta = [(x, x[0] or x[3]) for x in cube(4)], Fraction(1, 20), Fraction(1, 20)
    oracle = uniform_on(examples, Random(0))
    h = convert(Winnow1(4), 9)(oracle, 4, eps, delta)
    assert all(h(x) == label for x, label in examples)
    assert oracle.calls == 9 + 1060 if convert is LongestSurvivor else 104 <= oracle.calls <= 10 * 104
    with pytest.raises(InputError, match="not its mistake bound"):
        convert(Winnow1(4), 9)(uniform_on([(x, sum(x) % 2) for x in cube(4)], Random(0)), 4, eps, delta)


@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (lambda: run(Winnow1(2), [[0, 0.5]], [1]), r"0.5 at \[0, 1\]"),
        (lambda: run(Winnow1(3), [[0, 1]], [1]), "2 features"),
        (lambda: run(Perceptron(1), [[np.nan]], [1]), "nan"),
        (lambda: run(Perceptron(1), [[1], [2]], [1]), "one for each"),
        (lambda: run(Perceptron(1), [[1]], ["yes"]), "a label is 'yes'"),
        (lambda: run(Perceptron(1), [[1e200], [1e200]], [0, 1]), "too large"),
        (lambda: run(Perceptron, [[1]], [1]), "an object with"),
        (lambda: Winnow1(0), "n is 0"),
        (lambda: Winnow2(2, 1, 2), "alpha is 1"),
        (lambda: Hedge(2, 1), "beta is 1"),
        (lambda: Hedge(1, 0.5).run([[2]]), "between 0 and 1"),
    ],
)
def test_bad_input_is_named(job, cause):
    with pytest.raises(InputError, match=cause):
        job()
