"""Graphs as DIMACS `.col` files, as graph6 lines and as edge lists."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colt_verify.concepts.graphs import Graph
from colt_verify.errors import InputError
from colt_verify.formats.cells import NUMBER, split_table
from colt_verify.formats.files import FilePath, read_text

if TYPE_CHECKING:
    from numpy import int64
    from numpy.typing import NDArray

MOST_VERTICES = 50_000_000
END_NAME = re.compile(r"(?i)source|target|src|dst|from|to|head|tail|(node|vertex|id|name|end)[ _]?[12ab]")

_Ends = tuple["NDArray[int64]", list[str], list[str]]  # the edges; their labels, unless numbers; notes

_SEPARATORS = str.maketrans(',;"', "   ")
_SIX_BITS = {63 + value: f"{value:06b}" for value in range(64)}


@dataclass(frozen=True, eq=False)
class NamedGraph:
    """A graph as the user gave it. Vertex v is called `names[v]`."""

    names: Sequence[object]
    edges: "NDArray[int64]"  # one row u < v for each edge, sorted, without repeats
    notes: tuple[str, ...] = ()  # what was skipped, for the user to see

    @property
    def n(self) -> int:
        return len(self.names)

    @property
    def graph(self) -> Graph:
        return Graph(self.n, tuple(zip(*self.edges.T.tolist(), strict=True)))


def named_graph(source: Any, *, drop_loops: bool = False) -> NamedGraph:
    """The graph in a file, a `Graph` or a networkx graph. A file's format shows in its content."""
    if isinstance(source, Graph):
        return _simple("the graph", range(1, source.n + 1), source.edges, drop_loops)
    if hasattr(source, "adj"):
        index = {vertex: i for i, vertex in enumerate(source)}
        pairs = [(index[u], index[v]) for u, v in source.edges()]
        return _simple("the graph", list(index), pairs, drop_loops)
    if not isinstance(source, str) and not hasattr(source, "__fspath__"):
        raise InputError(f"a {type(source).__name__} is not a graph: give a file name or a networkx graph")
    text, suffix = read_text(source), Path(source).suffix.lower()
    if suffix in (".col", ".dimacs", ".clq") or re.search(r"(?im)^\s*p\s+(edges?|col)\s+\d", text[:100_000]):
        return _dimacs(source, text, drop_loops)
    if suffix in (".g6", ".graph6") or re.fullmatch(r"\s*(>>graph6<<)?[?-~\r\n]+\s*", text):
        if len(lines := text.split()) != 1:
            raise InputError(f"{source} holds {len(lines)} graphs: give one, or use `colt sweep`")
        return named_graph(from_graph6(lines[0], str(source)))
    return _edge_list(source, text, drop_loops)


def read_graph(source: Any, *, drop_loops: bool = False) -> Graph:
    return named_graph(source, drop_loops=drop_loops).graph


def _simple(
    place: object, names: Sequence[object], pairs: Any, drop_loops: bool, notes: Sequence[str] = ()
) -> NamedGraph:
    import numpy as np

    u, v = np.asarray(pairs, dtype=np.int64).reshape(-1, 2).T
    if len(loops := sorted(set(u[u == v].tolist()))):
        if not drop_loops:
            raise InputError(
                f"{place}: vertex {names[loops[0]]} has a self-loop; pass --drop-loops to ignore it"
            )
        notes = [
            *notes,
            f"ignored the self-loops of {len(loops)} {'vertex' if len(loops) == 1 else 'vertices'}",
        ]
    keys = np.sort((np.minimum(u, v) * len(names) + np.maximum(u, v))[u != v])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return NamedGraph(names, np.column_stack(np.divmod(keys, max(len(names), 1))), tuple(notes))


