"""Labeled samples over {0,1}^n. A point is an integer whose bit j is the variable x_(j+1)."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

Hypothesis = Callable[[int], bool]


def point(values: Iterable[object]) -> int:
    """The point with these coordinates, x1 first.

    >>> point([0, 1, 1])
    6
    """
    return sum(1 << j for j, value in enumerate(values) if value)


def bits(x: int, n: int) -> tuple[int, ...]:
    return tuple(x >> j & 1 for j in range(n))


def digits(x: int, n: int) -> str:
    """The coordinates as text, x1 first.

    >>> digits(6, 4), from_digits("0110")
    ('0110', 6)
    """
    return bin(x | 1 << n)[:2:-1]


def from_digits(text: str) -> int:
    return int(text[::-1] or "0", 2)


def label_mask(labels: Iterable[bool]) -> int:
    """The mask of the positive examples."""
    return from_digits("".join(["1" if label else "0" for label in labels]))


def transpose(rows: Sequence[int], n: int) -> list[int]:
    """For each of the n positions, the mask of the rows that have a 1 there."""
    text = "".join([digits(x, n) for x in reversed(rows)])
    return [int(text[j::n] or "0", 2) for j in range(n)]


def ones(mask: int) -> Iterator[int]:
    """The positions of the set bits, in increasing order."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def variable_names(n: int) -> tuple[str, ...]:
    return tuple(f"x{j + 1}" for j in range(n))


@dataclass(frozen=True)
class Sample:
    names: tuple[str, ...]
    points: tuple[int, ...]
    labels: tuple[bool, ...]

    @classmethod
    def of(cls, n: int, examples: Iterable[tuple[int, bool]]) -> "Sample":
        rows = list(examples)
        return cls(variable_names(n), tuple(x for x, _ in rows), tuple(bool(label) for _, label in rows))

    @property
    def n(self) -> int:
        return len(self.names)

    @property
    def positives(self) -> list[int]:
        return [x for x, label in self if label]

    @property
    def negatives(self) -> list[int]:
        return [x for x, label in self if not label]

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[tuple[int, bool]]:
        return zip(self.points, self.labels, strict=True)

    def __str__(self) -> str:
        return f"a sample of {len(self):,} examples on {self.n:,} variables, {sum(self.labels):,} positive"


def flipped(sample: Sample) -> Sample:
    """The sample with every label negated."""
    return Sample(sample.names, sample.points, tuple(not label for label in sample.labels))


def errors(h: Hypothesis, sample: Sample) -> int:
    return sum(h(x) != label for x, label in sample)


def consistent(h: Hypothesis, sample: Sample) -> bool:
    return all(h(x) == label for x, label in sample)


def truth_table(h: Hypothesis, n: int) -> int:
    """The function as an integer whose bit x is h(x)."""
    return point(h(x) for x in range(1 << n))
