"""The class that the user means: built in, in a file, in memory, or a formula."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from colt_verify.concepts.classes import built_in, is_built_in, unknown_class
from colt_verify.concepts.finite import FiniteClass, from_matrix, from_pairs, from_sets
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.shapes import RealClass, Vector, real_class
from colt_verify.deadline import Deadline
from colt_verify.dimensions.result import show_set
from colt_verify.errors import InputError
from colt_verify.formats.cells import split_table
from colt_verify.formats.files import FilePath, read_text
from colt_verify.formats.graphs import END_NAME, named_graph
from colt_verify.formats.matrices import array_class, bit_matrix, read_matrix

MOST_GIVEN = 2000  # points of a real class
_NEEDS_POINT = "a formula needs --point, to tell the coordinates from the parameters: --point x,y"


def concept_class(
    source: Any, point: Any, domain: Any, parameters: Any, neighborhoods: str | None, deadline: Deadline
) -> FiniteClass | RealClass:
    """A finite class comes restricted to the domain; a real one does not."""
    if neighborhoods not in (None, "closed", "open"):
        raise InputError(f"neighborhoods are 'closed' or 'open', not {neighborhoods!r}")
    is_formula = point is not None or hasattr(source, "free_symbols")
    is_graph = isinstance(source, Graph) or hasattr(source, "adj")
    is_file = isinstance(source, os.PathLike) or (isinstance(source, str) and not is_built_in(source))
    if neighborhoods and (is_formula or not (is_graph or is_file)):
        raise InputError("--neighborhoods is for graphs: leave it out")
    if parameters is not None and not callable(source):
        raise InputError("`parameters` is for a predicate: leave it out")
    if domain is not None and not isinstance(domain, Iterable | os.PathLike):
        raise InputError(f"the domain is {domain!r}: give the points themselves, as in range(8)")
    if is_formula:
        return _formula_class(source, point)
    if is_graph:
        cls = _neighborhoods(source, neighborhoods)
    elif is_file:
        cls = _file_class(source, neighborhoods)
    elif isinstance(source, str):
        if isinstance(named := built_in(source, deadline), RealClass):
            return named
        cls = named
    elif callable(source):
        return _predicate_class(source, parameters, domain, deadline)
    elif hasattr(source, "toarray") or hasattr(source, "__array__"):
        cls = array_class(source.toarray() if hasattr(source, "toarray") else source)
    elif isinstance(source, Iterable):
        concepts = list(source.values() if isinstance(source, Mapping) else source)
        names = list(map(str, source)) if isinstance(source, Mapping) else None
        if concepts and all(isinstance(concept, Set) for concept in concepts):
            return _set_class(concepts, names, domain)
        if concepts and all(map(callable, concepts)):
            return _predicate_class(lambda c, x: concepts[c](x), range(len(concepts)), domain, deadline)
        cls = array_class(concepts)
    else:
        raise InputError(f"{source!r:.60} is not a class: give a name, a file, a matrix, sets or a graph")
    return cls if domain is None else _on_domain(cls, domain)


def _formula_class(source: Any, point: Any) -> RealClass:
    if point is None:
        raise InputError(_NEEDS_POINT)
    if isinstance(source, str) and not is_built_in(source):
        return real_class(source, point)
    if not hasattr(source, "free_symbols"):
        raise InputError("--point is for a class that is given by a formula: leave it out")
    from colt_verify.formulas.from_sympy import from_sympy, known_to_sympy
    from colt_verify.formulas.printer import show

    if (known := known_to_sympy(source)).integers or known.assumptions:
        raise InputError(
            "the symbols carry assumptions: use plain real ones, and put conditions in the formula"
        )
    return real_class(show(from_sympy(source)), point)


def _file_class(path: FilePath, neighborhoods: str | None) -> FiniteClass:
    if isinstance(path, str) and not os.path.exists(path):
        if re.search(r"[<>≤≥≠]|[=!]=|\\[lg]e", path):
            raise InputError(_NEEDS_POINT)
        if not re.search(r"/|\.\w+$", path):
            raise unknown_class(path)
    suffix = Path(path).suffix.lower()
    if suffix == ".npy" and neighborhoods:
        raise InputError(f"{path} is read as a matrix of concepts: leave out --neighborhoods")
    if suffix == ".npy" or (not neighborhoods and _is_matrix(read_text(path), suffix)):
        return read_matrix(path)
    return _neighborhoods(path, neighborhoods)


def _is_matrix(text: str, suffix: str) -> bool:
    """A file is if it holds only labels below its first line: an edge list has a vertex besides 0 and 1, or
    a single edge. So is any other .csv, unless its columns are named as an edge list's.
    """
    lines = text.strip().split("\n", 200)[:200]
    first, *rows = [cells for line in lines if (cells := re.findall(r'[^\s,;"]+', line))] or [[]]
    if suffix in (".csv", ".tsv") and len(list(filter(END_NAME.fullmatch, first))) != 2:
        return True
    label = re.compile(r"[-+]?[01](\.0*)?(e\+00)?")
    return bool(rows) and all(all(map(label.fullmatch, row if row[1:] else row[0])) for row in rows)


def _neighborhoods(source: Any, which: str | None) -> FiniteClass:
    graph, closed = named_graph(source, drop_loops=True), which != "open"
    (u, v), own = graph.edges.T, np.arange(graph.n if closed else 0)
    form = "N[{}]" if closed else "N({})"
    cls = from_pairs(
        np.r_[u, v, own], np.r_[v, u, own], graph.n, graph.names, lambda c: form.format(graph.names[c])
    )
    kind = "closed neighborhoods (each holds its vertex)" if closed else "open neighborhoods"
    size = f"{graph.n:,} vertices and {len(u):,} edges"
    return cls.noting(f"the concepts are the {kind} of an undirected graph with {size}", *graph.notes)


def _set_class(concepts: Sequence[Set[Any]], names: Sequence[str] | None, domain: Any) -> FiniteClass:
    points = _ordered(set().union(*concepts)) if domain is None else _distinct(domain)
    index = {x: i for i, x in enumerate(points)}
    sets = [sorted(index[x] for x in concept if x in index) for concept in concepts]
    cls = from_sets(sets, points, lambda c: names[c] if names else show_set(points[i] for i in sets[c]))
    return cls.noting("the points are the members of the sets") if domain is None else cls


def _ordered(points: Set[Any]) -> list[Any]:
    try:
        return sorted(points)
    except TypeError:
        return sorted(points, key=repr)


def _distinct(domain: Iterable[Any]) -> list[Any]:
    points = _ordered(domain) if isinstance(domain, Set) else list(domain)
    if len(set(map(repr, points))) < len(points):
        raise InputError("the domain repeats a point: give each once")
    return points


def _predicate_class(holds: Any, parameters: Any, domain: Any, deadline: Deadline) -> FiniteClass:
    if parameters is None or domain is None:
        raise InputError(
            "a predicate needs its points and parameters: "
            "dimension(holds, domain=..., parameters=...) calls holds(parameter, point)"
        )
    points, values, rows = _distinct(domain), list(parameters), []
    for value in values:
        deadline.check()
        rows.append([holds(value, x) for x in points])
    matrix = bit_matrix(rows, "the predicate's table").reshape(len(values), len(points))
    return from_matrix(matrix, points, lambda c: repr(values[c]))


def _rows(domain: Any) -> list[Any]:
    """A file's rows, or those of a text such as `0,0; 1,2`."""
    if isinstance(domain, os.PathLike) or (
        isinstance(domain, str) and (os.path.exists(domain) or re.search(r"\.[a-z]+$", domain))
    ):
        return [[cell.strip() for cell in row] for row in split_table(read_text(domain), domain).rows]
    if isinstance(domain, str):
        rows = re.split(r";|\)\s*,?\s*\(", domain)
        return [cells for row in rows if (cells := re.findall(r"[^\s,()]+", row))]
    return _ordered(domain) if isinstance(domain, Set) else list(domain)


