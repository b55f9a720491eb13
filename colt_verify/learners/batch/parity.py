"""Learning parities by Gaussian elimination over GF(2)."""

from colt_verify.concepts.boolean import Parity
from colt_verify.learners.examples import Data, as_sample


def solve_parity(examples: Data) -> Parity | None:
    """A consistent parity, or None if there is none."""
    pivots: dict[int, int] = {}  # equations by their highest bit; bit 0 is the label
    sample, solution = as_sample(examples), 0
    for x, label in sample:
        if len(pivots) == sample.n:  # the solution is unique, and needs only testing
            if Parity(solution)(x) != label:
                return None
            continue
        row = x << 1 | label
        while (top := row.bit_length()) in pivots:
            row ^= pivots[top]
        if row == 1:
            return None
        if row:
            pivots[top] = row
            if len(pivots) == sample.n:
                solution = _substitute_back(pivots)
    return Parity(_substitute_back(pivots))


def _substitute_back(pivots: dict[int, int]) -> int:
    solution = 0
    for top, row in sorted(pivots.items()):
        if Parity(solution)(row >> 1) != row & 1:
            solution |= 1 << top - 2
    return solution
