"""Replays bounds on the smallest hypothesis for a Boolean sample, which the certificate holds whole.

The upper bound is a hypothesis, run on every example. The lower bound is whatever its evidence shows.
"""

import math

from colt_verify.checker.certificate import Certificate, Established, require
from colt_verify.checker.consistency.hypotheses import hypothesis_from_json
from colt_verify.checker.consistency.problems import Problem, problem_named
from colt_verify.checker.consistency.rows import describe, sample_from_json
from colt_verify.concepts.samples import Sample
from colt_verify.deadline import Deadline


def replay(certificate: Certificate, deadline: Deadline) -> Established:
    problem = problem_named(certificate["problem"], certificate.get("depth"))
    sample = sample_from_json(certificate["sample"])
    require(certificate["hypothesis"] is not None or certificate["evidence"], "there is no evidence")
    upper = None
    if certificate["hypothesis"] is not None:
        upper = problem.cost(hypothesis_from_json(problem.kind, certificate["hypothesis"], sample.n), sample)
    lower = problem.lower_bound(sample, certificate["evidence"], deadline)
    return Established(statement(problem, sample, lower, upper))


def statement(problem: Problem, sample: Sample, lower: float, upper: int | None) -> str:
    if lower == math.inf:
        return f"no {problem.title} is consistent with {describe(sample)}"
    if not problem.unit:
        return f"some {problem.title} is consistent with {describe(sample)}"
    bounds = f"at least {lower}" if upper is None else lower if lower == upper else f"from {lower} to {upper}"
    relation = "on" if problem.unit == "errors" else "consistent with"
    return (
        f"the least number of {problem.unit} of a {problem.title} {relation} {describe(sample)} is {bounds}"
    )
