"""Splitting the text of a table into cells, as people and spreadsheets save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from colt_verify.errors import InputError
from colt_verify.formats.packing import Legend

SEPARATORS = "\t;|,"  # on a tie the earlier wins; runs of blanks separate if none of these does
PROBED_ROWS = 200
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")

Row = Sequence[str]  # a row of single digits is kept as one string, which is many times quicker


@dataclass(frozen=True)
class Cells:
    """Rows of equal width, a header included. A cell may keep blanks around it."""

    rows: Sequence[Row]
    lines: Sequence[int]  # where each row is in the file
    notes: tuple[str, ...] = ()  # what was skipped


def split_table(text: str, source: object) -> Cells:
    """Find the separator, and leave out titles, comments, empty rows and empty columns.

    >>> split_table('Results\\n\\na;"b;c";\\n0;1\\n', "data.csv")
    Cells(rows=[['a', 'b;c'], '01'], lines=[3, 4], notes=("skipped the title on line 1: 'Results'",))
    """
    lines = text.split("\n")
    if declared := re.fullmatch(r"sep=(.)\s*", lines[0]):  # as Excel reads it
        lines[0], separator = "", declared[1]
    else:
        separator = _separator(lines)
    try:
        numbered = list(_rows(lines, separator))
    except csv.Error as error:
        raise InputError(f"{source}: {error}; check its quotation marks") from None
    if not numbered:
        raise InputError(f"{source} is empty: it has no rows")
    width = Counter(len(row) for _, row in reversed(numbered)).most_common(1)[0][0]
    start = next((i for i, (_, row) in enumerate(numbered) if not _is_title(row, width, separator)), 0)
    notes = tuple(
        f"skipped the title on line {n}: {lines[n - 1].strip()[:60]!r}" for n, _ in numbered[:start]
    )
    del numbered[:start]
    while width > 1 and not any(row[width - 1].strip() for _, row in numbered if len(row) >= width):
        width -= 1
    for number, row in numbered:
        if len(row) < width or "".join(row[width:]).strip():
            raise InputError(
                f"{source}, line {number}: most rows have {width} values, but this one has {len(row)}"
            )
    rows = [row if len(row) == width else row[:width] for _, row in numbered]
    filled = [j for j in range(width) if any(row[j].strip() for row in rows)]
    if len(filled) < width:
        rows = [[row[j] for j in filled] for row in rows]
    return Cells(rows, [number for number, _ in numbered], notes)


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, Row]]:
    """The rows that are neither empty nor comments, each with the number of its first line."""
    numbered, legend = enumerate(lines, 1), Legend()
    for number, line in numbered:
        if separator == " ":
            line = line.replace("\t", " ").strip()
        if line[1::2] == separator * (len(line) // 2) and len(line) % 2 and line[::2].encode().isdigit():
            yield number, line[::2]
        elif not _is_comment(line, separator):
            if '"' in line:  # a quoted cell may go on in the next lines
                rest = _continued(line, number, numbered)
                row = next(csv.reader(rest, delimiter=separator, skipinitialspace=True))
            else:
                row = line.split(None if separator == " " else separator)
            if any(map(str.strip, row)):
                large = number > PROBED_ROWS and len(row) > 8  # so that no header takes the short codes
                yield number, legend.pack(row) if large else row


def _continued(line: str, number: int, later: Iterator[tuple[int, str]]) -> Iterator[str]:
    yield line + "\n"
    for _, text in later:
        yield text + "\n"
    raise csv.Error(f"the quotation that opens on line {number} never closes")


def _is_comment(line: str, separator: str) -> bool:
    return line.startswith("# ") if separator == " " else line.startswith("#") and separator not in line


def _separator(lines: list[str]) -> str:
    def agreeing(separator: str) -> int:
        """How many rows have the commonest width, if the separator splits at least half of them."""
        widths = []
        with suppress(csv.Error):  # reported when the table is read
            for _, row in islice(_rows(lines, separator), PROBED_ROWS):
                widths.append(len(row))
        split = [width for width in widths if width > 1]
        return max(Counter(split).values()) if split and 2 * len(split) >= len(widths) else 0

    best = max(SEPARATORS, key=agreeing)
    return best if agreeing(best) else " "


def _is_title(row: Row, width: int, separator: str) -> bool:
    """Words above the table that do not fill a row."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if all(NUMBER.fullmatch(cell) for cell in filled):
        return False
    if separator == " ":
        return len(row) != width
    most = 2 if len(row) < width or width > 3 else 1
    return bool(row[0].strip()) and width > 1 and len(filled) <= most
