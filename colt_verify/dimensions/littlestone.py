"""The Littlestone dimension: the greatest depth of a complete tree of points with every path realized."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from colt_verify.concepts.finite import Array, FiniteClass
from colt_verify.deadline import Deadline, OutOfTime
from colt_verify.dimensions import symmetry
from colt_verify.dimensions.result import ENUMERATION, Found, abridged

MEMORY = 1 << 29  # bytes for remembered version spaces
SYMMETRIC_FROM = 7  # depth from which on a search repays following the symmetries

Tree = Any  # a concept, or [point, the tree after label 0, the tree after label 1]


def littlestone_dimension(cls: FiniteClass, deadline: Deadline) -> Found:
    game = MistakeGame(cls.columns, deadline, MEMORY // (200 + len(cls) // 8))
    upper = len(cls).bit_length() - 1
    why = f"a tree of depth {upper + 1} has more leaves than the class has concepts ({len(cls):,})"
    depth, tree, trusts = 0, 0, tuple[str, ...]()
    generators = symmetry.symmetries(cls, deadline) if upper >= SYMMETRIC_FROM else []
    try:
        while depth < upper:
            deeper = game.tree(cls.everything, depth + 1, range(len(cls.points)), generators)
            if deeper is None:
                upper, why, trusts = depth, f"a search found no tree of depth {depth + 1}", (ENUMERATION,)
            else:
                depth, tree = depth + 1, deeper
    except OutOfTime:
        why += "; time ran out below that"

    def named(tree: Tree) -> dict[str, Any]:
        if isinstance(tree, int):
            return {"concept": cls.describe(tree)}
        return {"point": cls.points[tree[0]], "0": named(tree[1]), "1": named(tree[2])}

    def paths(tree: Tree, before: str) -> list[str]:
        if isinstance(tree, int):
            return [f"{before}fits {cls.describe(tree)}"]
        x = cls.points[tree[0]]
        return [line for label in (0, 1) for line in paths(tree[1 + label], f"{before}{x} → {label}, ")]

    reason = f"the adversary has a tree of depth {depth}, with a concept for each path"
    return Found(
        depth, upper, reason, why, named(tree), {"tree": tree}, trusts, lines=abridged(paths(tree, ""))
    )


@dataclass
class MistakeGame:
    """A column is the mask of the concepts that hold a point. `capacity` version spaces are remembered."""

    columns: Sequence[int]
    deadline: Deadline
    capacity: int
    known: dict[tuple[int, int], Tree] = field(default_factory=dict)

    def tree(
        self, concepts: int, depth: int, points: Sequence[int], symmetries: Sequence[Array] = ()
    ) -> Tree:
        """A tree for this version space, or None. Each answer must leave 2^(depth−1) concepts.
        The symmetries map the version space to itself, so one point stands for its orbit.
        """
        if not depth:
            return concepts.bit_length() - 1
        if (concepts, depth) in self.known:
            return self.known[concepts, depth]
        self.deadline.check()
        size, splits, useful, found = concepts.bit_count(), [], [], None
        for x in points:
            held = (ones := concepts & self.columns[x]).bit_count()
            if smaller := min(held, size - held):
                if depth == 1:
                    return [x, (concepts ^ ones).bit_length() - 1, ones.bit_length() - 1]
                useful.append(x)
                if smaller >= 1 << (depth - 1):
                    splits.append((-smaller, x, held == smaller))
        tried = set[int]()
        for _, x, label in sorted(splits) if len(useful) >= depth else ():
            if x in tried:
                continue
            fixing: Sequence[Array] = ()
            if symmetries and depth >= SYMMETRIC_FROM:
                tried.update(orbit := symmetry.transversal(x, symmetries, len(self.columns)))
                fixing = symmetry.stabilizer(x, orbit, symmetries)
            ones = concepts & self.columns[x]
            parts = concepts ^ ones, ones
            if (harder := self.tree(parts[label], depth - 1, useful, fixing)) is None:
                continue
            if (easier := self.tree(parts[not label], depth - 1, useful, fixing)) is not None:
                found = [x, easier, harder] if label else [x, harder, easier]
                break
        if len(self.known) >= self.capacity:
            self.known.clear()
        self.known[concepts, depth] = found
        return found
