"""Teaching dimensions. A teaching set of a concept is a set of points on which no other agrees with it."""

import threading
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from colt_verify.concepts.finite import Array, FiniteClass
from colt_verify.deadline import Deadline
from colt_verify.dimensions.result import ENUMERATION, Found, abridged, show_set
from colt_verify.dimensions.running import Kernels, Task, run
from colt_verify.dimensions.teaching_kernel import teaching_set

_CRUDE = "time ran out; one point for each other concept, or all points, teach any concept"


def teaching_dimension(cls: FiniteClass, deadline: Deadline) -> Found:
    """The most points that any concept needs."""
    rows, everyone, crude = _words(cls), np.arange(len(cls)), _crude_bound(cls)
    sets: dict[int, list[int]] = {}
    hardest, lock = (0, 0), threading.Lock()  # the size of a smallest teaching set, and its concept

    def teach(call: Kernels, c: int) -> None:
        nonlocal hardest
        points = sorted(call(teaching_set, rows, c, everyone, hardest[0], crude).tolist())
        with lock:
            sets[c] = points
            if len(points) > hardest[0]:
                hardest = len(points), c

    def tasks(call: Kernels) -> Iterator[Task]:
        return (partial(teach, call, c) for c in range(len(cls)) if c not in sets)

    finished = run(tasks, len(cls.members), deadline)
    size, c = hardest
    if not sets:
        return Found(int(len(cls) > 1), crude, "a point is needed to tell two concepts apart", _CRUDE)
    lesson = _lesson(cls, c, sets.get(c, []))
    return Found(
        size,
        size if finished else crude,
        f"a search found no smaller teaching set for {cls.describe(c)}",
        "every concept has a teaching set that small" if finished else _CRUDE,
        lesson,
        {"sets": [sets[c] for c in range(len(cls))], "hardest": c} if finished else None,
        (ENUMERATION,),
        lines=(_line(lesson),),
    )


def recursive_teaching_dimension(cls: FiniteClass, deadline: Deadline) -> Found:
    """The least k for which the concepts can be removed one by one, each taught by k points among those
    left. Removing a concept only helps the others, so the order does not matter.
    """
    rows, crude = _words(cls), _crude_bound(cls)
    plan: dict[int, list[int]] = {}
    waiting, lock = np.ones(len(cls), bool), threading.Lock()

    def teach(call: Kernels, c: int) -> None:
        with lock:
            rivals = np.flatnonzero(waiting)
        if (points := sorted(call(teaching_set, rows, c, rivals, k, k).tolist())) != [-1]:
            with lock:
                plan[c], waiting[c] = points, False

    def tasks(call: Kernels) -> Iterator[Task]:
        return (partial(teach, call, c) for c in np.flatnonzero(waiting).tolist())

    k, stuck = int(len(cls) > 1), list(range(len(cls)))
    while (before := len(plan)) < len(cls) and run(tasks, len(cls.members), deadline):
        if len(plan) == before:
            k, stuck = k + 1, np.flatnonzero(waiting).tolist()
    reason = f"in a subclass of {len(stuck):,} concepts, a search found none that fewer points teach"
    if len(plan) < len(cls):
        halving = max(k, min(crude, int(waiting.sum()).bit_length() - 1))
        why = (
            "time ran out; among n concepts, following the minority's labels teaches one with log2(n) points"
        )
        return Found(k, halving, reason, why, trusts=(ENUMERATION,))
    lessons = [_lesson(cls, c, points) for c, points in plan.items()]
    return Found(
        k,
        k,
        reason,
        "in this order, each concept is taught among those that follow it",
        lessons,
        {"plan": [[c, points] for c, points in plan.items()], "subclass": stuck},
        (ENUMERATION,),
        lines=abridged(list(map(_line, lessons))),
    )


def _words(cls: FiniteClass) -> Array:
    packed = np.packbits(cls.matrix, axis=1, bitorder="little")
    return np.ascontiguousarray(np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8)))).view("<u8")


def _crude_bound(cls: FiniteClass) -> int:
    return min(len(cls.points), len(cls) - 1)


def _lesson(cls: FiniteClass, c: int, points: list[int]) -> dict[str, Any]:
    labels = [int(cls.matrix[c, x]) for x in points]
    return {"concept": cls.describe(c), "points": [cls.points[x] for x in points], "labels": labels}


def _line(lesson: dict[str, Any]) -> str:
    examples = [f"{x} → {label}" for x, label in zip(lesson["points"], lesson["labels"], strict=True)]
    return f"{show_set(abridged(examples))} teaches {lesson['concept']}"
