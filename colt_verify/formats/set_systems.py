"""Set systems as text: one set on each line, its items apart by spaces or commas."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from colt_verify.concepts.set_systems import SetSystem
from colt_verify.errors import InputError
from colt_verify.formats.files import read_text

_ITEM = re.compile(r'[^\s,;{}\[\]"]+')


@dataclass(frozen=True)
class NamedSets:
    system: SetSystem
    names: Sequence[str]  # of the items
    notes: tuple[str, ...] = ()


def words(line: str) -> list[str]:
    """The names on a line. A comment begins with #."""
    return _ITEM.findall(line.partition("#")[0])


def named_sets(source: Any) -> NamedSets:
    """The sets in a file, a `SetSystem`, or a list of Python sets. The items are those that occur."""
    if isinstance(source, SetSystem):
        return NamedSets(source, [str(i + 1) for i in range(source.n)])
    notes = []
    if isinstance(source, str | os.PathLike):
        rows = [row for row in map(words, read_text(source).splitlines()) if row]
        if not rows:
            raise InputError(f"{source} lists no set: give one on each line, such as 1 2 3")
        if any(row[:1] == ["p"] and len(row) == 4 and (row[2] + row[3]).isdecimal() for row in rows):
            raise InputError(f"{source} has a DIMACS 'p' line: give only the sets, one on each line")
        numbered = [all(map(str.isdecimal, row)) for row in rows]
        if len(rows) > 1 and all(numbered[1:]) and not any(map(str.isdecimal, rows[0][:1])):
            notes.append(f"skipped the heading {' '.join(rows.pop(0))!r}")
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
