"""Induction steps for formula to DFA, for every n and every formula. Each runs the construction's own
rule or transition on Z3's terms.
"""

from collections.abc import Sequence
from functools import partial
from itertools import product

import z3

from colt_verify.concepts.formulas import OPERATIONS
from colt_verify.solvers.smt import Expr
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Using
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication, Valid

from .automata import Reading, State, Step
from .programs import BITS, Operation, Rule


def _symbols() -> tuple[Expr, Expr, Expr, Expr, Expr]:
    """A branching program of any size over any number n of variables. Node 0 rejects."""
    node, truth = z3.IntSort(), z3.BoolSort()
    return (
        z3.Int("n"),
        z3.Function("variable", node, z3.IntSort()),
        z3.Function("successor", node, truth, node),
        z3.Function("decided", node, truth),
        z3.IntVal(0),
    )


def _next(step: Step, state: State, dollar: Expr, bit: Expr) -> State:
    n, variable, successor, decided, reject = _symbols()
    node, to = state[0], successor(state[0], bit)
    return step(state, Reading(n, dollar, variable(node), to, decided(node), decided(to), reject), z3.If)


def _same(a: State, b: State) -> Expr:
    return z3.And(*(x == y for x, y in zip(a, b, strict=True)))


def _within_block(counts: bool, u: Expr, bit: Expr, k: Expr) -> State:
    """The state after k bits of a block that began at the node u, whose variable has this bit."""
    _, variable, successor, decided, _ = _symbols()
    read, to = k > variable(u), successor(u, bit)
    if counts:
        return z3.If(read, to, u), k, read
    return z3.If(read, to, u), z3.If(read, 0, k), z3.And(read, z3.Not(decided(to)))


def block_is_one_move(step: Step, counts: bool) -> Implication:
    n, variable, successor, decided, _ = _symbols()
    u, answer, k = z3.Ints("u answer k")
    x, dollar, bit = z3.Function("x", z3.IntSort(), z3.BoolSort()), z3.Bool("dollar"), z3.Bool("bit")
    after = partial(_within_block, counts, u, x(variable(u)))
    no, yes = z3.BoolVal(False), z3.BoolVal(True)
    sink = answer, z3.IntVal(0), no
    return [variable(u) >= 0, variable(u) < n, z3.Not(decided(u)), decided(answer), k >= 0, k < n], z3.And(
        _same(after(z3.IntVal(0)), (u, 0, no)),
        _same(_next(step, after(k), no, x(k)), after(k + 1)),
        _same(_next(step, after(n), yes, bit), (successor(u, x(variable(u))), 0, no)),
        _same(_next(step, sink, dollar, bit), sink),
    )


def no_other_state(step: Step, counts: bool) -> Implication:
    """On any symbol, a state within a block leads to another such state, or to the start of a block."""
    n, variable, successor, decided, reject = _symbols()
    (u, k), (dollar, bit, used) = z3.Ints("u k"), z3.Bools("dollar bit used")
    state = _next(step, _within_block(counts, u, used, k), dollar, bit)
    within = [
        z3.And(j <= n, _same(state, _within_block(counts, u, b, j))) for j in (k, k + 1) for b in (used, bit)
    ]
    starts = [_same(state, (node, 0, False)) for node in (reject, successor(u, used))]
    premises = [variable(u) >= 0, variable(u) < n, z3.Not(decided(u)), k >= 0, k <= n]
    return premises, z3.Or(*within, *starts)


def every_gate() -> list[Operation]:
    return [partial(_by_table, table) for table in product(BITS, repeat=4)]


def _by_table(table: Sequence[bool], a: bool, b: bool) -> bool:
    return table[2 * a + b]


def rule_computes_gate(rule: Rule, gates: Sequence[Operation]) -> Implication:
    """A node is known by its answer on x, and by a bound on the moves that it takes to give it."""
    (a, b), (s, t) = z3.Bools("a b"), z3.Ints("s t")
    exits = (z3.Bool("answer0"), z3.Int("moves0")), (z3.Bool("answer1"), z3.Int("moves1"))

    def node(value: Expr, leaves: Expr, _: object, exits: Sequence[tuple[Expr, Expr]]) -> tuple[Expr, Expr]:
        (answer0, moves0), (answer1, moves1) = exits
        return z3.If(value, answer1, answer0), leaves + z3.If(value, moves1, moves0)

    goals = []
    for op in gates:
        value = z3.Or(False, *(z3.And(a == u, b == v) for u in BITS for v in BITS if op(u, v)))
        answer, moves = rule(op, partial(node, a, s), partial(node, b, t), exits)
        owed, allowed = node(value, s + t, (), exits)
        goals += [answer == owed, moves <= allowed]
    return [s >= 1, t >= 1], z3.And(*goals)


def _stored(rule: Rule, op: Operation) -> tuple[list[int], list[int]]:
    """For each child, how many values the rule stores in each copy that it makes of that child."""
    first: list[int] = []
    second: list[int] = []
    rule(op, lambda stored, _: first.append(len(stored)), lambda stored, _: second.append(len(stored)), BITS)
    return first, second


