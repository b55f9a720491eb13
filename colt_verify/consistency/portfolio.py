"""Several methods on one problem, in one thread.

A method is a generator that yields the work it has done, in about microseconds. Counting work instead of
time makes runs repeatable.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from colt_verify.deadline import Deadline, OutOfTime

Work = Iterator[float]


class Method(NamedTuple):
    steps: Work
    share: float = 1
    delay: float = 0  # the work, for each share, that the others do before it begins


def interleave(methods: Sequence[Method], done: Callable[[], bool], deadline: Deadline) -> None:
    """The method that has had the least of its share goes next, until `done` or the deadline."""
    clock = {method: method.delay for method in methods}
    with suppress(OutOfTime):
        while not done():
            method = min(clock, key=clock.__getitem__)
            if (work := next(method.steps, None)) is None:
                del clock[method]
            else:
                clock[method] += (1 + work) / method.share
            deadline.check()
