"""Proving or refuting a bound. No verdict leaves here before the checker has replayed its certificate."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from flint import ctx as arb_context

from colt_verify.bounds.deciding import search
from colt_verify.bounds.explaining import WRITERS, counterexample_lines, proof_lines
from colt_verify.checker import bound as checker
from colt_verify.checker.certificate import Certificate, Invalid, replay
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.formulas.parser import parse_term
from colt_verify.formulas.printer import show
from colt_verify.formulas.statement import Formula, Statement, read_statement
from colt_verify.verdicts import Result, Verdict


def bound(claim: Formula, assume: Iterable[Formula] = (), integers: str | Iterable[str] = (), *, timeout: float = 10, latex: bool = False) -> Result:
    """Prove or refute an inequality or an identity, given as text, LaTeX or a SymPy relation."""
    from colt_verify.limits import Stopped, run_limited

    statement, deadline = read_statement(claim, assume, integers), Deadline.after(timeout)
    result = run_limited(lambda: decide(statement, deadline, latex=latex), seconds=timeout + 0.2)
    return Result(Verdict.UNKNOWN, f"{result.reason}: {statement}") if isinstance(result, Stopped) else result


def decide(statement: Statement, deadline: Deadline, *, latex: bool = False) -> Result:
    """As `bound`, in this process."""
    statement = read_statement(*statement.as_json().values())  # what the certificate will say
    finding = search(statement, deadline.within(deadline.left * 0.9))
    if finding.certificate is None:
        return Result(Verdict.UNKNOWN, f"{finding.remark}: {statement}")
    try:
        return _accepted(statement, finding.certificate, deadline, "latex" if latex else "text")
    except (Invalid, OutOfTime) as error:
        return Result(Verdict.UNKNOWN, f"the checker did not accept the evidence ({error or 'out of time'}): {statement}")


def _accepted(statement: Statement, certificate: Certificate, deadline: Deadline, style: str) -> Result:
    verdict, write = Verdict(certificate["verdict"]), WRITERS[style]
    established = replay(certificate, deadline)
    if "point" not in certificate:
        with arb_context.workprec(checker.PRECISION):
            roots = checker.goals(statement, verdict)
            replayed = [(s, step) for s, step, _ in checker.steps(roots, certificate["proofs"], deadline)]
        lines = proof_lines(len(roots), replayed, write)
        return Result(verdict, established.statement, established.trusts, None, tuple(lines), certificate)
    point = {name: parse_term(text) for name, text in certificate["point"].items()}
    if term := checker.verdict_at(statement, point)[1]:
        lines = [f"{write(term)} has no value there"]
    else:
        lines = list(counterexample_lines(statement, point, write))
    return Result(verdict, established.statement, (), certificate["point"], tuple(lines), certificate)
