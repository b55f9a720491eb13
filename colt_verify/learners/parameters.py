"""The learners' numeric parameters, checked at the door."""

from fractions import Fraction
from numbers import Integral

from colt_verify.errors import InputError

Number = int | float | Fraction


def probability(value: Number, name: str) -> Fraction:
    """A number in [0,1], exactly. A float means the decimal that it prints as: 0.05 is 1/20."""
    try:
        exact = Fraction(str(value)) if not isinstance(value, Fraction) else value
    except ValueError:
        raise InputError(f"{name} is {value!r}: give a number between 0 and 1") from None
    if not 0 <= exact <= 1:
        raise InputError(f"{name} is {value}: give a number between 0 and 1")
    return exact


def rate(value: Number, name: str) -> Fraction:
    """An accuracy, confidence or tolerance, exactly."""
    if (exact := probability(value, name)) in (0, 1):
        raise InputError(f"{name} is {value}: give a number strictly between 0 and 1")
    return exact


def whole(value: object, name: str, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} is {value!r}: give a whole number, {least} or more")
    return int(value)
