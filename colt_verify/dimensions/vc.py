"""The VC dimension of a finite class."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from colt_verify.concepts.finite import Array, FiniteClass
from colt_verify.concepts.samples import digits
from colt_verify.deadline import Deadline
from colt_verify.dimensions import symmetry, vc_kernels
from colt_verify.dimensions.result import ENUMERATION, Found, abridged, show_set
from colt_verify.dimensions.running import TINY, Kernels, Task, run

LAST_SHARE = 0.15  # of the time, kept for lowering the upper bound if the search does not end
GREEDY_POINTS, GREEDY_ENTRIES = 256, 1 << 21  # the part of a class that the greedy bound reads


def vc_dimension(cls: FiniteClass, deadline: Deadline) -> Found:
    search = _Search(cls, deadline)
    upper, why = search.counting_bound()
    trusts: tuple[str, ...] = ()
    if search.finish(0, upper, deadline.within((1 - LAST_SHARE) * deadline.left)):
        settled = len(search.best)
    else:
        search.best = max(search.best, greedy(cls, search.order[-GREEDY_POINTS:]), key=len)
        settled = upper
        while settled > len(search.best) and search.finish(settled, settled, deadline):
            settled -= len(search.best) < settled
    points = sorted(search.best)
    if max(settled, len(points)) < upper:
        upper, trusts = max(settled, len(points)), (ENUMERATION,)
        why = f"a search of all sets of {upper + 1} points found none shattered"
    if len(points) < upper:
        why += "; time ran out below that"
    concepts, names = realizing(cls, points), [cls.points[x] for x in points]
    hypotheses = {digits(labeling, len(points)): cls.describe(c) for labeling, c in enumerate(concepts)}
    return Found(
        len(points),
        upper,
        f"{show_set(names)} is shattered",
        why,
        names,
        {"points": points, "hypotheses": concepts},
        trusts,
        {"hypotheses": hypotheses},
        abridged([f"{labeling}  {text}" for labeling, text in hypotheses.items()]),
    )


def greedy(cls: FiniteClass, points: Array) -> list[int]:
    """A shattered set that needs no compiler: keep adding the point that leaves the smallest cell largest."""
    k, m = len(points), int(np.searchsorted(cls.starts, GREEDY_ENTRIES, "right")) - 1
    column = np.full(len(cls.points), -1)
    column[points] = np.arange(k)
    rows, columns = (
        np.repeat(np.arange(m), np.diff(cls.starts[: m + 1])),
        column[cls.members[: cls.starts[m]]],
    )
    rows, columns = rows[columns >= 0], columns[columns >= 0]
    cell, chosen = np.zeros(m, np.int64), list[int]()
    while True:
        cells = 1 << len(chosen)
        inside = np.bincount(cell[rows] * k + columns, minlength=cells * k).reshape(cells, k)
        smallest = np.minimum(inside, np.bincount(cell, minlength=cells)[:, None] - inside).min(axis=0)
        if not smallest.any():
            return chosen
        j = smallest.argmax()
        cell[rows[columns == j]] += cells
        chosen.append(int(points[j]))


def realizing(cls: FiniteClass, points: Sequence[int]) -> list[int]:
    """The first concept with each labeling that occurs, in the order of the labelings."""
    labelings = np.zeros(len(cls), np.int64)
    for i, x in enumerate(points):
        labelings[np.searchsorted(cls.starts, np.flatnonzero(cls.members == x), "right") - 1] += 1 << i
    return list(np.unique(labelings, return_index=True)[1].tolist())


@dataclass
class _Search:
    cls: FiniteClass
    deadline: Deadline
    best: list[int] = field(default_factory=list)  # the largest shattered set so far

    def __post_init__(self) -> None:
        degrees = np.bincount(self.cls.members, minlength=len(self.cls.points))
        balance = np.minimum(degrees, len(self.cls) - degrees)
        self.order = np.argsort(balance, kind="stable")  # the kernels number the points in this order
        self.balance = balance[self.order]
        self.lock = threading.Lock()
        if len(self.cls) > 1:
            self.best = [int(self.order[-1])]

    def counting_bound(self) -> tuple[int, str]:
        d = len(self.cls).bit_length() - 1
        why = f"{d + 1} points have more labelings than the class has concepts ({len(self.cls):,})"
        while d and (self.balance >= 1 << (d - 1)).sum() < d:
            why = f"fewer than {d} points lie in {1 << (d - 1):,} concepts and outside as many"
            d -= 1
        return d, why

    def finish(self, least: int, most: int, deadline: Deadline) -> bool:
        """Raise `best` as far as it goes, up to `most` points, looking only at sets of `least` or more."""
        return len(self.best) >= most or run(
            partial(self.tasks, least, most), len(self.cls.members), deadline
        )

    def tasks(self, least: int, most: int, call: Kernels) -> Iterator[Task]:
        cls, n = self.cls, len(self.cls.points)
        rank = np.argsort(self.order).astype(np.int32)
        by_point = call(vc_kernels.transposed, cls.starts, rank[cls.members], np.arange(len(cls)), n)
        by_concept = call(vc_kernels.transposed, *by_point, np.arange(n), len(cls))

        def wanted() -> int:
            return max(least, len(self.best) + 1)

        def scan(chosen: tuple[int, ...], allowed: Array, seconds: Array) -> None:
            """A case without d shattered points has no larger set either, so it is never reopened."""
            while len(seconds) and (d := wanted()) <= most:
                arguments = np.array(chosen, np.int32), allowed, seconds, d
                position, found = call(vc_kernels.scan, by_concept, by_point, *arguments)
                seconds = seconds[position:]
                with self.lock:
                    self.best = max(self.best, self.order[found].tolist(), key=len)

        def pieces(chosen: tuple[int, ...], allowed: Array) -> Iterator[Task]:
            """The most balanced points come first: they have few partners, and the likeliest."""
            seconds, done = np.flatnonzero(allowed)[::-1].astype(np.int32), 0
            while (
                done < len(seconds)
                and wanted() <= most
                and self.balance[seconds[done]] >= 1 << (wanted() - 1)
            ):
                step = len(seconds) if chosen else 1 + done // 64
                yield partial(scan, chosen, allowed, seconds[done : done + step])
                done += step

        everything = np.ones(n, bool)
        if len(cls.members) <= TINY and not call.compiling:
            yield from pieces((), everything)
            return
        # Sets of the most balanced points give a first lower bound, below which no case need be split.
        scan((), everything, np.arange(n, dtype=np.int32)[::-1][: most + 2].copy())
        generators = (
            [rank[g[self.order]] for g in symmetry.symmetries(cls, self.deadline)] if wanted() <= most else []
        )
        depth = min(symmetry.DEPTH, wanted() - 2)
        for chosen, allowed in symmetry.cases(generators, self.balance >= 1 << (wanted() - 1), depth):
            yield from pieces(chosen, allowed)
