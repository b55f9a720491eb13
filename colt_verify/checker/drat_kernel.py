"""Unit propagation with two watched literals.

The literals of variable v are 2v and 2v + 1. A clause is a position in `literals`; it runs to the next 0,
and its first two literals are watched. A deleted clause begins with 0. The clauses that watch a literal l
are in `watches[first[l]:last[l]]`, each followed by one of its literals, to be tried first. `trail[0]`
counts the true literals, which follow it.
"""

from typing import Any

OPEN, REFUTED, FAILED = 0, 1, 2


def replay(
    begin: int,
    end: int,
    premises: int,
    literals: Any,
    steps: Any,
    true: Any,
    trail: Any,
    watches: Any,
    first: Any,
    last: Any,
) -> tuple[int, int]:
    """Take these steps, of which those before `premises` need no check. Gives a status and the next step."""
    for step in range(begin, end):
        clause = steps[step]
        if clause < 0:
            literals[~clause] = 0
            continue
        known = trail[0]
        if step >= premises:  # the lemma's negation must lead to a conflict
            conflict = False
            i = clause
            while literals[i] and not conflict:
                conflict = true[literals[i]] == 1
                if not conflict and not true[literals[i] ^ 1]:
                    assign(literals[i] ^ 1, true, trail)
                i += 1
            if not (conflict or propagate(known, literals, true, trail, watches, first, last)):
                return FAILED, step
            for i in range(known, trail[0]):
                true[trail[i + 1]] = 0
            trail[0] = known
        free = i = clause  # the literals that are not false move to the front
        while literals[i]:
            if not true[literals[i] ^ 1]:
                literals[free], literals[i] = literals[i], literals[free]
                free += 1
            i += 1
        if free == clause:
            return REFUTED, step
        if free > clause + 1:
            watch(literals[clause], clause, literals[clause + 1], watches, last)
            watch(literals[clause + 1], clause, literals[clause], watches, last)
        elif not true[literals[clause]]:
            assign(literals[clause], true, trail)
            if propagate(known, literals, true, trail, watches, first, last):
                return REFUTED, step
    return OPEN, end


def assign(literal: int, true: Any, trail: Any) -> None:
    true[literal] = 1
    trail[0] += 1
    trail[trail[0]] = literal


def watch(literal: int, clause: int, hint: int, watches: Any, last: Any) -> None:
    watches[last[literal]] = clause
    watches[last[literal] + 1] = hint
    last[literal] += 2


def propagate(done: int, literals: Any, true: Any, trail: Any, watches: Any, first: Any, last: Any) -> bool:
    """Draw the consequences of the trail after its first `done` literals. True on a conflict."""
    while done < trail[0]:
        done += 1
        false = trail[done] ^ 1
        w = first[false]
        while w < last[false]:
            if true[watches[w + 1]]:
                w += 2
                continue
            clause = watches[w]
            if literals[clause]:
                other = literals[clause] ^ literals[clause + 1] ^ false
                if true[other]:
                    watches[w + 1] = other
                    w += 2
                    continue
                i = clause + 2
                while true[literals[i] ^ 1]:  # stops at the closing 0, since 1 is no literal
                    i += 1
                if not literals[i]:
                    if true[other ^ 1]:
                        return True
                    assign(other, true, trail)
                    w += 2
                    continue
                literals[clause], literals[clause + 1], literals[i] = other, literals[i], false
                watch(literals[clause + 1], clause, other, watches, last)
            last[false] -= 2
            watches[w], watches[w + 1] = watches[last[false]], watches[last[false] + 1]
    return False
