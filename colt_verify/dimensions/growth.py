"""The growth function Π(m): the most labelings that a class gives to m points."""

from collections.abc import Iterator
from functools import partial
from math import comb

import numpy as np

from colt_verify.checker.dimension.finite import labelings
from colt_verify.concepts.finite import Array, FiniteClass, masks
from colt_verify.concepts.samples import ones
from colt_verify.deadline import Deadline
from colt_verify.dimensions import symmetry
from colt_verify.dimensions.growth_kernel import most_labelings
from colt_verify.dimensions.result import ENUMERATION, Found
from colt_verify.dimensions.running import Kernels, Task, run
from colt_verify.dimensions.vc import vc_dimension
from colt_verify.errors import InputError

AFFORDABLE = 10**9  # sets of one size, times concepts, up to which sizes are taken by default
USUAL_SIZE = 32
AT_ONCE = 10**7  # sets of one size, times concepts, that numpy counts sooner than a search would start


def growth(cls: FiniteClass, deadline: Deadline, size: int | None = None) -> Found:
    """Π(1), ..., Π(size). The bounds are on the last; `values` has those that were settled."""
    n, vc = len(cls.points), vc_dimension(cls, deadline.within(deadline.left / 2))
    assert vc.evidence and isinstance(vc.lower, int) and isinstance(vc.upper, int)
    if not n:
        raise InputError("the growth function needs a point: the class has none")
    if size is None:
        too_many = (m for m in range(1, n + 1) if m > USUAL_SIZE or comb(n, m) * len(cls) > AFFORDABLE)
        size = min(n, max(vc.lower + 1, next(too_many, n + 1) - 1))
    if not 1 <= size <= n:
        raise InputError(f"the size is {size}, but the class has {n} points: choose from 1 to {n}")
    sauer = [sum(comb(m, i) for i in range(vc.upper + 1)) for m in range(size + 1)]
    columns = np.ascontiguousarray(cls.matrix.T).view(np.uint8)
    generators = symmetry.symmetries(cls, deadline)
    sets: list[list[int]] = [[]]
    lower, upper = [1], [1]
    for m in range(1, size + 1):
        cap = min(len(cls), sauer[m], 2 * upper[-1])
        points = vc.evidence["points"][:m] if m <= vc.lower else _one_more(cls, sets[-1], deadline)
        records = [np.array([labelings(cls, points), *points])]
        tasks = partial(_tasks, columns, generators, np.array([*upper, cap]), records)
        if records[0][0] == cap:
            finished = True
        elif finished := n <= 64 and comb(n, m) * len(cls) <= AT_ONCE and not deadline.passed:
            records.append(_best_of_all(cls, m))
        else:
            finished = run(tasks, len(cls.members), deadline)
        sets.append(max((sorted(record[1:].tolist()) for record in records), key=partial(labelings, cls)))
        lower.append(labelings(cls, sets[-1]))
        upper.append(lower[-1] if finished else cap)
    settled = next((m for m in range(size + 1) if lower[m] < upper[m]), size + 1)
    shown = [str(a) if a == b else f"{a} to {b}" for a, b in zip(lower, upper, strict=True)]
    lines = [f"{'m':>3} {'Π(m)':>14} {f'Sauer–Shelah, d = {vc.upper}':>22}"]
    lines += [f"{m:>3} {shown[m]:>14} {sauer[m]:>22}" for m in range(1, size + 1)]
    return Found(
        lower[-1],
        upper[-1],
        f"some {size} points get that many labelings",
        f"a search of all sets of {size} points found none with more"
        if lower[-1] == upper[-1]
        else "time ran out; a point at most doubles the labelings, and the Sauer–Shelah bound holds",
        [[cls.points[x] for x in points] for points in sets[1:]],
        {"sets": sets[1:]},
        (ENUMERATION, "the Sauer–Shelah lemma"),
        {"size": size, "values": lower[1:settled], "sauer_shelah": sauer[1:], "vc": vc.upper},
        tuple(lines),
    )


def _one_more(cls: FiniteClass, points: list[int], deadline: Deadline) -> list[int]:
    """The points, and the one that adds most labelings among those that there is time to try."""
    best, record = list[int](), 0
    for x in [x for x in range(len(cls.points)) if x not in points][:64]:
        if (count := labelings(cls, [*points, x])) > record:
            best, record = [*points, x], count
        if deadline.passed:
            break
    return best


def _best_of_all(cls: FiniteClass, m: int) -> Array:
    """The most labelings of m points, and then those points. Sets are masks, in increasing order."""
    n = len(cls.points)
    word = np.uint32 if n <= 32 else np.uint64
    sets: Array = np.zeros(1, word)
    for k in range(min(m, n - m)):
        sets = np.concatenate([sets[: comb(last, k)] | word(1 << last) for last in range(k, n)])
    if m > n - m:
        sets ^= word((1 << n) - 1)
    traces = sets[:, None] & np.array(masks(cls.matrix), word)
    traces.sort(axis=1)
    counts = 1 + np.count_nonzero(traces[:, 1:] != traces[:, :-1], axis=1)
    return np.array([counts.max(), *ones(int(sets[counts.argmax()]))])


def _tasks(
    columns: Array, generators: list[Array], caps: Array, records: list[Array], call: Kernels
) -> Iterator[Task]:
    """Each task starts from the best record so far, and keeps its own."""
    m = len(caps) - 1

    def search(prefix: list[int], pool: Array) -> None:
        best = max(records[:], key=lambda record: int(record[0])).copy()
        start = best[0]
        try:
            call(most_labelings, columns, np.array(prefix, np.int64), pool, caps, best)
        finally:
            if best[0] > start:
                records.append(best)

    for chosen, allowed in symmetry.cases(
        generators, np.ones(len(columns), bool), min(symmetry.DEPTH, m - 1)
    ):
        pool = np.flatnonzero(allowed)
        for i in range(len(chosen) + len(pool) - m + 1):
            yield partial(search, [*chosen, pool[i]], pool[i + 1 :])
