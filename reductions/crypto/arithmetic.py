"""Arithmetic in logarithmic depth. A number is a list of wires, least significant first."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from colt_verify.concepts.circuits import FALSE, TRUE, Builder, Wire
from colt_verify.concepts.samples import ones

Number = list[Wire]
Terms = Iterable[tuple[Wire, int]]  # wires, each with its weight
Multiplier = Callable[[Builder, Number, Number, int], Number]
Span = tuple[Wire, Wire]  # whether a range of columns generates a carry, and whether it passes one on


def weights(x: Number, factor: int = 1) -> list[tuple[Wire, int]]:
    return [(wire, factor << i) for i, wire in enumerate(x)]


def padded(x: Number, width: int) -> Number:
    return (x + [FALSE] * width)[:width]


def full_adder(make: Builder, a: Wire, b: Wire, c: Wire) -> tuple[Wire, Wire]:
    """The sum bit and the carry."""
    odd = make.xor(a, b)
    return make.xor(odd, c), make.or_(make.and_(a, b), make.and_(odd, c))


def join(make: Builder, low: Span, high: Span) -> Span:
    return make.or_(high[0], make.and_(high[1], low[0])), make.and_(high[1], low[1])


def _prefixes(make: Builder, spans: list[Span]) -> list[Span]:
    """Sklansky's parallel prefixes."""
    if len(spans) < 2:
        return spans
    low, high = _prefixes(make, spans[: len(spans) // 2]), _prefixes(make, spans[len(spans) // 2 :])
    return low + [join(make, low[-1], span) for span in high]


def _three_to_two(make: Builder, columns: list[Number], height: int) -> list[Number]:
    """One round of Dadda's scheme: adders side by side cut the columns from 3/2 of `height` to `height`."""
    result: list[Number] = [[] for _ in range(len(columns) + 1)]
    for k, column in enumerate(columns):
        used = 0
        while (excess := len(column) - used + len(result[k]) - height) > 0:
            taken = column[used : used + (3 if excess > 1 else 2)]
            total, carry = full_adder(make, *padded(taken, 3))
            result[k].append(total)
            result[k + 1].append(carry)
            used += len(taken)
        result[k][:0] = column[used:]  # the earliest wires are the first to be added in the next round
    return result[:-1]


def total(make: Builder, terms: Terms, width: int | None = None) -> Number:
    """The sum of the weights of the wires that are 1: mod 2^width, or whole if no width is given."""
    weight: Counter[Wire] = Counter()
    for wire, w in terms:
        weight[wire] += w
    del weight[FALSE]
    if width is None:
        width = weight.total().bit_length()
    columns: list[Number] = [[] for _ in range(width)]
    for wire, w in weight.items():
        for k in ones(w % (1 << width)):
            columns[k].append(wire)
    heights = [2]
    while heights[-1] < max(map(len, columns), default=0):
        heights.append(heights[-1] * 3 // 2)
    for height in reversed(heights[:-1]):
        columns = _three_to_two(make, columns, height)
    spans = [(make.and_(a, b), make.xor(a, b)) for a, b in (padded(column, 2) for column in columns)]
    carries = [FALSE, *(generates for generates, _ in _prefixes(make, spans))]
    return [make.xor(odd, carry) for (_, odd), carry in zip(spans, carries, strict=False)]


def product(make: Builder, x: Number, y: Number) -> Number:
    terms = ((make.and_(a, b), 1 << i + j) for i, a in enumerate(x) for j, b in enumerate(y))
    return total(make, terms, len(x) + len(y))


def remainder(make: Builder, x: Number, m: int) -> Number:
    """Barrett's reduction by a constant: the quotient ⌊x·⌊2^w/m⌋ / 2^w⌋ is right or one too small."""
    n = (m - 1).bit_length()
    quotient = total(make, weights(x, (1 << len(x)) // m))[len(x) :]
    multiple = total(make, weights(quotient, m), n + 1)
    terms = [*weights(x), *weights([wire ^ 1 for wire in multiple]), (TRUE, 1)]  # x − quotient·m
    rest, less = total(make, terms, n + 1), total(make, [*terms, (TRUE, -m)], n + 1)
    return [make.choose(less[n], rest[i], less[i]) for i in range(n)]  # bit n is the sign


def residue(make: Builder, terms: Terms, m: int) -> Number:
    """A sum of weights mod m."""
    return remainder(make, total(make, ((wire, w % m) for wire, w in terms)), m)


def multiply(make: Builder, x: Number, y: Number, N: int) -> Number:
    return remainder(make, product(make, x, y), N)


def equal(make: Builder, x: Number, y: Number) -> Wire:
    return make.all([make.xor(a, b) ^ 1 for a, b in zip_longest(x, y, fillvalue=FALSE)])


def look_up(make: Builder, x: Number, table: Sequence[int]) -> Number:
    """`table[x]` by a decision tree, and 0 past the table's end: polynomial while x has O(log n) bits."""
    result = []
    for i in range(max(table).bit_length()):
        level = padded([value >> i & 1 for value in table], 1 << len(x))
        for wire in x:
            level = [make.choose(wire, one, zero) for zero, one in zip(level[::2], level[1::2], strict=True)]
        result += level
    return result


def multiply_by_table(make: Builder, x: Number, y: Number, N: int) -> Number:
    """Exponential in the width, but for a few bits it unfolds to a far smaller formula than `multiply`."""
    values = range(1 << len(x))
    if x == y:
        return padded(look_up(make, x, [a * a % N for a in values]), len(x))
    return look_up(make, x + y, [a * b % N for b in range(1 << len(y)) for a in values])
