"""The search for m points with the most labelings."""

import numpy as np

from colt_verify.concepts.finite import Array


def most_labelings(columns: Array, prefix: Array, pool: Array, caps: Array, best: Array, stop: Array) -> None:
    """Try the prefix with every choice from the pool. `best` holds the record, and then its m points.

    No k points have more than `caps[k]` labelings, so that is the most into which they split a cell.
    """
    m, concepts = len(best) - 1, columns.shape[1]
    cell, cells = np.zeros((m + 1, concepts), np.uint32), np.ones(m + 1, np.int64)
    size, renumbered = np.empty(2 * concepts, np.int64), np.empty(2 * concepts, np.uint32)
    points, place = np.concatenate((prefix, pool)), np.full(m + 1, -1, np.int64)
    s = steps = 0
    while s >= 0 and best[0] < caps[m] and not stop[steps & 1]:
        steps += 1
        place[s] += 1
        if place[s] > (s if s < len(prefix) else len(points) - m + s):
            s -= 1
            continue
        column, before, after = columns[points[place[s]]], cell[s], cell[s + 1]
        size[: 2 * cells[s]] = 0
        for c in range(concepts):
            after[c] = 2 * before[c] + column[c]
            size[after[c]] += 1
        count = reach = 0
        for half in range(2 * cells[s]):
            renumbered[half] = count
            count += size[half] > 0
            reach += min(size[half], caps[m - s - 1])
        if reach <= best[0]:
            continue
        if s + 1 == m:
            for i in range(m):
                best[i + 1] = points[place[i]]
            best[0] = count
        else:
            for c in range(concepts):
                after[c] = renumbered[after[c]]
            s += 1
            cells[s], place[s] = count, place[s - 1]
