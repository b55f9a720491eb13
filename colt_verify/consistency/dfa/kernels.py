"""Red-blue state merging. Red nodes are distinct states; a blue node is another child of a red one.

The automaton lives in `cell`. A node is an offset x with the fields x + LABEL, ... and its children from
x + CHILD on, where 0 means none. `red` lists the red nodes, the root first. The transition on symbol a
from the q-th red node is slot number q * symbols + a. A move for a slot is the index of the red node
that its blue child merges with, or the number of red nodes, which promotes that child to red.
Every write goes on `trail` as (address, old value), so that it can be undone.
"""

from typing import Any

Array = Any  # a numpy array when compiled, and a view of one otherwise

REDS, TOP, SYMBOLS, WORK, DEPTH, VISITED, ACCEPTS, REJECTS = range(8)  # the fields of the header, node 0
HEADER = 8
LABEL, WEIGHT, RED, CHILD = range(4)  # the weight counts the words that pass through the node
UNLABELED, ACCEPT, REJECT = range(3)
SLOT, MOVE, MARK, STAMP = range(4)  # the fields of a frame of the search
DEPTHS = (1 << 24) - 1  # a frame's stamp is unique, and these bits hold its depth
PAUSED, FOUND, REFUTED = range(3)


def write(cell: Array, trail: Array, address: int, value: int) -> None:
    top = cell[TOP]
    trail[top], trail[top + 1] = address, cell[address]
    cell[TOP], cell[address] = top + 2, value


def undo(cell: Array, trail: Array, mark: int) -> None:
    for top in range(cell[TOP] - 2, mark - 2, -2):
        cell[trail[top]] = trail[top + 1]
    cell[TOP] = mark


