"""Certificates as files, and checking them under limits."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from colt_verify.checker.certificate import Certificate, Invalid, replay, require_envelope
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, read_text, write_file
from colt_verify.limits import Stopped, run_limited
from colt_verify.shown import Shown


@dataclass(frozen=True)
class Validity(Shown):
    valid: bool | None  # None: the replay did not finish
    statement: str | None = None  # given only when it is established
    trusts: tuple[str, ...] = ()
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.valid is True

    def __str__(self) -> str:
        if self.valid:
            return f"valid: {self.statement}\ntrusts: {', '.join(self.trusts) or 'nothing'}"
        return f"{'unknown' if self.valid is None else 'invalid'}: {self.reason}"

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def check(certificate: Certificate | FilePath, *, timeout: float = 600) -> Validity:
    """Replay a certificate, given as data or as the name of its file."""
    data = certificate if isinstance(certificate, Mapping) else read_certificate(certificate)
    require_envelope(data)
    deadline = Deadline.after(timeout)

    def attempt() -> Validity:
        try:
            established = replay(data, deadline)
        except Invalid as error:
            return Validity(False, reason=str(error))
        except OutOfTime:
            return Validity(None, reason=f"stopped at the time limit of {timeout:g} s")
        return Validity(True, established.statement, established.trusts)

    outcome = run_limited(attempt, seconds=timeout + 0.5)
    return Validity(None, reason=outcome.reason) if isinstance(outcome, Stopped) else outcome


def read_certificate(path: FilePath) -> Any:
    text = read_text(path)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a certificate: its JSON is malformed ({error})") from None


def write_certificate(path: FilePath, certificate: Certificate) -> None:
    write_file(path, json.dumps(certificate, ensure_ascii=False) + "\n")
