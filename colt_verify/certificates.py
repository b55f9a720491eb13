"""Certificates as files, and checking them under limits."""

import json
import os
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
            lines = [f"valid: {self.statement}", f"trusts: {', '.join(self.trusts) or 'nothing'}"]
        else:
            lines = [f"{'unknown' if self.valid is None else 'invalid'}: {self.reason}"]
        # A file's own words must not move the cursor, or begin a line that reads as a verdict.
        return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def check(certificate: Any, *, timeout: float = 600) -> Validity:
    """Replay a certificate: the name of its file, a result that holds one, or its data."""
    is_file = isinstance(certificate, str | os.PathLike)
    data = _certificate_of(read_certificate(certificate) if is_file else certificate)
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


def write_certificate(path: FilePath, certificate: Any) -> None:
    """Write a certificate, or that of a result."""
    write_file(path, json.dumps(_certificate_of(certificate), ensure_ascii=False) + "\n")


def _certificate_of(source: Any) -> Certificate:
    certificate: Certificate | None = getattr(source, "certificate", source)
    if certificate is None:
        raise InputError("there is no certificate: the result is undecided, or solve lacks certify=True")
    require_envelope(certificate)
    return certificate
