"""Graphs in the DIMACS `.col` format."""

from colt_verify.concepts.graphs import Graph
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text


def read_dimacs(path: FilePath, *, drop_loops: bool = False) -> Graph:
    """Vertex v of the file is vertex v - 1. An edge may be listed twice; the edge count is not used."""
    n: int | None = None
    edges = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        place = f"{path}, line {number}"
        match line.lower().split():
            case [] | ["c", *_] | ["n", _, _]:  # blank, comment, vertex weight
                pass
            case ["p", "edge" | "edges" | "col", size, _] if n is None and size.isdecimal():
                n = int(size)
            case ["e", u, v] if n is not None and u.isdecimal() and v.isdecimal():
                i, j = int(u), int(v)
                if not (1 <= i <= n and 1 <= j <= n):
                    raise InputError(f"{place}: the edge {u} {v} leaves the vertices 1 to {n}")
                if i != j:
                    edges.append((i - 1, j - 1))
                elif not drop_loops:
                    raise InputError(f"{place}: vertex {u} has a self-loop; pass --drop-loops to ignore it")
            case _:
                wanted = "p edge VERTICES EDGES" if n is None else "e U V"
                raise InputError(f"{place}: expected '{wanted}', found {line.strip()[:40]!r}")
    if n is None:
        raise InputError(f"{path} has no line 'p edge VERTICES EDGES', so it is not a DIMACS graph")
    return Graph.of(n, edges)


def dimacs_text(graph: Graph) -> str:
    return f"p edge {graph.n} {len(graph.edges)}\n" + "".join(f"e {u + 1} {v + 1}\n" for u, v in graph.edges)
