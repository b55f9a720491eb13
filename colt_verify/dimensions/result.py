"""What a search has found, and what the user is told."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from colt_verify.formats.files import FilePath
from colt_verify.shown import Shown

ENUMERATION = "exhaustive search"


@dataclass(frozen=True)
class Found:
    """Both bounds on a measure, each with its reason."""

    lower: int | float
    upper: int | float | None  # None if none is known
    lower_reason: str
    upper_reason: str
    witness: Any = None  # for people, in the class's own names
    evidence: Mapping[str, Any] | None = field(default=None, repr=False)  # for the checker
    trusts: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # further keys of the JSON
    lines: tuple[str, ...] = field(default=(), repr=False)  # the witness as text
    estimate: bool = False  # the bounds are a confidence interval


@dataclass(frozen=True, kw_only=True)
class Dimension(Found, Shown):
    """True only if the bounds meet, so `assert result` is safe."""

    measure: str
    heading: str  # the measure and the class, in words
    notes: tuple[str, ...] = ()  # conventions, and what was skipped
    certify: Callable[[], Mapping[str, Any] | None] = field(default=lambda: None, repr=False)
    draw: Callable[[Any], None] = field(repr=False)  # draws on a matplotlib Figure

    def __bool__(self) -> bool:
        return self.lower == self.upper

    @property
    def value(self) -> int | float | None:
        return self.lower if self else None

    @property
    def values(self) -> list[Any] | None:
        """For growth, the labelings on 1, 2, ... points; for rademacher, the one value."""
        return self.details.get("values")

    @property
    def hypotheses(self) -> Mapping[str, Any] | None:
        """For vc, a hypothesis for each labeling of the witness."""
        return self.details.get("hypotheses")

    @property
    def exit_status(self) -> int:
        return 0 if self or self.estimate else 3

    @cached_property
    def certificate(self) -> Mapping[str, Any] | None:
        """Evidence for `check`. Its statement has the bounds that the checker can confirm."""
        return self.certify()

    def plot(self, path: FilePath) -> None:
        from colt_verify.dimensions.plot import save

        save(self.draw, path)

    def as_json(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "lower": self.lower,
            "upper": self.upper,
            "reasons": {"lower": self.lower_reason, "upper": self.upper_reason},
            "witness": self.witness,
            **self.details,
            "trusts": list(self.trusts),
            "notes": list(self.notes),
        }

    def __str__(self) -> str:
        lower, upper = (f"{x:.6g}" if isinstance(x, float) else str(x) for x in (self.lower, self.upper))
        known = self.upper is not None
        answer = lower if self else f"between {lower} and {upper}" if known else f"at least {lower}"
        reasons = [
            f"at least {lower}: {self.lower_reason}",
            f"{f'at most {upper}' if known else 'no upper bound'}: {self.upper_reason}",
        ]
        return "\n".join(
            [
                f"{self.heading}: {answer}",
                *([self.lower_reason] if self.lower_reason == self.upper_reason else reasons),
                *(f"  {line}" for line in self.lines),
                f"trusts: {', '.join(self.trusts) or 'nothing'}",
                *(f"note: {note}" for note in self.notes),
            ]
        )


def abridged(lines: list[str], most: int = 16) -> tuple[str, ...]:
    if len(lines) <= most + 1:
        return tuple(lines)
    return (*lines[:most], f"... and {len(lines) - most:,} more, which --json lists")


def show_set(points: Any) -> str:
    return f"{{{', '.join(map(str, points))}}}"
