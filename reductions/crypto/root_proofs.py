"""Proof steps about cube roots and their circuits, for every modulus."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import z3

from colt_verify.concepts.formulas import OPERATIONS
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import AllOf, Using
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication, Valid

from .keys import units

FERMAT, REMAINDERS = "Fermat's little theorem", "the Chinese remainder theorem"
FAST_ARITHMETIC = "fast binary arithmetic (Ofman, Wallace)"


def exponent_inverts() -> Implication:
    phi, d = z3.Ints("phi d")
    exists = z3.Or((1 + phi) % 3 == 0, (1 + 2 * phi) % 3 == 0)
    k, p, q = z3.Ints("k p q")
    t = k * (q - 1)
    splits = z3.And(t >= 0, 3 * d == 1 + t * (p - 1))
    inverse = z3.And(phi == (p - 1) * (q - 1), k >= 0, 3 * d == 1 + k * phi)
    return [p >= 2, q >= 2, phi % 3 != 0], z3.And(exists, z3.Implies(inverse, splits))


def one_more_period() -> Implication:
    """With A = y^(1 + t(p−1)) and B = y^(p−1): if p divides A − y and yB − y, then it divides AB − y."""
    A, B, y, p, i, j = z3.Ints("A B y p i j")
    return [A - y == p * i, y * B - y == p * j], A * B - y == p * (i * B + j)


def few_cubes(N: int, count: int, cubes: int) -> Implication:
    powers = [z3.IntVal(x) * x * x % N for x in units(N)]
    is_cube = [z3.Or(*(power == y for power in powers)) for y in units(N)]
    return [], z3.And(z3.IntVal(len(is_cube)) == count, z3.Sum([z3.If(c, 1, 0) for c in is_cube]) == cubes)


def cubing_permutes() -> Check:
    return Using(
        [FERMAT, REMAINDERS, "induction"],
        "By induction on t, y^(1 + t(p−1)) ≡ y mod p for every y, so y^(3d) ≡ y mod p; likewise mod q, and "
        "so mod N. Thus cubing and y ↦ y^d undo each other on all residues, and powers of units are units.",
        AllOf(
            Valid(exponent_inverts, scope="d exists, and 3d = 1 + t(p−1) for some t ≥ 0"),
            Valid(one_more_period, scope="y^(1 + t(p−1)) ≡ y mod p passes from t to t + 1"),
        ),
    )


def all_bits_right(share: int) -> Implication:
    """A bit is wrong if its learner fails, or else with probability at most ε."""
    n, tolerance, fails, errs = z3.Reals("n tolerance fails errs")
    within = [z3.And(chance >= 0, chance <= tolerance) for chance in (fails, errs)]
    return [n >= 1, share * n * tolerance == 1, *within], 2 * n * (fails + (1 - fails) * errs) <= 1


def learner_inverts(share: int = 4) -> Check:
    return Using(
        ["the union bound", "the law of total expectation"],
        "A permutation carries a uniform unit x to a uniform unit y = x³, whose root y^d is x. A fresh y is "
        "distributed like the examples, so with probability at least 1/2 all n predicted bits are right. "
        "As cubing is injective, a guess below N whose cube is y is the root.",
        AllOf(
            cubing_permutes(),
            Valid(
                partial(all_bits_right, share),
                scope=f"n bits with ε = δ = 1/({share}n) fail half the time at most",
            ),
        ),
    )


def exponent_doubles(step: Callable[..., Expr]) -> Implication:
    """On exponents, a product is a sum: the round that reads the last bit of e turns ⌊e/2⌋ into e."""
    e, goals = z3.Int("e"), []
    for bit in (False, True):
        products: list[Expr] = []

        def times(a: Expr, b: Expr, products: list[Expr] = products) -> Expr:
            products.append(a == b)
            return a + b

        result = step(e / 2, z3.IntVal(1), bit, times)
        goals.append(z3.Implies(e % 2 == int(bit), z3.And(result == e, products[0], len(products) <= 2)))
    return [e >= 2], z3.And(*goals)


def quotient_is_close(slack: int) -> Implication:
    """Barrett's quotient q = ⌊xμ/W⌋ with μ = ⌊W/N⌋. Only the floors' inequalities are used."""
    x, N, W, mu, q = z3.Reals("x N W mu q")
    floors = [mu * N <= W, (mu + 1) * N > W, q * W <= x * mu, x * mu < (q + 1) * W]
    return [N >= 1, x >= 0, x < W, *floors], z3.And(x - q * N >= 0, x - q * N < slack * N)


def blocks_add_up() -> Implication:
    n, blocks, cost = z3.Reals("n blocks cost")
    return [n >= 1, blocks >= 0, blocks <= 2 * (n - 1), cost >= 0], blocks * cost <= 2 * n * cost


def root_circuit(step: Callable[..., Expr], slack: int = 2) -> Check:
    return Using(
        ["induction", FAST_ARITHMETIC],
        "By induction on the bits of d < 2^n, at most n − 1 rounds, each a squaring and perhaps a product, "
        "turn y into y^d. A product mod N takes three multiplications and two subtractions of O(n) bits, and "
        "a choice between two numbers: O(n²) gates in depth O(log n). The 2(n−1) blocks follow each other.",
        AllOf(
            Valid(partial(exponent_doubles, step), scope="for every exponent, a round appends one bit to it"),
            Valid(
                partial(quotient_is_close, slack), scope="for every N, Barrett's quotient is at most 1 short"
            ),
            Valid(blocks_add_up, scope="size and depth are at most 2n times those of a block"),
        ),
    )


def unfolding_step(signed_gate: Callable[..., Any], growth: int) -> Implication:
    """A formula is known by its value and its leaves. Each input comes with its negation."""
    most = z3.Int("leaves_at_depth_D")

    def gate(op: str, a: tuple[Expr, Expr], b: tuple[Expr, Expr]) -> tuple[Expr, Expr]:
        return OPERATIONS[op](a[0], b[0]), a[1] + b[1]

    a, b = (((v, z3.Int(f"s_{v}")), (z3.Not(v), z3.Int(f"s_not_{v}"))) for v in z3.Bools("a b"))
    goals = []
    for op, operation in OPERATIONS.items():
        (value, s), (negation, t) = signed_gate(op, a, b, gate)
        right = z3.And(value == operation(a[0][0], b[0][0]), operator.ne(negation, value))
        goals.append(z3.And(right, s <= growth * most, t <= growth * most))
    return [z3.And(leaves >= 1, leaves <= most) for _, leaves in (*a, *b)], z3.And(*goals)


def unfolding(signed_gate: Callable[..., Any], growth: int = 2) -> Check:
    return Using(
        ["induction"],
        "An input, a constant and their negations are leaves, and negating a wire swaps its two formulas. Up "
        "to negations, a gate that depends on both inputs is ∧ or ⊕. By induction on the depth D, each wire "
        "and its negation have formulas of at most 2^D leaves.",
        Valid(
            partial(unfolding_step, signed_gate, growth),
            scope="for every gate, unfolding keeps the value and at most doubles the leaves",
        ),
    )
