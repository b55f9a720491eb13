"""Claims about formulas and DFAs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from random import Random

from colt_verify.concepts.automata import DFA, WordSample, dfas
from colt_verify.concepts.formulas import OPERATIONS, Formula, Gate, Literal, random_formula, without_xor
from colt_verify.deadline import NEVER
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance
from colt_verify.suite.claim import Claim, Erratum

from . import automata_proofs as proofs
from .arithmetic import multiply_by_table
from .automata import ALPHABET, SHORT_CIRCUIT, STACK, disagreement, pull_back_circuit, stack_dfa, to_dfa, word
from .chain import FORMULA_TO_DFA, FORMULA_TO_SHORT_CIRCUIT_DFA, root_to_dfa
from .circuits import multiplier_tree
from .classes import RootBit
from .drawing import draw_dfa
from .keys import ASSUMPTION, Key, expansion, units
from .lazy import LazyDFA, Repeated
from .programs import pebble, program


def shapes(leaves: int) -> list[Formula]:
    trees: list[list[Formula]] = [[], [Literal(0)]]
    for s in range(2, leaves + 1):
        trees.append([Gate("xor", a, b) for k in range(1, s) for a in trees[k] for b in trees[s - k]])
    return trees[leaves]


def few_values_held(formula: Formula) -> bool:
    return max(len(node.stack) for node in program(formula, pebble)[0]) + 1 <= formula.leaves.bit_length()


def seeded_formulas(leaves: int) -> Iterator[Case]:
    rng = Random(leaves)
    for construction, ops in (STACK, tuple(OPERATIONS)), (SHORT_CIRCUIT, ("and", "or")):
        for n in 2, 5, 20:
            formula = random_formula(rng, leaves, n, ops)
            yield {"formula": formula, "n": n, "dfa": to_dfa(formula, n, construction)}


def least_states(n: int) -> int | str:
    """Of a DFA that reads the middle variable from one block x$."""
    from colt_verify.consistency.dfa import solve_dfa

    points = range(1 << n)
    words, labels = tuple(word(x, n, 1) for x in points), tuple(map(Literal(n // 2), points))
    solution = solve_dfa(WordSample(ALPHABET, words, labels), None, NEVER, certify=False)
    return int(solution.lower)


def hypotheses(n: int) -> Iterator[Case]:
    formula = random_formula(Random(n), n, n)
    target = stack_dfa(formula, n)
    return ({"formula": formula, "n": n, "target": target, "h": h} for h in dfas(ALPHABET, 2))


def errors_agree(formula: Formula, n: int, target: DFA, h: DFA, missing: int = 0) -> bool:
    """The pulled-back hypothesis errs on x exactly if h errs on x's word, so under every distribution."""
    r, points = formula.leaves - missing, range(1 << n)
    pulled_back = pull_back_circuit(h, n, r).evaluate(points)
    return all((pulled_back[x] != formula(x)) == (h(w) != target(w)) for x in points for w in [word(x, n, r)])


FIFTY_FIVE = partial(Key, 5, 11)


def chain_is_right(i: int) -> bool:
    chain, concept, points = root_to_dfa(), RootBit(FIFTY_FIVE(), i), units(55)
    dfa: LazyDFA = chain.concept_map(55, concept)
    return dfa.on_repeated([chain.example_map(55, y) for y in points]) == list(map(concept, points))


@cache
def _readable_dfas() -> list[LazyDFA]:
    circuit = multiplier_tree(FIFTY_FIVE(), multiply_by_table)
    return [LazyDFA(without_xor(formula), circuit.inputs, SHORT_CIRCUIT) for formula in circuit.formulas()]


def chain_reads_right(y: int, i: int) -> bool:
    dfa = _readable_dfas()[i]
    return dfa.read(Repeated(expansion(y, 55), dfa.n, dfa.formula.leaves)) == RootBit(FIFTY_FIVE(), i)(y)


def errors_are_kept(holds: Callable[..., bool]) -> Exhaustive:
    return Exhaustive(
        hypotheses,
        holds,
        sizes=range(1, 5),
        deep=range(5, 9),
        scope="every 2-state hypothesis against a seeded formula, on all x of up to {n} bits",
    )


