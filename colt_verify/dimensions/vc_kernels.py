"""The search for a shattered set of d points.

The points S chosen so far cut the concepts into 2^|S| cells, one for each labeling. S extends to a
shattered set of d points only if every cell holds 2^(d−|S|) concepts. That test prunes the search, and
filters the candidates for the next point.
"""

import numpy as np

from colt_verify.concepts.finite import Array
from colt_verify.kernels import lowest_bit, popcount

IDLE_CELLS = 12  # cells are tried from the smallest up, until so many in a row have removed no candidate
DEAL_FROM = 5  # missing points from which on candidates are dealt into halves
WORTH_PACKING = 12  # spare candidates from which on a node's subtree repays packing its cells


def transposed(starts: Array, members: Array, order: Array, count: int, stop: Array) -> tuple[Array, Array]:
    """For each of `count` members, the positions in `order` of the sets that hold it, increasing."""
    ends = np.zeros(count + 2, np.int64)
    for x in members:
        ends[x + 2] += 1
    ends = np.cumsum(ends)
    holders = np.empty(len(members), np.int32)
    for position in range(len(order)):
        for x in members[starts[order[position]] : starts[order[position] + 1]]:
            holders[ends[x + 1]] = position
            ends[x + 1] += 1
    return ends[:-1], holders


def scan(
    by_concept: tuple[Array, Array],
    by_point: tuple[Array, Array],
    prefix: Array,
    allowed: Array,
    seconds: Array,
    d: int,
    stop: Array,
) -> tuple[int, Array]:
    """Look for a shattered set of d ≥ 2 points: the prefix, an x from `seconds`, and allowed points above x.
    Returns x's position and the set, or an empty set.

    Only the concepts that hold x are read to find its partners, so a sparse class costs little.
    """
    (starts, members), (firsts, holders) = by_concept, by_point
    concepts, quarter = len(starts) - 1, 1 << (d - 2)
    common, met = np.zeros(len(allowed), np.int32), np.empty(len(allowed), np.int32)
    points, kind = np.empty(len(allowed) + 1, np.int32), np.zeros(concepts, np.int32)
    points[: len(prefix)] = prefix
    for position in range(len(seconds)):
        x, meetings = seconds[position], 0
        degree = firsts[x + 1] - firsts[x]
        if stop[position & 1] or min(degree, concepts - degree) < 2 * quarter:
            continue
        for c in holders[firsts[x] : firsts[x + 1]]:
            i = starts[c + 1] - 1
            while members[i] > x:
                if not common[members[i]]:
                    met[meetings] = members[i]
                    meetings += 1
                common[members[i]] += 1
                i -= 1
        points[len(prefix)], count = x, len(prefix) + 1
        for y in met[:meetings]:
            both, only_y = common[y], firsts[y + 1] - firsts[y] - common[y]
            if allowed[y] and min(both, degree - both, only_y, concepts - degree - only_y) >= quarter:
                points[count] = y
                count += 1
            common[y] = 0
        if count >= d:
            columns, rows = traces(points[:count], firsts, holders, kind)
            chosen = extend(columns, rows, len(prefix) + 1, d, stop)
            if len(chosen):
                for i in range(d):
                    chosen[i] = points[chosen[i]]
                return position, chosen
    return len(seconds), np.empty(0, np.int32)