def copies(rule: Rule, gates: Sequence[Operation], of_second: int) -> Implication:
    a, b = z3.Ints("nodes_of_first nodes_of_second")
    made = (_stored(rule, op) for op in gates)
    return [a >= 1, b >= 1], z3.And(*(len(i) * a + len(j) * b <= a + of_second * b for i, j in made))


def stack_is_low(rule: Rule, larger_first: bool = True) -> Implication:
    """A child of s leaves stores at most h values, where a = 2^h ≤ s; and all its copies store as many."""
    s, t, a, b = z3.Ints("s t a b")
    goals = []
    for op in every_gate():
        for power, heights in zip((a, b), _stored(rule, op), strict=True):
            goals += [z3.And(2**h * power <= s + t, z3.IntVal(h) == heights[0]) for h in heights]
    return [a >= 1, a <= s, b >= 1, b <= t, t <= s if larger_first else s <= t], z3.And(*goals)


def complete_tree_is_high(rule: Rule) -> Implication:
    h = z3.Int("h")
    made = (_stored(rule, op) for op in every_gate())
    return [h >= 0], z3.And(*(z3.Or(*(h + more == h + 1 for more in i + j)) for i, j in made))


def states_per_node(counts: bool) -> Implication:
    """A node that reads x_(v+1) has v + 1 states before the bit; after it, 2(n − v) if the DFA counts on."""
    n, v, s, nodes = z3.Ints("n v s nodes")
    bound = (v + 1) + 2 * (n - v) <= 2 * (n + 1) if counts else nodes * n + (nodes - 1) + 2 <= s * (n + 1) + 1
    return [v >= 0, v < n, nodes >= 1, nodes <= s], bound


def low_stack(rule: Rule, larger_first: bool = True) -> Check:
    return Using(
        ["induction"],
        "A leaf stores nothing. So by induction on the formula, with the larger child first, a leaf is "
        "reached with h values stored, where 2^h ≤ s, and h depends only on the leaf.",
        Valid(
            partial(stack_is_low, rule, larger_first),
            scope="for every gate, 2^(values stored) ≤ leaves passes from the children to the gate",
        ),
    )


def pebbling(rule: Rule, larger_first: bool = True) -> Check:
    return Using(
        ["induction"],
        "With the leaf's own value, h + 1 ≤ ⌊lg s⌋ + 1 values are held. In a complete tree, h = lg s.",
        AllOf(
            low_stack(rule, larger_first),
            Valid(partial(complete_tree_is_high, rule), scope="two children of equal height store one more"),
        ),
    )


def _simulation(name: str, rule: Rule, step: Step, gates: Sequence[Operation], counts: bool) -> Check:
    return Using(
        ["induction"],
        f"The {name} DFA: by induction on the bits, each block x$ makes one move of the branching program. "
        "A leaf takes one move to the exit of its value, so by induction on the formula the program answers "
        "f(x) within s moves, and the answer absorbs the other r − s blocks. By induction on the word, every "
        "reachable state is one of the two answers or lies within the block of a node.",
        AllOf(
            Valid(
                partial(block_is_one_move, step, counts),
                scope=f"{name} DFA: for every n, a block makes one move",
            ),
            Valid(partial(rule_computes_gate, rule, gates), scope="a gate is right if its children are"),
            Valid(partial(no_other_state, step, counts), scope="no word reaches any other state"),
            Valid(partial(states_per_node, counts), scope="the count of states from the count of nodes"),
        ),
    )


def stack_construction(rule: Rule, step: Step) -> Check:
    return Using(
        ["induction"],
        "So a formula of s leaves has at most s^(lg 3) nodes, each with at most 2(n+1) states. After a leaf "
        "the stack is that of the next leaf, or the one value of the formula.",
        AllOf(
            _simulation("stack", rule, step, every_gate(), counts=True),
            low_stack(rule),
            Valid(partial(copies, rule, every_gate(), 2), scope="the smaller child is copied twice"),
            Using(
                [],
                "With u = a/b for children of a ≥ b leaves, a^(lg 3) + 2b^(lg 3) ≤ (a+b)^(lg 3).",
                Bound("u^log2(3) + 2 <= (u+1)^log2(3)", assume=["u >= 1"]),
            ),
            Bound("s^log2(3) <= s^2", assume=["s >= 1"]),
        ),
    )


def short_circuit_construction(rule: Rule, step: Step) -> Check:
    gates = [OPERATIONS["and"], OPERATIONS["or"]]
    return Using(
        ["induction"],
        "So the short-circuit program has at most s nodes. Each has at most n states that count, and each "
        "but the first has one that waits for it.",
        AllOf(
            _simulation("short-circuit", rule, step, gates, counts=False),
            Valid(partial(copies, rule, gates, 1), scope="short-circuiting copies no child"),
        ),
    )
