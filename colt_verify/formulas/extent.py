"""How large a syntax tree may be, so that every later recursion over it is safe and quick."""

from collections.abc import Sequence

from colt_verify.errors import InputError
from colt_verify.formulas.syntax import Apply, Node, children, number

MAX_DEPTH = 100
MAX_SIZE = 200_000
MAX_DIGITS = 4000
LONGEST_CHAIN = 48  # terms; a longer sum or product is regrouped
_BLOCK = 8  # small enough that regrouping leaves no chain longer than that

TOO_DEEP = f"the formula is nested more than {MAX_DEPTH} deep: split it, or name its parts"
TOO_LARGE = f"the formula has more than {MAX_SIZE:,} parts once it is written out: split it"


def checked_size(node: Node) -> int:
    """The number of nodes, counting a shared one each time. Refuses a tree past the limits."""
    level, size = [node], 0
    for _ in range(MAX_DEPTH + 1):
        size += len(level)
        if size + sum(len(children(parent)) for parent in level) > MAX_SIZE:
            raise InputError(TOO_LARGE)
        if not (level := [child for parent in level for child in children(parent)]):
            return size
    raise InputError(TOO_DEEP)


def joined(links: Sequence[tuple[str, Node]]) -> Node:
    """The sum or product with these signed terms, such as [("+", a), ("-", b)], grouped from the left.
    A long one is grouped in blocks, which keeps its value and its domain.
    """
    op = "+" if links[0][0] in "+-" else "*"
    if len(links) > LONGEST_CHAIN:
        while len(links) > _BLOCK:
            links = [(op, joined(links[i : i + _BLOCK])) for i in range(0, len(links), _BLOCK)]
    (sign, node), *rest = links
    if sign != op:
        node = Apply("neg", (node,)) if sign == "-" else Apply("/", (number(1), node))
    for sign, operand in rest:
        node = Apply(sign, (node, operand))
    return node
