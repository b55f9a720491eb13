"""Proving or refuting a bound. No verdict leaves here before the checker has replayed its certificate."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from flint import ctx as arb_context

from colt_verify.bounds.deciding import Finding, search
from colt_verify.bounds.explaining import WRITERS, counterexample_lines, proof_lines
from colt_verify.bounds.repairs import repair
from colt_verify.checker.bound import point_in, statement_in, verdict_at
from colt_verify.checker.bound.expressions import Unsupported
from colt_verify.checker.bound.intervals import PRECISION
from colt_verify.checker.bound.obligations import conditions, sequents
from colt_verify.checker.certificate import Invalid, replay
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.formulas.statement import Formula, Statement, read_statement
from colt_verify.formulas.syntax import variables
from colt_verify.limits import Stopped, run_limited
from colt_verify.verdicts import Result, Verdict

SEARCH_SHARE = 0.9  # of the time; the rest is the checker's
REPAIR_SECONDS = 0.3


@dataclass(frozen=True)
class BoundResult(Result):
    reading: str = ""  # how the input was understood
    repair: str | None = None  # a small change that makes a failed claim provable

    def as_json(self) -> dict[str, Any]:
        return {**super().as_json(), "reading": self.reading, "repair": self.repair}

    def __str__(self) -> str:
        lines = [
            f"reading: {self.reading}",
            f"{self.verdict}: {self.scope}" if self.verdict is Verdict.UNKNOWN else self.verdict,
        ]
        if self.counterexample:
            lines[-1] += " at " + ", ".join(
                f"{name} = {value}" for name, value in self.counterexample.items()
            )
        lines += [f"  {step}" for step in self.steps]
        lines += [f"trusts: {', '.join(self.trusts)}"] * bool(self.trusts)
        return "\n".join(lines + [f"repair: {self.repair}"] * bool(self.repair))


def bound(
    claim: Formula,
    assume: Iterable[Formula] = (),
    integers: str | Iterable[str] = (),
    *,
    timeout: float = 10,
    latex: bool = False,
) -> BoundResult:
    """Prove or refute an inequality or an identity, given as text, LaTeX or a SymPy relation.

    >>> bound("1 - x <= exp(-x)").verdict
    <Verdict.PROVED: 'proved'>
    >>> bound("2^n >= n^2", ["n >= 1"], integers="n").counterexample
    {'n': '3'}
    """
    statement, deadline = read_statement(claim, assume, integers), Deadline.after(timeout)

    def run() -> BoundResult:
        result = decide(statement, deadline, latex=latex)
        if result.certificate is None or "proofs" in result.certificate:
            return result
        return replace(
            result, repair=repair(result.certificate, deadline.within(min(REPAIR_SECONDS, deadline.left / 2)))
        )

    result = run_limited(run, seconds=timeout + 0.1)
    return (
        BoundResult(Verdict.UNKNOWN, result.reason, reading=str(statement))
        if isinstance(result, Stopped)
        else result
    )


def decide(statement: Statement, deadline: Deadline, *, latex: bool = False) -> BoundResult:
    """As `bound`, in this process and with no repair."""
    finding = search(statement_in(statement.as_json()), deadline.within(deadline.left * SEARCH_SHARE))
    return replace(accepted(finding, deadline, latex), reading=reading(statement))


def reading(statement: Statement) -> str:
    """The statement, and a reminder unless each assumption plainly has a value given the simple ones."""
    needs = {given: list(conditions(given, (), (), ())) for given in statement.assumptions}
    simple = [given for given in needs if not any(variables(need.requirement) for need in needs[given])]
    with suppress(Unsupported), arb_context.workprec(PRECISION):
        if all(
            s.evident
            for need in chain(*needs.values())
            for s in sequents((*simple, *need.guards), need.requirement, statement.integers)
        ):
            return str(statement)
    return f"{statement} (except where an assumption has no value)"


def accepted(finding: Finding, deadline: Deadline, latex: bool = False) -> BoundResult:
    if (certificate := finding.certificate) is None:
        return BoundResult(Verdict.UNKNOWN, finding.remark)
    try:
        established = replay(certificate, deadline)
    except Invalid as error:
        return BoundResult(Verdict.UNKNOWN, f"the checker did not accept the evidence: {error}")
    except OutOfTime:
        return BoundResult(Verdict.UNKNOWN, "a proof was found, but there was no time to check it")
    statement, write = statement_in(certificate), WRITERS["latex" if latex else "text"]
    if "proofs" not in certificate:
        point = point_in(certificate)
        _, term = verdict_at(statement, point)
        lines = (
            [f"{write(term)} has no value there"]
            if term
            else list(counterexample_lines(statement, point, write))
        )
    else:
        lines = proof_lines(certificate, write)
    verdict = Verdict(certificate["verdict"])
    return BoundResult(
        verdict,
        established.statement,
        established.trusts,
        certificate.get("point"),
        tuple(lines),
        certificate,
    )
