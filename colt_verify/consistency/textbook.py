"""The textbook CNF for "some k-term DNF fits the sample" (Kamath, Karmarkar, Ramakrishnan, Resende 1992).

With n variables, term t = 0..k-1 contains x_(j+1) if 2(tn + j) + 1 is true, and its negation if
2(tn + j) + 2 is. The variable 2kn + ik + t + 1 says that term t accepts the i-th positive example.
"""

from collections.abc import Container, Iterator

from colt_verify.concepts.boolean import DNF, Term
from colt_verify.concepts.samples import Sample, bits, point


def variable_count(sample: Sample, k: int) -> int:
    return k * (2 * sample.n + len(sample.positives))


def encode(sample: Sample, k: int) -> Iterator[list[int]]:
    """Clauses that are satisfiable exactly if a DNF of at most k terms is consistent with the sample."""
    n = sample.n

    def false_at(x: int) -> list[list[int]]:
        """For each term, the variables that put into it a literal that is false at x."""
        first = [2 * j + 1 + bit for j, bit in enumerate(bits(x, n))]
        return [[2 * t * n + v for v in first] for t in range(k)]

    for x in sample.negatives:
        yield from false_at(x)
    for i, x in enumerate(sample.positives):
        accepts = [2 * k * n + i * k + t + 1 for t in range(k)]
        yield accepts
        for a, literals in zip(accepts, false_at(x), strict=True):
            yield from ([-a, -v] for v in literals)


def decode(model: Container[int], n: int, k: int) -> DNF:
    """The DNF of a model, given as its true variables. Contradictory terms are left out."""
    terms = (
        Term(*(point(2 * (t * n + j) + sign in model for j in range(n)) for sign in (1, 2))) for t in range(k)
    )
    return DNF(tuple(term for term in terms if not term.plain & term.negated))
