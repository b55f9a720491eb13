"""The learners' numeric parameters, checked at the door."""

from fractions import Fraction
from numbers import Integral

from colt_verify.errors import InputError
from colt_verify.learners.binomial import Number, probability


def rate(value: Number, name: str) -> Fraction:
    """An accuracy, confidence or tolerance, exactly."""
    if (exact := probability(value, name)) in (0, 1):
        raise InputError(f"{name} is {value}: give a number strictly between 0 and 1")
    return exact


def whole(value: object, name: str, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}: give a whole number, {least} or more")
    return int(value)
