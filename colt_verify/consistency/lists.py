"""Decision lists whose rules have the fewest literals, by Rivest's greedy algorithm.

Any term that accepts rows of one class alone can be the next rule. If there is none, no list fits.
"""

import heapq
from collections.abc import Sequence
from contextlib import suppress

from colt_verify.checker.consistency.lists import terms_on
from colt_verify.concepts.boolean import DecisionList, Term
from colt_verify.concepts.samples import digits, label_mask, ones, transpose
from colt_verify.consistency.findings import SEARCH, Lower, Question
from colt_verify.consistency.separation import separating_terms
from colt_verify.deadline import Deadline, OutOfTime

Rules = list[tuple[Term, bool]]


def least_width(question: Question) -> tuple[Lower, DecisionList]:
    sample = question.sample
    columns, positive = transpose(sample.points, sample.n), label_mask(sample.labels)
    rules: Rules = []
    lower, left = Lower(), (1 << len(sample)) - 1
    with suppress(OutOfTime):
        while left & positive not in (0, left) and (question.size is None or lower.bound <= question.size):
            k = int(lower.bound)
            if found := _next_rules(columns, positive, left, k, question.deadline):
                rules += found[0]
                left = found[1]
            else:  # begin again, since wider rules make a shorter list
                lower, rules, left = _stuck(question, list(ones(left)), k), [], (1 << len(sample)) - 1
    if left & positive not in (0, left):  # stopped early: any rules will do
        rest = [
            (x, label)
            for (x, label), digit in zip(sample, digits(left, len(sample)), strict=True)
            if digit == "1"
        ]
        positives, negatives = ([x for x, y in rest if y == label] for label in (True, False))
        rules, left = rules + [(term, True) for term in separating_terms(positives, negatives)], 0
    return lower, DecisionList(tuple(rules), bool(left & positive))


def _next_rules(
    columns: Sequence[int], positive: int, left: int, k: int, deadline: Deadline
) -> tuple[Rules, int] | None:
    """The rule that decides most rows, then others that decide half as many; and the rows that remain."""
    pure = (pair for pair in terms_on(columns, left, k, deadline) if pair[1] & positive in (0, pair[1]))
    best = heapq.nlargest(200, pure, key=lambda pair: (pair[1].bit_count(), -pair[0].size))
    if not best:
        return None
    rules = []
    while left & positive not in (0, left):
        term, accepted = max(best, key=lambda pair: (pair[1] & left).bit_count())
        if 2 * (accepted & left).bit_count() < best[0][1].bit_count():
            break
        rules.append((term, bool(accepted & positive)))
        left &= ~accepted
    return rules, left


def _stuck(question: Question, rows: list[int], k: int) -> Lower:
    reason = (
        f"among {question.places(rows)}, no term of at most {k} literal{'s' * (k != 1)} picks out one class"
    )
    return Lower(k + 1, reason, lambda: {"method": "stuck", "rows": rows, "literals": k}, (SEARCH,))
