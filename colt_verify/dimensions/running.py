"""Running kernels against a deadline: as they are on a tiny input, and otherwise compiled, on all cores."""

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from time import process_time
from typing import Any

import numpy as np

from colt_verify.concepts.finite import Array
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.kernels import compiled

TINY = 5000  # entries of a class that the interpreter may try
INTERPRETED_SECONDS = 0.35  # of processor time; less than loading the compiler takes

Task = Callable[[], object]

_ASKED, _LOADED = set[object](), set[object]()  # kernels that the compiler was asked for, and has delivered


@dataclass(frozen=True)
class Kernels:
    """Calls a kernel with one more argument, `stop`. A kernel reads `stop[steps & 1]`, an entry that
    varies so that the compiler cannot move the reading out of the loop, and returns when it is set.
    """

    compiling: bool
    stop: Array = field(default_factory=lambda: np.zeros(2, np.uint8))

    def __call__(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        if self.compiling:
            _ASKED.add(kernel)
        value = (compiled(kernel) if self.compiling or kernel in _LOADED else kernel)(*arguments, self.stop)
        if self.compiling:
            _LOADED.add(kernel)
        if self.stop[0]:
            raise OutOfTime
        return value


def run(tasks: Callable[[Kernels], Iterable[Task]], entries: int, deadline: Deadline) -> bool:
    """Did all tasks finish in time? They record their own progress, and may be started twice."""
    if entries <= TINY and not deadline.passed and _run(tasks, Kernels(False), deadline, INTERPRETED_SECONDS):
        return True
    return not deadline.passed and _run(tasks, Kernels(True), deadline, float("inf"))


def still_compiling() -> bool:
    return bool(_ASKED - _LOADED)


def _run(
    tasks: Callable[[Kernels], Iterable[Task]], call: Kernels, deadline: Deadline, seconds: float
) -> bool:
    waiting, lock, errors = iter(tasks(call)), threading.Lock(), list[Exception]()

    def work() -> None:
        try:
            while not call.stop[0]:
                with lock:
                    task = next(waiting, None)
                if task is None:
                    return
                task()
        except Exception as error:
            errors.append(error)
            call.stop[:] = 1

    count = os.cpu_count() or 1 if call.compiling else 1
    threads = [threading.Thread(target=work, daemon=True) for _ in range(count)]
    enough = process_time() + seconds
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive() and not deadline.passed and process_time() < enough:
                thread.join(min(0.05, deadline.left))
        finished = not any(thread.is_alive() for thread in threads)
    finally:
        call.stop[:] = 1
    for thread in threads:
        thread.join(0.2)  # one that is still compiling is left behind, and records nothing
    for error in errors:
        if not isinstance(error, OutOfTime):
            raise error
    return finished and not errors
