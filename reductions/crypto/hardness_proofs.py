"""From the cube-root assumption to the hardness of learning circuits, formulas and DFAs, for every n."""

from functools import partial

import z3

from colt_verify.concepts.formulas import signed_gate
from colt_verify.suite.bound_check import Bound
from colt_verify.suite.checks import AllOf, Using
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication, Valid

from .automata import SHORT_CIRCUIT
from .automata_proofs import short_circuit_construction
from .root_proofs import learner_inverts, unfolding

ITERATED_PRODUCTS = "iterated products (Beame–Cook–Hoover, Reif–Tate)"


def one_more_block(chosen: int) -> Implication:
    """Block j is y to the power P = 2^j, and the blocks chosen before it multiply to y^low."""
    d, P, high, low = z3.Ints("d P high low")
    after = low + z3.If(high % 2 == chosen, P, 0)
    premises = [P >= 1, high >= 0, d == P * high + low, low >= 0, low < P]
    return premises, z3.And(d == 2 * P * (high / 2) + after, after >= 0, after < 2 * P)


def circuits_are_hard(chosen: int = 1) -> Check:
    return Using(
        ["induction", ITERATED_PRODUCTS],
        "By induction on j, y^d is the product mod N of the blocks of y* where d has a 1. So each bit "
        "is computed from y* by a threshold network of constant depth and by a circuit of depth c·lg n, both "
        "of polynomial size, and by a formula over ∧ and ∨ of n^c leaves. The map y ↦ y* takes polynomial "
        "time and needs only N. So a learner for any of these classes learns the bits with the same error, "
        "and inverts cubing in polynomial time with probability at least 1/2, against the assumption.",
        AllOf(
            Valid(partial(one_more_block, chosen), scope="the exponents of the chosen blocks add up to d"),
            unfolding(signed_gate),
            Bound("2^(c*log2(n)) <= n^c", assume=["n >= 1", "c >= 0"]),
            learner_inverts(),
        ),
    )


def dfas_are_hard() -> Check:
    return Using(
        [],
        "With r = n^c, the map z ↦ (z$)^r takes polynomial time, and those formulas become DFAs of at most "
        "n^c(n² + 1) + 1 states. So a learner for DFAs would learn the formulas with the same error.",
        AllOf(circuits_are_hard(), short_circuit_construction(SHORT_CIRCUIT.rule, SHORT_CIRCUIT.step)),
    )
