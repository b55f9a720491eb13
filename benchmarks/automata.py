"""The smallest consistent DFA: `colt solve dfa` beside dfa-identify."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.measure import SHARED, colt, table, timed
from colt_verify.generation.generate import generate

PEER_LIMIT = 10
SEEDS = 20
PEER = """
import sys
from dfa_identify import find_dfa
rows = [line.split() for line in open(sys.argv[1])][1:]
accepted, rejected = ({tuple(row[2:]) for row in rows if row[0] == label} for label in "10")
print(len(find_dfa(accepted, rejected).states()))
"""
DATA = SHARED / "data" / "automata"


def row(name, path, target, folder, peer=True):
    certificate = folder / "certificate.json"
    ours = colt("solve", "dfa", path, "--timeout", 30, "--certificate", certificate)
    lower, upper = ours.json["lower"], ours.json["upper"]
    check = colt("check", certificate)
    theirs = ratio = ""
    if peer:
        run = timed(sys.executable, "-c", PEER, path, limit=PEER_LIMIT)
        assert run.status < 0 or int(run.output) == upper, run
        above = "> " * (run.status < 0)
        theirs, ratio = f"{above}{run.seconds:.1f}", f"{above}{run.seconds / ours.seconds:.1f}×"
    assert check.json["valid"], check
    states = upper if lower == upper else f"{lower} to {upper}"
    return [name, states, target, f"{ours.seconds:.1f}", f"{check.seconds:.1f}", theirs, ratio]


def section():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def random_sample(states, seed=0):
            return generate("dfa", states, seed=seed, output=folder / "sample.txt").path

        row("compiling", random_sample(32, seed=99), "", folder, peer=False)
        rows = [row(path.name, path, 1.5, folder) for path in sorted(DATA.glob("dfaminer-res*"))]
        rows += [row(f"random, {n} states", random_sample(n), "", folder, peer=n < 20) for n in (5, 16, 24)]
        rows.append(row("random, 32 states", random_sample(32), 20, folder, peer=False))
        runs = [colt("solve", "dfa", random_sample(32, seed), "--timeout", 20) for seed in range(SEEDS)]
    abbadingo = ""
    if (path := DATA / "abbadingo-A-train.a").exists():
        small, best = colt("solve", "dfa", path, "--size", 70), colt("solve", "dfa", path, "--timeout", 10)
        abbadingo = (
            f"Abbadingo One problem A gets a consistent DFA of {small.json['upper']} states in "
            f"{small.seconds:.1f} s (target: 70 states in 60 s). With `--timeout 10` the bounds are "
            f"{best.json['lower']} and {best.json['upper']}."
        )
    header = ["sample", "states", "target", "solve", "check", "dfa-identify", "ratio"]
    return f"""## Smallest DFA

Seconds for the whole process, with the compiled kernels cached. `colt solve dfa` proves the minimum, writes
a certificate and replays it; `colt check` replays it again. dfa-identify is stopped after {PEER_LIMIT} s.
Random samples are those of `colt generate dfa`, with 50 words a state.

{table(header, rows)}

Of {SEEDS} samples with 32 states, {sum(run.status == 0 for run in runs)} are solved within 20 s without a
certificate, in a median of {median(run.seconds for run in runs):.1f} s.

{abbadingo}
"""
