"""Dimensions of finite classes, graphs and formulas, beside plain itertools and Z3.

`python -m benchmarks.dimensions BASELINE CLASS [POINT]` runs one baseline, and prints its answer.
"""

import sys
import tempfile
from itertools import combinations, count
from pathlib import Path

import numpy as np

from benchmarks.measure import SHARED, colt, table, timed

PATIENCE = 4  # seconds for a baseline

FORMULAS = [
    ("Intervals", "a <= x <= b", "x"),
    ("Two intervals", "a <= x <= b or c <= x <= d", "x"),
    ("Rectangles", "a <= x <= b and c <= y <= d", "x,y"),
    ("Half-planes", "a*x + b*y >= c", "x,y"),
    ("Half-spaces in R³", "a*x + b*y + c*z >= d", "x,y,z"),
    ("Discs", "(x - a)^2 + (y - b)^2 <= r^2", "x,y"),
    ("Triangles", "triangles", None),
]


def read(source, point=None):
    from colt_verify.deadline import NEVER
    from colt_verify.dimensions.inputs import concept_class

    return concept_class(source, point, None, None, None, NEVER)


def by_itertools(cls):
    from colt_verify.concepts.finite import masks

    concepts, bits = masks(cls.matrix), [1 << x for x in range(len(cls.points))]
    d = 1
    while 1 << d <= len(concepts) and any(
        len({c & s for c in concepts}) == 1 << d for s in map(sum, combinations(bits, d))
    ):
        d += 1
    return d - 1


def by_z3(cls):
    """Symbolic points, and a copy of the parameters for each labeling. A finite class is a table of bits."""
    import z3

    from colt_verify.checker.dimension.encoding import Query, labeled

    for d in count(1):
        solver = z3.Solver()
        if hasattr(cls, "formula"):
            query, points = Query(cls), [[z3.FreshReal() for _ in cls.point] for _ in range(d)]
            for labeling in range(1 << d):
                hypothesis = [z3.FreshReal() for _ in cls.parameters]
                solver.add(labeled([query.member(hypothesis, x) for x in points], labeling))
        else:
            columns = [z3.BitVec(f"x{i}", len(cls)) for i in range(d)]
            solver.add([z3.Or([x == column for column in cls.columns]) for x in columns])
            cells = [z3.BitVecVal(-1, len(cls))]
            for x in columns:
                cells = [cell & side for cell in cells for side in (x, ~x)]
            solver.add([cell != 0 for cell in cells])
        if solver.check() == z3.unsat:
            break
    return d - 1


def power_law(path, edges):
    """Each end is drawn with a probability that falls as rank^(−2/3), so degrees have the exponent 2.5."""
    weights = np.arange(1, edges // 5) ** (-2 / 3)
    pairs = np.random.default_rng(0).choice(len(weights), (edges * 21 // 20, 2), p=weights / weights.sum())
    pairs = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)
    np.savetxt(path, np.random.default_rng(0).permutation(pairs)[:edges], fmt="%d")
    return path


def random_matrix(path, density):
    np.save(path, np.random.default_rng(0).random((1000, 60)) < density)
    return path


def row(name, target, source, *options, baselines=()):
    run = colt("dimension", source, *options, "--timeout", 30)
    lower, upper, peers = run.json["lower"], run.json["upper"], []
    for baseline in "itertools", "z3":
        if baseline not in baselines:
            peers.append("")
            continue
        peer = timed(sys.executable, "-m", __spec__.name, baseline, source, *options[1:], limit=PATIENCE)
        assert peer.status < 0 or lower <= peer.json <= upper
        peers.append(f"over {PATIENCE}" if peer.status else f"{peer.seconds:.2f}")
    value = lower if lower == upper else f"{lower} to {upper}"
    return name, value, target, f"{run.seconds:.2f}", f"{run.cpu_seconds:.2f}", f"{run.megabytes:.0f}", *peers


def rows(folder):
    both = "itertools", "z3"
    colt("dimension", "decision-lists:n=5")  # compiles the kernels
    yield row("Monomials, n = 6", 1.5, "monomials:n=6", baselines=both)
    yield row("1-decision lists, n = 5", 1.5, "decision-lists:n=5", baselines=both)
    yield row("2-term DNF, n = 4", 1.5, "2-term-dnf:n=4", baselines=both)
    yield row("Random 1000 × 60", 3, random_matrix(folder / "m.npy", 0.5), baselines=both)
    for density in 0.2, 0.35:
        yield row(f"The same, density {density}", 3, random_matrix(folder / "m.npy", density))
    for name, target in ("facebook_combined.txt", 2), ("CA-HepPh.txt", 20):
        if (path := SHARED / "data" / "networks" / name).exists():
            yield row(name, target, path)
    yield row("Power law, a million edges", 5, power_law(folder / "g.txt", 10**6))
    yield row("Littlestone, 1-decision lists, n = 5", 10, "decision-lists:n=5", "--measure", "littlestone")
    for name, formula, point in FORMULAS:
        yield row(name, 2, formula, *(["--point", point] if point else []), baselines=["z3"])


def section():
    header = ["Class", "Value", "Target (s)", "Ours (s)", "CPU (s)", "MB", "itertools (s)", "Z3 (s)"]
    with tempfile.TemporaryDirectory() as folder:
        return f"""## Dimensions

Whole processes of `colt dimension`, with compiled kernels, until both bounds are known. The measure is the VC
dimension unless another is named. The baselines read the class as we do. Then itertools tries every set of
points, and Z3 is asked for a shattered set of 1, 2, ... points. Each is stopped after {PATIENCE} s.
Graphs are taken with closed neighborhoods, and the target for the power law includes 1 GB.

{table(header, rows(Path(folder)))}
"""


if __name__ == "__main__":
    sys.set_int_max_str_digits(0)  # Z3 takes numbers as decimal text
    print({"itertools": by_itertools, "z3": by_z3}[sys.argv[1]](read(*sys.argv[2:])))
