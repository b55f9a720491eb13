"""Formula to DFA: the automaton reads x once for each leaf, in the word (x$)^r.

Its state is (node, p, waiting): a node of the branching program, the number of bits read in this block, and
whether the block's bit has been used. A transition is written once, with `where(condition, a, b)`, and runs
on plain values, on arrays of all states at once, and on Z3's terms.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from colt_verify.concepts.automata import DFA, Word
from colt_verify.concepts.circuits import FALSE, TRUE, Builder, Circuit, Wire, circuit_of, difference
from colt_verify.concepts.formulas import Formula, width
from colt_verify.concepts.samples import Hypothesis, bits
from colt_verify.deadline import NEVER, Deadline
from colt_verify.errors import InputError

from .programs import Rule, pebble, program, program_size, short_circuit

ALPHABET = ("0", "1", "$")
MAX_STATES = 20_000_000

State = tuple[Any, Any, Any]
Where = Callable[[Any, Any, Any], Any]


@dataclass(frozen=True, slots=True)
class Reading:
    """What a transition knows of the state's node and of the symbol read."""

    n: Any
    dollar: Any  # the symbol is $
    variable: Any  # of the node's leaf, from 0
    successor: Any  # of the node, on this symbol
    decided: Any  # the node is an answer
    decides: Any  # the successor is an answer
    reject: Any  # the node that answers no


Step = Callable[[State, Reading, Where], State]


def _choose(where: Where, *cases: tuple[Any, State], otherwise: State) -> State:
    """The state of the first case whose condition holds."""
    node, p, waiting = otherwise
    for condition, (a, b, c) in reversed(cases):
        node, p, waiting = where(condition, a, node), where(condition, b, p), where(condition, c, waiting)
    return node, p, waiting


def counting_step(state: State, at: Reading, where: Where) -> State:
    """Count every bit, and reject a block whose length is not n."""
    node, p, waiting = state
    looking = waiting ^ True
    return _choose(
        where,
        (looking & at.decided, state),
        (at.dollar ^ (p == at.n), (at.reject, 0, False)),
        (at.dollar, (node, 0, False)),
        (looking & (p == at.variable), (at.successor, p + 1, True)),
        otherwise=(node, p + 1, waiting),
    )


def waiting_step(state: State, at: Reading, where: Where) -> State:
    """Count up to the variable; then give the answer at once, or wait for $ without counting."""
    node, p, waiting = state
    return _choose(
        where,
        (waiting, (node, 0, at.dollar ^ True)),
        (at.decided, state),
        (at.dollar, (at.reject, 0, False)),
        (p == at.variable, (at.successor, 0, at.decides ^ True)),
        otherwise=(node, p + 1, False),
    )


@dataclass(frozen=True)
class Construction:
    rule: Rule
    step: Step


STACK = Construction(pebble, counting_step)
SHORT_CIRCUIT = Construction(short_circuit, waiting_step)


def stack_dfa(formula: Formula, n: int) -> DFA:
    """At most 2(n+1)s^(lg 3) + 2 states, for s leaves and any binary gates."""
    return to_dfa(formula, n, STACK)


def short_circuit_dfa(formula: Formula, n: int) -> DFA:
    """At most s(n+1) + 1 states, for s leaves and the gates ∧ and ∨."""
    return to_dfa(formula, n, SHORT_CIRCUIT)


