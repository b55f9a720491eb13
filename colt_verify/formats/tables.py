"""Boolean samples as tables: a row for each example, and a column for each variable and for the label."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from colt_verify.concepts.samples import Sample, digits, from_digits
from colt_verify.errors import InputError
from colt_verify.formats.cells import NUMBER, Row, split_table
from colt_verify.formats.columns import MISSING, MOST_ENTRIES, TRUTH_VALUES, Column, listed, plain, printable
from colt_verify.formats.files import FilePath, read_text
from colt_verify.formats.packing import columns, distinct

LABEL_NAME = re.compile(r"labels?|class.*|target|y", re.IGNORECASE)
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")  # a spreadsheet would evaluate such a name, unless ' precedes it


@dataclass(frozen=True)
class Reading:
    """A sample, and how it was read."""

    sample: Sample
    lines: Sequence[int] | None = None  # of the examples in their file
    notes: tuple[str, ...] = ()


def read_table(path: FilePath, *, label: str | None = None) -> Sample:
    return parse_table(read_text(path), path, label=label).sample


def parse_table(
    text: str,
    source: object,
    *,
    label: str | None = None,
    positive: str | None = None,
    ignore: Collection[str] = (),
    keep: Collection[str] = (),
) -> Reading:
    """`label`, `ignore` and `keep` name columns, or say "first" or "last".

    >>> parse_table("color;big;class\\nred;yes;+\\nred;no;-\\nblue;no;-", "toys").sample
    Sample(names=('color=blue', 'color=red', 'big'), points=(6, 2, 1), labels=(True, False, False))
    """
    table = split_table(text, source)
    rows, lines, notes = table.rows, table.lines, list(table.notes)
    header = None
    if _has_header(rows, label):
        header, rows, lines = [_name(cell, j) for j, cell in enumerate(rows[0])], rows[1:], lines[1:]
        if not rows:
            raise InputError(f"{source} has a header but no examples")
    width = len(rows[0])
    target = _label_column(header, width, label, source)
    names = header or [
        *(f"x{j + 1}" for j in range(target)),
        "label",
        *(f"x{j}" for j in range(target + 1, width)),
    ]
    if header is None:
        notes.append(f"there is no header, so the variables are x1 to x{width - 1}")
    elif label is None and names[target] != "label":
        notes.append(f"the label is column {names[target]}")
    ignored, kept = ({_find(name, names, source) for name in chosen} for chosen in (ignore, keep))
    if both := ignored & {target, *kept}:
        raise InputError(f"column {names[min(both)]} is both used and ignored: drop one of the options")

    labels = ""
    variables: list[tuple[str, str]] = []
    for j, cells in enumerate(columns(rows)):
        column = Column(names[j], cells, lines, source)
        if j == target:
            labels = column.labels(positive)
        elif j in ignored:
            continue
        elif (truth := column.truth()) is not None:
            variables.append((names[j], truth))
        else:
            encoded = column.one_hot(keep=j in kept)
            notes.append(f"column {names[j]} is encoded one-hot: {listed(encoded)}")
            variables += encoded.items()
        if len(variables) * len(rows) > MOST_ENTRIES:
            raise InputError(
                f"{source} has over {MOST_ENTRIES:,} entries once encoded: --ignore some columns"
            )
    if twice := [name for name, count in Counter(name for name, _ in variables).items() if count > 1]:
        raise InputError(f"{source}: two columns are named {twice[0]}; rename one")
    entries = "".join(column for _, column in variables)
    points = tuple(from_digits(entries[i :: len(rows)]) for i in range(len(rows)))
    sample = Sample(tuple(name for name, _ in variables), points, tuple(digit == "1" for digit in labels))
    return Reading(sample, lines, tuple(notes))


def csv_text(sample: Sample) -> str:
    header = io.StringIO()
    names = ["'" + name if FORMULA_START.match(name) else name for name in sample.names]
    # Quotes keep a name in one cell under whichever separator a spreadsheet expects.
    risky = re.search(r"[;\t|\r]", "".join(names))
    writer = csv.writer(header, lineterminator="\n", quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL)
    writer.writerow([*names, "label"])
    n = sample.n
    return header.getvalue() + "".join(",".join(digits(x | y << n, n + 1)) + "\n" for x, y in sample)


def _name(cell: str, j: int) -> str:
    name = printable(cell) or f"column{j + 1}"
    return name[1:] if name[0] == "'" and FORMULA_START.match(name) else name


def _has_header(rows: Sequence[Row], label: str | None) -> bool:
    """Is the first row unlike the others?"""
    first = [plain(cell).lower() for cell in rows[0]]
    if len(first) > 2 and first in ([str(j + start) for j in range(len(first))] for start in (0, 1)):
        return all(plain(row[2]) in ("0", "1") for row in rows[1:])  # numbered columns
    new = 0
    for word, cells in zip_longest(first, columns(rows[1:]), fillvalue=""):
        if NUMBER.fullmatch(word) or word in MISSING:
            continue
        below = {plain(cell).lower() for cell in distinct(cells)}
        if word in below or any({word, *below} <= set(pair) for pair in TRUTH_VALUES):
            continue
        named = LABEL_NAME.fullmatch(word) or (
            word == (label or "").lower() and word not in ("first", "last")
        )
        if named or all(NUMBER.fullmatch(value) for value in below - MISSING):
            return True
        new += 1
    return new == len(set(first) - {""}) >= len(first) - 1


def _label_column(header: list[str] | None, width: int, label: str | None, source: object) -> int:
    if header is None:
        if (label or "").lower() not in ("first", "last"):
            raise InputError(
                f"{source} has no header to mark the label column: pass --label first or --label last"
            )
        return 0 if (label or "").lower() == "first" else width - 1
    if label is not None:
        return _find(label, header, source)
    if header[-1].lower() == "label":
        return width - 1
    marked = [j for j, name in enumerate(header) if name.lower() == "label"] or [
        j for j, name in enumerate(header) if LABEL_NAME.fullmatch(name)
    ]
    if len(marked) == 1:
        return marked[0]
    cause = (
        f"any of the columns {listed([header[j] for j in marked])} could be the label"
        if marked
        else f"none of the columns {listed(header)} is named label, class, target or y"
    )
    raise InputError(f"{source}: {cause}; pass --label first, --label last or --label NAME")


def _find(name: str, names: list[str], source: object) -> int:
    found = [j for j, other in enumerate(names) if other == name] or [
        j for j, other in enumerate(names) if other.lower() == name.lower()
    ]
    if len(found) > 1:
        raise InputError(f"{source}: two columns are named {name}; rename one")
    if found:
        return found[0]
    if name.lower() in ("first", "last"):
        return 0 if name.lower() == "first" else len(names) - 1
    raise InputError(f"{source} has no column {name}: its columns are {listed(names, 12)}")
