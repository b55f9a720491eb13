"""Running tasks on a Dask cluster. A worker runs each task in a process of its own, since its threads
share one interpreter and one Z3, and may not fork.
"""

import logging
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, naming
from colt_verify.limits import Stopped

T = TypeVar("T")

PATIENCE = 20  # seconds to wait for the scheduler, and for its first worker


@dataclass(frozen=True)
class ShippedFile:
    """A user's file, on its way to a machine that may not have it."""

    path: Path
    content: bytes

    @classmethod
    def of(cls, path: FilePath) -> "ShippedFile":
        with naming(path, "read"):
            return cls(Path(path).resolve(), Path(path).read_bytes())

    @contextmanager
    def opened(self) -> Iterator[Path]:
        """The original, with its neighbors, if this machine has it; otherwise a copy."""
        if os.access(self.path, os.R_OK) and self.path.read_bytes() == self.content:
            yield self.path
            return
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder, self.path.name)).write_bytes(self.content)
            yield copy


@contextmanager
def connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs Dask: pip install distributed") from None
    if not address.strip():
        raise InputError("the scheduler's address is empty: give one like tcp://HOST:8786")
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError):
        raise InputError(
            f"no Dask scheduler answers at {address}: give an address like tcp://HOST:8786"
        ) from None
    log = logging.getLogger("distributed.client")  # a lost scheduler gets one message, from `run_on`
    with ExitStack() as stack:
        stack.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        stack.enter_context(client)
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise InputError(
                f"the scheduler at {address} has no workers: start `dask worker {address}`"
            ) from None
        yield client


def run_on(
    client: Any, tasks: Iterable[Callable[[], T]], deadline: Deadline = NEVER
) -> Generator[tuple[int, T | Stopped], None, None]:
    """Yield (position, value) as each task ends, until the deadline. Dask reruns those of a lost worker."""
    import cloudpickle

    waiting = enumerate(tasks)
    running: dict[Any, int] = {}
    try:
        while not deadline.passed:
            room = 2 * max(1, sum(client.nthreads().values())) - len(running)
            for position, task in islice(waiting, max(0, room)):
                try:
                    payload = cloudpickle.dumps(task)
                except (pickle.PicklingError, TypeError, ValueError) as error:
                    raise InputError(
                        f"this cannot be sent to a cluster ({error}): put it in a .py file"
                    ) from None
                running[client.submit(_in_own_process, payload, pure=False)] = position
            if not running:
                return
            pause = deadline.within(1)  # then look again for workers that have joined
            while not (pause.passed or any(future.done() for future in running)):
                time.sleep(0.02)
            for future in [future for future in running if future.done()]:
                try:
                    value = future.result(timeout=PATIENCE)
                except TimeoutError:  # its worker was lost just now, so it runs again
                    continue
                except InputError:
                    raise
                except Exception as error:
                    value = Stopped(f"failed on the cluster with {type(error).__name__}: {error}")
                yield running.pop(future), value
    except OSError:
        raise InputError("the connection to the scheduler was lost: start it again, and rerun") from None
    finally:
        with suppress(OSError):
            client.cancel(list(running))


def _in_own_process(payload: bytes) -> Any:
    command = [sys.executable, "-P", "-m", __name__]
    done = subprocess.run(command, input=payload, capture_output=True, check=False)
    if done.returncode:
        last = done.stderr.decode(errors="replace").strip().splitlines()[-1:]
        return Stopped(" ".join([f"crashed with exit code {done.returncode}", *last]))
    if isinstance(value := pickle.loads(done.stdout), InputError):
        raise value
    return value


def _serve() -> None:
    """Run the task on standard input, for as long as the worker lives."""

    def watch(worker: int) -> None:
        while os.getppid() == worker:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()
    with os.fdopen(os.dup(1), "wb") as answer:
        os.dup2(2, 1)
        try:
            value = pickle.load(sys.stdin.buffer)()
        except InputError as error:
            value = error
        pickle.dump(value, answer)


if __name__ == "__main__":
    _serve()
