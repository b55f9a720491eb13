"""What a sweep has done so far, and the file that keeps it."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text, write_file

FORMAT = "colt-sweep/1"


@dataclass(frozen=True)
class Stretch:
    """Consecutive lines of the input, on which the reduction held."""

    lines: int = 0
    before: str = hashlib.sha256().hexdigest()  # of the input above these lines
    digest: str = before  # of the input, down to the last of these lines
    graphs: int = 0
    yes: int = 0
    no: int = 0

    def followed_by(self, more: "Stretch") -> "Stretch":
        return Stretch(
            self.lines + more.lines,
            self.before,
            more.digest,
            self.graphs + more.graphs,
            self.yes + more.yes,
            self.no + more.no,
        )


@dataclass
class Checkpoint:
    task: dict[str, Any]  # the reduction and its options
    done: Stretch = Stretch()  # from the first line on
    ahead: dict[int, Stretch] = field(default_factory=dict)  # finished out of turn, by the lines before them

    def add(self, start: int, stretch: Stretch) -> None:
        self.ahead[start] = stretch
        while self.done.lines in self.ahead and self.ahead[self.done.lines].before == self.done.digest:
            self.done = self.done.followed_by(self.ahead.pop(self.done.lines))

    def save(self, path: FilePath) -> None:
        write_file(path, json.dumps({"format": FORMAT, **asdict(self)}) + "\n")

    @classmethod
    def load(cls, path: FilePath, task: dict[str, Any]) -> "Checkpoint":
        """The stored state of this task; a new one if there is no such file."""
        if not Path(path).exists():
            return cls(task)
        text = read_text(path)
        try:
            data = json.loads(text)
            known, same = data["format"] == FORMAT, data["task"] == task
            stored = cls(
                task, _stretch(data["done"]), {int(at): _stretch(s) for at, s in data["ahead"].items()}
            )
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            known = False
        if not known:
            raise InputError(f"{path} is not a checkpoint in the format {FORMAT}: name another file")
        if not same:
            raise InputError(f"{path} belongs to a sweep of another reduction or --size: name another file")
        return stored


def _stretch(data: dict[str, Any]) -> Stretch:
    stretch = Stretch(**data)
    if not all(type(n) is int and n >= 0 for n in (stretch.lines, stretch.graphs, stretch.yes, stretch.no)):
        raise ValueError
    if not stretch.lines and stretch != Stretch():
        raise ValueError
    return stretch
