"""Sweeps: from files and pipes, after a kill, and on a cluster."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import networkx as nx
import pytest

from colt_verify import InputError, Verdict, sweep, verify

LINES = [nx.to_graph6_bytes(g, header=False).decode() for g in nx.graph_atlas_g()[1:53]]  # up to 5 vertices
STORED = Path(__file__).with_name("data") / "checkpoint-v1.json"  # has lines 1–10 and 21–30
NAME = "coloring-to-dnf"

# Logs each graph. While the file `hold` exists, it waits at the one with 5 vertices and no edge.
WATCHED = """
import os, time
from dataclasses import replace
from pathlib import Path
from colt_verify import Claim, Instance
from colt_verify.reductions import coloring

folder, r = Path({folder!r}), coloring.COLORING_TO_DNF

def wait():
    if (folder / "hold").exists():
        (folder / "draft").write_text(str(os.getpid()))
        (folder / "draft").rename(folder / "held")
    while (folder / "hold").exists():
        time.sleep(0.05)
    return True

def of_graph(graph, k):
    if (graph.n, graph.edges) == (5, ()):
        wait()
    with open(folder / "log", "a") as log:
        print(graph, file=log)
    return r.source.of_graph(graph, k)

CLAIMS = [
    replace(r, name="watched", source=replace(r.source, of_graph=of_graph)),
    Claim("waits", "It waits.", Instance({{}}, wait, scope="waiting")),
]
"""


@pytest.fixture
def watched(tmp_path):
    (tmp_path / "watched.py").write_text(WATCHED.format(folder=str(tmp_path)))
    (tmp_path / "hold").touch()
    return tmp_path / "watched.py"


def until(condition):
    for _ in range(2400):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("this never happened")


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def counts(swept):
    return swept.result.verdict, swept.graphs, swept.yes, swept.no


def test_from_a_pipe(colt, program):
    graphs = subprocess.run([program("geng", "nauty-geng"), "-q", "6"], capture_output=True, text=True).stdout
    answer = colt("sweep", NAME, "--size", 3, "--json", input=graphs).json
    assert (answer["verdict"], answer["graphs"], answer["yes"]) == ("checked", 156, 119)


def test_from_a_file(tmp_path):
    (tmp_path / "g.g6").write_bytes(("\ufeff>>graph6<<" + "\r\n".join(LINES)).encode())
    assert counts(sweep(NAME, tmp_path / "g.g6", size=2, batch=50)) == (Verdict.CHECKED, 52, 26, 26)


def test_from_networkx():
    assert counts(sweep(NAME, [nx.petersen_graph(), nx.complete_graph(4)], size=3)) == (
        Verdict.CHECKED,
        2,
        1,
        1,
    )


def test_the_first_failing_graph_is_shown():
    file = Path(__file__).parents[2] / "examples" / "broken_reductions.py"
    swept = sweep(file, LINES, select="coloring.third-term-ignored", batch=10)
    assert swept.result.verdict is Verdict.REFUTED and swept.result.counterexample["graph6"] == "Bw"


@pytest.mark.parametrize(
    ("lines", "cause"), [([], "holds no graph"), (["Bw", ":Fa@x^"], "line 2.*not graph6")]
)
def test_bad_input(lines, cause):
    with pytest.raises(InputError, match=cause):
        sweep(NAME, lines)


def test_a_killed_sweep_resumes_without_losing_or_repeating_work(tmp_path, watched):
    saved, graphs = tmp_path / "saved.json", tmp_path / "g.g6"
    graphs.write_text("".join(LINES))
    script = "import sys, colt_verify as c; c.sweep(*sys.argv[1:3], checkpoint=sys.argv[3], batch=1, jobs=2)"
    process = subprocess.Popen([sys.executable, "-c", script, watched, graphs, saved])
    try:
        until(lambda: saved.exists() and "51" in json.loads(saved.read_text())["ahead"])
    finally:
        process.kill()
        process.wait()
    until(lambda: is_gone((tmp_path / "held").read_text()))
    (tmp_path / "hold").unlink()
    swept = sweep(watched, graphs, checkpoint=saved)
    assert counts(swept) == (Verdict.CHECKED, 52, 52, 52) and swept.resumed == 18
    log = (tmp_path / "log").read_text().splitlines()
    assert len(log) == len(set(log)) == 52


def test_a_timeout_is_unknown(watched):
    swept = sweep(watched, LINES, timeout=0.1)
    assert swept.result.verdict is Verdict.UNKNOWN


def test_a_stored_checkpoint_of_version_1(tmp_path):
    saved = shutil.copy(STORED, tmp_path)
    swept = sweep(NAME, LINES, checkpoint=saved)
    assert counts(swept) == (Verdict.CHECKED, 52, 52, 52) and swept.resumed == 10


@pytest.mark.parametrize(
    ("lines", "size", "cause"),
    [
        (LINES[::-1], None, "other graphs"),
        (LINES[:5], None, "other graphs"),
        (LINES[:10] + LINES[:10] + LINES[20:], None, "other graphs"),
        (LINES, 3, "another reduction or --size"),
    ],
)
def test_a_checkpoint_serves_only_its_own_sweep(tmp_path, lines, size, cause):
    saved = Path(shutil.copy(STORED, tmp_path))
    with pytest.raises(InputError, match=cause):
        sweep(NAME, lines, size=size, checkpoint=saved, jobs=1)
    assert json.loads(saved.read_text())["done"]["lines"] < 30


def test_another_file_is_not_overwritten_by_a_checkpoint(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="not a checkpoint"):
        sweep(NAME, LINES, checkpoint=tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.fixture(scope="module")
def cluster():
    """A scheduler on loopback, and a way to start its workers."""
    distributed = pytest.importorskip("distributed")
    workers = []
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
    ) as local:

        def start():
            options = ["--no-nanny", "--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
            command = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, *options]
            workers.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            return workers[-1]

        start()
        yield local.scheduler_address, workers, start
        for worker in workers:
            worker.kill()
            worker.wait()


def losing_a_worker(cluster, folder, job):
    """The job's result, when the worker is killed in the middle of it and another takes its place."""
    from concurrent.futures import ThreadPoolExecutor

    address, workers, start = cluster
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(job, address)
        try:
            until(lambda: (folder / "held").exists() or future.done())
            assert not future.done(), future.result()
            held = (folder / "held").read_text()  # before the next worker writes its own
            workers[-1].kill()
            start()
            until(lambda: is_gone(held))
        finally:
            (folder / "hold").unlink()
        return future.result()


def test_a_sweep_on_a_cluster_survives_a_killed_worker(cluster, tmp_path, watched):
    swept = losing_a_worker(cluster, tmp_path, lambda at: sweep(watched, LINES, scheduler=at, batch=80))
    assert counts(swept) == counts(sweep(NAME, LINES)) == (Verdict.CHECKED, 52, 52, 52)


def test_a_suite_on_a_cluster_survives_a_killed_worker(cluster, tmp_path, watched):
    report = losing_a_worker(cluster, tmp_path, lambda at: verify(watched, select="waits", scheduler=at))
    assert [o.result for o in report] == [o.result for o in verify([watched], select="waits")]
    assert report
