"""Proving, refuting and sweeping reductions, beside a plain loop over Z3."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import networkx as nx
import z3

from benchmarks.measure import colt, table
from colt_verify.concepts.graphs import Graph
from colt_verify.formats.graphs import dimacs_text, from_graph6
from colt_verify.reductions.coloring import graph_sample

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
PROVED = [
    "hardness.coloring",
    "hardness.three-node",
    "hardness.recoding-k-cnf",
    "hardness.recoding-dual",
    "hardness.recoding-monotone",
    "crypto.formula-to-dfa",
    "crypto.circuit-to-formula",
]
USERS = ["independent_set_to_cover", "splitting_to_dnf", "sat_to_clique", "subset_sum_to_partition"]
SAMPLED = 100  # graphs that the plain loop takes, evenly spaced


def verdicts():
    built_in = colt("verify", "--jobs", 1, *(f"--select={name}" for name in PROVED))
    users = colt("verify", "--jobs", 1, *(EXAMPLES / f"{name}.py" for name in USERS))
    for result in built_in.json["results"] + users.json["results"]:
        yield f"`{result['id']}`", result["verdict"], f"{result['seconds']:.2f}"


def refutations():
    results = colt("verify", "--jobs", 1, EXAMPLES / "broken_reductions.py").json["results"]
    seconds = [result["seconds"] for result in results]
    refuted = sum(result["verdict"] == "refuted" for result in results)
    return (
        f"Of the {len(results)} variants in `examples/broken_reductions.py`, {refuted} are refuted, in a "
        f"median of {median(seconds):.2f} s and at most {max(seconds):.2f} s; the target is 2 s."
    )


def plain_loop(graph, k=3):
    """One Z3 query for a coloring, and one for a DNF."""
    colors, coloring = z3.IntVector("c", graph.n), z3.Solver()
    coloring.add(*(z3.And(c >= 0, c < k) for c in colors), *(colors[u] != colors[v] for u, v in graph.edges))
    terms = [[z3.BoolVector(f"{sign}{t}", graph.n) for sign in "pn"] for t in range(k)]
    fitting = z3.Solver()
    for x, label in graph_sample(graph):
        accepts = z3.Or(*(z3.Not(z3.Or(*(term[x >> j & 1][j] for j in range(graph.n)))) for term in terms))
        fitting.add(accepts == label)
    assert coloring.check() == fitting.check()


def sweeps(folder, geng):
    runs = {}
    for n in 7, 8, 9:  # before Z3 grows this process, whose size a child inherits
        subprocess.run([geng, "-q", str(n), folder / f"{n}.g6"], check=True)
        runs[n] = colt("sweep", "coloring-to-dnf", folder / f"{n}.g6")
    for n, run in runs.items():
        lines = (folder / f"{n}.g6").read_text().split()
        assert (run.json["verdict"], run.json["graphs"]) == ("checked", len(lines))
        sampled, began = lines[:: len(lines) // SAMPLED], time.process_time()
        for line in sampled:
            plain_loop(from_graph6(line))
        ours, theirs = run.cpu_seconds / len(lines), (time.process_time() - began) / len(sampled)
        times = f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}"
        yield (
            n,
            f"{len(lines):,}",
            *times,
            f"{1000 * ours:.2f}",
            f"{1000 * theirs:.1f}",
            f"{theirs / ours:.0f}",
        )


def conversions(folder):
    for n, m in (10, 20), (200, 2_000), (2_000, 20_000):
        (folder / "g.col").write_text(dimacs_text(Graph.from_networkx(nx.gnm_random_graph(n, m, seed=0))))
        run = colt("reduce", "coloring-to-dnf", "g.col", "-o", "g.csv", cwd=folder)
        cells = run.json["examples"] * run.json["variables"]
        yield f"{n:,}", f"{m:,}", f"{cells:,}", f"{run.cpu_seconds:.2f}", f"{run.megabytes:.0f}"


def section():
    geng = shutil.which("geng") or shutil.which("nauty-geng")
    header = ["Vertices", "Graphs", "Wall (s)", "CPU (s)", "MB", "Ours (ms)", "Z3 loop (ms)", "Z3 / ours"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        converted = table(["Vertices", "Edges", "Cells", "CPU (s)", "MB"], conversions(folder))
        return f"""## Reductions

Verifying a reduction: the exhaustive and random tests, and the proof for all sizes where there is one.
The last four are the files in `examples/`.

{table(["Reduction", "Verdict", "Time (s)"], verdicts())}

{refutations()}

`colt sweep coloring-to-dnf` on every graph from `geng`; the target is 60 s on 2 cores at 9 vertices. It asks
each graph at its chromatic number and just below, and runs both witness maps. The plain loop asks Z3 about
k = 3 on both sides, for about {SAMPLED} of the graphs. Milliseconds are CPU time for each graph, and MB is
the largest process.

{table(header, sweeps(folder, geng)) if geng else "Not measured: `geng` is not installed."}

`colt reduce coloring-to-dnf g.col -o g.csv` on random graphs.

{converted}
"""
