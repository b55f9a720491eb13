"""Combinational circuits in AIGER (fmv.jku.at/aiger): binary .aig, which ABC reads, and ASCII .aag."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from io import BytesIO
from pathlib import Path

from colt_verify.concepts.circuits import FALSE, Builder, Circuit, Wire
from colt_verify.errors import InputError
from colt_verify.formats.files import FilePath, naming

MAX_INPUTS = 100_000


def and_inverter_graph(circuit: Circuit) -> Circuit:
    """The same circuit with three ∧ gates for each ⊕."""
    make = Builder(circuit.inputs)

    def gate(op: str, a: Wire, b: Wire) -> Wire:
        both = make.and_(a, b)
        return both if op == "and" else make.and_(both ^ 1, make.or_(a, b))

    return make.circuit(circuit.propagate(FALSE, make.inputs, make.not_, gate))


def aiger_bytes(circuit: Circuit, *, binary: bool = True) -> bytes:
    graph = and_inverter_graph(circuit)
    n, size = graph.inputs, graph.size
    lines = [f"{'aig' if binary else 'aag'} {n + size} {n} 0 {len(graph.outputs)} {size}"]
    lines += map(str, graph.outputs if binary else (*range(2, 2 * n + 2, 2), *graph.outputs))
    gates = ((2 * i, max(a, b), min(a, b)) for i, (_, a, b) in enumerate(graph.gates, n + 1))
    packed = bytearray()
    for wire, high, low in gates:
        if not binary:
            lines.append(f"{wire} {high} {low}")
            continue
        for gap in (wire - high, high - low):  # seven bits to a byte, the lowest first
            while gap >= 128:
                packed.append(gap & 127 | 128)
                gap >>= 7
            packed.append(gap)
    return "\n".join([*lines, ""]).encode() + packed


def read_aiger(path: FilePath) -> Circuit:
    with naming(path, "read"):
        data = Path(path).read_bytes()
    try:
        return _parse(BytesIO(data.removeprefix(b"\xef\xbb\xbf").lstrip()))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(file: BytesIO) -> Circuit:
    kind = file.read(3).lower()
    if kind not in (b"aig", b"aag"):
        raise InputError("an AIGER file begins with 'aig' or 'aag'")
    _, n, latches, outputs, size, *properties = _numbers(file, "the header", 5, 9)
    if latches or any(properties):
        raise InputError("the circuit has latches or properties: give a combinational one, with outputs")
    if not 0 < n <= MAX_INPUTS:
        raise InputError(f"the circuit has {n:,} inputs: give one with 1 to {MAX_INPUTS:,}")
    make = Builder(n)
    inputs = make.inputs if kind == b"aig" else [_numbers(file, f"input {i}")[0] for i in range(n)]
    results = [_numbers(file, f"output {i}")[0] for i in range(outputs)]
    gates = list(
        _packed(file, n, size) if kind == b"aig" else (_numbers(file, f"gate {i}", 3, 3) for i in range(size))
    )
    if file.read().lstrip()[:1].isdigit():
        raise InputError(f"the header announces {size:,} gates, but more lines follow: correct it")
    defined = [*inputs, *(gate[0] for gate in gates)]
    if len({0, *defined}) <= len(defined) or any(wire & 1 for wire in defined):
        raise InputError("each input and gate needs its own even, positive number")
    wires = dict(zip([0, *inputs], [FALSE, *make.inputs], strict=True))

    def wire(literal: int) -> Wire:
        if literal & ~1 not in wires:
            raise InputError(f"{literal} is used, but is neither an input nor a gate")
        return wires[literal & ~1] ^ literal & 1

    for g, a, b in gates if kind == b"aig" else _in_order(gates):
        wires[g] = make.and_(wire(a), wire(b))
    return make.circuit(list(map(wire, results)))


def _numbers(file: BytesIO, what: str, least: int = 1, most: int = 1) -> list[int]:
    fields = next(filter(None, map(bytes.split, file)), [])
    if not (least <= len(fields) <= most and all(f.isdigit() and len(f) < 19 for f in fields)):
        found = repr(b" ".join(fields)[:40].decode(errors="replace")) if fields else "the end of the file"
        raise InputError(f"{what} needs {least} number{'s' * (least > 1)}, but there is {found}")
    return list(map(int, fields))


def _packed(file: BytesIO, n: int, size: int) -> Iterator[list[int]]:
    def gap() -> int:
        value = 0
        for shift in range(0, 63, 7):
            if not (byte := file.read(1)):
                break
            value |= (byte[0] & 127) << shift
            if byte[0] < 128:
                return value
        raise InputError("the gates are cut short or damaged: write the file again")

    for wire in range(2 * n + 2, 2 * (n + size) + 2, 2):
        high = wire - gap()
        yield [wire, high, high - gap()]


def _in_order(gates: list[list[int]]) -> list[list[int]]:
    named = {gate[0]: gate for gate in gates}
    try:
        order = list(TopologicalSorter({g: (a & ~1, b & ~1) for g, a, b in gates}).static_order())
    except CycleError as error:
        raise InputError(f"gate {error.args[1][0]} depends on itself: a circuit has no cycle") from None
    return [named[g] for g in order if g in named]
