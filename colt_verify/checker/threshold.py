"""Replays the certificate of a least or greatest value: a proof on one side, a counterexample opposite."""

from colt_verify.checker import bound
from colt_verify.checker.certificate import Certificate, Established, require
from colt_verify.deadline import Deadline
from colt_verify.verdicts import distinct

AND = "; and "


def replay(certificate: Certificate, deadline: Deadline) -> Established:
    parts = [bound.replay(part, deadline) for part in certificate["parts"]]
    require(parts, "there is no part")
    return Established(
        AND.join(part.statement for part in parts), distinct(name for part in parts for name in part.trusts)
    )
