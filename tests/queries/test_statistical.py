from fractions import Fraction
from functools import partial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.boolean import Term
from colt_verify.errors import InputError
from colt_verify.learners.batch.failure import Task, uniform
from colt_verify.learners.queries.statistical import (
    adversarial_oracle,
    exact_oracle,
    noise_corrected_oracle,
    sampled_oracle,
    sq_conjunction,
)

TARGET = Term(0b101)
TASK = Task(TARGET, uniform(range(8)))


def label(x, y):
    return y


def noisy(rng, eta):
    x = rng.randrange(8)
    return x, TARGET(x) != (rng.random() < eta)


def test_exact_answers_for_a_task_and_for_pairs():
    assert exact_oracle(TASK)(label, 0.1) == Fraction(1, 4)
    assert exact_oracle([([0], 1), ([1], -1), ([1], -1)])(label, 0.1) == Fraction(1, 3)


@given(st.fractions(0, 1), st.fractions(Fraction(1, 100), Fraction(99, 100)))
def test_the_adversary_is_legal_and_as_bad_as_it_may_be(wish, tau):
    answer, truth = adversarial_oracle(TASK, lambda chi: wish)(label, tau), Fraction(1, 4)
    assert abs(answer - truth) < tau and 0 <= answer <= 1
    assert abs(answer - wish) <= max(0, abs(wish - truth) - tau * Fraction(99, 100))


def test_noise_misleads_the_sampled_oracle_but_not_the_corrected_one():
    draw = partial(noisy, Random(0), 0.25)
    assert sq_conjunction(noise_corrected_oracle(draw, 0.25, 3, 0.05), 3, 0.24) == TARGET
    assert sq_conjunction(sampled_oracle(draw, 3, 0.05), 3, 0.24) != TARGET
    assert sq_conjunction(sampled_oracle(partial(noisy, Random(0), 0), 3, 0.05), 3, 0.24) == TARGET


def test_the_guarantee_is_not_stretched():
    stat = sampled_oracle(partial(noisy, Random(0), 0), 2, 0.1)
    with pytest.raises(InputError, match="less precision"):
        stat(label, 1e-9)
    assert 0 <= stat(label, 0.5) <= 1
    with pytest.raises(InputError, match="covers 2"):
        stat(label, 0.5)
    with pytest.raises(InputError, match="below 1/2"):
        noise_corrected_oracle(noisy, 0.5, 1, 0.1)
    with pytest.raises(InputError, match="criterion"):
        exact_oracle(TASK)(lambda x, y: 0.5, 0.1)
