"""Finite concept classes. Points and concepts are numbered from 0, and no concept occurs twice."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from colt_verify.errors import InputError

Array = Any  # a numpy array

MOST_ENTRIES = 1 << 28  # of a matrix of concepts by points


@dataclass(frozen=True, eq=False)
class FiniteClass:
    """Concept c holds the points `members[starts[c]:starts[c + 1]]`, in increasing order."""

    points: Sequence[Any]  # their names
    starts: Array
    members: Array
    describe: Callable[[int], str]
    notes: tuple[str, ...] = ()  # conventions, and what was skipped
    title: str | None = None  # with `definition`, if the class can be rebuilt without listing it
    definition: Mapping[str, Any] | None = None

    def __len__(self) -> int:
        return len(self.starts) - 1

    def concept(self, c: int) -> Array:
        return self.members[self.starts[c] : self.starts[c + 1]]

    @cached_property
    def matrix(self) -> Array:
        """A row of Booleans for each concept."""
        require_small(len(self), len(self.points))
        matrix = np.zeros((len(self), len(self.points)), bool)
        matrix[np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts)), self.members] = True
        return matrix

    @cached_property
    def columns(self) -> list[int]:
        """For each point, the mask of the concepts that hold it."""
        return masks(self.matrix.T)

    @property
    def everything(self) -> int:
        """The mask of all concepts."""
        return (1 << len(self)) - 1

    def noting(self, *notes: str) -> "FiniteClass":
        return replace(self, notes=(*notes, *self.notes))

    def as_json(self) -> tuple[str, Mapping[str, Any]]:
        """The class's name in a statement, and the data from which a checker rebuilds it."""
        if self.title and self.definition:
            return self.title, self.definition
        members = self.members.tolist()
        concepts = [members[a:b] for a, b in pairwise(self.starts.tolist())]
        data = {"points": list(map(str, self.points)), "concepts": concepts}
        digest = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]
        return f"the {len(self)} listed concepts on {len(self.points)} points (SHA-256 {digest})", data


def require_small(concepts: int, points: int) -> None:
    if concepts * points > MOST_ENTRIES:
        raise InputError(
            f"{concepts:,} concepts on {points:,} points pass the limit of {MOST_ENTRIES:,} entries: "
            "take a smaller class or domain"
        )


def masks(matrix: Array) -> list[int]:
    """Each row as an integer whose bit j is its entry j."""
    packed = np.packbits(matrix, axis=1, bitorder="little")
    return [int.from_bytes(row.tobytes(), "little") for row in packed]


def unpacked(rows: Sequence[int], width: int) -> Array:
    """The inverse of `masks`."""
    require_small(len(rows), width)
    size = (width + 7) // 8
    packed = np.frombuffer(b"".join(row.to_bytes(size, "little") for row in rows), np.uint8)
    return np.unpackbits(packed.reshape(len(rows), size), axis=1, count=width, bitorder="little").view(bool)


def from_matrix(matrix: Array, points: Sequence[Any], describe: Callable[[int], str]) -> FiniteClass:
    members = np.broadcast_to(np.arange(len(points), dtype=np.int32), matrix.shape)[matrix]
    return _distinct(matrix.sum(axis=1), members, points, describe)


def from_pairs(
    concepts: Array, members: Array, count: int, points: Sequence[Any], describe: Callable[[int], str]
) -> FiniteClass:
    """The class of `count` concepts in which `concepts[i]` holds `members[i]`. No pair is given twice."""
    width = max(len(points), 1)
    members = np.sort(np.asarray(concepts, np.int64) * width + np.asarray(members, np.int64)) % width
    sizes = np.bincount(np.asarray(concepts, np.int64), minlength=count)
    return _distinct(sizes, members.astype(np.int32), points, describe)


def from_sets(
    sets: Sequence[Sequence[int]], points: Sequence[Any], describe: Callable[[int], str]
) -> FiniteClass:
    concepts = np.repeat(np.arange(len(sets)), list(map(len, sets)))
    return from_pairs(concepts, [x for members in sets for x in members], len(sets), points, describe)


def _distinct(
    sizes: Array, members: Array, points: Sequence[Any], describe: Callable[[int], str]
) -> FiniteClass:
    if not len(sizes):
        raise InputError("the class is empty, so it shatters nothing and has no dimension: give a concept")
    data, first = members.tobytes(), dict[bytes, int]()
    for c, (a, b) in enumerate(pairwise([0, *(np.cumsum(sizes) * members.itemsize).tolist()])):
        first.setdefault(data[a:b], c)
    kept, notes = list(first.values()), []
    if repeats := len(sizes) - len(kept):
        notes.append(f"equal concepts count once: {repeats:,} of {len(sizes):,} repeat an earlier one")
        members, sizes = np.frombuffer(bytearray().join(first), np.int32), sizes[kept]
    starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
    return FiniteClass(points, starts, members, lambda c: describe(kept[c]), tuple(notes))
