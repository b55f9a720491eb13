"""Hiding how an instance was built."""

from random import Random

from colt_verify.concepts.samples import Sample


def permutation(n: int, rng: Random) -> list[int]:
    return rng.sample(range(n), n)


def shuffled_rows(sample: Sample, rng: Random) -> Sample:
    return Sample.of(sample.n, rng.sample(list(sample), len(sample)))
