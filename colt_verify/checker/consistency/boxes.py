"""Terms as masks of literals, and the examples that they accept.

Of 2n bits, bit j is the literal x_(j+1) and bit n + j its negation. A point is the mask of the literals
that are true at it, so the box of several points, the smallest term that accepts them, is their AND.
"""

from collections.abc import Iterable, Sequence

from colt_verify.concepts.samples import ones, transpose

CACHED_BITS = 2**31


class Examples:
    """The points of one class. A set of them is a mask."""

    def __init__(self, points: Sequence[int], n: int) -> None:
        self.points = points
        self.literals = [x | (~x & (1 << n) - 1) << n for x in points]
        self.all = (1 << len(points)) - 1
        self.columns = transpose(points, n)
        self.true_at = self.columns + [self.all ^ column for column in self.columns]  # for each literal
        self._bytes: list[dict[int, int]] = [{} for _ in range(0, 2 * n, 8)]
        self._room = CACHED_BITS // (len(points) + 1000)
        self._cost = 1 + len(self._bytes) * (1 + len(points) // 2000) // 10
        self.work = 0  # in about microseconds

    def box(self, members: Iterable[int]) -> int:
        """The smallest term that accepts these points. Of none, it has every literal."""
        term = (1 << len(self.true_at)) - 1
        for p in members:
            term &= self.literals[p]
        return term

    def accepted(self, term: int) -> int:
        """The points that the term accepts. Looks up eight literals at a time."""
        self.work += self._cost
        mask = self.all
        for i, byte in enumerate(term.to_bytes(len(self._bytes), "little")):
            if byte:
                part = self._bytes[i].get(byte)
                mask &= self._look_up(i, byte) if part is None else part
                if not mask:
                    break
        return mask

    def _look_up(self, i: int, byte: int) -> int:
        mask = self.all
        for bit in ones(byte):
            mask &= self.true_at[8 * i + bit]
        if self._room:
            self._room -= 1
            self._bytes[i][byte] = mask
        return mask
