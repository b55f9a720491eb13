import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Run(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def colt(tmp_path):
    """Runs the command in an empty folder. No run may end in a traceback."""

    def run(*arguments, input=None):
        command = [sys.executable, "-m", "colt_verify", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, input=input, capture_output=True, text=True, timeout=280)
        assert "Traceback" not in done.stderr, done.stderr
        return Run(done.args, done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def shared():
    """The folder of third-party data beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the third-party data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def program():
    """The path of an outside program, under the first of its names that is installed."""

    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
            f"{names[0]} is not installed"
        )

    return find
