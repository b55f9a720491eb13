"""`colt bound` on labeled claims, beside Z3, cvc5 and SymPy."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.measure import colt, table
from colt_verify.limits import Stopped, run_all

FILES = sorted(Path(__file__).parent.glob("*.jsonl"), key=lambda path: (path.stem != "corpus", path.stem))
LIMIT, PEER_LIMIT, JOBS = 10, 2, 2


def rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def bound(row):
    """The verdict, seconds and megabytes of one whole process."""
    options = [f"--assume={text}" for text in row["assume"]] + ["--int", ",".join(row["int"])] * bool(
        row["int"]
    )
    run = colt("bound", row["claim"], *options, "--timeout", LIMIT, limit=LIMIT + 5)
    return (
        run.json["verdict"] if run.status in (0, 1, 3) and run.output else "unknown",
        run.seconds,
        run.megabytes,
    )


def right(row, verdict):
    return verdict == ("proved" if row["truth"] else "refuted")


def tally(claims, verdicts):
    """Decided and wrong. Every claim is defined and satisfiable, so `undefined` and `vacuous` are wrong."""
    decided = sum(map(right, claims, verdicts))
    return decided, sum(verdict != "unknown" for verdict in verdicts) - decided


def line(name, file, claims, verdicts, seconds=None, megabytes=None):
    decided, wrong = tally(claims, verdicts)
    return [
        name,
        file,
        f"{decided} of {len(claims)} ({decided / len(claims):.0%})",
        wrong,
        f"{median(seconds):.2f}" if seconds else "",
        f"{max(megabytes):.0f}" if megabytes else "",
    ]


def peer_runs(claims):
    """For each peer, its verdicts and its seconds. Imports are not timed."""
    from benchmarks.bounds.peers import PEERS, Claim

    PEERS["SymPy"](Claim("ln(x) <= x^2", ["x > 1"], []))  # loads SymPy's lazy modules
    for name, peer in PEERS.items():
        tasks = (partial(peer, Claim(row["claim"], row["assume"], row["int"])) for row in claims)
        ends = sorted(run_all(tasks, jobs=JOBS, seconds=PEER_LIMIT))
        yield name, ["unknown" if isinstance(v, Stopped) else v for _, v, _ in ends], [s for *_, s in ends]


def section():
    lines, verdicts, missed = [], {}, []
    for path in FILES:
        claims = rows(path)
        with ThreadPoolExecutor(JOBS) as pool:
            verdicts[path], seconds, megabytes = zip(*pool.map(bound, claims), strict=True)
        lines.append(line("colt", path.stem, claims, verdicts[path], seconds, megabytes))
        missed += [
            f"`{row['id']}`" for row, v in zip(claims, verdicts[path], strict=True) if not right(row, v)
        ]
    corpus, answers = rows(FILES[0]), []
    for name, peer_verdicts, seconds in peer_runs(corpus):
        lines.append(line(name, "corpus", corpus, peer_verdicts, seconds))
        answers.append(peer_verdicts)
    best = [
        next((v for v in vs if right(row, v)), "unknown") for row, *vs in zip(corpus, *answers, strict=True)
    ]
    lines.append(line("any peer that is right", "corpus", corpus, best))
    ratio = tally(corpus, verdicts[FILES[0]])[0] / tally(corpus, best)[0]
    return f"""## Bounds

The claims in `benchmarks/bounds/` are textbook inequalities and near misses, model-labelled. Each false one
has a witness. The prover has been tuned on all of them, so expect a little less on new claims.
`colt bound` gets {LIMIT} s a claim, and is timed as a whole process.
Each peer is capped at {PEER_LIMIT} s a claim, without its imports, and taken at its word.
All run {JOBS} at a time.

Target: 95% decided, none wrong, a median under 1 s, under 1,000 MB.

{table(["Tool", "Claims", "Decided", "Wrong", "Median s", "Peak MB"], lines)}

On the corpus, colt decides {ratio:.1f} times as many as the three peers together.
Not decided: {", ".join(missed) or "none"}.
"""
