"""The built-in concept classes, named as in `monomials:n=6`."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from colt_verify.concepts import shapes, truth_tables
from colt_verify.concepts.automata import words
from colt_verify.concepts.samples import digits
from colt_verify.concepts.shapes import RealClass
from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError

if TYPE_CHECKING:
    from colt_verify.concepts.finite import FiniteClass

MOST_POINTS = 4096
RANGES = {"false": (0, 1), "length": (0, 64), "depth": (0, 64), "alphabet": (1, 10), "n": (1, MOST_POINTS)}
USUAL_RANGE = 1, 16


def _cube(n: int, **_: int) -> Sequence[Any]:
    _require_few(1 << n)
    return [digits(x, n) for x in range(1 << n)]


def _line(n: int, **_: int) -> Sequence[Any]:
    return range(1, n + 1)


def _words(length: int, alphabet: int, **_: int) -> Sequence[Any]:
    _require_few(sum(alphabet**i for i in range(length + 1)))
    return ["".join(word) or "ε" for word in words("0123456789"[:alphabet], length)]


def _require_few(points: int) -> None:
    if points > MOST_POINTS:
        raise InputError(f"the class has more than {MOST_POINTS:,} points: choose smaller parameters")


@dataclass(frozen=True)
class BuiltIn:
    """A class with both a `shape` and `tables` is real, unless n is given."""

    parameters: Mapping[str, int | None]  # with their defaults
    convention: str
    tables: Callable[..., truth_tables.Tables] | None = None
    points: Callable[..., Sequence[Any]] = _cube
    shape: Callable[..., RealClass] | None = None

    @property
    def usage(self) -> str:
        return ", ".join(key if value is None else f"{key}={value}" for key, value in self.parameters.items())

    @property
    def summary(self) -> str:
        return f"({self.usage}) {self.convention}"


_FALSE = "the empty one is true; constant false is a monomial if false=1, and not if false=0"

CLASSES = {
    "monomials": BuiltIn(
        {"n": None, "false": 1},
        f"conjunctions of literals over n variables; {_FALSE}",
        truth_tables.monomials,
    ),
    "monotone-monomials": BuiltIn(
        {"n": None, "false": 0},
        f"conjunctions of some of n variables; {_FALSE}",
        truth_tables.monotone_monomials,
    ),
    "parities": BuiltIn(
        {"n": None},
        "parities of some of n variables, not negated; the empty one is false",
        truth_tables.parities,
    ),
    "k-cnf": BuiltIn(
        {"n": None, "k": 2}, "CNFs with at most k literals a clause, and both constants", truth_tables.k_cnf
    ),
    "k-dnf": BuiltIn(
        {"n": None, "k": 2}, "DNFs with at most k literals a term, and both constants", truth_tables.k_dnf
    ),
    "k-term-dnf": BuiltIn(
        {"n": None, "k": 2}, "DNFs with at most k terms, and both constants", truth_tables.k_term_dnf
    ),
    "decision-lists": BuiltIn(
        {"n": None, "k": 1},
        "decision lists of any length with at most k literals a test, and both constants",
        truth_tables.decision_lists,
    ),
    "decision-trees": BuiltIn(
        {"n": None, "depth": 2},
        "decision trees with at most `depth` tests on a path, and both constants",
        truth_tables.decision_trees,
    ),
    "threshold-functions": BuiltIn(
        {"n": None}, "w·x ≥ θ on {0,1}^n, with both constants", truth_tables.threshold_functions
    ),
    "monotone-functions": BuiltIn(
        {"n": None}, "monotone functions of n variables, with both constants", truth_tables.monotone_functions
    ),
    "dfas": BuiltIn(
        {"states": None, "length": None, "alphabet": 2},
        "complete DFAs with a fixed start, on the words up to a length; the empty word ε is a point",
        truth_tables.dfas,
        _words,
    ),
    "thresholds": BuiltIn(
        {"n": None},
        "x ≥ a on the real line or, if n is given, on 1..n with both constants",
        truth_tables.thresholds,
        _line,
        shapes.thresholds,
    ),
    "intervals": BuiltIn(
        {"n": None, "k": 1},
        "unions of at most k closed intervals, the empty one too, on the line or, if n is given, on 1..n",
        truth_tables.intervals,
        _line,
        shapes.intervals,
    ),
    "boxes": BuiltIn({"d": 2}, "closed axis-parallel boxes in R^d, the empty one too", shape=shapes.boxes),
    "half-spaces": BuiltIn(
        {"d": 2}, "closed half-spaces of R^d, which need not pass through 0", shape=shapes.half_spaces
    ),
    "balls": BuiltIn({"d": 2}, "closed Euclidean balls in R^d", shape=shapes.balls),
    "polygons": BuiltIn(
        {"k": 3},
        "convex polygons with at most k sides, as intersections of k closed half-planes, bounded or not",
        shape=shapes.polygons,
    ),
}

ALIASES = {
    "conjunctions": "monomials",
    "cnf": "k-cnf",
    "unions-of-intervals": "intervals",
    "convex-polygons": "polygons",
    "rectangles": "boxes:d=2",
    "half-planes": "half-spaces:d=2",
    "discs": "balls:d=2",
    "disks": "balls:d=2",
    "triangles": "polygons:k=3",
}


def _key(name: str) -> str:
    """Letter case, hyphens and the plural do not matter."""
    return re.sub(r"[-_ ]", "", name.lower()).replace("ies", "y").replace("xes", "x").removesuffix("s")


_NAMES = {_key(name): name for name in CLASSES} | {_key(alias): text for alias, text in ALIASES.items()}


def _split(text: str) -> tuple[str, list[str]]:
    """The name, and the settings that it and the text after it make. `2-term-dnf` sets k."""
    name, _, settings = text.strip().partition(":")
    if sized := re.fullmatch(r"(\d+)-(.+)", name):
        name, settings = sized[2] if _key(sized[2]) in _NAMES else f"k-{sized[2]}", f"k={sized[1]},{settings}"
    name, _, implied = _NAMES.get(_key(name), name).partition(":")
    return name, [part for part in re.split(r"[,:;]", f"{implied},{settings}") if part.strip()]


def is_built_in(text: str) -> bool:
    return _split(text)[0] in CLASSES


def unknown_class(text: str) -> InputError:
    close = get_close_matches(_split(text)[0].lower(), [*CLASSES, *ALIASES], n=1)
    advice = (
        f"did you mean {close[0]}?" if close else "see `colt list classes`, or give a formula and --point"
    )
    return InputError(f"{text[:60]!r} is neither a file nor a built-in class: {advice}")


def read_name(text: str) -> tuple[str, dict[str, int]]:
    """The class's name, and a value for each of its parameters.

    >>> read_name("2-term-DNF:n=4")
    ('k-term-dnf', {'n': 4, 'k': 2})
    """
    name, settings = _split(text)
    if name not in CLASSES:
        raise unknown_class(text)
    entry, given = CLASSES[name], dict[str, int]()
    for setting in settings:
        key, _, value = (part.strip() for part in setting.lower().partition("="))
        low, high = RANGES.get(key, USUAL_RANGE)
        if key not in entry.parameters:
            raise InputError(f"{name} has no parameter {key!r}: it takes {entry.usage}")
        if not (value.isdecimal() and len(value) < 9 and low <= int(value) <= high):
            raise InputError(
                f"{name}: {key} is {value[:20]!r}, but must be a whole number from {low} to {high}"
            )
        if given.setdefault(key, int(value)) != int(value):
            raise InputError(f"{text} gives {key} two values: keep one")
    values = {key: given.get(key, default) for key, default in entry.parameters.items()}
    if (missing := [key for key, value in values.items() if value is None]) and not entry.shape:
        raise InputError(f"{name} needs {' and '.join(missing)}: write {name}:{'=3,'.join(missing)}=3")
    return name, {key: value for key, value in values.items() if value is not None}


def built_in(text: str, deadline: Deadline = NEVER) -> "FiniteClass | RealClass":
    """Finite concepts are in the order of their truth tables, by which certificates number them."""
    from colt_verify.concepts.finite import from_matrix, unpacked

    name, values = read_name(text)
    entry = CLASSES[name]
    title = f"{name}:{','.join(f'{key}={value}' for key, value in values.items())}".rstrip(":")
    labels: dict[str, Any] = {"title": title, "definition": {"built-in": title}, "notes": (entry.convention,)}
    if entry.shape and "n" not in values:
        return replace(entry.shape(**values), **labels)
    assert entry.tables
    points = entry.points(**values)
    described = entry.tables(truth_tables.Budget(len(points), deadline), **values)
    tables = sorted(described)
    return replace(
        from_matrix(unpacked(tables, len(points)), points, lambda c: described[tables[c]]), **labels
    )
