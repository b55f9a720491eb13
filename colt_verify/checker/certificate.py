"""What all certificates share: the envelope, and the way to their checker."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError

FORMAT = "colt-certificate"
VERSION = 1
KINDS = ("bound", "threshold", "dimension", "consistency", "automaton")

Certificate = Mapping[str, Any]


class Invalid(Exception):
    """The evidence does not establish the statement."""


@dataclass(frozen=True)
class Established:
    statement: str
    trusts: tuple[str, ...] = ()


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Invalid(reason)


def envelope(kind: str, statement: str, **evidence: Any) -> dict[str, Any]:
    return {"format": FORMAT, "version": VERSION, "kind": kind, "statement": statement, **evidence}


def require_envelope(certificate: object) -> None:
    if not isinstance(certificate, Mapping) or certificate.get("format") != FORMAT:
        raise InputError(f'this is not a certificate: it lacks "format": "{FORMAT}"')
    if certificate.get("version") != VERSION:
        raise InputError(
            f"the certificate has format version {certificate.get('version')!r}, and this release reads "
            f"version {VERSION}: upgrade colt-verify"
        )


def replay(certificate: Certificate, deadline: Deadline = NEVER) -> Established:
    """Raises `Invalid` or `OutOfTime` unless the evidence establishes the stated statement."""
    kind = certificate.get("kind")
    require(kind in KINDS, f"there is no kind of certificate called {kind!r}")
    checker = import_module(f"{__package__}.{kind}")
    try:
        established: Established = checker.replay(certificate, deadline)
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        raise Invalid(f"the evidence is malformed ({type(error).__name__}: {error})") from None
    require(
        established.statement == certificate.get("statement"),
        f"the evidence is for another statement: {established.statement}",
    )
    return established
