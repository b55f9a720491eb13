"""What the values of a table's column mean: truth values, or categories to be encoded one-hot."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from functools import cached_property
from itertools import islice

from colt_verify.errors import InputError
from colt_verify.formats.cells import NUMBER
from colt_verify.formats.packing import Packed, distinct

# Ways to write (false, true).
TRUTH_VALUES = (
    ("0", "1"),
    ("-1", "1"),
    ("-", "+"),
    ("false", "true"),
    ("f", "t"),
    ("no", "yes"),
    ("n", "y"),
    ("negative", "positive"),
)
TRUTH_WORDS = frozenset(word for pair in TRUTH_VALUES for word in pair)
MISSING = frozenset({"", "?", "na", "n/a", "nan", "null", "none", "#n/a"})
MOST_ENTRIES = 10**9  # of a sample, after encoding


def plain(cell: str) -> str:
    """The cell without blanks around it, and a number in one spelling.

    >>> [plain(cell) for cell in (" Red ", "+1", "1,0", "−1.50")]
    ['Red', '1', '1', '-1.5']
    """
    cell = unicodedata.normalize("NFKC", cell).strip()
    if len(cell) > 20 or not NUMBER.fullmatch(cell) or re.fullmatch(r".*[1-9],\d{3}(?<!000)", cell):
        return cell
    try:
        number = Decimal(cell.replace(",", ".").replace("−", "-"))
    except InvalidOperation:
        return cell
    return f"{number.normalize() + 0:f}" if abs(number.adjusted()) < 20 else cell


def printable(text: str) -> str:
    """On one line, and without control characters."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))


def listed(items: Collection[str], most: int = 6) -> str:
    shown = [printable(item[:40]) for item in islice(items, most)]
    return ", ".join(shown) + (f", ... ({len(items)} in all)" if len(items) > most else "")


@dataclass(frozen=True)
class Column:
    name: str
    cells: Sequence[str]
    lines: Sequence[int]
    source: object

    @cached_property
    def meaning(self) -> dict[str, str]:
        """Each cell as written, with its plain value."""
        return {cell: plain(cell) for cell in distinct(self.cells)}

    @cached_property
    def values(self) -> list[str]:
        return sorted(set(self.meaning.values()), key=lambda value: (len(value) * value.isdigit(), value))

    def where(self, values: Iterable[str]) -> str:
        """A digit for each row: does it hold one of these values?"""
        wanted = set(values)
        digit = {cell: "01"[value in wanted] for cell, value in self.meaning.items()}
        if isinstance(self.cells, Packed):
            return self.cells.codes.translate({ord(self.cells.legend[cell]): d for cell, d in digit.items()})
        return "".join(map(digit.__getitem__, self.cells))

    def place(self, value: str) -> str:
        return f"{self.source}, line {self.lines[self.where([value]).index('1')]}"

    def truth(self) -> str | None:
        """A digit for each row, if the column holds truth values."""
        if "" in self.values:
            raise InputError(
                f"{self.place('')}: column {self.name} is empty; fill it in, or pass --ignore {self.name}"
            )
        for false, true in TRUTH_VALUES:
            if all(value.lower() in (false, true) for value in self.values):
                return self.where(value for value in self.values if value.lower() == true)
        return None

    def labels(self, positive: str | None) -> str:
        values = self.values
        if missing := next((value for value in values if value.lower() in MISSING - {"none"}), None):
            raise InputError(f"{self.place(missing)}: the label is {missing}; fill it in or remove the row")
        if "" in values:
            raise InputError(f"{self.place('')}: the label is empty; fill it in or remove the row")
        if positive is not None:
            if not (chosen := [value for value in values if value.lower() == plain(positive).lower()]):
                raise InputError(f"{self.source}: no label is {positive}; the labels are {listed(values)}")
            return self.where(chosen)
        if (truth := self.truth()) is not None:
            return truth
        odd = next((value for value in values if value.lower() not in TRUTH_WORDS), values[0])
        raise InputError(
            f"{self.place(odd)}: the label is {odd[:40]}, and column {self.name} holds {listed(values)}; "
            "use 0 and 1, or name the positive class with --positive VALUE"
        )

    def one_hot(self, *, keep: bool) -> dict[str, str]:
        """A variable for each value. Unless `keep`, refuses what does not look like categories."""
        values = self.values
        if len(values) * len(self.cells) > MOST_ENTRIES // 5:
            raise InputError(
                f"{self.source}: column {self.name} has {len(values)} values, too many to encode; "
                f"pass --ignore {self.name}"
            )
        if not keep and (doubt := self._doubt()):
            raise InputError(
                f"{doubt}; pass --ignore {self.name} to leave it out, "
                f"or --keep {self.name} to make each value a variable"
            )
        return {f"{self.name}={printable(value)}": self.where([value]) for value in values}

    def _doubt(self) -> str | None:
        values, rows, column = self.values, len(self.cells), f"column {self.name}"
        if all(re.fullmatch("[01]{3,}", cell.strip()) for cell in self.meaning):
            return f"{self.source}: {column} holds strings of bits, which need commas or spaces between them"
        if len(values) == rows > 2 or len(values) > max(20, 0.9 * rows):
            return (
                f"{self.source}: {column} has {len(values)} different values in {rows} rows, like an "
                "identifier, which would fit any labels"
            )
        words = [value for value in values if not NUMBER.fullmatch(value)]
        if words and set(values) - set(words) == {"0", "1"}:
            return f"{self.place(words[0])}: {column} holds {listed(words[:1])} among 0s and 1s"
        for word in words:
            # UCI's "?" and a "none" are categories, and so is a "more" that recurs beside 2 and 4.
            if word.lower() in MISSING - {"?", "none"} or re.fullmatch(r"#[A-Z/0]+[!?]", word):
                return f"{self.place(word)}: {column} holds {word}, which marks a missing value"
            if len(words) == 1 < len(values) - 1 and self.where(words).count("1") == 1:
                return f"{self.place(word)}: {column} holds a single {listed(words)} among numbers"
        spelling: dict[str, str] = {}
        for value in values:
            if (other := spelling.setdefault(value.lower().removesuffix("."), value)) != value:
                return f"{self.place(other)}: {column} holds {listed([other, value])}, which may be one value"
            if NUMBER.fullmatch(value) and "." in value:
                return f"{self.place(value)}: {column} holds a measurement, {value}, and not a category"
        return None
