"""Hard limits of time and memory. Each task runs in a forked process, so it need not pickle."""

import ctypes
import math
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

import pebble

from colt_verify.errors import InputError

T = TypeVar("T")

MEMORY = 4096  # megabytes that a task may add to its address space
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Stopped:
    """Stands for the value of a task that hung, crashed or ran out of memory."""

    reason: str


def run_all(
    tasks: Iterable[Callable[[], T]], *, jobs: int, seconds: float, memory: int = MEMORY
) -> Generator[tuple[int, T | Stopped, float], None, None]:
    """Yield (position, value, seconds) as each task ends. Closing the generator kills those that run."""
    start = pebble.concurrent.process(
        timeout=seconds if seconds < math.inf else None, mp_context=multiprocessing.get_context("fork")
    )(_confined)
    waiting = enumerate(tasks)
    running: dict[Any, tuple[int, float]] = {}
    others = set(multiprocessing.active_children())
    try:
        while True:
            for position, task in islice(waiting, jobs - len(running)):
                running[start(task, memory)] = position, time.monotonic()
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                position, began = running.pop(future)
                yield position, _value(future, seconds), time.monotonic() - began
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        wait(running)


def run_limited(task: Callable[[], T], *, seconds: float, memory: int = MEMORY) -> T | Stopped:
    """Run one task under the limits. Inside a worker, that worker's limits apply instead."""
    if multiprocessing.current_process().daemon:
        return task()
    with closing(run_all([task], jobs=1, seconds=seconds, memory=memory)) as values:
        return next(values)[1]


def _confined(task: Callable[[], T], memory: int) -> T:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a Python handler would wait for native code
    os.dup2(2, 1)  # standard output belongs to the parent's answer
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        with open("/proc/self/statm") as pages:
            limit = int(pages.read().split()[0]) * resource.getpagesize() + (memory << 20)
        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    return task()


def _value(future: Any, seconds: float) -> Any:
    try:
        return future.result()
    except InputError:
        raise
    except TimeoutError:
        return Stopped(f"stopped at the time limit of {seconds:g} s")
    except MemoryError:
        return Stopped("stopped at the memory limit")
    except pebble.ProcessExpired as error:
        return Stopped(f"crashed with exit code {error.exitcode}")
    except (Exception, SystemExit) as error:
        return Stopped(f"failed with {type(error).__name__}: {error}")
