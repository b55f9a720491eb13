"""Boolean circuits of fan-in 2: ∧ and ⊕ gates, with free negation on every wire.

Wires are numbered as in AIGER: 0 is false, 2(i+1) is input i, the gates follow, and `wire ^ 1` negates.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TypeVar

from colt_verify.concepts.formulas import OPERATIONS, Formula, Gate, Literal, fold, signed_gate, signed_leaf
from colt_verify.concepts.samples import bits, ones
from colt_verify.deadline import NEVER, Deadline

T = TypeVar("T")
Wire = int
FALSE, TRUE = 0, 1

_BITS_AT_ONCE = 1 << 30  # of all gates together, while evaluating
_BITS_TO_TRY = 1 << 35  # gates times points: some seconds


@dataclass(frozen=True, repr=False)
class Circuit:
    """Called on a point, it gives the number whose bit i is output i."""

    inputs: int
    gates: tuple[tuple[str, Wire, Wire], ...]  # each uses only earlier wires
    outputs: tuple[Wire, ...]

    @property
    def size(self) -> int:
        return len(self.gates)

    @cached_property
    def depth(self) -> int:
        depths = self.propagate(0, [0] * self.inputs, lambda a: a, lambda _, a, b: 1 + max(a, b))
        return max(depths, default=0)

    def __repr__(self) -> str:
        shape = f"{self.inputs} inputs, {len(self.outputs)} outputs, {self.size:,} gates, depth {self.depth}"
        return f"<circuit of {shape}>"

    def propagate(
        self, false: T, inputs: Sequence[T], negate: Callable[[T], T], gate: Callable[[str, T, T], T]
    ) -> list[T]:
        """The outputs, for any meaning of the inputs and the gates."""
        values = [false, *inputs]
        for op, a, b in self.gates:
            left, right = values[a >> 1], values[b >> 1]
            values.append(gate(op, negate(left) if a & 1 else left, negate(right) if b & 1 else right))
        return [negate(values[w >> 1]) if w & 1 else values[w >> 1] for w in self.outputs]

    def on_words(self, words: Sequence[int], full: int) -> list[int]:
        """Each wire carries one long word, with a bit for each point; `full` has all those bits set."""
        return self.propagate(0, words, full.__xor__, lambda op, a, b: OPERATIONS[op](a, b))

    def evaluate(self, points: Sequence[int]) -> list[int]:
        """The outputs on many points, bit-parallel."""
        step = max(64, _BITS_AT_ONCE // (self.size + 8 * self.inputs + 1))
        results: list[int] = []
        for start in range(0, len(points), step):
            batch = points[start : start + step]
            outputs = self.on_words(_transposed(batch, self.inputs), (1 << len(batch)) - 1)
            results += _transposed(outputs, len(batch))
        return results

    def __call__(self, x: int) -> int:
        return self.evaluate([x])[0]

    def output(self, i: int) -> "Circuit":
        """The part that computes output i."""
        make = Builder(self.inputs)
        return make.circuit([make.include(self, make.inputs)[i]])

    def after(self, first: "Circuit") -> "Circuit":
        """This circuit on the outputs of another."""
        make = Builder(first.inputs)
        return make.circuit(make.include(self, make.include(first, make.inputs)))

    def formulas(self) -> list[Formula]:
        """Each output unfolded into a tree. Copies of a gate are one object, so this takes linear time."""
        inputs = [signed_leaf(j) for j in range(self.inputs)]
        signed = self.propagate(
            signed_leaf(0, (False, False)),
            inputs,
            operator.itemgetter(1, 0),
            lambda op, a, b: signed_gate(op, a, b, Gate),
        )
        return [formula for formula, _ in signed]

    def clauses(self) -> Iterator[list[int]]:
        """Tseitin's clauses for "some output is 1". Input i is the variable i + 2."""

        def literal(wire: Wire) -> int:
            return -(wire // 2 + 1) if wire & 1 else wire // 2 + 1

        yield [literal(TRUE)]
        for g, (op, left, right) in enumerate(self.gates, self.inputs + 2):
            a, b = literal(left), literal(right)
            if op == "and":
                yield from ([-g, a], [-g, b], [g, -a, -b])
            else:
                yield from ([-g, a, b], [-g, -a, -b], [g, -a, b], [g, a, -b])
        yield [literal(wire) for wire in (FALSE, *self.outputs)]

    def point(self, model: frozenset[int]) -> int:
        """The input in a model of the clauses."""
        return sum(1 << i for i in range(self.inputs) if i + 2 in model)


def _transposed(rows: Sequence[int], width: int) -> list[int]:
    """Bit j of row i becomes bit i of row j."""
    text = "".join(f"{row % (1 << width):0{width}b}" for row in reversed(rows))
    return [int(text[j::width] or "0", 2) for j in reversed(range(width))]


class Builder:
    """Makes a circuit gate by gate. Constants are folded, and no gate is made twice.

    >>> make = Builder(2)
    >>> a, b = make.inputs
    >>> half_adder = make.circuit([make.xor(a, b), make.and_(a, b)])
    >>> half_adder.evaluate(range(4))
    [0, 1, 1, 2]
    """

    def __init__(self, inputs: int) -> None:
        self.inputs = list(range(2, 2 * inputs + 2, 2))
        self._wires: dict[tuple[str, Wire, Wire], Wire] = {}
        self._first = 2 * inputs + 2

    def and_(self, a: Wire, b: Wire) -> Wire:
        if a > b:
            a, b = b, a
        if a == FALSE or a ^ b == 1:
            return FALSE
        if a in (TRUE, b):
            return b
        return self._wires.setdefault(("and", a, b), self._first + 2 * len(self._wires))

    def xor(self, a: Wire, b: Wire) -> Wire:
        if a > b:
            a, b = b, a
        if a <= TRUE or a ^ b <= 1:
            return a ^ b
        wire = self._wires.setdefault(("xor", a & ~1, b & ~1), self._first + 2 * len(self._wires))
        return wire ^ (a ^ b) & 1

    def not_(self, a: Wire) -> Wire:
        return a ^ 1

    def or_(self, a: Wire, b: Wire) -> Wire:
        return self.and_(a ^ 1, b ^ 1) ^ 1

    def gate(self, op: str, a: Wire, b: Wire) -> Wire:
        return {"and": self.and_, "or": self.or_, "xor": self.xor}[op](a, b)

    def choose(self, condition: Wire, if_one: Wire, if_zero: Wire) -> Wire:
        if if_one == if_zero:
            return if_one
        return self.or_(self.and_(condition, if_one), self.and_(condition ^ 1, if_zero))

    def all(self, wires: Sequence[Wire]) -> Wire:
        return balanced(self.and_, wires) if wires else TRUE

    def any(self, wires: Sequence[Wire]) -> Wire:
        return self.all([wire ^ 1 for wire in wires]) ^ 1

    def include(self, circuit: Circuit, inputs: Sequence[Wire]) -> list[Wire]:
        """The outputs of a copy of the circuit, on these wires."""
        return circuit.propagate(FALSE, inputs, self.not_, self.gate)

    def circuit(self, outputs: Sequence[Wire]) -> Circuit:
        """The gates that these outputs depend on."""
        first, gates = self._first // 2, list(self._wires)
        used = bytearray(first + len(gates))
        for wire in outputs:
            used[wire >> 1] = True
        for i in reversed(range(len(gates))):
            if used[first + i]:
                used[gates[i][1] >> 1] = used[gates[i][2] >> 1] = True
        renamed = list(range(0, self._first, 2))
        kept: list[tuple[str, Wire, Wire]] = []
        for (op, a, b), keep in zip(gates, used[first:], strict=True):
            renamed.append(self._first + 2 * len(kept))
            if keep:
                kept.append((op, renamed[a >> 1] | a & 1, renamed[b >> 1] | b & 1))
        return Circuit(len(self.inputs), tuple(kept), tuple(renamed[w >> 1] | w & 1 for w in outputs))


def circuit_of(formula: Formula, n: int) -> Circuit:
    make = Builder(n)

    def leaf(leaf: Literal) -> Wire:
        return make.choose(make.inputs[leaf.variable], int(leaf.values[1]), int(leaf.values[0]))

    return make.circuit([fold(formula, leaf, make.gate)])


def balanced(combine: Callable[[T, T], T], items: Sequence[T]) -> T:
    """The items combined in a tree of ⌈lg(number of items)⌉ levels."""
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return combine(balanced(combine, items[:half]), balanced(combine, items[half:]))


def miter(a: Circuit, b: Circuit) -> Circuit:
    """Output i is 1 where the two circuits' outputs i differ."""
    if (a.inputs, len(a.outputs)) != (b.inputs, len(b.outputs)):
        raise ValueError(f"{a} and {b} differ in their inputs or outputs")
    make = Builder(a.inputs)
    return make.circuit(list(map(make.xor, make.include(a, make.inputs), make.include(b, make.inputs))))


def difference(a: Circuit, b: Circuit, deadline: Deadline = NEVER) -> int | None:
    """A point where the circuits differ, or None if they agree on all."""
    differ = miter(a, b)
    few = differ.inputs <= 22 and differ.size << differ.inputs <= _BITS_TO_TRY
    return (satisfy_by_trial if few else satisfy_by_sat)(differ, deadline)


def satisfy_by_sat(circuit: Circuit, deadline: Deadline = NEVER) -> int | None:
    """A point where some output is 1; None if the SAT solver shows that there is none."""
    from colt_verify.solvers import sat

    model = sat.solve(circuit.clauses(), deadline)
    return None if model is None else circuit.point(model)


def satisfy_by_trial(circuit: Circuit, deadline: Deadline = NEVER) -> int | None:
    """The least point where some output is 1. Each pass tries all values of the first inputs together."""
    k = min(circuit.inputs, 16, (_BITS_AT_ONCE // (circuit.size + 1)).bit_length())
    full = (1 << (1 << k)) - 1
    first = [full // ((1 << (1 << j)) + 1) << (1 << j) for j in range(k)]  # bit x of word j is bit j of x
    for rest in range(1 << circuit.inputs - k):
        deadline.check()
        words = first + [full * bit for bit in bits(rest, circuit.inputs - k)]
        if found := reduce(operator.or_, circuit.on_words(words, full), 0):
            return rest << k | next(ones(found))
    return None
