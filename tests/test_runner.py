import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import z3

from colt_verify.errors import InputError
from colt_verify.suite.checks import AllOf, Corroborated, Exhaustive, Experiment, Instance, Using
from colt_verify.suite.claim import Claim, Effort
from colt_verify.suite.runner import verify
from colt_verify.suite.solver_checks import Valid

x, y = z3.Reals("x y")
PROVED = Valid(lambda: ([x > 1], x * x > x), scope="all x > 1")
CHECKED = Exhaustive(lambda n: [{"n": n}], lambda n: n < 2**n, sizes=range(5), scope="n <= {n}")
REFUTED = Exhaustive(lambda n: [{"n": n}], lambda n: n * n <= 2**n, sizes=range(5), scope="n <= {n}")


def running(action):
    return Instance({}, action, scope="one run")


def verdict(check):
    return check.run(Effort()).verdict


def test_a_hang_a_crash_and_a_glutton_leave_the_rest_alone():
    checks = [running(lambda: time.sleep(99)), running(lambda: os._exit(9)), running(lambda: 1 / 0), CHECKED]
    checks.append(running(lambda: bytearray(1 << 30)))
    report = verify(
        *(Claim(f"c{i}", "", check) for i, check in enumerate(checks)), timeout=1, memory=200, jobs=2
    )
    assert [o.result.verdict for o in report] == ["unknown", "unknown", "unknown", "checked", "unknown"]
    for outcome, cause in zip(
        report, ["time limit", "crashed", "ZeroDivision", "5 instances", "memory"], strict=True
    ):
        assert cause in outcome.result.scope
    assert report.exit_status == 3 and not report


@pytest.mark.parametrize(
    ("check", "expected", "status"),
    [
        (CHECKED, "holds", 0),
        (CHECKED, "proved", 1),
        (CHECKED, "false", 1),
        (REFUTED, "false", 0),
        (REFUTED, "holds", 1),
    ],
)
def test_exit_status(check, expected, status):
    assert verify(Claim("c", "", check, expected=expected)).exit_status == status


def test_parts_give_the_weakest_verdict():
    assert verdict(AllOf(PROVED, CHECKED)) == "checked"
    assert AllOf(PROVED, REFUTED).run(Effort()).counterexample == {"n": "3"}
    assert verdict(Corroborated(PROVED, CHECKED)) == "proved"
    assert verdict(Corroborated(PROVED, REFUTED)) == "refuted"
    assert verdict(Experiment(lambda rng: {"p": rng.random()}, lambda p: p > 1, scope="a draw")) == "unknown"
    assert verdict(Exhaustive(lambda n: [], bool, sizes=[1], scope="nothing")) == "vacuous"


def test_only_listed_theorems_are_trusted():
    assert "the union bound" in Using(["the union bound"], "Sum.", PROVED).run(Effort()).trusts
    with pytest.raises(InputError, match="not a named theorem"):
        Using(["my claim"], "", PROVED)


@pytest.mark.parametrize(
    ("premises", "conclusion", "expected"),
    [
        ([x > 0], x * x > x, "refuted"),
        ([x > 1, x < 0], x > 5, "vacuous"),
        ([x == y], 1 / x == 1 / y, "unknown"),
        ([x == y, x > 0], 1 / x == 1 / y, "proved"),
        ([], x**0 == 1, "unknown"),
    ],
)
def test_smt_verdicts(premises, conclusion, expected):
    assert verdict(Valid(lambda: (premises, conclusion), scope="")) == expected


SCRIPT = """
import multiprocessing
from concurrent.futures import ThreadPoolExecutor
import colt_verify as colt

def work(i):
    if i % 3 == 0:
        return bool(colt.bound(f"1 + {i}*x <= exp({i}*x)", timeout=100))
    if i % 3 == 1:
        return colt.dimension("monomials:n=2").value == 2
    return bool(colt.verify(colt.Claim("a", "", colt.Bound("ln(x) <= x - 1", ["x > 0"]))))

print(*ThreadPoolExecutor(3).map(work, range(9)), *multiprocessing.get_context("fork").Pool(1).map(work, [2]))
"""


def test_a_script_needs_no_main_guard_and_may_use_threads_and_pools():
    run = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True, timeout=250)
    assert run.stdout.split() == ["True"] * 10, run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_program_that_a_claim_started_ends_with_it(tmp_path):
    def start():
        (tmp_path / "pid").write_text(str(subprocess.Popen(["sleep", "200"]).pid))
        return True

    assert verify(Claim("c", "", running(start)))
    status = Path("/proc", (tmp_path / "pid").read_text(), "status")
    for _ in range(500):
        try:
            if "zombie" in status.read_text():
                return
        except OSError:
            return
        time.sleep(0.02)
    pytest.fail("the program still runs")


SLOW = """
import os, time
from pathlib import Path
from colt_verify.suite.checks import Instance
from colt_verify.suite.claim import Claim

def hang():
    Path("pid.part").write_text(str(os.getpid()))
    os.rename("pid.part", "pid")
    time.sleep(200)

quick = Claim("quick", "", Instance({}, lambda: print("noise") is None, scope="s"))
slow = Claim("slow", "", Instance({}, hang, scope="s"))
"""


def test_select_and_json(colt, tmp_path):
    (tmp_path / "mine.py").write_text(SLOW)
    run = colt("verify", "mine.py", "--select", "q*", "--json")
    assert run.returncode == 0
    assert [(row["id"], row["verdict"]) for row in run.json["results"]] == [("quick", "checked")]
    assert colt("verify", "mine.py", "--select", "zzz").returncode == 2


def test_bad_files_get_one_message(colt, tmp_path):
    (tmp_path / "bad.py").write_text("x = 1\ny = z\n")
    for name, cause in [("bad.py", "line 2: NameError"), ("absent.py", "No such file"), ("a.txt", ".toml")]:
        run = colt("verify", name)
        assert run.returncode == 2 and cause in run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_an_interrupt(tmp_path, sign):
    (tmp_path / "mine.py").write_text(SLOW)
    command = [sys.executable, "-m", "colt_verify", "verify", "mine.py", "--jobs", "1"]
    process = subprocess.Popen(
        command,
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (tmp_path / "pid").exists() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(0.2)
    process.send_signal(sign)
    output, errors = process.communicate(timeout=60)  # a surviving worker would hold the pipes open
    assert "Traceback" not in errors
    if sign == signal.SIGINT:
        assert "quick" in output and "1 claims did not finish" in output and process.returncode == 130
        assert not os.path.exists(f"/proc/{(tmp_path / 'pid').read_text()}")
