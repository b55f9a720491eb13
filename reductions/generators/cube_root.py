"""One bit of the cube root modulo N: labeled examples that no known method learns from."""

from random import Random

from colt_verify.concepts.samples import Sample, ones
from colt_verify.generation.family import Candidate, Instance, require_between, require_small

from ..crypto.keys import generate_key, random_unit
from .shuffling import permutation


def build(n: int, yes: bool, rng: Random, *, rows: int = 1000, test: int = 1000, bit: int = 0) -> Instance:
    """The points are the cubes y of random units, with the bits of y in random columns.

    For no, the labels are coin flips, at least one of which is not that bit of the root.
    """
    require_between("rows", rows, 1, 10_000_000)
    require_between("option test", test, 0, 10_000_000)
    require_between("option bit", bit, 0, n - 1)
    require_small((rows + test) * n, "the sample", "entries")
    key, column = generate_key(n, rng), permutation(n, rng)
    roots = [random_unit(key.N, rng) for _ in range(rows + test)]
    cubes = {x: sum(1 << column[j] for j in ones(key.cube(x))) for x in roots}
    truth = {cubes[x]: x >> bit & 1 == 1 for x in roots}
    labels, wrong = truth, None
    while not yes and wrong is None:
        labels = {y: rng.random() < 0.5 for y in truth}
        wrong = next((i for i, x in enumerate(roots[:rows]) if labels[cubes[x]] != truth[cubes[x]]), None)
    examples = [(cubes[x], labels[cubes[x]]) for x in roots]

    def root_bit(point: int) -> bool:
        if point in truth:  # a root of 2048 bits takes milliseconds
            return truth[point]
        return key.root(sum((point >> column[j] & 1) << j for j in range(n))) >> bit & 1 == 1

    # As strings, since JSON readers round long numbers.
    numbers = {"N": key.N, "p": key.p, "q": key.q, "d": key.d}
    return Instance(
        Sample.of(n, examples[:rows]),
        f"Is every label bit {bit} of the cube root of its example modulo N?",
        witness=Candidate(root_bit, f"bit {bit} of y^d mod N") if yes else None,
        theorem=None if wrong is None else f"Example {wrong + 1} has the other label, as the key shows.",
        details={**{name: str(x) for name, x in numbers.items()}, "bits of y": [f"x{j + 1}" for j in column]},
        test=Sample.of(n, examples[rows:]) if test else None,
    )