def to_dfa(formula: Formula, n: int, construction: Construction) -> DFA:
    """The table of the reachable states."""
    import numpy as np

    if width(formula) > n:
        raise InputError(f"the formula uses x{width(formula)}, but n is {n}: raise n")
    if (most := (n + 1) * program_size(formula, construction.rule)) > MAX_STATES:
        raise InputError(
            f"the DFA may need {most:,} states, and the limit is {MAX_STATES:,}: "
            "use a smaller formula" + ", or the short-circuit construction" * (construction is STACK)
        )
    rows = np.array([(0, 0, 0), (0, 1, 1), *program(formula, construction.rule)[1]], np.int32)
    shape = len(rows), n + 1, 2
    node, p, waiting = np.indices(shape, np.int32, sparse=True)

    def number(state: State) -> Any:
        return (state[0] * (n + 1) + state[1]) * 2 + state[2]

    table = np.empty((*shape, len(ALPHABET)), np.int32)
    for i, symbol in enumerate(ALPHABET):
        successor = rows[node, 1 + (symbol == "1")]
        at = Reading(n, symbol == "$", rows[node, 0], successor, node < 2, successor < 2, 0)
        table[..., i] = number(construction.step((node, p, waiting == 1), at, np.where))
    moves = table.reshape(-1, len(ALPHABET))
    # Blocks may differ, so the DFA reaches every node of the program, and the search starts from them all.
    reached, fresh = np.zeros(len(moves), bool), number((np.arange(2, len(rows)), 0, False))
    while len(fresh):
        reached[fresh] = True
        fresh = np.unique(moves[fresh][~reached[moves[fresh]]])
    order = np.roll(np.flatnonzero(reached), -reached[: number((2, 0, False))].sum())
    rank = np.empty(len(moves), np.int32)
    rank[order] = np.arange(len(order))
    delta = tuple(zip(*rank[moves[order]].T.tolist(), strict=True))
    return DFA(ALPHABET, delta, frozenset(np.flatnonzero(order == number((1, 0, False))).tolist()))


def block(x: int, n: int) -> Word:
    return (*map(str, bits(x, n)), "$")


def word(x: int, n: int, r: int) -> Word:
    """The example map x ↦ (x$)^r, where r is any bound on the number of leaves.

    >>> "".join(word(0b011, 3, 2))
    '110$110$'
    """
    return block(x, n) * r


def pull_back(h: Callable[[Iterable[str]], bool], n: int, r: int) -> Hypothesis:
    """A hypothesis on words, as a hypothesis on points with the same error."""
    return lambda x: h(word(x, n, r))


def pull_back_circuit(dfa: DFA, n: int, r: int) -> Circuit:
    """The pull-back of any DFA, as a circuit: its run on (x$)^r, for all x at once."""
    if missing := [symbol for symbol in ALPHABET if symbol not in dfa.alphabet]:
        raise InputError(f"the DFA does not read {missing[0]!r}: its alphabet must hold 0, 1 and $")
    zero, one, dollar = (dfa.column[symbol] for symbol in ALPHABET)
    make, work = Builder(n), 0

    def spend(steps: int) -> None:
        nonlocal work
        if (work := work + steps) > MAX_STATES:
            raise InputError(f"the DFA's runs take more than {MAX_STATES:,} steps: use a smaller one")

    @cache
    def after_block(start: int) -> list[tuple[int, Wire]]:
        """Each state that x$ can lead to, with the condition on x."""
        reached = {start: TRUE}
        for bit in make.inputs:
            spend(len(reached))
            before, reached = reached, {}
            for q, there in before.items():
                a, b = dfa.delta[q][zero], dfa.delta[q][one]
                for target, way in ((a, TRUE),) if a == b else ((a, bit ^ 1), (b, bit)):
                    reached[target] = make.or_(reached.get(target, FALSE), make.and_(there, way))
        return [(dfa.delta[q][dollar], there) for q, there in reached.items()]

    layers = [{0}]
    for _ in range(r):
        spend(sum(len(after_block(q)) for q in layers[-1]))
        layers.append({target for q in layers[-1] for target, _ in after_block(q)})
    accepts = {q: int(q in dfa.accepting) for q in layers.pop()}
    for layer in reversed(layers):
        accepts = {q: make.any([make.and_(way, accepts[to]) for to, way in after_block(q)]) for q in layer}
    return make.circuit([accepts[0]])


def disagreement(formula: Formula, dfa: DFA, n: int, r: int, deadline: Deadline = NEVER) -> int | None:
    """An x where the DFA's answer on (x$)^r is not the formula's. All 2^n inputs are covered at once."""
    return difference(circuit_of(formula, n), pull_back_circuit(dfa, n, r), deadline)
