"""Hard limits of time and memory.

Each task runs in a forked process, so it need not pickle and a script needs no main guard. Nothing is shared
between calls, so they may come from several threads or from the workers of a pool.
"""

import ctypes
import os
import pickle
import re
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from importlib import import_module
from itertools import islice
from selectors import EVENT_READ, PollSelector
from types import FrameType
from typing import Any, NoReturn, TypeVar

from colt_verify.errors import InputError

T = TypeVar("T")

MEMORY = 4096  # megabytes that a task may add to its address space
_PR_SET_PDEATHSIG = 1
_LONGEST_WAIT = 3600  # seconds; the system call takes no infinite timeout
_WORTH_KEEPING = re.compile(r"colt_verify\..*|z3|sympy|networkx|numpy|numba")
_LONGEST_IMPORT = 10  # seconds

_forking = threading.Lock()  # so that no worker inherits the writing end of another's pipe
_in_worker = False


@dataclass(frozen=True)
class Stopped:
    """Stands for the value of a task that hung, crashed or ran out of memory."""

    reason: str


@dataclass
class _Worker:
    position: int
    pid: int
    pipe: int
    began: float = field(default_factory=time.monotonic)
    answer: bytearray = field(default_factory=bytearray)

    def stop(self) -> int:
        """End the process and all that it started. Its exit code."""
        os.close(self.pipe)
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                kill(self.pid, signal.SIGKILL)
        with suppress(ChildProcessError):  # the host program ignores SIGCHLD
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return 0

    def value(self, imported: list[str]) -> Any:
        """What the task returned. The modules that it loaded are added to `imported`."""
        code = self.stop()
        try:
            value, modules = pickle.loads(self.answer)
        except Exception:  # it died before it had written all of it
            return Stopped(f"crashed with exit code {code}")
        imported += modules
        if isinstance(value, InputError):
            raise value
        return value


def run_all(
    tasks: Iterable[Callable[[], T]], *, jobs: int, seconds: float, memory: int = MEMORY
) -> Generator[tuple[int, T | Stopped, float], None, None]:
    """Yield (position, value, seconds) as each task ends. Closing the generator kills those that run."""
    waiting, pipes = enumerate(tasks), PollSelector()
    imported: list[str] = []

    def running() -> list[_Worker]:
        return [key.data for key in pipes.get_map().values()]

    try:
        while True:
            for position, task in islice(waiting, jobs - len(running())):
                while imported:  # load once here what every later worker would load again
                    with suppress(ImportError, InputError):
                        import_module(imported.pop(0))
                _start(position, task, memory, pipes)
            if not running():
                return
            due = min(worker.began for worker in running()) + seconds
            ready = {key.fd for key, _ in pipes.select(min(due - time.monotonic(), _LONGEST_WAIT))}
            now = time.monotonic()
            for worker in running():
                if worker.pipe in ready and (chunk := os.read(worker.pipe, 1 << 20)):
                    worker.answer += chunk
                elif worker.pipe in ready:
                    pipes.unregister(worker.pipe)
                    yield worker.position, worker.value(imported), now - worker.began
                elif now >= worker.began + seconds and not worker.answer:
                    pipes.unregister(worker.pipe)
                    worker.stop()
                    yield worker.position, Stopped(f"stopped at the time limit of {seconds:g} s"), seconds
    finally:
        for worker in running():
            worker.stop()


def run_limited(task: Callable[[], T], *, seconds: float, memory: int = MEMORY) -> T | Stopped:
    """Run one task under the limits. Inside a worker, that worker's limits apply instead."""
    if _in_worker:
        return task()
    with closing(run_all([task], jobs=1, seconds=seconds, memory=memory)) as values:
        return next(values)[1]


def _start(position: int, task: Callable[[], Any], memory: int, pipes: PollSelector) -> None:
    _flush()
    parent, mask = os.getpid(), signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:  # Ctrl-C waits until the worker is on record
        with _forking:
            reading, writing = os.pipe()
            _await_imports()
            if not (pid := os.fork()):
                _work(task, memory, parent, writing)
            os.close(writing)
        pipes.register(reading, EVENT_READ, _Worker(position, pid, reading))
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _await_imports() -> None:
    """A module that another thread is importing at the fork would stay locked in the worker forever."""

    def importing(frame: FrameType) -> bool:
        modules = [outer.f_globals.get("__name__") for outer, _ in traceback.walk_stack(frame)]
        return modules[0] != "threading" and "importlib._bootstrap" in modules  # and not waiting for us

    me, until = threading.get_ident(), time.monotonic() + _LONGEST_IMPORT
    while time.monotonic() < until and any(importing(f) for i, f in sys._current_frames().items() if i != me):
        time.sleep(0.01)


def _work(task: Callable[[], Any], memory: int, parent: int, pipe: int) -> NoReturn:
    try:
        _confine(memory, parent)
        answer = _answer(task)
        _flush()
        with open(pipe, "wb") as stream:
            stream.write(answer)
    finally:
        os._exit(0)


def _confine(memory: int, parent: int) -> None:
    global _forking, _in_worker
    _forking, _in_worker = threading.Lock(), True
    os.setsid()  # the parent answers Ctrl-C, and kills the whole group
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with suppress(OSError):
        os.dup2(2, 1)  # standard output belongs to the parent's answer
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
        with open("/proc/self/statm") as pages:
            limit = int(pages.read().split()[0]) * resource.getpagesize() + (memory << 20)
        with suppress(ValueError, OverflowError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def _answer(task: Callable[[], Any]) -> bytes:
    loaded = set(sys.modules)

    def packed(value: Any) -> bytes:
        new = [name for name in list(sys.modules) if name not in loaded and _WORTH_KEEPING.fullmatch(name)]
        return pickle.dumps((value, new))

    try:
        return packed(task())
    except InputError as error:
        return packed(error)
    except MemoryError:
        reason = "stopped at the memory limit"
    except BaseException as error:
        reason = f"failed with {type(error).__name__}: {error}"
    return packed(Stopped(reason))


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
