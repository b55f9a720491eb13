"""How hard generated instances are, how alike their two answers look, and how long they take to make."""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.measure import colt, table
from colt_verify.concepts.automata import WordSample, prefix_tree
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import transpose
from colt_verify.generation.generate import generate
from colt_verify.limits import run_all
from colt_verify.reductions.generators.coloring import coloring_encoding
from colt_verify.solvers.sat import conflicts_needed

TARGET = 200_000
SEEDS = range(5)
FEATURE_SEEDS = range(30)


def conflicts(graph):
    return conflicts_needed(coloring_encoding(graph, 3, graph.edges[0]).cnf()[1], TARGET)


def hardness():
    kinds = {
        "`dnf`, yes": lambda seed: generate("dnf", 400, "yes", seed=seed).instance.graph,
        "`dnf`, no": lambda seed: generate("dnf", 400, "no", seed=seed).instance.graph,
        "random graph of degree 4.6": lambda seed: Graph.from_networkx(nx.gnm_random_graph(400, 920, seed)),
    }
    rows = []
    for name, graph in kinds.items():
        tasks = [partial(conflicts, graph(seed)) for seed in SEEDS]
        counts = [count for _, count, _ in run_all(tasks, jobs=2, seconds=300)]
        median = statistics.median(counts)
        target = f"{TARGET:,}" if "dnf" in name else ""
        rows.append(
            [
                name,
                target,
                f"{'≥ ' * (median >= TARGET)}{median:,}",
                f"{counts.count(TARGET)} of {len(counts)}",
            ]
        )
    return table(["400 vertices", "target", "median conflicts", "at the cap"], rows)


def features(instance):
    sample = instance.sample
    found = {"rows": len(sample), "positive rows": sum(sample.labels)}
    if isinstance(sample, WordSample):
        return found | {"symbols": sum(map(len, sample.words)), "prefixes": len(prefix_tree(sample))}
    sums = [column.bit_count() for column in transpose(sample.points, sample.n)]
    found |= {"ones": sum(sums), "variance of column sums": round(statistics.pvariance(sums), 6)}
    if instance.graph:
        A = nx.to_numpy_array(nx.Graph(instance.graph.edges))
        degrees, paths = A.sum(axis=0), A @ A
        found["greatest degree"] = degrees.max()
        found["triangles"] = np.trace(paths @ A) / 6
        found["4-cycles"] = ((paths**2).sum() - 2 * (degrees**2).sum() + degrees.sum()) / 8
        found["least eigenvalue"] = np.linalg.eigvalsh(A)[0]
    return found


def likeness():
    sizes = {
        "dnf": 400,
        "dnf-random": 100,
        "dfa": 32,
        "conjunction": 40,
        "network": 200,
        "parity": 32,
        "cube-root": 32,
    }
    rows = []
    for problem, size in sizes.items():
        yes, no = (
            [features(generate(problem, size, answer, seed=seed).instance) for seed in FEATURE_SEEDS]
            for answer in ("yes", "no")
        )
        scores = []
        for name in yes[0]:
            area = mannwhitneyu([f[name] for f in yes], [f[name] for f in no]).statistic / len(yes) / len(no)
            scores.append(f"{name} {max(area, 1 - area):.2f}")
        rows.append([f"`{problem}`", size, ", ".join(scores)])
    return table(["family", "size", "area under the ROC curve"], rows)


def speed():
    cases = [("dnf", "csv"), ("dnf", "cnf"), ("dnf-random", "csv"), ("dfa", "txt"), ("network", "csv")]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for problem, suffix in [*cases, ("parity", "csv"), ("cube-root", "csv")]:
            size, path = 2048 if problem == "cube-root" else 2000, Path(folder) / f"instance.{suffix}"
            run = colt("generate", problem, "--size", size, "-o", path)
            megabytes = path.stat().st_size / 1e6
            rows.append(
                [
                    f"`{problem}`",
                    size,
                    f"{run.json['rows']:,}",
                    f"{megabytes:.1f} MB of .{suffix}",
                    f"{run.seconds:.1f}",
                ]
            )
    return table(["family", "size", "rows", "file", "seconds (target 5)"], rows)


def section():
    return f"""## Generated instances

Conflicts of CaDiCaL 1.9.5 on the graph's coloring CNF with one edge's colors fixed, for the seeds 0 to
{SEEDS[-1]}. A run is stopped at {TARGET:,} conflicts.

{hardness()}

How well one feature tells yes from no, on {len(FEATURE_SEEDS)} instances of each: 0.5 is a coin and 1 is
always. With so few instances, a useless feature scores up to about 0.65.

{likeness()}

The whole `colt generate` process:

{speed()}
"""
