"""Soft time limits: a search watches its deadline and returns what it has. Hard ones are in `limits`."""

import math
import time
from dataclasses import dataclass

from colt_verify.errors import InputError


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        if seconds is None:
            return cls()
        if not seconds > 0:
            raise InputError(f"the timeout is {seconds}: give a positive number of seconds")
        return cls(time.monotonic() + seconds)

    @property
    def left(self) -> float:
        return max(0.0, self.at - time.monotonic())

    @property
    def passed(self) -> bool:
        return time.monotonic() >= self.at

    def check(self) -> None:
        if self.passed:
            raise OutOfTime

    def within(self, seconds: float) -> "Deadline":
        """This deadline, or `seconds` from now if that is sooner."""
        return Deadline(min(self.at, time.monotonic() + seconds))


NEVER = Deadline()