def edge(cell: Array, red: Array, slot: int) -> Any:
    return red[slot // cell[SYMBOLS]] + CHILD + slot % cell[SYMBOLS]


def fold(cell: Array, trail: Array, stack: Array, address: int, target: int, keep: bool) -> bool:
    """Redirect an edge to `target`, and fold the tree that hung there into the automaton.

    False if two labels clash. Counts the labels that agree. All is undone unless it succeeds and `keep`.
    """
    mark, last = cell[TOP], CHILD + cell[SYMBOLS]
    stack[0], stack[1], height = target, cell[address], 2
    write(cell, trail, address, target)
    steps = accepts = rejects = 0
    agree = True
    while height:
        height -= 2
        steps += 1
        x, y = stack[height], stack[height + 1]
        label = cell[y + LABEL]
        if label:
            if cell[x + LABEL] == label:
                accepts += label == ACCEPT
                rejects += label == REJECT
            elif cell[x + LABEL]:
                agree = False
                break
            else:
                write(cell, trail, x + LABEL, label)
        if keep:
            write(cell, trail, x + WEIGHT, cell[x + WEIGHT] + cell[y + WEIGHT])
        for a in range(CHILD, last):
            if cell[y + a]:
                if cell[x + a]:
                    stack[height], stack[height + 1] = cell[x + a], cell[y + a]
                    height += 2
                else:
                    write(cell, trail, x + a, cell[y + a])
    cell[WORK] += steps * last
    cell[ACCEPTS], cell[REJECTS] = accepts, rejects
    if not (agree and keep):
        undo(cell, trail, mark)
    return agree


def play(cell: Array, trail: Array, stack: Array, red: Array, slot: int, move: int) -> bool:
    address = edge(cell, red, slot)
    if move < cell[REDS]:
        return fold(cell, trail, stack, address, red[move], True)
    red[move] = cell[address]
    write(cell, trail, red[move] + RED, move + 1)
    write(cell, trail, REDS, move + 1)
    return True


def heaviest(cell: Array, red: Array, below: int) -> int:
    """The greatest rank of a blue node that is less than `below`, or -1. A rank is weight * 2^32 - slot."""
    best, symbols = -1, cell[SYMBOLS]
    for q in range(cell[REDS]):
        for a in range(symbols):
            blue = cell[red[q] + CHILD + a]
            if blue and not cell[blue + RED]:
                rank = (cell[blue + WEIGHT] << 32) - (q * symbols + a)
                if best < rank < below:
                    best = rank
    cell[WORK] += cell[REDS] * symbols
    return best


def slot_of(rank: int) -> int:
    return -rank & 0xFFFFFFFF


def has_failed(frame: Array, dead: Array, depth: int, slot: int, q: int) -> Any:
    """A merge that fails keeps failing further down. So `dead[slot, q]` holds the stamp of the frame
    in which it failed, and is believed while that frame is on the path.
    """
    stamp = dead[slot, q] if q < dead.shape[1] else 0
    return stamp != 0 and (stamp & DEPTHS) <= depth and frame[stamp & DEPTHS, STAMP] == stamp


def tightest(cell: Array, trail: Array, stack: Array, red: Array, k: int, frame: Array, dead: Array) -> int:
    """The slot with the fewest moves, the heaviest of those; -1 if there is no blue node."""
    best, fewest = -1, k + 2
    rank = heaviest(cell, red, cell[red[0] + WEIGHT] + 1 << 32)
    while rank >= 0 and fewest > 1:
        slot = slot_of(rank)
        address = edge(cell, red, slot)
        moves = int(cell[REDS] < k)
        for q in range(cell[REDS]):
            if has_failed(frame, dead, cell[DEPTH], slot, q):
                continue
            if fold(cell, trail, stack, address, red[q], False):
                moves += 1
                if moves >= fewest:
                    break
            elif q < dead.shape[1]:
                dead[slot, q] = frame[cell[DEPTH], STAMP]
        if moves < fewest:
            best, fewest = slot, moves
        rank = heaviest(cell, red, rank)
    return best


def search(
    cell: Array,
    trail: Array,
    stack: Array,
    red: Array,
    k: int,
    frame: Array,
    dead: Array,
    log: Array,
    work: int,
) -> tuple[int, int]:
    """Go on with the depth-first search for a DFA of at most k states, for about `work` steps.

    Returns the outcome, and how many slots it has put in `log`: one for each node of the search tree.
    """
    logged = cell[WORK] = 0
    while cell[WORK] < work and logged < len(log):
        d = cell[DEPTH]
        if frame[d, MOVE] < 0:
            cell[VISITED] += 1
            frame[d, STAMP] = cell[VISITED] * (DEPTHS + 1) + d
            slot = tightest(cell, trail, stack, red, k, frame, dead)
            if slot < 0:
                return FOUND, logged
            frame[d, SLOT], frame[d, MOVE], frame[d, MARK] = slot, 0, cell[TOP]
            log[logged] = slot
            logged += 1
        undo(cell, trail, frame[d, MARK])
        slot, move = frame[d, SLOT], frame[d, MOVE]
        frame[d, MOVE] += 1
        if move < min(cell[REDS] + 1, k):
            if not has_failed(frame, dead, d, slot, move) and play(cell, trail, stack, red, slot, move):
                cell[DEPTH], frame[d + 1, MOVE] = d + 1, -1
        elif d == 0:
            return REFUTED, logged
        else:
            cell[DEPTH] = d - 1
    return PAUSED, logged


def weigh(
    cell: Array,
    trail: Array,
    stack: Array,
    red: Array,
    frame: Array,
    paths: Array,
    reds: Array,
    evidence: Array,
) -> None:
    """Follow each row of moves in `paths`, always at the heaviest blue node, and try all merges after it.

    `reds[i]` becomes the number of red nodes there, negated if no blue one is left. Where the merge with
    red node q is possible, `evidence[i, q]` becomes the numbers of accepting and rejecting labels that agree.
    """
    length = paths.shape[1]
    for i in range(len(paths)):
        d = 0  # what this path shares with the last one is played already
        while d < min(cell[DEPTH], length) and frame[d, MOVE] == paths[i, d]:
            d += 1
        undo(cell, trail, frame[d, MARK])
        while True:
            rank = heaviest(cell, red, cell[red[0] + WEIGHT] + 1 << 32)
            if d == length:
                break
            play(cell, trail, stack, red, slot_of(rank), paths[i, d])
            frame[d, MOVE], frame[d + 1, MARK] = paths[i, d], cell[TOP]
            d += 1
        cell[DEPTH], reds[i] = d, cell[REDS] if rank >= 0 else -cell[REDS]
        for q in range(reds[i]):
            if fold(cell, trail, stack, edge(cell, red, slot_of(rank)), red[q], False):
                evidence[i, q, 0], evidence[i, q, 1] = cell[ACCEPTS], cell[REJECTS]
