"""Formula to DFA, and the circuits for cube roots."""

import shutil
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.measure import colt, table, timed
from colt_verify.concepts.circuits import difference
from colt_verify.concepts.formulas import Gate, random_formula
from colt_verify.concepts.samples import variable_names
from colt_verify.formats.aiger import aiger_bytes
from colt_verify.reductions.crypto.automata import disagreement
from colt_verify.reductions.crypto.circuits import (
    beame_cook_hoover,
    multiplier_tree,
    repeated_squaring,
    specification,
)
from colt_verify.reductions.crypto.commands import formula_to_dfa
from colt_verify.reductions.crypto.keys import generate_key


def clocked(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, **options), time.process_time() - began


def balanced(rng, leaves, op="and"):
    if leaves == 1:
        return random_formula(rng, 1, 20)
    other = "or" if op == "and" else "and"
    return Gate(op, balanced(rng, leaves // 2, other), balanced(rng, leaves - leaves // 2, other))


def conversions(folder):
    rng = Random(0)
    for shape, formula in ("random", random_formula(rng, 1000, 20)), ("balanced", balanced(rng, 1000)):
        (folder / "f.txt").write_text(formula.show(variable_names(20)))
        for construction in "short-circuit", "stack":
            option = f"construction={construction}"
            run = colt("reduce", "formula-to-dfa", "f.txt", "-o", "f.dot", "--option", option, cwd=folder)
            reduced, converting = clocked(formula_to_dfa, formula, construction=construction)
            wrong, comparing = clocked(disagreement, formula, reduced.value, 20, 1000)
            assert wrong is None
            times = (f"{seconds:.2f}" for seconds in (converting, run.cpu_seconds, comparing))
            yield shape, construction, f"{run.json['states']:,}", *times


def squaring(folder):
    for n in 8, 12, 16, 24, 32:
        run = colt("reduce", "cube-root-to-circuit", f"bits={n}", "-o", "root.aig", cwd=folder)
        gates = run.json["gates"]
        yield n, f"{gates:,}", f"{gates / n**3:.1f}", f"{run.json['depth']:,}", f"{run.cpu_seconds:.2f}"


def on_expansions():
    for n in range(6, 17):
        key = generate_key(n, Random(0))
        tree, (shallow, seconds) = multiplier_tree(key), clocked(beame_cook_hoover, key)
        figures = key.N, key.d.bit_count(), tree.size, tree.depth, shallow.size, shallow.depth
        yield n, *(f"{figure:,}" for figure in figures), f"{seconds:.2f}"


def equivalence(folder):
    abc = shutil.which("berkeley-abc")
    for build, n in (repeated_squaring, 10), (multiplier_tree, 8), (beame_cook_hoover, 6):
        key = generate_key(n, Random(0))
        circuit, owed = build(key), specification(key, expanded=build is not repeated_squaring)
        wrong, ours = clocked(difference, circuit, owed)
        assert wrong is None
        (folder / "a.aig").write_bytes(aiger_bytes(circuit))
        (folder / "b.aig").write_bytes(aiger_bytes(owed))
        peer = abc and timed(abc, "-c", "cec a.aig b.aig", limit=30, cwd=folder)
        agreed = peer and "Networks are equivalent" in peer.output
        theirs = (
            (f"{peer.cpu_seconds:.2f}", f"{peer.cpu_seconds / ours:.1f}") if agreed else ("no answer", "")
        )
        yield build.__name__.replace("_", " "), n, circuit.inputs, f"{ours:.2f}", *theirs


def section():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dfas = table(
            ["Shape", "Construction", "States", "Python (s)", "Command (s)", "Equivalence (s)"],
            conversions(folder),
        )
        shallow = table(
            ["n", "N", "Ones in d", "Tree gates", "Tree depth", "BCH gates", "BCH depth", "BCH build (s)"],
            on_expansions(),
        )
        return f"""## Formulas, DFAs and circuits

Times are CPU seconds. Formulas of 1,000 leaves over 20 variables; the target is to convert one in 5 s.
A balanced tree is the stack construction's worst case. The command's time includes starting, parsing and
writing DOT. The last column shows the DFA equivalent to the formula on all 2^20 inputs.

{dfas}

Repeated squaring, by `colt reduce cube-root-to-circuit bits=n -o root.aig`; the target is 10 s at 32 bits.
Gates are ∧ and ⊕ with fan-in 2, and negation is free.

{table(["n", "Gates", "Gates / n³", "Depth", "Command (s)"], squaring(folder))}

The multiplier tree and the Beame–Cook–Hoover circuit (BCH), both with the test that the input is well
formed, for the key of seed 0. The tree multiplies one block for each 1 in d, so its depth follows that count.

{shallow}

Equivalence with a table of the specification on all inputs, beside ABC's `cec` on the exported files.
Up to 22 inputs we evaluate bit-parallel, and beyond we use SAT.

{table(["Circuit", "n", "Inputs", "Ours (s)", "ABC (s)", "ABC / ours"], equivalence(folder))}
"""