CLAIMS = [
    Claim(
        "crypto.pebbling",
        "Evaluating the child with more leaves first, a formula of $s$ leaves needs at most "
        r"$\lfloor \lg s \rfloor + 1$ values at once, besides the position in the formula. "
        "Complete trees need that many.",
        Corroborated(
            proofs.pebbling(pebble),
            Exhaustive(
                lambda leaves: ({"formula": shape} for shape in shapes(leaves)),
                few_values_held,
                sizes=range(1, 9),
                deep=range(9, 13),
                scope="every tree of up to {n} leaves",
            ),
        ),
        source="CS228 Lemma 20.7",
        expected="proved",
        near_miss=proofs.pebbling(pebble, larger_first=False),
    ),
    Claim(
        "crypto.formula-to-dfa.as-printed",
        "A formula of $s$ leaves is evaluated by a DFA of $O(s)$ states that reads copies of its input, "
        "whatever the number $n$ of variables.",
        Instance(
            {"s": 1, "n": (1, 3, 5, 7)},
            lambda s, n, states: len(set(states)) == 1,
            measure=lambda s, n: {"states": tuple(map(least_states, n))},
            scope="the least DFA for the middle variable grows with n while s = 1; no constant bounds it, "
            "because finitely many DFAs cannot express all n variables",
        ),
        source="CS228 Lemma 20.8",
        expected="false",
        erratum=Erratum("missing condition", "crypto.formula-to-dfa"),
    ),
    Claim(
        "crypto.formula-to-dfa",
        "For a formula $f$ of $s$ leaves over $n$ variables, the stack DFA accepts $r \\ge s$ copies of $x$, "
        "each followed by a separator, exactly when $f(x) = 1$. Its stacks hold at most "
        r"$\max(1, \lfloor \lg s \rfloor)$ bits, their height depends only on the position, and at most "
        r"$2(n+1)s^{\lg 3} + 2 \le 2(n+1)s^2 + 2$ states are reachable. "
        r"With the gates $\land$ and $\lor$ alone, short-circuiting needs at most $s(n+1) + 1$ states.",
        Corroborated(
            AllOf(
                proofs.stack_construction(STACK.rule, STACK.step),
                proofs.short_circuit_construction(SHORT_CIRCUIT.rule, SHORT_CIRCUIT.step),
            ),
            AllOf(
                FORMULA_TO_DFA.check(),
                FORMULA_TO_SHORT_CIRCUIT_DFA.check(),
                Exhaustive(
                    seeded_formulas,
                    lambda formula, n, dfa: disagreement(formula, dfa, n, formula.leaves) is None,
                    sizes=(8, 32),
                    deep=(100, 300),
                    scope="seeded formulas of up to {n} leaves and 20 variables, on all inputs at once",
                ),
            ),
        ),
        source="CS228 Lemma 20.8",
        expected="proved",
        near_miss=replace(FORMULA_TO_DFA, size_bound=lambda _, s: 4 * s + 2).check(),
        picture=partial(draw_dfa, "(x1 or x2) and not x3"),
    ),
    Claim(
        "crypto.dfa-hard",
        "DFAs cannot be learned from examples alone, whatever the hypotheses. Checked here: the reduction "
        "from formulas keeps every hypothesis's error, and the whole chain from cube roots is right for "
        "$N = 55$.",
        AllOf(
            errors_are_kept(errors_agree),
            Exhaustive(
                lambda n: ({"i": i} for i in range(n)),
                chain_is_right,
                sizes=[6],
                scope="cube root to tree to formula to stack DFA for N = 55, each bit on all 40 units",
            ),
            Exhaustive(
                lambda count: ({"y": y, "i": i} for y in units(55)[-count:] for i in range(6)),
                chain_reads_right,
                sizes=[1],
                deep=[40],
                scope="with tables as multipliers, DFAs read symbol by symbol on {n} of the units",
            ),
        ),
        source="CS228 §17.2, §20.2; Kearns",
        expected="checked",
        assumes=(ASSUMPTION,),
        near_miss=errors_are_kept(partial(errors_agree, missing=1)),
    ),
]
