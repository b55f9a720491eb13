"""Parities: the fewest variables of a consistent one, and the fewest errors of any."""

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from colt_verify.checker.consistency.parity import (
    Coset,
    dependencies,
    disjoint_forms,
    error_sets,
    lightest,
    solutions,
    systematic,
)
from colt_verify.concepts.boolean import Parity
from colt_verify.concepts.samples import label_mask, ones, transpose
from colt_verify.consistency.findings import SEARCH, Lower, Question
from colt_verify.deadline import OutOfTime


def fewest_variables(question: Question) -> tuple[Lower, Parity | None]:
    sample = question.sample
    labels = label_mask(sample.labels)
    if coset := solutions(transpose(sample.points, sample.n), labels):
        lower, variables = _least_weight(coset, question)
        return lower, Parity(variables)
    rows = list(ones(next(mask for mask in dependencies(sample.points) if (mask & labels).bit_count() % 2)))
    reason = f"modulo 2, the points of {question.places(rows)} add up to 0, but their labels to 1"
    return Lower(math.inf, reason, lambda: {"method": "odd sum", "rows": rows}), None


def fewest_errors(question: Question) -> tuple[Lower, Parity]:
    sample = question.sample
    lower, wrong = _least_weight(error_sets(sample), question)
    fitting = solutions(transpose(sample.points, sample.n), label_mask(sample.labels) ^ wrong)
    assert fitting is not None
    return lower, Parity(fitting.offset)


def _least_weight(coset: Coset, question: Question) -> tuple[Lower, int]:
    """Raises the levels of enumeration in turn. Random information sets look for light vectors meanwhile."""
    deadline, rank = question.deadline, len(coset.basis)
    best, lower = coset.offset, 0
    levels: list[int] = []
    guesses = _guesses(coset, question)
    with suppress(OutOfTime):
        for level in count():
            for i, form in enumerate(disjoint_forms(coset)):
                if question.settled(lower, best.bit_count()):
                    break
                deadline.check()
                work = sum(math.comb(rank, w) for w in range(level + 1))
                for _ in range(work // (4 * rank**2 + 1) if rank else 0):
                    best = min(best, next(guesses), key=int.bit_count)
                    if question.settled(lower, best.bit_count()):
                        break
                else:
                    whole = level >= rank or 2**rank <= work * len(levels)  # then listing all is cheaper
                    best = min(best, lightest(form, rank if whole else level, deadline), key=int.bit_count)
                    levels[i : i + 1] = [rank if whole else level]
                    lower = best.bit_count() if whole else lower + 1
            if question.settled(lower, best.bit_count()):
                break
    if not (lower := min(lower, best.bit_count())):
        return Lower(), best
    evidence = {"method": "information sets", "levels": levels}
    return Lower(lower, "an enumeration over information sets", lambda: evidence, (SEARCH,)), best


def _guesses(coset: Coset, question: Question) -> Iterator[int]:
    """Information set decoding (Lee and Brickell 1988), exchanging a few positions at a time."""
    rng = random.Random(0)
    length = max(v.bit_length() for v in (coset.offset, *coset.basis))
    form = systematic(coset, -1)
    assert form is not None
    vectors = [*form[0].basis, form[0].offset]
    while True:
        for i in rng.sample(range(len(coset.basis)), len(coset.basis) // 4 + 1):
            pivot = vectors[i]
            tries = (1 << rng.randrange(length) for _ in range(20))
            if position := next((bit for bit in tries if pivot & bit), 0):
                vectors = [v ^ pivot if v & position else v for v in vectors]
                vectors[i] = pivot
        yield lightest(Coset(vectors[-1], vectors[:-1]), 2, question.deadline)
