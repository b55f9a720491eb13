"""Witnesses as text: colorings, choices among names, two-level formulas and 3-node networks.

Each reader takes a file's name, or the witness itself, which it passes on.
"""

import csv
import io
import json
import os
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from colt_verify.concepts.boolean import CNF, DNF, Clause, Term, Threshold
from colt_verify.concepts.three_node import Network
from colt_verify.errors import InputError
from colt_verify.formats.cells import split_table
from colt_verify.formats.files import read_text
from colt_verify.formats.set_systems import words

Formula = TypeVar("Formula", DNF, CNF)

NETWORK_FORMAT = "colt-network/1"

_SIGNS = {"&": "and", "∧": "and", "|": "or", "∨": "or", "~": "not", "!": "not", "¬": "not"}


def _is_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def read_coloring(source: Any, names: Sequence[object]) -> tuple[int, ...]:
    """Lines "vertex color", or the colors in the vertices' order. Colors are renumbered from 0."""
    place, vertices = source if _is_file(source) else "the coloring", [str(name) for name in names]
    given = _colors_in(source, vertices) if _is_file(source) else source
    if isinstance(given, Mapping):
        given = {str(vertex): color for vertex, color in given.items()}
        for vertex in [*(v for v in vertices if v not in given), *sorted(given.keys() - set(vertices))][:1]:
            cause = "is not in the graph" if vertex in given else "has no color"
            raise InputError(f"{place}: vertex {vertex} {cause}")
        given = [given[vertex] for vertex in vertices]
    if len(given) != len(vertices):
        raise InputError(
            f"{place} has {len(given)} colors for {len(vertices)} vertices: give lines 'vertex color'"
        )
    numbers: dict[Any, int] = {}
    return tuple(numbers.setdefault(color, len(numbers)) for color in given)


def _colors_in(path: Any, vertices: Sequence[str]) -> Mapping[str, str] | list[str]:
    text = read_text(path)
    if len(listed := words(text)) == len(vertices) and "#" not in text and "vertex" not in text.lower():
        return listed
    rows = [[cell.strip() for cell in row] for row in split_table(text, path).rows]
    header = [cell.lower().replace("colour", "color") for cell in rows[0]]
    if len(header) == 1:
        return [color for (color,) in rows[header == ["color"] :]]
    if "vertex" in header and "color" in header:
        rows = [[row[header.index("vertex")], row[header.index("color")]] for row in rows[1:]]
    elif len(header) != 2:
        return [cell for row in rows for cell in row]
    elif len(rows) > len(vertices) and rows[0][0] not in vertices:  # a header in other words
        del rows[0]
    if len({vertex for vertex, _ in rows}) < len(rows):
        raise InputError(f"{path} colors a vertex twice: give one line for each")
    return {vertex: color for vertex, color in rows if color}


def coloring_text(colors: Mapping[Any, int], separator: str = " ") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(
        [("vertex", "color"), *colors.items()]
    )
    return text.getvalue()


def read_choice(source: Any, names: Sequence[str], noun: str) -> int:
    """The mask of the names that are listed."""
    chosen = (
        [w for line in read_text(source).splitlines() for w in words(line)] if _is_file(source) else source
    )
    index = {name: i for i, name in enumerate(names)}
    for name in chosen:
        if str(name) not in index:
            raise InputError(f"{source if _is_file(source) else 'the witness'}: there is no {noun} {name}")
    return sum({1 << index[str(name)] for name in chosen})


def read_dnf(source: Any, names: Sequence[str]) -> DNF:
    if isinstance(source, Term | DNF):
        return _over(names, DNF((source,)) if isinstance(source, Term) else source)
    return DNF(tuple(Term(*part) for part in _two_levels(source, names, "or", "and")))


def read_cnf(source: Any, names: Sequence[str]) -> CNF:
    if isinstance(source, CNF):
        return _over(names, source)
    return CNF(tuple(Clause(*part) for part in _two_levels(source, names, "and", "or")))


def read_term(source: Any, names: Sequence[str]) -> Term:
    terms = read_dnf(source, names).terms
    if len(terms) > 1:
        raise InputError(f"the hypothesis has {len(terms)} terms: give one conjunction")
    return terms[0] if terms else Term(1, 1)


