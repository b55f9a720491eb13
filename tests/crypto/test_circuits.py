import subprocess
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colt_verify.concepts.circuits import (
    Builder,
    Circuit,
    difference,
    miter,
    satisfy_by_sat,
    satisfy_by_trial,
)
from colt_verify.errors import InputError
from colt_verify.formats.aiger import aiger_bytes, read_aiger
from colt_verify.reductions.crypto import arithmetic
from colt_verify.reductions.crypto.circuits import (
    beame_cook_hoover,
    expansion_circuit,
    multiplier_tree,
    repeated_squaring,
    root_of_expansion,
    specification,
)
from colt_verify.reductions.crypto.inversion import inverter, memorizer, success
from colt_verify.reductions.crypto.keys import Key, expansion, factored, generate_key, keys, units

KEY = Key(5, 11)


@st.composite
def circuits(draw):
    wires = [st.integers(0, 7 + 2 * i) for i in range(draw(st.integers(1, 10)))]
    gates = tuple(draw(st.tuples(st.sampled_from(["and", "xor"]), wire, wire)) for wire in wires)
    return Circuit(3, gates, (6 + 2 * len(gates), draw(wires[-1])))


def gate_by_gate(circuit, x):
    values = [0, *(x >> i & 1 for i in range(circuit.inputs))]
    for op, *wires in circuit.gates:
        a, b = (values[w // 2] ^ w % 2 for w in wires)
        values.append(a * b if op == "and" else (a + b) % 2)
    return sum((values[w // 2] ^ w % 2) << i for i, w in enumerate(circuit.outputs))


@given(circuits())
def test_evaluating_rebuilding_and_unfolding(circuit):
    expected = [gate_by_gate(circuit, x) for x in range(8)]
    assert circuit.evaluate(range(8)) == expected
    for i, formula in enumerate(circuit.formulas()):
        bit = [value >> i & 1 for value in expected]
        assert circuit.output(i).evaluate(range(8)) == list(map(formula, range(8))) == bit
        assert formula.leaves <= 2**circuit.depth


@given(circuits(), circuits())
def test_a_difference_is_found_if_there_is_one(a, b):
    owed = [x for x in range(8) if gate_by_gate(a, x) != gate_by_gate(b, x)] or [None]
    assert satisfy_by_sat(miter(a, b)) in owed
    assert satisfy_by_trial(miter(a, b)) == owed[0]
    assert satisfy_by_sat(miter(a, a)) is None


@pytest.mark.parametrize("x", [0, 0x5A5A5, (1 << 19) - 1])
def test_one_point_among_many_is_found(x):
    make = Builder(19)
    circuit = make.circuit([make.all([wire ^ 1 ^ x >> i & 1 for i, wire in enumerate(make.inputs)])])
    assert satisfy_by_trial(circuit) == satisfy_by_sat(circuit) == x


def test_batches_are_joined_in_order(monkeypatch):
    monkeypatch.setattr("colt_verify.concepts.circuits._BITS_AT_ONCE", 1)
    assert Circuit(8, (), tuple(range(2, 18, 2))).evaluate(range(200)) == list(range(200))


@given(st.lists(st.integers(0, 300), min_size=1, max_size=9), st.integers(1, 70))
def test_sums_and_remainders(weights, m):
    make, points = Builder(len(weights)), range(1 << len(weights))
    terms = list(zip(make.inputs, weights, strict=True))
    sums = [sum(w for i, w in enumerate(weights) if x >> i & 1) for x in points]
    assert make.circuit(arithmetic.total(make, terms)).evaluate(points) == sums
    assert make.circuit(arithmetic.residue(make, terms, m)).evaluate(points) == [s % m for s in sums]
    assert make.circuit(arithmetic.remainder(make, make.inputs, m)).evaluate(points) == [
        x % m for x in points
    ]


def test_a_multiplier_has_quadratic_size_and_logarithmic_depth():
    for n in 8, 16, 32, 64:
        make, N = Builder(2 * n), generate_key(n, Random(n)).N
        circuit = make.circuit(arithmetic.multiply(make, make.inputs[:n], make.inputs[n:], N))
        assert circuit.size <= 16 * n * n and circuit.depth <= 24 * n.bit_length()
        assert circuit(4**n - 1) == (2**n - 1) ** 2 % N


@pytest.mark.parametrize("build", [multiplier_tree, beame_cook_hoover])
def test_well_formedness_on_all_inputs(build):
    key, points = Key(3, 5), range(1 << 16)
    assert build(key).evaluate(points) == [root_of_expansion(key, z) for z in points]


@pytest.mark.parametrize(
    ("build", "n"), [(repeated_squaring, 20), (multiplier_tree, 17), (beame_cook_hoover, 11)]
)
def test_larger_moduli(build, n):
    rng = Random(n)
    key = generate_key(n, rng)
    roots = [0, key.p, key.N - 1, *(rng.randrange(key.N) for _ in range(50))]
    cubes = [key.cube(x) if build is repeated_squaring else expansion(key.cube(x), key.N) for x in roots]
    assert build(key).evaluate(cubes) == roots


def test_a_broken_circuit_is_caught():
    circuit = multiplier_tree(KEY)
    op, a, b = circuit.gates[-1]
    broken = replace(circuit, gates=(*circuit.gates[:-1], (op, a ^ 1, b)))
    z = difference(broken, specification(KEY, expanded=True))
    assert broken(z) != root_of_expansion(KEY, z)


def test_the_expansion_circuit():
    assert expansion_circuit(55).evaluate(range(64)) == [expansion(y, 55) for y in range(64)]


def test_keys_are_the_moduli_on_which_cubing_permutes_the_units():
    def valid(N):
        divisors = [k for k in range(2, N) if N % k == 0]
        semiprime = len(divisors) == 2 and divisors[1] % divisors[0] != 0
        return semiprime and len({x**3 % N for x in units(N)}) == len(units(N))

    assert [key.N for n in range(3, 9) for key in keys(n)] == list(filter(valid, range(256)))


def test_a_2048_bit_key_is_seeded():
    key = generate_key(2048, Random(1))
    assert key == generate_key(2048, Random(1))
    assert (key.n, key.p.bit_length(), key.root(key.cube(3**1000))) == (2048, 1024, 3**1000)


@pytest.mark.parametrize(
    ("N", "cause"),
    [(35, "3 divides 7 - 1"), (25, "different"), (110, "two primes"), (0, "two primes"), (2**200, "give p")],
)
def test_bad_moduli(N, cause):
    with pytest.raises(InputError, match=cause):
        factored(N)


def test_a_learner_inverts_and_a_bad_one_is_never_believed():
    assert success(memorizer, 85, Random(0)) == 1
    invert = inverter(lambda oracle, n, eps, delta: lambda y: True, 55, Random(0))
    assert {invert(y) for y in units(55)} == {None}


@given(circuits(), st.booleans())
def test_aiger_round_trip(tmp_path_factory, circuit, binary):
    path = tmp_path_factory.getbasetemp() / "circuit"
    path.write_bytes(aiger_bytes(circuit, binary=binary))
    assert read_aiger(path).evaluate(range(8)) == circuit.evaluate(range(8))


def test_ascii_aiger_in_any_order(tmp_path):
    (tmp_path / "a.aag").write_bytes(
        b"aag 7 2 0 2 3\r\n2\r\n4\r\n6\r\n12\r\n6 13 15\r\n12 2 4\r\n14 3 5\r\ni0 x\r\nc\r\n"
    )
    assert read_aiger(tmp_path / "a.aag").evaluate(range(4)) == [0, 1, 1, 2]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "begins with"),
        (b"aag 2 1 1 1 0\n2\n4 2\n4\n", "latches"),
        (b"aag 2 1 0 1 1\n2\n4\n4 4 2\n", "cycle"),
        (b"aag 1 1 0 1 0\n2\n6\n", "6 is used"),
        (b"aag 2 1 0 1 1\n2\n2\n2 1 1\n", "own even"),
        (b"aag 2 1 0 1 0\n2\n2\n4 2 2\n", "more lines"),
        (b"aag 2 1 0 1 1\n2\n4\n", "gate 0 needs 3 numbers"),
        (b"aig 3 2 0 1 99999999999\n6\n\x02", "cut short"),
        (b"aig 3 2 0 1 1\n6\n\x00\x00", "6 is used"),
        (b"aig 1 99999999999 0 0 0\n", "inputs"),
    ],
)
def test_bad_aiger(tmp_path, data, cause):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_aiger(tmp_path / "a")


def test_abc_reads_our_circuits_and_we_read_its(tmp_path, program):
    circuits = {
        "ours": repeated_squaring(KEY),
        "table": specification(KEY, False),
        "other": repeated_squaring(Key(3, 17)),
    }
    for name, circuit in circuits.items():
        (tmp_path / f"{name}.aig").write_bytes(aiger_bytes(circuit))
    script = "cec ours.aig table.aig; cec ours.aig other.aig; read ours.aig; balance; write_aiger -s back.aig"
    run = subprocess.run(
        [program("berkeley-abc", "abc"), "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.stdout.index("Networks are equivalent") < run.stdout.index("NOT EQUIVALENT")
    assert read_aiger(tmp_path / "back.aig").evaluate(range(64)) == list(map(KEY.root, range(64)))
