"""Timing whole processes, and printing tables."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"


@dataclass(frozen=True)
class Timed:
    seconds: float
    cpu_seconds: float
    megabytes: float
    status: int  # negative if the process was killed at the limit
    output: str

    @property
    def json(self):
        return json.loads(self.output)


# A process's peak memory starts at its parent's, so a small interpreter starts and measures the command.
_MEASURE = """
import os, signal, sys, time
began, pid = time.perf_counter(), os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, file_actions=[
    (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)])
signal.signal(signal.SIGALRM, lambda *_: os.kill(pid, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
_, status, usage = os.wait4(pid, 0)
print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024,
      os.waitstatus_to_exitcode(status), file=sys.stderr)
"""


def timed(*command, limit=600, cwd=None):
    command = [sys.executable, "-S", "-c", _MEASURE, *map(str, (limit, *command))]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True)
    *figures, status = done.stderr.split()
    return Timed(*map(float, figures), int(status), done.stdout)


def colt(*arguments, limit=600, cwd=None):
    return timed(sys.executable, "-m", "colt_verify", *arguments, "--json", limit=limit, cwd=cwd)


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
