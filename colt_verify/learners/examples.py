"""Labeled examples as users bring them."""

from collections.abc import Callable, Iterable
from typing import Any

from colt_verify.errors import InputError

Example = tuple[Any, bool]
Concept = Callable[[Any], bool]
BatchLearner = Callable[[Any], Concept]  # from examples, as pairs (x, label), to a hypothesis

_LABELS = {1: True, 0: False, -1: False}


def label_of(value: Any, what: str = "a label") -> bool:
    """True for 1; false for 0 and for −1."""
    try:
        return _LABELS[value]
    except (KeyError, TypeError):
        raise InputError(f"{what} is {value!r}: use True and False, 1 and 0, or 1 and -1") from None


def positives(examples: Iterable[tuple[Any, Any]]) -> list[Any]:
    return [x for x, label in examples if label_of(label)]
