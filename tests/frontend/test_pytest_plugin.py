import os
import re
import subprocess
import sys


def run_pytest(folder, *arguments):
    command = [sys.executable, "-m", "pytest", "-p", "colt_verify.pytest_plugin", "-v", *arguments]
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200
    ).stdout


def test_claim_files_become_tests_and_other_files_are_left_alone(tmp_path):
    files = {
        "pyproject.toml": '[tool.pytest.ini_options]\ncolt_files = ["lemmas/*.py"]',
        "paper.toml": '[claims.true]\nclaim = "x^2 >= 0"\n[claims.false]\nclaim = "x^2 > 0"',
        "lemmas/more.py": "from colt_verify.suite.claim import Claim\n"
        "from colt_verify.suite.bound_check import Bound\n"
        "one = Claim('one', '', Bound('1 < 2'))",
        "broken.toml": "[claims.a]\nclaim = x",
        "insurance.toml": "[claims.storm]\namount = 3",
        "claims.jsonl": '{"amount": 3}',
        "claims.py": "open('ran', 'w')",
    }
    (tmp_path / "lemmas").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    output = run_pytest(tmp_path, "--continue-on-collection-errors")
    assert re.findall(r"(\S+) (PASSED|FAILED) ", output) == [
        ("lemmas/more.py::one", "PASSED"),
        ("paper.toml::true", "PASSED"),
        ("paper.toml::false", "FAILED"),
    ]
    assert "counterexample: x = 0" in output and "broken.toml: not valid TOML" in output
    assert "1 error" in output and not (tmp_path / "ran").exists()


def test_the_plugin_imports_nothing_heavy():
    code = "import sys, colt_verify.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert "pytest" in loaded and not {"z3", "flint", "numpy", "sympy", "click"} & set(loaded)
