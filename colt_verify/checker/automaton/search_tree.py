"""Replaying a search tree that shows that no DFA of at most k states fits a prefix tree.

Suppose that one does. The replay keeps a quotient of the prefix tree with a list of red nodes, and the
supposed DFA agrees with one branch of it: equated nodes reach one state, and red nodes distinct states.
Each step names a transition from a red node to one that is not red. That node reaches the state of some
red node, and is merged with it, or a new state, and turns red, which can happen only below k red nodes.
A merge that equates an accepted word with a rejected one closes its branch. So if every branch closes,
there is no such DFA. The certificate only chooses the transitions; all cases are tried here.
"""

import base64
import zlib
from typing import Any

import numpy as np

from colt_verify.checker.certificate import Invalid, require
from colt_verify.concepts.automata import PrefixTree
from colt_verify.kernels import compiled

MOST_NODES = 1 << 26
MOST_CELLS = 50_000_000  # prefixes times (symbols + 3)
SMALL = 10_000  # merges that are quicker to interpret than to compile


def require_exhaustive(tree: PrefixTree, k: int, text: str) -> None:
    slots = _unpacked(text)
    require(len(tree) * (tree.symbols + 3) <= MOST_CELLS, "the sample has too many prefixes and symbols")
    # Node v is the row from (v + 1) * width on: its label (0 for none), then its children (0 for none).
    width = tree.symbols + 1
    row = width * np.arange(1, len(tree) + 1)
    table = np.zeros(row[-1] + width, np.int64)
    table[row] = [{None: 0, True: 1, False: 2}[label] for label in tree.label]
    table[(row[tree.parent] + 1 + tree.symbol)[1:]] = row[1:]
    # Along a branch, a node leaves the tree once, and causes at most width + 1 changes when it does.
    changes, pairs = np.empty((len(tree) * (width + 1), 2), np.int64), np.empty((len(tree), 2), np.int64)
    arrays = table, changes, pairs, np.zeros((len(tree) + 1, 4), np.int64), np.full(k, width, np.int64)
    if len(slots) * k < SMALL:
        closed = _closes(slots.tolist(), width, *(array.data for array in arrays))
    else:
        closed = compiled(_closes)(slots, width, *arrays)
    require(closed, f"the search tree leaves a case with at most {k} states open")


def _unpacked(text: str) -> Any:
    """The transitions q * symbols + a in preorder: 32-bit little-endian numbers, in zlib, in Base64."""
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(base64.b64decode(text, validate=True), 4 * MOST_NODES + 4)
    except zlib.error:
        raise Invalid("the search tree is damaged") from None
    require(stream.eof, "the search tree is cut short, or too large")
    return np.frombuffer(data, "<u4")


def _closes(slots: Any, width: int, table: Any, changes: Any, pairs: Any, path: Any, red: Any) -> bool:
    """Each row of `path` holds the address of a transition, its next case, and the counts of changes
    and red nodes at that point."""
    depth, changed, reds = -1, 0, 1
    for slot in slots:
        if slot >= reds * (width - 1):
            return False
        address = red[slot // (width - 1)] + 1 + slot % (width - 1)
        for q in range(reds):
            if table[address] == red[q] or table[address] == 0:
                return False
        depth += 1
        path[depth, 0], path[depth, 1], path[depth, 2], path[depth, 3] = address, 0, changed, reds
        while True:  # find the next case that does not close at once
            address, case, reds = path[depth, 0], path[depth, 1], path[depth, 3]
            path[depth, 1] += 1
            while changed > path[depth, 2]:
                changed -= 1
                table[changes[changed, 0]] = changes[changed, 1]
            if case < reds:
                agree, changed = _merge(width, table, changes, changed, pairs, address, red[case])
                if agree:
                    break
            elif case == reds < len(red):
                red[reds] = table[address]
                reds += 1
                break
            elif depth == 0:
                return True
            else:
                depth -= 1
    return False


def _merge(
    width: int, table: Any, changes: Any, changed: int, pairs: Any, address: int, target: int
) -> tuple[bool, int]:
    """Point the transition at `target`, and equate all that determinism then forces."""
    pairs[0, 0], pairs[0, 1], waiting = target, table[address], 1
    changes[changed, 0], changes[changed, 1] = address, table[address]
    table[address] = target
    changed += 1
    while waiting:
        waiting -= 1
        kept, gone = pairs[waiting, 0], pairs[waiting, 1]
        for i in range(width):
            old, new = table[kept + i], table[gone + i]
            if new and not old:
                changes[changed, 0], changes[changed, 1] = kept + i, 0
                table[kept + i] = new
                changed += 1
            elif new and i > 0:
                pairs[waiting, 0], pairs[waiting, 1] = old, new
                waiting += 1
            elif new and new != old:
                return False, changed
    return True, changed
