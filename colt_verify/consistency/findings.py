"""From what a search found to what the checker accepts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from colt_verify.checker.certificate import envelope, require
from colt_verify.checker.consistency import statement
from colt_verify.checker.consistency.hypotheses import hypothesis_json
from colt_verify.checker.consistency.problems import Evidence, Problem
from colt_verify.checker.consistency.rows import sample_json
from colt_verify.concepts.samples import Sample
from colt_verify.consistency.solution import Solution
from colt_verify.deadline import NEVER, Deadline, OutOfTime

SEARCH = "exhaustive search"
DEEPEST = 200  # of a decision tree
REPLAY_SECONDS = 5  # a replay may go on for this long after the deadline


@dataclass(frozen=True)
class Lower:
    """A lower bound. Unless a certificate is wanted, one that names what it `trusts` is not replayed."""

    bound: float = 0
    reason: str | None = None
    evidence: Callable[[], Evidence | None] = lambda: None
    trusts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    sample: Sample
    size: int | None = None
    deadline: Deadline = NEVER
    certify: bool = False
    lines: Sequence[int] | None = None  # of the examples in their file

    @property
    def replay_deadline(self) -> Deadline:
        return Deadline(self.deadline.at + REPLAY_SECONDS)

    def settled(self, lower: float, upper: float) -> bool:
        return lower >= upper or (self.size is not None and not lower <= self.size < upper)

    def places(self, rows: Sequence[int]) -> str:
        """The rows as the user knows them."""
        by_line = self.lines is not None and all(self.lines[row] for row in rows)
        numbers = sorted({self.lines[row] if self.lines and by_line else row + 1 for row in rows})
        shown = ", ".join(map(str, numbers[:12])) + ", ..." * (len(numbers) > 12)
        return f"{'line' if by_line else 'example'}{'s' * (len(numbers) > 1)} {shown}"


Search = Callable[[Question], tuple[Lower, Any]]  # gives a hypothesis too, or None


def answer(problem: Problem, search: Search, question: Question) -> Solution[Any]:
    """Search, then replay the hypothesis on the whole sample, and the evidence for the lower bound."""
    sample = question.sample
    clash = None if problem.unit == "errors" else contradiction(question)
    lower, h = (clash, None) if clash else search(question)
    upper = None if h is None else problem.cost(h, sample)
    require(upper is None or lower.bound <= upper, "the bounds cross")
    evidence, trusts = None, lower.trusts
    try:
        if (question.certify or not trusts) and (evidence := lower.evidence()) is not None:
            shown = problem.lower_bound(sample, evidence, question.replay_deadline)
            require(shown == lower.bound, f"the evidence shows {shown}, not {lower.bound}")
            trusts = ()
    except OutOfTime:
        trusts = trusts or (SEARCH,)
    unproved = question.certify and evidence is None and trusts
    certificate = None
    if question.certify and (h is not None or evidence is not None):
        certificate = envelope(
            "consistency",
            statement(problem, sample, 0 if evidence is None else lower.bound, upper),
            problem=problem.name,
            depth=problem.depth,
            sample=sample_json(sample),
            hypothesis=None if h is None else hypothesis_json(h),
            evidence=evidence,
        )
    return Solution(
        problem.title,
        problem.unit,
        lower.bound,
        math.inf if lower.bound == math.inf else upper,
        h,
        None if h is None else h.show(sample.names),
        question.size,
        lower.reason,
        trusts,
        ("the proof of the lower bound is too long for a certificate",) if unproved else (),
        certificate,
    )


def contradiction(question: Question) -> Lower | None:
    """No hypothesis fits a point that has both labels."""
    sample = question.sample
    positives = {x: row for row, (x, label) in reversed(list(enumerate(sample))) if label}
    clashes = {
        x: row for row, (x, label) in reversed(list(enumerate(sample))) if not label and x in positives
    }
    if not clashes:
        return None
    pairs = sorted(((positives[x], row) for x, row in clashes.items()), key=min)
    reason = "; ".join(question.places(pair) for pair in pairs[:20]) + "; ..." * (len(pairs) > 20)
    count = "1 point occurs" if len(pairs) == 1 else f"{len(pairs)} points occur"
    evidence = {"method": "contradiction", "positive": pairs[0][0], "negative": pairs[0][1]}
    return Lower(math.inf, f"{count} with both labels: {reason}", lambda: evidence)
