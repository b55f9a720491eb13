"""The entries of `colt reduce`. Forward, a sample is mapped; backward, a hypothesis is pulled back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from colt_verify.concepts.automata import DFA, WordSample
from colt_verify.concepts.circuits import Circuit, circuit_of, difference
from colt_verify.concepts.formulas import Formula, operations
from colt_verify.concepts.samples import Sample, bits, point, variable_names
from colt_verify.errors import InputError
from colt_verify.formats.aiger import aiger_bytes
from colt_verify.formats.dot import dot_text, read_dot
from colt_verify.reducibility.converter import Converter, Reduced

from .automata import ALPHABET, SHORT_CIRCUIT, STACK, pull_back_circuit, to_dfa, word
from .circuits import beame_cook_hoover, expansion_circuit, multiplier_tree, repeated_squaring
from .inputs import chosen, circuit_in, key_of, named_formula, whole
from .keys import Key, expansion

MAX_LEAVES = 1_000_000  # of a formula that is written out, and so also the most repetitions
MAX_SYMBOLS = 50_000_000  # of a sample of words
MAX_UNFOLDED = 10**10  # gates times depth: each gate counts its leaves, in up to `depth` bits
SECONDS_TO_COMPARE = 60

AIGER = {".aig": partial(aiger_bytes, binary=True), ".aag": partial(aiger_bytes, binary=False)}
DFA_CONSTRUCTIONS = {"short-circuit": SHORT_CIRCUIT, "stack": STACK}
# Each with the most bits of a modulus, at which it has a few million gates.
ROOT_CONSTRUCTIONS: dict[str, tuple[Callable[[Key], Circuit], int]] = {
    "squaring": (repeated_squaring, 64),
    "tree": (multiplier_tree, 64),
    "beame-cook-hoover": (beame_cook_hoover, 24),
}


def _circuit(circuit: Circuit, *notes: str, more: Mapping[str, int] | None = None) -> Reduced:
    sizes = {"inputs": circuit.inputs, "outputs": len(circuit.outputs), "gates": circuit.size}
    return Reduced(circuit, {**(more or {}), **sizes, "depth": circuit.depth}, AIGER, notes)


def _sample(sample: Sample) -> Reduced:
    from colt_verify.formats.tables import csv_text

    return Reduced(sample, {"examples": len(sample), "variables": sample.n}, {".csv": csv_text})


def _read_sample(data: Any, label: str | None, n: int) -> Sample:
    from colt_verify.formats.samples import boolean_sample

    sample = boolean_sample(data, label=label).sample
    if sample.n != n:
        raise InputError(
            f"the sample has {sample.n} variables, but the concept has {n}: give one column each"
        )
    return sample


def _compared(hypothesis: Circuit, concept: Circuit, names: Sequence[str]) -> Reduced:
    from colt_verify.deadline import Deadline, OutOfTime

    try:
        x = difference(hypothesis, concept, Deadline.after(SECONDS_TO_COMPARE))
    except OutOfTime:
        return _circuit(hypothesis, f"not compared with the concept: that takes over {SECONDS_TO_COMPARE} s")
    if x is None:
        return _circuit(hypothesis, "the hypothesis is right on every input", more={"exact": 1})
    where = ", ".join(f"{name}={bit}" for name, bit in zip(names, bits(x, len(names)), strict=True))
    return _circuit(hypothesis, f"the hypothesis errs at {where}", more={"exact": 0})


def _repetitions(formula: Formula, size: int | None) -> int:
    return whole("the size", formula.leaves if size is None else size, formula.leaves, MAX_LEAVES)


def formula_to_dfa(
    source: Any,
    *,
    construction: str | None = None,
    variables: int | str | None = None,
    size: int | None = None,
) -> Reduced:
    """The DFA is the same for every bound `size` on the leaves. By default it short-circuits, if it can."""
    formula, names = named_formula(source, variables)
    r = _repetitions(formula, size)
    name = construction or ("stack" if "xor" in operations(formula) else "short-circuit")
    dfa = to_dfa(formula, len(names), chosen("construction", name, DFA_CONSTRUCTIONS))
    sizes = {"leaves": formula.leaves, "variables": len(names), "states": dfa.size}
    order = " ".join(names if len(names) <= 30 else (*names[:3], "...", names[-1]))
    reads = f"the {name} DFA reads the block '{order} $' {r:,} times or more"
    return Reduced(dfa, {**sizes, "word_length": r * (len(names) + 1)}, {".dot": dot_text}, (reads,))


def sample_to_words(
    source: Any,
    data: Any,
    *,
    variables: int | str | None = None,
    size: int | None = None,
    label: str | None = None,
) -> Reduced:
    from colt_verify.formats.abbadingo import abbadingo_text

    formula, names = named_formula(source, variables)
    n, r = len(names), _repetitions(formula, size)
    sample = _read_sample(data, label, n)
    if set(sample.names) != set(names) and sample.names != variable_names(n):
        raise InputError(
            f"the sample's columns are not the formula's variables: name them {', '.join(names)}"
        )
    if len(sample) * r * (n + 1) > MAX_SYMBOLS:
        raise InputError(f"the words would have more than {MAX_SYMBOLS:,} symbols: use fewer examples")
    columns = [sample.names.index(name) for name in names] if set(sample.names) == set(names) else range(n)
    words = tuple(word(point(x >> j & 1 for j in columns), n, r) for x in sample.points)
    sizes = {"examples": len(sample), "word_length": r * (n + 1)}
    formats = dict.fromkeys((".txt", ".abbadingo"), abbadingo_text)
    return Reduced(WordSample(ALPHABET, words, sample.labels), sizes, formats, ("in a file, $ is written 2",))


def dfa_to_hypothesis(
    source: Any, hypothesis: Any, *, variables: int | str | None = None, size: int | None = None
) -> Reduced:
    formula, names = named_formula(source, variables)
    dfa = hypothesis if isinstance(hypothesis, DFA) else read_dot(hypothesis)
    if "$" not in dfa.alphabet:  # it was learned from a file of words
        dfa = replace(dfa, alphabet=tuple("$" if symbol == "2" else symbol for symbol in dfa.alphabet))
    circuit = pull_back_circuit(dfa, len(names), _repetitions(formula, size))
    return _compared(circuit, circuit_of(formula, len(names)), names)


def _root_construction(key: Key, name: str) -> Callable[[Key], Circuit]:
    build, most = chosen("construction", name, ROOT_CONSTRUCTIONS)
    if key.n > most:
        raise InputError(f"the modulus has {key.n} bits, and {name} is built for at most {most}")
    return build


def root_to_circuit(
    source: Any, *, construction: str = "squaring", bit: int | None = None, seed: int = 0
) -> Reduced:
    key = key_of(source, seed)
    whole("bit", bit or 0, 0, key.n - 1)
    circuit = _root_construction(key, construction)(key)
    circuit = circuit if bit is None else circuit.output(bit)
    return _circuit(circuit, f"N = {key.p}*{key.q}, d = {key.d}", more={"modulus": key.N, "bits": key.n})


def sample_to_expansions(
    source: Any, data: Any, *, construction: str = "squaring", seed: int = 0, label: str | None = None
) -> Reduced:
    key = key_of(source, seed)
    sample = _read_sample(data, label, key.n)
    if _root_construction(key, construction) is repeated_squaring:
        return _sample(sample)
    return _sample(Sample.of(key.n**2, ((expansion(y, key.N), value) for y, value in sample)))


def circuit_to_hypothesis(
    source: Any, hypothesis: Any, *, construction: str = "squaring", seed: int = 0
) -> Reduced:
    key, circuit = key_of(source, seed), circuit_in(hypothesis)
    expanded = _root_construction(key, construction) is not repeated_squaring
    if circuit.inputs != (inputs := key.n**2 if expanded else key.n):
        raise InputError(
            f"the hypothesis has {circuit.inputs} inputs, and the {construction} circuit has {inputs}: "
            "name the construction that it was learned for"
        )
    return _circuit(circuit.after(expansion_circuit(key.N)) if expanded else circuit)


def _one_output(source: Any, bit: int | None) -> Circuit:
    circuit = circuit_in(source)
    if not circuit.outputs:
        raise InputError("the circuit has no output: give one that has")
    if bit is None and len(circuit.outputs) > 1:
        raise InputError(f"the circuit has {len(circuit.outputs)} outputs: choose one, as in --option bit=0")
    return circuit.output(whole("bit", bit or 0, 0, len(circuit.outputs) - 1))


def circuit_to_formula(source: Any, *, bit: int | None = None) -> Reduced:
    circuit = _one_output(source, bit)
    if circuit.size * circuit.depth > MAX_UNFOLDED:
        raise InputError(f"{circuit} is too large to unfold: keep gates times depth below {MAX_UNFOLDED:,}")

    def text(formula: Formula) -> str:
        if formula.leaves > MAX_LEAVES:
            raise InputError(f"the formula has more than {MAX_LEAVES:,} leaves: leave out -o to see its size")
        return formula.show(variable_names(circuit.inputs)) + "\n"

    (formula,) = circuit.formulas()
    sizes = {"variables": circuit.inputs, "gates": circuit.size, "depth": circuit.depth}
    leaves = {"leaves": formula.leaves} if formula.leaves < 10**100 else {}
    return Reduced(
        formula, {**sizes, **leaves, "leaves_log2": (formula.leaves - 1).bit_length()}, {".txt": text}
    )


def same_sample(source: Any, data: Any, *, label: str | None = None) -> Reduced:
    return _sample(_read_sample(data, label, circuit_in(source).inputs))


def formula_to_hypothesis(source: Any, hypothesis: Any, *, bit: int | None = None) -> Reduced:
    concept = _one_output(source, bit)
    formula, names = named_formula(hypothesis, concept.inputs)
    return _compared(circuit_of(formula, concept.inputs), concept, names)


REDUCTIONS = {
    "formula-to-dfa": Converter(
        "A Boolean formula to a DFA that reads copies of its input.",
        formula_to_dfa,
        forward=sample_to_words,
        backward=dfa_to_hypothesis,
    ),
    "cube-root-to-circuit": Converter(
        "A modulus to a circuit of fan-in 2 for its cube roots.",
        root_to_circuit,
        forward=sample_to_expansions,
        backward=circuit_to_hypothesis,
    ),
    "circuit-to-formula": Converter(
        "A circuit in AIGER to the formula that it unfolds to.",
        circuit_to_formula,
        forward=same_sample,
        backward=formula_to_hypothesis,
    ),
}
