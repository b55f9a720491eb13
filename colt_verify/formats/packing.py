"""Cells at one character each. A large table has few different cells, and is many times quicker so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from string import digits
from typing import Any

MOST_CODES = 50_000


class Legend(dict[str, str]):
    """The code of each cell. A digit is its own code, so a string of digits needs no packing."""

    def __init__(self) -> None:
        super().__init__(zip(digits, digits, strict=True))
        self.cell = dict(self)
        self.unused = (code for code in map(chr, range(MOST_CODES)) if code not in digits)

    def __missing__(self, cell: str) -> str:
        code = self[cell] = next(self.unused)
        self.cell[code] = cell
        return code

    def pack(self, row: Sequence[str]) -> Sequence[str]:
        """The same cells, packed if there is room."""
        if isinstance(row, str | Packed) or len(self) + len(row) > MOST_CODES:
            return row
        return Packed("".join(map(self.__getitem__, row)), self)


@dataclass(frozen=True, slots=True)
class Packed(Sequence[str]):
    codes: str
    legend: Legend

    def __len__(self) -> int:
        return len(self.codes)

    def __iter__(self) -> Iterator[str]:
        return map(self.legend.cell.__getitem__, self.codes)

    def __getitem__(self, i: Any) -> Any:
        return Packed(self.codes[i], self.legend) if isinstance(i, slice) else self.legend.cell[self.codes[i]]


def columns(rows: Sequence[Sequence[str]]) -> Iterator[Sequence[str]]:
    """Of rows of one width, whose packed ones share a legend."""
    legend = next((row.legend for row in rows if isinstance(row, Packed)), Legend())
    texts = []
    for row in map(legend.pack, rows):
        if not isinstance(row, str | Packed):
            return zip(*rows, strict=True)
        texts.append(row if isinstance(row, str) else row.codes)
    entries, width = "".join(texts), len(rows[0]) if rows else 0
    return (Packed(entries[j::width], legend) for j in range(width))


def distinct(cells: Sequence[str]) -> set[str]:
    return set(Packed("".join(set(cells.codes)), cells.legend) if isinstance(cells, Packed) else cells)
