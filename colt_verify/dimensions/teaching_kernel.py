"""The smallest teaching set of a concept: the fewest points that meet its difference from each rival."""

import numpy as np

from colt_verify.concepts.finite import Array
from colt_verify.kernels import lowest_bit, popcount

GREEDY_FROM = 4  # with so many points still to spend, the one that removes most rivals goes first


def teaching_set(rows: Array, concept: int, rivals: Array, enough: int, most: int, stop: Array) -> Array:
    """A smallest teaching set, or the first of at most `enough` points; [-1] if it needs more than `most`.

    Branch and bound: take the rival with the fewest open points of difference, and try each. A point that
    was tried is closed to its siblings. At depth s the first `count[s]` rivals are left.
    """
    width = rows.shape[1]
    left = np.empty((len(rivals), width), np.uint64)
    count, chosen = np.zeros(most + 2, np.int64), np.empty(most + 1, np.int64)
    for rival in rivals:
        if rival != concept:
            for w in range(width):
                left[count[0], w] = rows[rival, w] ^ rows[concept, w]
            count[0] += 1
    opened, branches = np.empty((most + 2, width), np.uint64), np.empty((most + 2, width), np.uint64)
    opened[0] = ~np.uint64(0)
    best, s, steps, entering = np.full(1, -1, np.int64), 0, 0, True
    while s >= 0 and not stop[steps & 1]:
        steps += 1
        if entering and not count[s]:
            best, most = chosen[:s].copy(), s - 1
            if s <= enough:
                break
        if s >= most:
            s, entering = s - 1, False
            continue
        if entering:
            choose_branches(left, count[s], opened[s], branches[s], most - s)
        x = next_point(left, count[s] if most - s >= GREEDY_FROM else 0, branches[s])
        if x < 0:
            s, entering = s - 1, False
            continue
        at, bit, kept = x >> 6, np.uint64(1) << np.uint64(x & 63), 0
        branches[s, at] ^= bit
        opened[s, at] ^= bit
        for i in range(count[s]):
            agrees = left[i, at] & bit == 0
            for w in range(width):
                left[kept, w], left[i, w] = left[i, w], left[kept, w]
            kept += agrees
        for w in range(width):
            opened[s + 1, w] = opened[s, w]
        chosen[s], count[s + 1] = x, kept
        s, entering = s + 1, True
    return best


def choose_branches(left: Array, count: int, opened: Array, branches: Array, budget: int) -> None:
    """Set `branches` to points of which any completion within the budget holds one."""
    width, fewest, nearest = len(opened), 1 << 30, 0
    if budget == 1:
        for w in range(width):
            common = opened[w]
            for i in range(count):
                common &= left[i, w]
                if not common:
                    break
            branches[w] = common
        return
    for i in range(count):
        differences = 0
        for w in range(width):
            differences += popcount(left[i, w] & opened[w])
        if differences < fewest:
            fewest, nearest = differences, i
    for w in range(width):
        branches[w] = left[nearest, w] & opened[w]


def next_point(left: Array, count: int, branches: Array) -> int:
    """The branch that removes the most of the first `count` rivals, or -1."""
    best, most = -1, -1
    for w in range(len(branches)):
        rest = branches[w]
        while rest:
            b, removed = lowest_bit(rest), 0
            if not count:
                return 64 * w + b
            rest &= rest - np.uint64(1)
            for i in range(count):
                removed += left[i, w] >> np.uint64(b) & np.uint64(1) != 0
            if removed > most:
                best, most = 64 * w + b, removed
    return best
