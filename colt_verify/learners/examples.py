"""Labeled examples as users bring them."""

from collections.abc import Callable, Collection, Iterable, Sized
from operator import index
from typing import Any

from colt_verify.concepts.boolean import CNF, DNF, DecisionList, Literals, Parity
from colt_verify.concepts.samples import Sample, point
from colt_verify.errors import InputError

Example = tuple[Any, bool]
Data = Any  # (X, y), pairs (x, label), or a `Sample`
Concept = Callable[[Any], bool]
BatchLearner = Callable[[Any], Concept | None]  # from examples to a hypothesis, if it finds one

_LABELS = {1: True, 0: False, -1: False}


def label_of(value: Any, what: str = "a label") -> bool:
    """True for 1; false for 0 and for −1."""
    try:
        return _LABELS[value]
    except (KeyError, TypeError):
        raise InputError(f"{what} is {value!r}: use True and False, 1 and 0, or 1 and -1") from None


def count(items: Any) -> int:
    if not isinstance(items, Sized):
        raise InputError(f"the examples or labels are {items!r:.40}: give a list or an array")
    return len(items)


def as_point(x: Any) -> int:
    """A point of the cube, from a row of 0 and 1 or from the integer whose bit j is x(j+1)."""
    if not _is_row(x):
        return index(x)
    if any(value not in (0, 1) for value in x):
        raise InputError(f"the point is {x}: Boolean formulas take only 0 and 1")
    return point(x)


def label_at(h: Concept, x: Any) -> bool:
    """h(x) as a Boolean. A Boolean formula, which is a function of integers, may be given a row."""
    if isinstance(h, Literals | DNF | CNF | DecisionList | Parity):
        x = as_point(x)
    return label_of(h(x), "a prediction")


def predict(h: Concept | None, X: Iterable[Any]) -> list[bool]:
    """The labels that the hypothesis of a batch, online or query learner gives to these points."""
    if h is None:
        raise InputError("the hypothesis is None: the learner found none that fits its examples")
    return [label_at(h, x) for x in (X.to_numpy() if hasattr(X, "to_numpy") else X)]


def pairs(data: Data) -> list[Example]:
    if _is_table(data):
        X, y = data
        if count(X) != count(y):
            raise InputError(f"there are {len(X)} examples and {len(y)} labels: give one label for each")
        data = zip(X.to_numpy() if hasattr(X, "to_numpy") else X, y, strict=True)
    try:
        examples = [(x, label.item() if hasattr(label, "item") else label) for x, label in data]
    except (TypeError, ValueError):
        raise InputError("give the examples as (X, y), or as a list of pairs (x, label)") from None
    checked = [(x, label_of(label)) for x, label in examples]
    require_two_classes({label for _, label in examples})
    return checked


def require_two_classes(distinct: Collection[Any]) -> None:
    if len(set(map(label_of, distinct))) < len(distinct):
        raise InputError("the labels hold both 0 and -1: use two classes, 1 and 0 or 1 and -1")


def positives(data: Data) -> list[Any]:
    return [x for x, label in pairs(data) if label]


def as_sample(data: Data) -> Sample:
    """Examples whose points are rows of 0 and 1."""
    if isinstance(data, Sample):
        return data
    from colt_verify.formats.samples import boolean_sample

    if not (table := data if _is_table(data) else tuple(zip(*pairs(data), strict=True))):
        raise InputError("there are no examples to tell the number of variables: give some, or a Sample")
    return boolean_sample(table).sample


def _is_table(data: Data) -> bool:
    """Is this (X, y)? Two pairs (x, label) in a tuple are not."""
    if not (isinstance(data, tuple) and len(data) == 2):
        return False
    return not all(isinstance(part, tuple) and len(part) == 2 and not _is_row(part[1]) for part in data)


def _is_row(x: object) -> bool:
    return isinstance(x, Sized) and not isinstance(x, str)
