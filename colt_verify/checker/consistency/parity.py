"""Lower bounds for parities, by linear algebra over GF(2). A vector is a mask.

The consistent parities form a coset of a linear code, and so do the sets of errors that parities make.
Either way the question is the least weight in a coset.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Any

from colt_verify.checker.certificate import Invalid, require
from colt_verify.checker.consistency.rows import natural
from colt_verify.concepts.samples import Sample, label_mask, transpose
from colt_verify.deadline import Deadline


@dataclass(frozen=True)
class Coset:
    offset: int
    basis: Sequence[int]  # independent


def odd_sum(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> float:
    """Rows whose points add up to 0 and whose labels add up to 1."""
    rows = [natural(row, len(sample)) for row in evidence["rows"]]
    require(reduce(xor, (sample.points[row] for row in rows), 0) == 0, "the points do not add up to 0")
    require(sum(sample.labels[row] for row in rows) % 2, "the labels add up to 0")
    return math.inf


def fewest_variables(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> float:
    coset = solutions(transpose(sample.points, sample.n), label_mask(sample.labels))
    if coset is None:
        raise Invalid("no parity fits the sample")
    return least_weight(coset, evidence["levels"], deadline)


def fewest_errors(sample: Sample, evidence: Mapping[str, Any], deadline: Deadline) -> float:
    return least_weight(error_sets(sample), evidence["levels"], deadline)


def dependencies(vectors: Iterable[int]) -> Iterator[int]:
    """For each vector that is a sum of earlier ones, the mask of it and them."""
    pivots: dict[int, tuple[int, int]] = {}
    for i, vector in enumerate(vectors):
        used = 0
        while pivot := pivots.get(vector.bit_length()):
            vector, used = vector ^ pivot[0], used ^ pivot[1]
        if vector:
            pivots[vector.bit_length()] = vector, used | 1 << i
        else:
            yield used | 1 << i


def solutions(columns: Sequence[int], target: int) -> Coset | None:
    """The sets of columns that add up to the target."""
    found, n = list(dependencies([*columns, target])), len(columns)
    return Coset(found[-1] ^ 1 << n, found[:-1]) if found and found[-1] >> n else None


def error_sets(sample: Sample) -> Coset:
    columns = transpose(sample.points, sample.n)
    dependent = {mask.bit_length() - 1 for mask in dependencies(columns)}
    return Coset(label_mask(sample.labels), [c for j, c in enumerate(columns) if j not in dependent])


def systematic(coset: Coset, allowed: int) -> tuple[Coset, int] | None:
    """The same coset, and an information set among the allowed positions.

    There the offset is 0, and each basis vector has a single 1 of its own. So a vector of the coset with
    w ones there is the offset plus w basis vectors.
    """
    vectors, positions = [*coset.basis, coset.offset], 0
    for i in range(len(coset.basis)):
        pivot = vectors[i]
        if not (free := pivot & allowed):
            return None
        position = 1 << free.bit_length() - 1
        positions |= position
        vectors = [v ^ pivot if v & position else v for v in vectors]
        vectors[i] = pivot
    return Coset(vectors[-1], vectors[:-1]), positions


def disjoint_forms(coset: Coset) -> Iterator[Coset]:
    """Systematic forms whose information sets are disjoint. There is at least one."""
    allowed = -1
    while form := systematic(coset, allowed):
        yield form[0]
        if not form[1]:
            return
        allowed ^= form[1]


def lightest(coset: Coset, level: int, deadline: Deadline) -> int:
    """The lightest sum of the offset and at most `level` basis vectors."""
    best, basis = coset.offset, coset.basis
    stack = [(coset.offset, 0, level)] if level and basis else []
    while stack:
        deadline.check()
        vector, start, room = stack.pop()
        sums = [vector ^ v for v in basis[start:]]
        best = min(best, *sums, key=int.bit_count)
        if room > 1:
            stack += [(total, i, room - 1) for i, total in enumerate(sums[:-1], start + 1)]
    return best


def least_weight(coset: Coset, levels: Sequence[Any], deadline: Deadline) -> float:
    """Enumerates up to a level in each disjoint form (Brouwer and Zimmermann).

    A vector that was not met has more ones than that level in each information set.
    """
    met, unmet = math.inf, 0.0
    forms = disjoint_forms(coset)
    for level in map(natural, levels):
        deadline.check()
        if (form := next(forms, None)) is None:
            raise Invalid("there are not that many disjoint information sets")
        met = min(met, lightest(form, level, deadline).bit_count())
        unmet += level + 1 if level < len(coset.basis) else math.inf
    return int(min(met, unmet))