def _dimacs(path: FilePath, text: str, drop_loops: bool) -> NamedGraph:
    """An edge may be listed twice. Fewer lines than announced mean that the file was cut short."""
    n: int | None = None
    announced, ends = 0, []
    for number, line in enumerate(text.lower().split("\n"), 1):
        match line.split():
            case ["e", u, v] if n is not None and (u + v).isdecimal() and len(u + v) < 40:
                i, j = int(u), int(v)
                if not (1 <= i <= n and 1 <= j <= n):
                    raise InputError(f"{path}, line {number}: the edge {u} {v} leaves the vertices 1 to {n}")
                if i == j and not drop_loops:
                    raise InputError(
                        f"{path}, line {number}: vertex {i} has a self-loop; pass --drop-loops to ignore it"
                    )
                ends += [i - 1, j - 1]
            case [] | ["n", _, _]:  # blank, vertex weight
                pass
            case [word, *_] if word[0] in "c#%":
                pass
            case ["p", "edge" | "edges" | "col", size, m] if n is None and (size + m).isdecimal():
                if len(size + m) > 40 or int(size) > MOST_VERTICES:
                    raise InputError(f"{path}, line {number}: the limit is {MOST_VERTICES:,} vertices")
                n, announced = int(size), int(m)
            case _:
                wanted = "p edge VERTICES EDGES" if n is None else "e U V"
                raise InputError(f"{path}, line {number}: expected '{wanted}', found {line.strip()[:40]!r}")
    if n is None:
        raise InputError(f"{path} has no line 'p edge VERTICES EDGES', so it is not a DIMACS graph")
    if (listed := len(ends) // 2) < announced != 2 * listed:  # some files count each edge from both ends
        raise InputError(
            f"{path} announces {announced} edges but lists {listed}: restore the rest, or mend the 'p' line"
        )
    return _simple(path, range(1, n + 1), ends, drop_loops)


def _edge_list(path: FilePath, text: str, drop_loops: bool) -> NamedGraph:
    """Two vertices on each line, perhaps with a weight. Comments begin with # or %."""
    import numpy as np

    text = re.sub(r"(?m)^[#%].*|[ \t][#%{].*", "", text)  # networkx appends {attributes}
    ends, labels, notes = _numbered_ends(text.translate(_SEPARATORS)) or _named_ends(path, text)
    if not labels and _are_counts(first := ends[0].tolist(), ends[1:]):
        line = " ".join(map(str, first))
        if first[0] != first[1] and np.isin(first, ends[1:]).all():
            raise InputError(
                f"{path}: the first line, {line}, may be an edge or may count the vertices and edges: "
                "delete it if it counts, and otherwise move it to the end"
            )
        notes.append(f"skipped the first line, {line}, as a header: it counts the edges and vertices")
        ends = ends[1:]
    used, pairs = np.unique(ends, return_inverse=True)
    names = [labels[i] for i in used.tolist()] if labels else used.tolist()
    return _simple(path, names, pairs, drop_loops, notes)


def _numbered_ends(text: str) -> _Ends | None:
    """The edges, if all are pairs of integers. Words may stand above them, and a table of values below."""
    import numpy as np

    if not (first := re.search(r"(?m)^[ \t]*\d+[ \t]+\d+\s", text + "\n")):
        return None
    heading, body = text[: first.start()], text[first.start() :]
    titles = [line.split() for line in heading.splitlines() if line.strip()]
    if len(titles) > 4 or any(
        len(words) == 2 and any(w.lstrip("-").isdecimal() for w in words) for words in titles
    ):
        return None
    notes = [f"skipped the heading {' '.join(words)!r}" for words in titles]
    try:
        if "." in body and (values := re.search(r"(?m)^[ \t]*\d+[ \t]+-?\d*\.\d+[ \t]*$", body)):
            body, rest = body[: values.start()], np.loadtxt(io.StringIO(body[values.start() :]), ndmin=2)
            if len(np.unique(rest[:, 0])) < len(rest):
                return None
            notes.append(f"skipped the last {len(rest):,} lines, which give each vertex a decimal value")
        table = np.loadtxt(io.StringIO(body), ndmin=2)
    except ValueError:
        return None
    ends = table[:, :2]
    if table.shape[1] > 3 or not (abs(ends) < 2**53).all() or (ends != ends.round()).any():
        return None
    if (
        titles
        and (columns := _end_columns(titles[-1]))
        and (columns != [0, 1] or len(titles[-1]) < table.shape[1])
    ):
        return None
    return ends.astype(np.int64), [], notes + ["took the third column for weights"] * (table.shape[1] == 3)


def _end_columns(row: Sequence[str]) -> list[int]:
    """Where a header has the two ends of an edge; empty if the row is no header."""
    columns = [j for j, cell in enumerate(row) if END_NAME.fullmatch(cell)]
    return columns if len(columns) == 2 else []


def _named_ends(path: FilePath, text: str) -> _Ends:
    import numpy as np

    cells = split_table(text, path)
    rows, notes = [[cell.strip() for cell in row] for row in cells.rows], list(cells.notes)
    start = next((i + 1 for i, row in enumerate(rows[:5]) if _end_columns(row)), 0)
    columns = _end_columns(rows[start - 1]) if start else [0, 1]
    notes += [f"skipped the heading {' '.join(row)!r}" for row in rows[:start]]
    words = []
    for number, row in zip(cells.lines[start:], rows[start:], strict=True):
        is_edge = start or len(row) == 2 or (len(row) == 3 and NUMBER.fullmatch(row[2]))
        if not (is_edge and row[columns[0]] and row[columns[1]]):
            raise InputError(f"{path}, line {number}: expected two vertices, found {' '.join(row)[:40]!r}")
        words += [row[j] for j in columns]
    if not words:
        raise InputError(f"{path} lists no edge: give two vertices on each line")
    if all(word.isdecimal() and len(word) < 16 for word in words):
        return np.array([*map(int, words)], dtype=np.int64).reshape(-1, 2), [], notes
    if not start and len(words) > 2 and not {*words[:2]} & {*words[2:]}:
        notes.append(f"read the first line, {' '.join(words[:2])}, as an edge: delete it if it is a header")
    index: dict[str, int] = {}
    ends = [index.setdefault(word, len(index)) for word in words]
    return np.array(ends, dtype=np.int64).reshape(-1, 2), list(index), notes


def _are_counts(numbers: list[int], ends: "NDArray[int64]") -> bool:
    import numpy as np

    return (
        len(ends) > 0
        and len(ends) in numbers
        and sorted(numbers) == sorted([len(ends), len(np.unique(ends))])
    )


def from_graph6(line: str, place: str = "graph6") -> Graph:
    """One graph in McKay's format: the order, then the upper triangle by columns, six bits to a letter.

    >>> from_graph6("Bg")
    Graph(n=3, edges=((0, 1), (1, 2)))
    """
    code = line.strip().removeprefix(">>graph6<<")
    bits = code.translate(_SIX_BITS)
    skip, width = (12, 36) if code.startswith("~~") else (6, 18) if code.startswith("~") else (0, 6)
    if len(bits) != 6 * len(code) or len(bits) < skip + width:
        raise InputError(f"{place}: {code[:40]!r} is not graph6, which uses only the characters ? to ~")
    n, triangle = int(bits[skip : skip + width], 2), bits[skip + width :]
    pairs = n * (n - 1) // 2
    if not pairs <= len(triangle) < pairs + 6 or "1" in triangle[pairs:]:
        raise InputError(f"{place}: {code[:40]!r} is not graph6: its length does not fit {n} vertices")
    return Graph(n, tuple(sorted(map(_pair, [one.start() for one in re.finditer("1", triangle)]))))


@lru_cache(maxsize=4096)
def _pair(position: int) -> tuple[int, int]:
    v = (1 + isqrt(1 + 8 * position)) // 2
    return position - v * (v - 1) // 2, v


def dimacs_text(graph: Graph) -> str:
    return f"p edge {graph.n} {len(graph.edges)}\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in graph.edges)
