"""The manual's examples run as printed, and so do the examples in docstrings."""

import doctest
import os
import pkgutil
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import colt_verify
from colt_verify.checker.bound.rules import RULES
from colt_verify.checker.theorems import THEOREMS

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def shows(output, expected):
    """Do the expected lines appear in this order? Three dots stand for anything."""
    pieces = [" ".join(piece.split()) for piece in re.split(r"\.\.\.|\n", expected)]
    return bool(re.search(".*?".join(map(re.escape, pieces)), " ".join(output.split())))


def run_console(block):
    for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=120)
        output = done.stdout + done.stderr
        assert "Traceback" not in output, f"{command}\n{output}"
        assert shows(output, expected) if expected else done.returncode == 0, f"{command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(page, tmp_path, monkeypatch):
    text = page.read_text()
    for link in re.findall(r"\]\((?!http|#)([^)#\s]+\.\w+)", BLOCK.sub("", text)):
        assert (page.parent / link).exists(), link
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names = {}
    for language, title, block in BLOCK.findall(text):
        if title:
            Path(title).write_text(block)
        elif language == "console":
            run_console(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner(optionflags=OPTIONS).run(test, clear_globs=False).failed
            names = test.globs


def test_a_wrong_example_is_noticed():
    with pytest.raises(AssertionError):
        run_console("$ echo proved\nrefuted\n")


def modules(package):
    for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not found.name.endswith("__main__"):
            yield import_module(found.name)


@pytest.mark.parametrize("name", ["colt_verify", "colt_verify.proofs", "colt_verify.reductions"])
def test_docstrings(name):
    failed = [
        m.__name__ for m in modules(import_module(name)) if doctest.testmod(m, optionflags=OPTIONS).failed
    ]
    assert not failed


def test_every_public_name_exists():
    assert all(getattr(colt_verify, name) for name in colt_verify.__all__)


def test_the_manual_names_every_theorem_and_rule():
    assert [name for name in THEOREMS if name not in (ROOT / "docs" / "trust.md").read_text()] == []
    assert [name for name in RULES if f"`{name}`" not in (ROOT / "docs" / "bounds.md").read_text()] == []
