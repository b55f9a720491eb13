"""The check that runs the bound prover."""

from collections.abc import Sequence
from dataclasses import dataclass

from colt_verify.errors import InputError
from colt_verify.formulas.statement import Formula, Statement, read_statement
from colt_verify.suite.claim import Check, Effort
from colt_verify.verdicts import Result

PATIENCE = 30  # seconds, unless the run allows less


@dataclass(frozen=True)
class Bound(Check):
    """An inequality or an identity, for all values that satisfy the assumptions."""

    claim: Formula
    assume: Sequence[Formula] = ()
    integers: str | Sequence[str] = ()

    @property
    def statement(self) -> Statement:
        return read_statement(self.claim, self.assume, self.integers)

    def __bool__(self) -> bool:
        raise InputError("a Bound is not yet checked: call bound(...), or put it in a Claim for verify(...)")

    def run(self, effort: Effort) -> Result:
        from colt_verify.bounds.bound import decide

        return decide(self.statement, effort.deadline.within(PATIENCE))
