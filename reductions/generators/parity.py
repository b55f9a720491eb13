"""Learning parity with noise, with a known number of unavoidable errors."""

from functools import reduce
from operator import xor
from random import Random

from colt_verify.concepts.boolean import Parity
from colt_verify.concepts.samples import Sample, ones
from colt_verify.errors import InputError
from colt_verify.generation.family import Candidate, Clausal, Instance, require_between, require_small

from .shuffling import permutation
from .xor_systems import Equation


def build(n: int, yes: bool, rng: Random, *, rows: int | None = None, noise: float = 0.125) -> Instance:
    """The rows fall into t + 1 hidden groups that each sum to zero, where t = ⌊noise · rows⌋.

    One label is flipped in t of the groups, or for no in all. Every parity errs in each such group.
    """
    rows = 4 * n if rows is None else rows
    require_between("rows", rows, 2, 10_000_000)
    require_small(rows * n, "the sample", "entries")
    if not isinstance(noise, int | float) or not 0 <= noise < 0.5 or 2 * (int(noise * rows) + 1) > rows:
        raise InputError(f"--noise is {noise!r}: give a rate from 0 to below 1/2, and enough --rows for it")
    t = int(noise * rows)
    target, order = Parity(rng.randrange(1, 1 << n)), permutation(rows, rng)
    groups = [order[i :: t + 1] for i in range(t + 1)]
    points = [rng.getrandbits(n) for _ in range(rows)]
    for first, *rest in groups:
        points[first] = reduce(xor, (points[i] for i in rest))
    flipped = {rng.choice(group) for group in groups[yes:]}
    sample = Sample.of(n, ((x, target(x) != (i in flipped)) for i, x in enumerate(points)))
    theorem = (
        f"The examples fall into {t + 1} groups (see details). In each, the points sum to zero over GF(2) "
        "and the labels to one, so every parity errs on one of them."
    )
    return Instance(
        sample,
        f"Does some parity make at most {t} errors on the sample?",
        bound=t,
        unit="errors",
        least=len(flipped),
        witness=_candidate(target, sample) if yes else None,
        theorem=None if yes else theorem,
        details={"odd groups": [sorted(i + 1 for i in group) for group in groups[yes:]]},
        encodings={"chains": lambda: chain_encoding(sample, t)},
    )


def chain_encoding(sample: Sample, slack: int) -> Clausal:
    """Variable j says that the parity has x_j. Variable n + 1 is false; the rest are partial sums."""
    require_small(12 * sum(x.bit_count() for x in sample.points), "the encoding", "literals")
    top = zero = sample.n + 1
    hard, soft = [[-zero]], []
    for x, label in sample:
        total, *rest = [j + 1 for j in ones(x)] or [zero]
        for variable in rest:
            top += 1
            hard += Equation((total, variable, top), False).clauses()
            total = top
        soft.append((1, [total if label else -total]))

    def decode(true: frozenset[int]) -> Candidate:
        return _candidate(Parity(sum(1 << j for j in range(sample.n) if j + 1 in true)), sample)

    return Clausal(top, hard, soft, decode, slack)


def _candidate(parity: Parity, sample: Sample) -> Candidate:
    return Candidate(parity, parity.show(sample.names))