def traces(points: Array, firsts: Array, holders: Array, kind: Array) -> tuple[Array, int]:
    """The class restricted to the points: a bit set for each over the distinct traces, and their number.
    `kind` is zero before and after; in between, concepts of one kind agree on the points so far.
    """
    entries = 1
    for x in points:
        entries += firsts[x + 1] - firsts[x]
    refined, touched = np.zeros(entries, np.int32), np.empty(min(entries, len(kind)), np.int32)
    kinds, count = 1, 0
    for x in points:
        before = kinds
        for c in holders[firsts[x] : firsts[x + 1]]:
            if not kind[c]:
                touched[count] = c
                count += 1
            if refined[kind[c]] < before:
                refined[kind[c]] = kinds
                kinds += 1
            kind[c] = refined[kind[c]]
    refined[:kinds], rows = -1, 0
    for c in touched[:count]:
        if refined[kind[c]] < 0:
            refined[kind[c]] = rows
            rows += 1
        kind[c] = refined[kind[c]]
    rows += count < len(kind)  # the empty trace
    columns = np.zeros((len(points), (rows + 63) // 64), np.uint64)
    for j in range(len(points)):
        for c in holders[firsts[points[j]] : firsts[points[j] + 1]]:
            columns[j, kind[c] >> 6] |= np.uint64(1) << np.uint64(kind[c] & 63)
    for c in touched[:count]:
        kind[c] = 0
    return columns, rows


def extend(columns: Array, rows: int, forced: int, d: int, stop: Array) -> Array:
    """d shattered columns, among them the first `forced`; or none.

    The cells at depth s are numbered from 2^s, and each is a run of (word, mask) pairs. A node sorts its
    candidates by the smallest cell that they cause, so that the worst has the most others still to come.

    If its candidates are many, a node deals them into two halves. Of r further points, r/2 lie in
    the first half or more in the second. So each half in turn is put in `front`, and must give the next
    `quota` points: far fewer sets of that size are then visited, and most branches end there.
    """
    k, width = columns.shape
    if rows < 1 << d:
        return np.empty(0, np.int32)
    room = min(rows, width << d) + width + 1
    word, mask = np.empty((d + 1) * room, np.uint32), np.empty((d + 1) * room, np.uint64)
    begin, end = np.empty(2 << d, np.uint32), np.empty(2 << d, np.uint32)
    size, order = np.empty(2 << d, np.int32), np.empty(2 << d, np.uint32)
    candidates, score = np.empty((d + 1, k), np.uint32), np.empty(k, np.int32)
    count, cursor, chosen = np.empty(d + 1, np.int64), np.empty(d + 1, np.int64), np.empty(d, np.int32)
    bits, layer = np.empty((max(1, d - 2), k, width), np.uint64), np.zeros(d + 1, np.uint32)
    front, quota, later = np.zeros(d + 1, np.int64), np.zeros(d + 1, np.int64), np.zeros(d + 1, np.int64)
    in_front = np.zeros((d + 1, k), np.uint8)  # indexed by the depth that dealt the halves
    dealer = np.zeros(d + 1, np.int64)
    bits[0] = columns  # a node reads the columns in bits[layer[s]]; packing starts a new layer
    for w in range(width):
        word[w], mask[w] = w, ones_between(0, rows - 64 * w)
    for j in range(k):
        candidates[0, j] = j
    begin[1], end[1], size[1], order[1], count[0], cursor[0] = 0, width, rows, 1, k, 0
    s = steps = 0
    while s >= 0 and not stop[steps & 1]:
        steps += 1
        if cursor[s] < 0:
            if later[s]:
                for j in range(count[s]):
                    in_front[s, candidates[s, j]] ^= 1
                front[s] = bring_forward(candidates[s, : count[s]], in_front[s], score)
                quota[s], later[s] = later[s], 0
                cursor[s] = min(count[s] - d + s, front[s] - quota[s])
            else:
                s -= 1
            continue
        x, now = candidates[s, cursor[s]], layer[s]
        chosen[s], live = x, count[s] - cursor[s] - 1
        for j in range(live):
            candidates[s + 1, j], score[j] = candidates[s, cursor[s] + 1 + j], rows
        cursor[s] -= 1
        missing, idle = d - s - 1, 0
        need, free = 1 << missing, np.uint32((s + 1) * room)
        for half in range(2 << s, 4 << s):
            parent, flip = order[half >> 1], ~np.uint64(0) if half & 1 else np.uint64(0)
            first, held = free, 0
            for i in range(begin[parent], end[parent]):
                part = mask[i] & (bits[now, x, word[i]] ^ flip)
                word[free], mask[free] = word[i], part
                free = np.uint32(free + np.uint32(part != 0))
                held += popcount(part)
            begin[half], end[half], size[half] = first, free, held
            if held < need:
                live = -1
            elif missing and idle < IDLE_CELLS:
                kept = 0
                for j in range(live):
                    y, inside = candidates[s + 1, j], 0
                    for i in range(first, free):
                        inside += popcount(mask[i] & bits[now, y, word[i]])
                    least = min(inside, held - inside)
                    candidates[s + 1, kept], score[kept] = y, min(score[j], least)
                    kept += 2 * least >= need
                idle, live = idle + 1 if kept == live else 0, kept
            if live < missing:
                break
        if live < missing or (s + 1 < forced and candidates[s + 1, 0] != s + 1):
            continue
        if not missing:
            return chosen
        ahead, owed = live, max(0, quota[s] - 1)
        if owed:
            ahead = 0
            for j in range(live):
                ahead += np.int64(in_front[dealer[s], candidates[s + 1, j]])
            if ahead < owed:
                continue
        s += 1
        dealer[s] = dealer[s - 1]
        if s >= forced:
            sort_by(score, candidates[s], 0, ahead)
            if not owed and missing >= DEAL_FROM and live >= 3 * missing:
                for j in range(live):
                    in_front[s, candidates[s, j]] = 1 - j % 2
                ahead, owed = bring_forward(candidates[s, :live], in_front[s], score), (missing + 1) // 2
                dealer[s], later[s] = s, missing + 1 - owed
        count[s], front[s], quota[s], layer[s] = live, ahead, owed, now
        cursor[s] = min(live - missing, ahead - owed) if s >= forced else 0
        cells = slice(1 << s, 2 << s)
        scattered = np.int64(free) - s * room > 1.5 * (width + (1 << s))
        if scattered and missing > 4 and live - missing >= WORTH_PACKING:
            layer[s] += 1
            pack(bits[now], bits[now + 1], candidates[s, :live], begin[cells], end[cells], word, mask)
        for cell in range(1 << s, 2 << s):
            order[cell] = cell
        sort_by(size, order, 1 << s, 2 << s)
    return np.empty(0, np.int32)


def bring_forward(candidates: Array, wanted: Array, spare: Array) -> int:
    """Move the wanted candidates to the front, in their order, and count them."""
    count = rest = 0
    for y in candidates:
        if wanted[y]:
            candidates[count] = y
            count += 1
        else:
            spare[rest] = y
            rest += 1
    for j in range(rest):
        candidates[count + j] = spare[j]
    return count


def pack(old: Array, new: Array, points: Array, begin: Array, end: Array, word: Array, mask: Array) -> None:
    """Renumber the concepts cell by cell, so that a cell takes few words."""
    source, firsts = np.zeros(64 * old.shape[1], np.uint32), np.zeros(len(begin) + 1, np.int64)
    rows, free = 0, np.int64(begin[0])
    for cell in range(len(begin)):
        for i in range(begin[cell], end[cell]):
            rest = mask[i]
            while rest:
                source[rows] = 64 * word[i] + lowest_bit(rest)
                rest &= rest - np.uint64(1)
                rows += 1
        firsts[cell + 1] = rows
    for cell in range(len(begin)):
        begin[cell] = free
        for w in range(firsts[cell] >> 6, (firsts[cell + 1] + 63) >> 6):
            word[free], mask[free] = w, ones_between(firsts[cell] - 64 * w, firsts[cell + 1] - 64 * w)
            free += 1
        end[cell] = free
    for y in points:
        column = old[y]
        for w in range(old.shape[1]):
            bits = np.uint64(0)
            for b in range(64):
                row = source[np.uint32(64 * w + b)]
                bits |= (column[row >> np.uint32(6)] >> np.uint64(row & 63) & np.uint64(1)) << np.uint64(b)
            new[y, w] = bits


def ones_between(low: int, high: int) -> np.uint64:
    """The bits from `low` up to `high`, as far as a word has them."""
    return ~np.uint64(0) << np.uint64(max(0, low)) & ~np.uint64(0) >> np.uint64(max(0, 64 - high))


def sort_by(keys: Array, values: Array, low: int, high: int) -> None:
    """Shell sort of both arrays from `low` up to `high`."""
    gap = high - low
    while gap > 1:
        gap = gap // 4 if gap > 16 else 1
        for i in range(low + gap, high):
            key, value, j = keys[i], values[i], i
            while j >= low + gap and keys[j - gap] > key:
                keys[j], values[j] = keys[j - gap], values[j - gap]
                j -= gap
            keys[j], values[j] = key, value
