"""Set systems as text: one set on each line, its items apart by spaces or commas."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from colt_verify.concepts.set_systems import SetSystem
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text

_ITEM = re.compile(r'[^\s,;{}\[\]"]+')
_WHOLE = re.compile(r"^([0-9]+)\.0*$")  # 12.0, as a spreadsheet saves 12
_NUMBER = re.compile(r"-?[0-9]+")
_SET_NAME = re.compile(r"^\s*\w+\s*[:=]")  # S1: or S1 =


@dataclass(frozen=True)
class NamedSets:
    system: SetSystem
    names: Sequence[str]  # of the items
    notes: tuple[str, ...] = ()


def words(line: str) -> list[str]:
    """The names on a line. A comment begins with #."""
    return [_WHOLE.sub(r"\1", word) for word in _ITEM.findall(line.partition("#")[0])]


def named_sets(source: Any) -> NamedSets:
    """The sets in a file, a `SetSystem`, or a list of Python sets. The items are those that occur."""
    if isinstance(source, SetSystem):
        return NamedSets(source, [str(i + 1) for i in range(source.n)])
    notes: list[str] = []
    if isinstance(source, str | os.PathLike):
        rows, notes = _rows(source)
    else:
        try:
            rows = [[str(item) for item in items] for items in source]
        except TypeError:
            raise InputError("give the sets as a file's name, or as a list of sets") from None
    names = sorted(
        {item for row in rows for item in row}, key=lambda name: (len(name) * name.isdecimal(), name)
    )
    index = {name: i for i, name in enumerate(names)}
    return NamedSets(
        SetSystem.of(len(names), ([index[item] for item in row] for row in rows)), names, tuple(notes)
    )


def _rows(path: FilePath) -> tuple[list[list[str]], list[str]]:
    """The sets, and notes on what was skipped. Items are all numbers or all words, so other tables show."""
    lines = enumerate(read_text(path).splitlines(), 1)
    rows = [
        (number, row)
        for number, line in lines
        if (row := words(_SET_NAME.sub("", line))) or re.search(r"^[^#]*\{\s*\}", line)
        if not line.lower().startswith("sep=")
    ]
    if not rows:
        raise InputError(f"{path} lists no set: give one on each line, such as 1 2 3")
    notes: list[str] = []
    numbered = any(row and _NUMBER.fullmatch(row[0]) for _, row in rows)
    while numbered and len(notes) < 3 and _is_heading(rows[0][1]):
        notes.append(f"skipped the heading {' '.join(rows.pop(0)[1])!r}")
    for number, row in rows:
        if odd := [item for item in row if bool(_NUMBER.fullmatch(item)) != numbered]:
            raise InputError(
                f"{path}, line {number}: {odd[0][:40]!r} is not a {'number' if numbered else 'word'} "
                "like the other items: give only the items of one set on each line"
            )
        if len(set(row)) < len(row):
            raise InputError(
                f"{path}, line {number} repeats an item: list the items of each set, not a row of a matrix"
            )
    return [row for _, row in rows], notes


def _is_heading(row: list[str]) -> bool:
    """Words, with at most a number at their end."""
    return bool(row) and not any(map(_NUMBER.fullmatch, row[: -1 if len(row) > 2 else None]))
