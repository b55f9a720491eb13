"""Verdicts, and the results that carry them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from colt_verify.shown import Shown


class Verdict(StrEnum):
    """From weakest to strongest."""

    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    UNKNOWN = "unknown"
    OBSERVED = "observed"
    CHECKED = "checked"
    PROVED = "proved"

    @property
    def strength(self) -> int:
        return list(Verdict).index(self)

    @property
    def holds(self) -> bool:
        return self.strength > Verdict.UNKNOWN.strength

    def __bool__(self) -> bool:
        """So that `assert result.verdict` does not pass for any word at all."""
        return self.holds

    @property
    def exit_status(self) -> int:
        return 0 if self.holds else 3 if self is Verdict.UNKNOWN else 1


@dataclass(frozen=True)
class Result(Shown):
    """What a check established. True only if the claim holds, so `assert result` is safe."""

    verdict: Verdict
    scope: str  # exactly what was established, or what was left open
    trusts: tuple[str, ...] = ()
    counterexample: Mapping[str, str] | None = None  # name -> exact value
    steps: tuple[str, ...] = ()  # the argument, for a person to follow
    certificate: Mapping[str, Any] | None = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return self.verdict.holds

    def _repr_html_(self) -> str:
        from colt_verify.report.notebook import result_html

        return result_html(self)

    def __str__(self) -> str:
        from colt_verify.report.text import result_lines

        return "\n".join(result_lines(self))

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "scope": self.scope,
            "trusts": list(self.trusts),
            "counterexample": None if self.counterexample is None else dict(self.counterexample),
            "steps": list(self.steps),
        }


def distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def weakest(parts: Sequence[Result]) -> Result:
    """The result of a claim made of parts: its weakest verdict, with all that any part trusts."""
    worst = min(parts, key=lambda part: part.verdict.strength)
    if len(parts) == 1 or worst.verdict.exit_status == 1:
        return worst
    mixed = any(part.verdict is not worst.verdict for part in parts)
    scopes = (f"{part.verdict}: {part.scope}" if mixed else part.scope for part in parts)
    return Result(
        worst.verdict,
        "; ".join(distinct(scopes)),
        distinct(name for part in parts for name in part.trusts),
        steps=tuple(step for part in parts for step in part.steps),
    )


def trusting(result: Result, names: Iterable[str]) -> Result:
    return replace(result, trusts=distinct([*result.trusts, *names]))
