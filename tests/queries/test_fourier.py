from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.errors import InputError
from colt_verify.learners.queries.fourier import character, heavy_coefficients, spectrum, walsh_hadamard

NUMBERS = st.sampled_from(
    [st.integers(-(2**70), 2**70), st.integers(2**62, 2**63 + 9) | st.just(-1), st.fractions(), st.booleans()]
)


@given(st.integers(0, 4), NUMBERS, st.data())
def test_the_transform_is_exact(n, numbers, data):
    values = data.draw(st.lists(numbers, min_size=1 << n, max_size=1 << n))
    expected = [sum(v * character(z, x) for x, v in enumerate(values)) for z in range(1 << n)]
    assert walsh_hadamard(values).tolist() == expected


def test_small_integer_types_do_not_wrap():
    assert walsh_hadamard(np.full(512, 200, dtype=np.uint8))[0] == 102_400


def test_integers_just_past_64_bits_stay_exact():
    assert walsh_hadamard([2**63 + 1, -1]).tolist() == [2**63, 2**63 + 2]


def test_spectrum_of_majority():
    half = Fraction(1, 2)
    assert spectrum(lambda x: x.bit_count() > 1, 3) == [0, -half, -half, 0, -half, 0, 0, half]


@pytest.mark.parametrize(("n", "mask"), [(10, 0b1100100000), (70, 1 << 69 | 1 << 64 | 1 << 63 | 1 << 9)])
def test_finds_a_majority_hidden_behind_a_parity(n, mask):
    found = heavy_coefficients(lambda x: (1 if (x & 7).bit_count() > 1 else -1) * character(mask, x), n, 0.5)
    assert found == pytest.approx({mask | 1: -0.5, mask | 2: -0.5, mask | 4: -0.5, mask | 7: 0.5}, abs=0.09)


def test_a_flat_spectrum_has_no_heavy_coefficient():
    assert heavy_coefficients(lambda x: character(x >> 15, x), 30, 0.7) == {}


def test_bad_input():
    with pytest.raises(InputError, match="2\\^n"):
        walsh_hadamard([1, 2, 3])
    with pytest.raises(InputError, match="larger"):
        heavy_coefficients(bool, 50, 0.001)
    with pytest.raises(InputError, match="use True"):
        spectrum(lambda x: 0.5, 2)