def _on_domain(cls: FiniteClass, domain: Any) -> FiniteClass:
    given = (
        [cell for row in _rows(domain) for cell in row] if isinstance(domain, str | os.PathLike) else domain
    )
    index, chosen = {str(name): x for x, name in enumerate(cls.points)}, []
    for name in _distinct(given):
        if str(name) not in index:
            raise InputError(
                f"the class has no point {name!r}: its points are named like {show_set(cls.points[:3])}"
            )
        chosen.append(index[str(name)])
    return from_matrix(cls.matrix[:, chosen], [cls.points[x] for x in chosen], cls.describe).noting(
        *cls.notes, f"restricted to {len(chosen)} given points"
    )


def real_points(cls: RealClass, domain: Any) -> list[Vector]:
    """Decimals are exact. A header must name the coordinates, in any order."""
    rows = [list(row) if np.iterable(row) and not isinstance(row, str) else [row] for row in _rows(domain)]
    d, names = len(cls.point), [name.lower() for name in cls.point]
    header = [str(cell).lower() for cell in getattr(domain, "columns", rows[0] if rows else ())]
    if hasattr(domain, "columns"):
        rows = [header, *domain.to_numpy().tolist()]
    if all(header.count(name) == names.count(name) for name in names):
        order = [header.index(name) for name in names] if len(set(names)) == d else range(d)
        rows = [[row[j] for j in order] if len(row) == len(header) else row for row in rows[1:]]
    if d == len(rows) == 1:
        rows = [[cell] for cell in rows[0]]
    if not 0 < len(rows) <= MOST_GIVEN:
        raise InputError(f"the domain has {len(rows):,} points: give from 1 to {MOST_GIVEN:,}")
    for row in rows:
        if len(row) != d:
            raise InputError(
                f"the point {show_set(row)} needs {d} coordinates: write points as in '0,0; 1,2'"
            )
    return _distinct(
        [tuple(exact(cell, f"a coordinate ({', '.join(cls.point)})") for cell in row) for row in rows]
    )


def exact(value: Any, what: str) -> Fraction:
    text = str(value).strip().replace("−", "-")
    if not re.fullmatch(
        r"[-+]?(\d{1,400}/0*[1-9]\d{0,400}|(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][-+]?\d{1,3})?)", text
    ):
        raise InputError(f"{what} is {text[:30]!r}: give a number such as 0.25 or 1/4")
    return Fraction(text)
