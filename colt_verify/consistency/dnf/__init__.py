"""The fewest terms of a consistent DNF and, by duality, the fewest clauses of a CNF."""

from dataclasses import replace

from colt_verify.checker.consistency import problems
from colt_verify.concepts.boolean import CNF, DNF, Clause
from colt_verify.concepts.samples import Sample, flipped
from colt_verify.consistency.dnf.search import fewest_terms
from colt_verify.consistency.findings import Lower, Question, answer
from colt_verify.consistency.solution import Solution
from colt_verify.deadline import NEVER, Deadline


def solve_dnf(
    sample: Sample, size: int | None = None, deadline: Deadline = NEVER, *, certify: bool = False
) -> Solution[DNF]:
    return answer(problems.DNF, fewest_terms, Question(sample, size, deadline, certify))


def fewest_clauses(question: Question) -> tuple[Lower, CNF]:
    lower, dnf = fewest_terms(replace(question, sample=flipped(question.sample)), "clause")
    return lower, CNF(tuple(Clause(term.negated, term.plain) for term in dnf.terms))
