import os
import subprocess
import sys

import pytest


def run(*arguments, stdout=subprocess.PIPE, prelude="", **environment):
    command = [sys.executable, "-c", f"{prelude}\nfrom colt_verify.cli import main\nmain()", *arguments]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=os.environ | environment, timeout=200
    )


def test_help_loads_no_solver():
    done = run("-h", prelude="import atexit, sys; atexit.register(lambda: print(*sys.modules))")
    assert "Prove or refute" in done.stdout
    assert not {"z3", "flint", "numpy", "sympy", "pysat"} & set(done.stdout.split())


def test_a_closed_pipe_leaves_the_status_of_the_verdict():
    reading, writing = os.pipe()
    os.close(reading)
    done = run("bound", "x^2 >= 0", stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_locale_without_greek_still_gets_the_answer(tmp_path):
    (tmp_path / "a.toml").write_text("[claims.a]\nclaim = 'ε² ≥ 0'", encoding="utf-8")
    done = run("list", str(tmp_path / "a.toml"), PYTHONIOENCODING="ascii")
    assert done.returncode == 0 and r"\u2265 0" in done.stdout


@pytest.mark.parametrize("error", ["MemoryError", "KeyError"])
def test_an_accident_does_not_pass_for_a_refutation(error):
    prelude = f"import colt_verify.certificates as c\ndef fail(*a, **k): raise {error}\nc.check = fail"
    assert run("check", "a.json", prelude=prelude).returncode == 3


def test_a_failed_write_keeps_the_old_report_and_prints_the_verdicts(tmp_path):
    (tmp_path / "a.toml").write_text("[claims.a]\nclaim = 'x^2 >= 0'")
    (tmp_path / "out.xml").write_text("old")
    prelude = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))"
    arguments = "verify", str(tmp_path / "a.toml"), "--junit", str(tmp_path / "out.xml")
    done = run(*arguments, prelude=prelude, PYTHONDONTWRITEBYTECODE="1")
    assert done.returncode == 2 and "1 proved" in done.stdout and "cannot write" in done.stderr
    assert (tmp_path / "out.xml").read_text() == "old" and len(list(tmp_path.iterdir())) == 2
