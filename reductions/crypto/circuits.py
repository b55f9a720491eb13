"""Circuits for the cube root y ↦ y^d mod N, with N and d hard-wired. Output i is bit i of the root."""

from collections.abc import Callable
from itertools import count, pairwise
from math import prod
from typing import TypeVar

from colt_verify.concepts.circuits import Builder, Circuit, balanced
from colt_verify.concepts.samples import bits, ones

from .arithmetic import Multiplier, Number, equal, look_up, multiply, padded, remainder, residue, weights
from .keys import Key, expansion, is_prime

T = TypeVar("T")


def square_and_multiply(power: T, y: T, bit: bool, times: Callable[[T, T], T]) -> T:
    """From y^e to y^(2e + bit)."""
    square = times(power, power)
    return times(square, y) if bit else square


def repeated_squaring(key: Key) -> Circuit:
    """From the n bits of y, in O(n³) gates and depth O(n log n)."""
    make = Builder(key.n)
    y = make.inputs
    power = y if key.d > 1 else remainder(make, y, key.N)
    for bit in reversed(bits(key.d, key.d.bit_length() - 1)):
        power = square_and_multiply(power, y, bool(bit), lambda a, b: multiply(make, a, b, key.N))
    return make.circuit(power)


def multiplier_tree(key: Key, multiplier: Multiplier = multiply) -> Circuit:
    """From the n² bits of the expansion y*, in depth O(log² n)."""

    def tree(make: Builder, factors: list[Number]) -> Number:
        root = balanced(lambda a, b: multiplier(make, a, b, key.N), factors)
        return root if len(factors) > 1 else remainder(make, root, key.N)

    return _on_expansion(key, tree, multiplier)


def beame_cook_hoover(key: Key) -> Circuit:
    """From the n² bits of the expansion y*, in depth O(log n).

    The whole product of the blocks is below 2^(n²), so its residues mod a few small primes determine it,
    and mod a small prime a product is a sum of discrete logarithms.
    """
    primes = first_primes(above=1 << key.n**2)
    M = prod(primes)

    def by_residues(make: Builder, factors: list[Number]) -> Number:
        terms = []
        for r in primes:
            terms += weights(_product_mod_prime(make, factors, r), M // r * pow(M // r, -1, r))
        return residue(make, weights(residue(make, terms, M)), key.N)

    return _on_expansion(key, by_residues, multiply)


def first_primes(above: int) -> list[int]:
    """The first primes, as many as make their product exceed `above`."""
    primes: list[int] = []
    candidates = filter(is_prime, count(2))
    while prod(primes) <= above:
        primes.append(next(candidates))
    return primes


def powers_of_generator(r: int) -> list[int]:
    """g^0, ..., g^(r−2) mod the prime r, for its least primitive root g."""
    candidates = ([pow(g, e, r) for e in range(r - 1)] for g in range(1, r))
    return next(powers for powers in candidates if len(set(powers)) == r - 1)


def _product_mod_prime(make: Builder, factors: list[Number], r: int) -> Number:
    powers = powers_of_generator(r)
    logarithms = [0, *(powers.index(value) for value in range(1, r))]
    residues = [remainder(make, factor, r) for factor in factors]
    terms = [term for value in residues for term in weights(look_up(make, value, logarithms))]
    nonzero = make.all([make.any(value) for value in residues])
    return [make.and_(nonzero, wire) for wire in look_up(make, residue(make, terms, r - 1), powers)]


def _on_expansion(key: Key, product: Callable[[Builder, list[Number]], Number], times: Multiplier) -> Circuit:
    """The product of the blocks where d has a 1, if each block is the square of the one before; else 0."""
    n, make = key.n, Builder(key.n**2)
    blocks = [make.inputs[n * j : n * (j + 1)] for j in range(n)]
    well_formed = make.all([equal(make, times(make, a, a, key.N), b) for a, b in pairwise(blocks)])
    root = product(make, [blocks[j] for j in ones(key.d)])
    return make.circuit([make.and_(wire, well_formed) for wire in root])


def expansion_circuit(N: int) -> Circuit:
    """The example map y ↦ y*, which needs only N."""
    make = Builder(N.bit_length())
    blocks = [make.inputs]
    while len(blocks) < len(make.inputs):
        blocks.append(multiply(make, blocks[-1], blocks[-1], N))
    return make.circuit([wire for block in blocks for wire in block])


def root_of_expansion(key: Key, z: int) -> int:
    """The specification on n² bits: bit i of this number is g_{N,i}(z)."""
    y = z % (1 << key.n)
    return key.root(y) if z == expansion(y, key.N) else 0


def specification(key: Key, expanded: bool) -> Circuit:
    """The specification as a table of 2^n rows. It shares no arithmetic with the circuits above."""
    n = key.n
    make = Builder(n * n if expanded else n)
    y = make.inputs[:n]
    root = padded(look_up(make, y, [key.root(value) for value in range(1 << n)]), n)
    if expanded:
        blocks = look_up(make, y, [expansion(value, key.N) for value in range(1 << n)])
        well_formed = equal(make, blocks, make.inputs)
        root = [make.and_(wire, well_formed) for wire in root]
    return make.circuit(root)
