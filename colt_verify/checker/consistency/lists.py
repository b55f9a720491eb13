"""Lower bounds on the number of literals that a decision list needs in one rule (Rivest 1987)."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from colt_verify.checker.certificate import require
from colt_verify.checker.consistency.rows import natural
from colt_verify.concepts.boolean import Term
from colt_verify.concepts.samples import Sample, label_mask, transpose
from colt_verify.deadline import Deadline


def stuck(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> int:
    """Rows of which no term of at most k literals accepts one class alone.

    In a list of such terms, the first rule that decides one of these rows would err on another.
    """
    rows = [natural(row, len(sample)) for row in evidence["rows"]]
    k = natural(evidence["literals"], sample.n + 1)
    columns = transpose([sample.points[row] for row in rows], sample.n)
    positive = label_mask([sample.labels[row] for row in rows])
    for _, accepted in terms_on(columns, (1 << len(rows)) - 1, k, deadline):
        require(accepted & positive not in (0, accepted), "a term accepts rows of one class alone")
    return k + 1


def terms_on(columns: Sequence[int], rows: int, k: int, deadline: Deadline) -> Iterator[tuple[Term, int]]:
    """Terms of at most k literals with the rows that they accept: each such set of rows, unless empty."""
    yield Term(), rows
    stack = [(0, 0, rows, 0, k)] if k else []
    while stack:
        deadline.check()
        plain, negated, accepted, start, room = stack.pop()
        for j in range(start, len(columns)):
            one = accepted & columns[j]
            if one and one != accepted:  # otherwise a literal of x_j accepts none, or changes nothing
                for p, n, part in (plain | 1 << j, negated, one), (plain, negated | 1 << j, accepted ^ one):
                    yield Term(p, n), part
                    if room > 1:
                        stack.append((p, n, part, j + 1, room - 1))
