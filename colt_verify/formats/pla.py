"""Boolean samples in Berkeley's PLA format, as Espresso reads it."""

import re
from collections.abc import Iterator

from colt_verify.concepts.samples import Sample, digits, from_digits, variable_names
from colt_verify.errors import InputError
from colt_verify.formats.columns import listed, printable
from colt_verify.formats.tables import Reading

MOST_POINTS = 2**20
SYNONYMS = str.maketrans("243", "-1~", "| \t")
SETS = {"1": "f", "0": "r", "-": "d"}  # the ON, OFF and don't-care sets, by their letter in `.type`


def is_pla(text: str) -> bool:
    return re.search(r"^\s*\.i\s+\d+\s*$", text[:10_000], re.MULTILINE | re.IGNORECASE) is not None


def parse_pla(text: str, source: object, *, label: str | None = None) -> Reading:
    """The points of the ON and OFF sets of one output, less its don't-cares.

    A set that the type does not list is the rest of the cube.

    >>> parse_pla(".i 2\\n.o 1\\n1- 1\\n01 -", "f.pla").sample
    Sample(names=('x1', 'x2'), points=(1, 3, 0), labels=(True, True, False))
    """
    keys, cubes = _lines(text, source)
    n, outputs = _count(keys, ".i", source), _count(keys, ".o", source)
    names = tuple(map(printable, keys.get(".ilb", ()))) or variable_names(n)
    if len(set(names)) != n or len(names) != n:
        raise InputError(f"{source}: .ilb must give {n} different names, as .i says")
    kind = " ".join(keys.get(".type", ["fd"])).lower()
    if kind not in ("f", "r", "fd", "fr", "dr", "fdr"):
        raise InputError(f"{source}: unknown .type {kind[:20]}; use f, r, fd, fr, dr or fdr")
    rest = "r" if "r" not in kind else "f" if "f" not in kind else None
    if rest and n > MOST_POINTS.bit_length() - 1:
        raise InputError(
            f"{source} defines a function on all 2^{n} points, and at most {MOST_POINTS:,} are read; "
            "if it lists only examples, add the line .type fr"
        )
    output = _output(keys.get(".ob", []), outputs, label, source)

    found: dict[tuple[int, str], int] = {}  # (point, set) -> line
    work = 0
    for number, cube in cubes:
        if len(cube) != n + outputs or cube[:n].strip("01-") or cube[n:].strip("01-~"):
            raise InputError(
                f"{source}, line {number}: expected {n} inputs and {outputs} outputs, each 0, 1 or -"
            )
        member = SETS.get(cube[n + output], "~")
        if member in kind:
            work += 1 << cube.count("-", 0, n)
            if len(found) > 2 * MOST_POINTS or work > 16 * MOST_POINTS:
                raise InputError(f"{source}, line {number}: the cubes so far hold too many points to list")
            for x in _points(cube[:n]):
                found.setdefault((x, member), number)
    rows = {(x, member): line for (x, member), line in found.items() if (x, "d") not in found}
    notes: tuple[str, ...] = ()
    if rest:
        given = {x for x, _ in found}
        rows |= {(x, rest): 0 for x in range(1 << n) if x not in given}
        notes = (f"the type is {kind}, so every point that is not listed has label {int(rest == 'f')}",)
    sample = Sample(names, tuple(x for x, _ in rows), tuple(member == "f" for _, member in rows))
    return Reading(sample, list(rows.values()), notes)


def pla_text(sample: Sample) -> str:
    """Of type fr, so that the points outside the sample are free."""
    names = [re.sub(r"[\s#]", "_", name) or "_" for name in sample.names]
    if len(set(names)) < len(names):
        names = [f"{name}_{j + 1}" for j, name in enumerate(names)]
    header = f".i {sample.n}\n.o 1\n.ilb {' '.join(names)}\n.ob label\n.type fr\n.p {len(sample)}\n"
    return header + "".join(f"{digits(x, sample.n)} {label:d}\n" for x, label in sample) + ".e\n"


def _lines(text: str, source: object) -> tuple[dict[str, list[str]], list[tuple[int, str]]]:
    """The keywords with their arguments, and the cubes with their line numbers."""
    keys: dict[str, list[str]] = {}
    cubes = []
    for number, line in enumerate(text.split("\n"), 1):
        words = line.partition("#")[0].split()
        key = words[0].lower() if words else ""
        if key and keys.keys() & {".e", ".end"}:
            raise InputError(f"{source}, line {number}: the file goes on after its end mark .e")
        if key in (".i", ".o", ".ilb", ".ob", ".type", ".p", ".e", ".end"):
            if keys.setdefault(key, words[1:]) != words[1:]:
                raise InputError(f"{source}, line {number}: {key} is given twice")
        elif key.startswith("."):
            raise InputError(
                f"{source}, line {number}: {key[:20]} is not supported; give a binary-valued PLA"
            )
        elif words:
            cubes.append((number, "".join(words).translate(SYNONYMS)))
    return keys, cubes


def _count(keys: dict[str, list[str]], key: str, source: object) -> int:
    count = " ".join(keys.get(key, []))
    if not re.fullmatch(r"[0-9]{1,6}", count):
        raise InputError(f"{source} needs a line '{key} COUNT', with a count below a million")
    return int(count)


def _output(names: list[str], count: int, label: str | None, source: object) -> int:
    choices = {"first": 0, "last": count - 1} | {str(i + 1): i for i in range(count)}
    choices |= {name: i for i, name in enumerate(names[:count])}
    if count and label in choices:
        return choices[label]
    if label is None and count == 1:
        return 0
    raise InputError(
        f"{source} has {count} output{'s' * (count != 1)}: choose with --label, "
        f"from {listed(names or [str(i + 1) for i in range(count)])}"
    )


def _points(cube: str) -> Iterator[int]:
    fixed = from_digits(cube.replace("-", "0"))
    free = from_digits(cube.replace("-", "1")) ^ fixed
    part = 0
    while True:
        yield fixed | part
        if not (part := part - free & free):  # the next subset of the free variables
            return