def _over(names: Sequence[str], formula: Formula) -> Formula:
    if any(
        (p.plain | p.negated) >> len(names)
        for p in getattr(formula, "terms", getattr(formula, "clauses", ()))
    ):
        raise InputError(f"the formula uses a variable beyond the sample's {len(names)}")
    return formula


def _two_levels(source: Any, names: Sequence[str], outer: str, inner: str) -> list[tuple[int, int]]:
    """The parts of a DNF or a CNF, each as masks of plain and of negated variables."""
    form = f"a {'DNF' if outer == 'or' else 'CNF'}, such as (x1 {inner} not x2) {outer} (x3)"
    if not _is_file(source):
        raise InputError(f"a {type(source).__name__} is not {form}: give a file's name or the formula itself")
    index = {name: j for j, name in enumerate(names)}
    odd = sorted((name for name in names if not re.fullmatch(r"\w+", name)), key=len, reverse=True)
    tokens = re.findall(
        "|".join([*map(re.escape, filter(None, odd)), r"\w+", r"\S"]), _hypothesis_text(source)
    )
    tokens = [t if t in index else _SIGNS.get(t, t.lower()) for t in tokens]
    kinds = {"(": "(", ")": ")", "not": "-", inner: "*", outer: "+", "true": "v", "false": "v"}
    for token in tokens:
        if token not in index and token not in kinds:
            raise InputError(f"{source}: {token!r} is not a variable of the sample; expected {form}")
    outline = "".join("v" if token in index else kinds[token] for token in tokens)
    row = r"-?v(?:\*-?v)*"
    part = rf"(?:\({row}\)|{row})" if outer == "or" else rf"(?:\({row}\)|-?v)"  # AND binds tighter than OR
    if not re.fullmatch(rf"{part}(?:\+{part})*|{row}", outline):
        raise InputError(f"{source}: expected {form}")
    parts, masks, negated, void = [], [0, 0], False, False
    for token, kind in zip([*tokens, outer], outline + "+", strict=True):
        if kind == "v" and token in index:
            masks[negated] |= 1 << index[token]
        elif kind == "v":
            void |= (token == "true") ^ negated ^ (outer == "or")  # a false term, or a true clause
        elif kind == "+":
            parts += [] if void else [(masks[0], masks[1])]
            masks, void = [0, 0], False
        negated = kind == "-"
    return parts


def _hypothesis_text(path: Any) -> str:
    """A formula by itself, or within what `colt solve` prints."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        if not isinstance(hypothesis := _json(path, text).get("hypothesis"), str):
            raise InputError(f"{path} holds no hypothesis")
        return hypothesis
    return found[1] if (found := re.search(r"(?m)^hypothesis: (.*)", text)) else text


def _json(path: Any, text: str) -> Any:
    try:
        return json.loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the JSON is malformed ({error})") from None


def read_network(source: Any) -> Network:
    if isinstance(source, Network):
        return source
    data = _json(source, read_text(source)) if _is_file(source) else source

    def number(value: Any) -> Fraction:
        if not re.fullmatch(r"[-+]?[\d.]+(/\d+|[eE][-+]?\d{1,3})?", str(value)):
            raise ValueError
        return Fraction(str(value))

    try:
        if data.get("format", NETWORK_FORMAT) != NETWORK_FORMAT:
            raise InputError(
                f"{source} has the format {data['format']!r}, and this release reads {NETWORK_FORMAT}"
            )
        units = [data[name] for name in ("first", "second", "output")]
        return Network(
            *(Threshold(tuple(map(number, unit["weights"])), number(unit["theta"])) for unit in units)
        )
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError, ZeroDivisionError):
        raise InputError(
            f"{source if _is_file(source) else 'the witness'} is not a network: give "
            '"first", "second" and "output", each with a list of "weights" and a "theta"'
        ) from None


def network_text(network: Network) -> str:
    def number(value: int | Fraction) -> int | str:
        return int(value) if value.denominator == 1 else str(value)

    units = {
        name: {"weights": list(map(number, unit.weights)), "theta": number(unit.theta)}
        for name, unit in vars(network).items()
    }
    return json.dumps({"format": NETWORK_FORMAT, **units}) + "\n"
