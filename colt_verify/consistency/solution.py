"""What a solver answers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from colt_verify.shown import Shown

H = TypeVar("H", covariant=True)


@dataclass(frozen=True)
class Solution(Shown, Generic[H]):
    """Bounds on the least size of a hypothesis that fits a sample. True only if `consistent` and `answered`.

    Where a problem asks for the fewest errors, the `unit` is "errors" and the bounds count those.
    """

    kind: str  # of hypothesis: "DNF"
    unit: str  # in which it is measured: "terms"; empty if every hypothesis has size 1
    lower: float  # an integer, or math.inf if no hypothesis of any size fits
    upper: float | None  # the size of `hypothesis`; math.inf with `lower`; None if none was found
    hypothesis: H | None = None
    shown: str | None = None  # the hypothesis with the user's names
    size: int | None = None  # the size that was asked about, if any
    reason: str | None = None  # why there is nothing below `lower`
    trusts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # how the input was read
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)

    @property
    def consistent(self) -> bool | None:
        """Is there a hypothesis within `size`? Without a size: does any fit without error?"""
        allowed = self.size if self.size is not None else 0 if self.unit == "errors" else math.inf
        if self.lower == math.inf or self.lower > allowed:
            return False
        return True if self.upper is not None and self.upper <= allowed else None

    @property
    def answered(self) -> bool:
        return self.lower == self.upper if self.size is None else self.consistent is not None

    @property
    def exit_status(self) -> int:
        return 0 if self.answered else 3

    def __bool__(self) -> bool:
        return self.consistent is True and self.answered

    def as_json(self) -> dict[str, Any]:
        return {
            "consistent": self.consistent,
            "lower": "inf" if self.lower == math.inf else self.lower,
            "upper": "inf" if self.upper == math.inf else self.upper,
            "unit": self.unit,
            "size": self.size,
            "hypothesis": self.shown,
            "reason": self.reason,
            "trusts": list(self.trusts),
            "notes": list(self.notes),
        }

    def _headline(self) -> str:
        if self.lower == math.inf:
            return f"no hypothesis: no {self.kind} fits the sample"
        if not self.unit:
            return f"yes, a {self.kind} fits the sample" if self else "unknown, stopped early"
        if self.lower == self.upper:
            bounds = f"{self.lower}"
        elif self.upper is None:
            bounds = f"at least {self.lower}"
        else:
            bounds = f"between {self.lower} and {self.upper}"
        least = (
            f"fewest {self.unit} of a {'' if self.unit == 'errors' else 'consistent '}{self.kind}: {bounds}"
        )
        if not self.answered:
            return f"unknown, stopped early; {least}"
        if self.size is None:
            return least
        return f"{'yes' if self else 'no'}, for at most {self.size}; {least}"

    def __str__(self) -> str:
        lines = [self._headline()]
        if self.shown is not None:
            lines.append(f"hypothesis: {self.shown}")
        if self.reason is not None:
            lines.append(f"{'because' if self.lower == math.inf else 'lower bound'}: {self.reason}")
        lines.append(f"trusts: {', '.join(self.trusts) or 'nothing'}")
        return "\n".join(lines)
