"""`colt solve` on the public graphs and tables, beside gcol and the textbook encoding in Z3 and CaDiCaL."""

import random
import shutil
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measure import SHARED, colt, table, timed
from colt_verify.certificates import check
from colt_verify.concepts.samples import Sample
from colt_verify.consistency import textbook
from colt_verify.consistency.solve import solve
from colt_verify.formats.graphs import read_graph
from colt_verify.formats.samples import boolean_sample
from colt_verify.formats.tables import csv_text
from colt_verify.reductions.coloring import graph_sample

LIMIT = 20
TABLES = (
    "monk1-train.csv",
    "monk3-train.csv",
    "tic-tac-toe.csv",
    "vote.txt",
    "newill.pla",
    "xor5.pla",
    "Z9sym.pla",
)
GCOL = """
import sys, time, gcol, networkx
from colt_verify.formats.graphs import read_graph
graph = networkx.Graph(read_graph(sys.argv[1], drop_loops=True).edges)
began = time.perf_counter()
print(gcol.chromatic_number(graph), time.perf_counter() - began)
"""
LOAD = "import sys; from colt_verify.formats.tables import read_table; read_table(sys.argv[1])"


def instances():
    for path in sorted((SHARED / "data/graphs").glob("*.col")):
        yield path, graph_sample(read_graph(path, drop_loops=True))
    for path in (SHARED / "data/tables" / name for name in TABLES):
        yield path, boolean_sample(path, label="first" if path.stem == "vote" else None).sample


def stopwatch(function, *arguments, **options):
    began = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - began


def write_dimacs(path, sample, k):
    lines = [" ".join(map(str, clause)) + " 0\n" for clause in textbook.encode(sample, k)]
    path.write_text(f"p cnf {textbook.variable_count(sample, k)} {len(lines)}\n" + "".join(lines))


def sat_peer(command, formulas):
    """The seconds to satisfy the first formula and refute the second."""
    seconds = 0
    for path, expected in zip(formulas, ("s SATISFIABLE", "s UNSATISFIABLE"), strict=True):
        run = timed(*command, path, limit=LIMIT - seconds)
        seconds += run.seconds
        if run.status < 0 or seconds >= LIMIT:
            return LIMIT
        assert expected in run.output, (command, path)
    return seconds


def gcol_peer(path, expected):
    if path.suffix != ".col":
        return None
    run = timed(sys.executable, "-c", GCOL, path, limit=LIMIT + 2)
    if run.status < 0:
        return LIMIT
    if not run.output:
        return None
    colors, seconds = run.output.split()
    assert int(colors) == expected, path
    return min(LIMIT, float(seconds))


def shown(seconds):
    return "" if seconds is None else f"over {LIMIT}" if seconds == LIMIT else f"{seconds:.3f}"


def section():
    z3, cadical = Path(sys.executable).with_name("z3"), shutil.which("cadical")
    if not (SHARED / "data").is_dir() or cadical is None:
        return "## Consistency\n\nNot measured: this needs the public data and the `cadical` program."
    rows, replays, peers = [], [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rng = random.Random(0)
        large = Sample.of(200, [(rng.getrandbits(200), rng.random() < 0.5) for _ in range(100_000)])
        (folder / "large.csv").write_text(csv_text(large))
        load = timed(sys.executable, "-c", LOAD, folder / "large.csv")
        for path, sample in instances():
            file = folder / f"{path.stem}.csv"
            file.write_text(csv_text(sample))
            solution, seconds = stopwatch(solve, "dnf", file)
            assert solution.answered
            command = colt("solve", "dnf", file)
            certificate = solve("dnf", file, certify=True).certificate
            validity, replay = stopwatch(check, certificate)
            assert validity
            replays.append(replay / (5 * seconds + 1))
            k = solution.upper
            formulas = [folder / f"{path.stem}-{terms}.cnf" for terms in (k, k - 1)]
            for formula, terms in zip(formulas, (k, k - 1), strict=True):
                write_dimacs(formula, sample, terms)
            rows.append([path.stem, k, seconds, command.seconds])
            peers += [
                (sat_peer, [z3, "-dimacs"], formulas),
                (sat_peer, [cadical, "-q", "-n"], formulas),
                (gcol_peer, path, k),
            ]
        with ThreadPoolExecutor(2) as pool:
            times = pool.map(lambda job: job[0](*job[1:]), peers)
            for row in rows:
                row += next(times), next(times), next(times)

    def ratio(peer, ours):
        return f"{geometric_mean(row[peer] / row[ours] for row in rows if row[peer] is not None):.1f}×"

    summary = table(
        ["Measure", "Target", "`solve`", "`colt solve`"],
        [
            ["Speedup over the textbook encoding in Z3", "20×", ratio(4, 2), ratio(4, 3)],
            ["Speedup over it in CaDiCaL", "5×", ratio(5, 2), ratio(5, 3)],
            ["Speedup over gcol, on the graphs", "2×", ratio(6, 2), ""],
            ["Worst replay, as a share of 5 × solving + 1 s", "100%", f"{max(replays):.0%}", ""],
            ["Loading 100,000 × 200", "3 s, 1 GB", f"{load.seconds:.1f} s, {load.megabytes:.0f} MB", ""],
        ],
    )
    details = table(
        ["Sample", "Terms", "`solve`", "`colt solve`", "Z3", "CaDiCaL", "gcol"],
        [[*row[:2], *map(shown, row[2:])] for row in rows],
    )
    return f"""## Consistency

The fewest terms of a DNF for each public graph, as a sample, and each public table. `solve` is the Python
function and `colt solve` the whole process; both read a CSV file. Z3 and CaDiCaL are programs that are told
the answer k: they only satisfy the textbook formula for k terms and refute that for k − 1, and writing
those is not timed. gcol's exact `chromatic_number` is given the graph itself, and is timed without its
start; a run in which it crashes is left out. The peers run two at a time. Each is stopped at {LIMIT} s, and
that counts as their time, so the speedups, which are geometric means, are lower bounds. On most samples the
process spends its time on starting Python.

{summary}

In seconds:

{details}
"""
