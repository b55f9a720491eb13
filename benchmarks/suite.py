"""The whole built-in suite, each command on a tiny input, and long claim files."""

import os
import shlex
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.measure import colt, table, timed
from colt_verify.verdicts import Verdict

RUNS = 3
FILES = {
    "triangle.col": "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n",
    "xor.csv": "x1,x2,label\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n",
    "one.toml": '[claims.square]\nclaim = "x^2 >= 0"\n',
}
COMMANDS = [
    ["--help"],
    ["bound", "1 - x <= exp(-x)", "--certificate", "proof.json"],
    ["bound", "1 - x < exp(-x)"],
    ["check", "proof.json"],
    ["least", "m", "0.9^m <= 0.05", "--int", "m"],
    ["dimension", "monomials:n=3"],
    ["reduce", "coloring-to-dnf", "triangle.col", "-o", "sample.csv"],
    ["generate", "dnf", "--size", "10", "--answer", "yes", "--seed", "1", "-o", "planted.csv"],
    ["solve", "dnf", "xor.csv"],
    ["verify", "one.toml"],
    ["explain", "boosting.rounds"],
    ["list"],
]


def whole_suite():
    run = colt("verify")
    results = run.json["results"]
    counts = Counter(result["verdict"] for result in results)
    slowest = max(results, key=lambda result: result["seconds"])
    return [
        ["Claims", len(results)],
        *([verdict, counts[verdict]] for verdict in reversed(Verdict) if counts[verdict]),
        ["All as expected", "yes" if run.status == 0 else "no"],
        ["Seconds (target: 120)", f"{run.seconds:.0f}"],
        ["CPU seconds", f"{run.cpu_seconds:.0f}"],
        ["Peak MB of one process", f"{run.megabytes:.0f}"],
        ["Slowest claim", f"`{slowest['id']}`, {slowest['seconds']:.1f} s"],
    ]


def tiny_commands():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for command in COMMANDS:
            runs = [
                timed(sys.executable, "-m", "colt_verify", *command, cwd=folder, limit=60)
                for _ in range(RUNS)
            ]
            if any(run.status not in (0, 1) or not run.output for run in runs):
                raise RuntimeError(f"colt {shlex.join(command)} gave no answer")
            seconds = [run.seconds for run in runs]
            yield [
                f"`colt {shlex.join(command)}`",
                f"{seconds[0]:.2f}",
                f"{median(seconds):.2f}",
                f"{median(run.cpu_seconds for run in runs):.2f}",
                f"{max(run.megabytes for run in runs):.0f}",
            ]


def claim_files():
    with tempfile.TemporaryDirectory() as folder:
        for count, command in ((100, "verify"), (1000, "verify"), (1000, "list"), (10_000, "list")):
            path = Path(folder, "many.toml")
            claims = (f'[claims.c{i}]\nclaim = "x^2 <= {i + 1}*x"\n' for i in range(count))
            path.write_text('assume = "0 < x < 1"\n' + "".join(claims))
            run = colt(command, path)
            if run.status:
                raise RuntimeError(f"colt {command} failed on {count} true claims")
            yield [f"`colt {command}`", f"{count:,}", f"{run.seconds:.1f}", f"{run.megabytes:.0f}"]


def section():
    return f"""## The suite and the commands

One run of `colt verify` with {os.cpu_count()} workers, timed as a whole process.

{table(["Measure", "Value"], whole_suite())}

Each command on a tiny input, {RUNS} times, as a whole process. Target: 1 s, and 0.3 s for `--help`.

{table(["Command", "First s", "Median s", "Median CPU s", "Peak MB"], tiny_commands())}

Files of easy claims.

{table(["Command", "Claims", "Seconds", "Peak MB"], claim_files())}
"""
