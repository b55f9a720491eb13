"""Permutations of the points that map a class to itself, and the cases that remain up to them.

Color refinement proposes each permutation, and comparing the permuted class confirms it. Missing one
costs only time.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from colt_verify.concepts.finite import Array, FiniteClass
from colt_verify.deadline import Deadline

MOST_POINTS, MOST_ENTRIES = 1024, 1 << 26
DEPTH = 4  # points that are chosen up to symmetry
MOST_CASES = 20_000
SAMPLED = 8  # random elements that stand for a stabilizer

Case = tuple[tuple[int, ...], Array]  # the points chosen, and the mask of those that may join them


def symmetries(cls: FiniteClass, deadline: Deadline) -> list[Array]:
    """Generators, found along a chain of stabilizers in a small part of the time that is left."""
    n, deadline = len(cls.points), deadline.within(min(2, deadline.left / 4))
    if not 1 < n <= MOST_POINTS or n * len(cls) > MOST_ENTRIES:
        return []
    matrix, sizes = cls.matrix, np.diff(cls.starts)
    rare = np.bincount(sizes)[sizes]
    # Symmetries keep sizes, so the concepts of the rarest sizes can do the refining.
    probe = matrix[rare <= np.sort(rare)[min(len(cls) - 1, 16 * n)]].astype(np.float64)
    noise = np.random.default_rng(0).integers(1, 1 << 24, 1 << 16).astype(np.float64)

    def refined(colors: Array) -> Array:
        while True:
            rows = noise[(probe @ noise[colors]).astype(np.int64) % 65521]
            keys = (rows @ probe).astype(np.int64) * (n + 1) + colors
            finer = np.unique(keys, return_inverse=True)[1]
            if len(set(finer.tolist())) == len(set(colors.tolist())):
                return finer
            colors = finer

    def singled_out(colors: Array, x: int) -> Array:
        return refined(np.where(np.arange(n) == x, n, colors))

    def listing(rows: Array) -> Array:
        packed = np.zeros((len(rows), -(-n // 64) * 8), np.uint8)
        packed[:, : -(-n // 8)] = np.packbits(rows, axis=1)
        words = packed.view(np.uint64)
        return np.sort(words, axis=0) if n <= 64 else words[np.lexsort(words.T)]

    path, base = [refined(np.zeros(n, np.int64))], []
    while (counts := np.bincount(path[-1])).max() > 1 and not deadline.passed:
        base.append(int(np.argmax(counts[path[-1]])))
        path.append(singled_out(path[-1], base[-1]))
    if not base:
        return []
    original, found = listing(matrix), list[Array]()
    for level in reversed(range(len(base))):
        orbit = transversal(base[level], found, n)
        for y in np.flatnonzero(path[level] == path[level][base[level]]).tolist():
            if y in orbit or deadline.passed:
                continue
            colors = singled_out(path[level], y)
            for deeper in range(level + 1, len(base)):
                colors = singled_out(colors, int(np.argmax(colors == path[deeper][base[deeper]])))
            image = np.argsort(colors)[np.argsort(np.argsort(path[-1]))]
            if np.array_equal(listing(np.take(matrix, image, axis=1)), original):
                found.append(image)
                orbit = transversal(base[level], found, n)
    return found


def cases(
    generators: Sequence[Array],
    allowed: Array,
    depth: int,
    chosen: tuple[int, ...] = (),
    room: int = MOST_CASES,
) -> Iterator[Case]:
    """Orbital branching. Every set of allowed points has an image that is a prefix of some case's chosen
    points, or that holds them all and otherwise only points that may join them.
    """
    if not generators or len(chosen) == depth or not allowed.any():
        yield chosen, allowed
        return
    n, allowed = len(allowed), allowed.copy()
    orbits, seen = [], set[int]()
    for x in np.flatnonzero(allowed).tolist():
        if x not in seen:
            orbits.append((x, transversal(x, generators, n)))
            seen.update(orbits[-1][1])
    if len(orbits) > min(room, 0.75 * len(seen)):  # too little symmetry to repay the cases
        yield chosen, allowed
        return
    for x, orbit in sorted(orbits, key=lambda pair: -len(pair[1])):
        allowed[x] = False
        yield from cases(
            stabilizer(x, orbit, generators), allowed.copy(), depth, (*chosen, x), room // len(orbits)
        )
        allowed[list(orbit)] = False


def stabilizer(x: int, orbit: Mapping[int, Array], generators: Sequence[Array]) -> list[Array]:
    """Some random elements of the group that fix x, given its transversal."""
    rng, identity, found = Random(x), orbit[x], []
    element = identity
    for _ in range(SAMPLED):
        for generator in rng.choices(generators, k=len(generators) + rng.randrange(2, 6)):
            element = generator[element]
        if ((fixing := np.argsort(orbit[element[x]])[element]) != identity).any():
            found.append(fixing)
    return found


def transversal(x: int, generators: Sequence[Array], n: int) -> dict[int, Array]:
    """For each point in the orbit of x, a product of generators that takes x there."""
    orbit, queue = {x: np.arange(n)}, [x]
    for y in queue:
        for generator in generators:
            if (z := int(generator[y])) not in orbit:
                orbit[z] = generator[orbit[y]]
                queue.append(z)
    return orbit
