"""Moduli N = pq on which cubing is a permutation, and the trapdoor that inverts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import gcd
from random import Random

from colt_verify.errors import InputError

ASSUMPTION = "the cube-root assumption"
MAX_KEY_BITS = 4096
MAX_FACTORED_BITS = 100


def is_prime(p: int) -> bool:
    """Exact below 2^64; above, a test that no known composite passes."""
    from flint import fmpz

    return p > 1 and bool(fmpz(p).is_probable_prime())


@dataclass(frozen=True)
class Key:
    """Distinct primes p and q such that 3 does not divide φ = (p−1)(q−1).

    >>> key = Key(5, 11)
    >>> key.N, key.n, key.d, key.root(key.cube(7))
    (55, 6, 27, 7)
    """

    p: int
    q: int

    def __post_init__(self) -> None:
        for factor in (self.p, self.q):
            if not is_prime(factor):
                raise InputError(f"{factor} is not prime: a modulus is the product of two primes")
            if factor % 3 == 1:
                raise InputError(
                    f"3 divides {factor} - 1, so cubing is no permutation: "
                    "use primes that leave remainder 2 on division by 3, such as 5 and 11"
                )
        if self.p == self.q:
            raise InputError(f"both factors are {self.p}: use two different primes")

    @property
    def N(self) -> int:
        return self.p * self.q

    @property
    def n(self) -> int:
        return self.N.bit_length()

    @property
    def phi(self) -> int:
        return (self.p - 1) * (self.q - 1)

    @property
    def d(self) -> int:
        return pow(3, -1, self.phi)

    def cube(self, x: int) -> int:
        return pow(x, 3, self.N)

    def root(self, y: int) -> int:
        return pow(y, self.d, self.N)


def factored(N: int) -> Key:
    """The key of a modulus that is small enough to factor."""
    from flint import fmpz

    if N.bit_length() > MAX_FACTORED_BITS:
        raise InputError(
            f"a modulus of more than {MAX_FACTORED_BITS} bits is not factored here: give p and q"
        )
    primes = sorted(int(p) for p, power in fmpz(N).factor() for _ in range(power)) if N > 1 else []
    if len(primes) != 2:
        raise InputError(f"{N} is not a product of two primes: give a modulus such as 55")
    return Key(*primes)


def generate_key(bits: int, rng: Random) -> Key:
    """A random key whose modulus has exactly `bits` bits. It is reproducible, so it keeps no secret."""
    if not 3 <= bits <= MAX_KEY_BITS:
        raise InputError(f"a modulus of {bits} bits was asked for: choose from 3 to {MAX_KEY_BITS}")
    if bits < 12:  # there may be no two primes of half the length, so take the closest lengths
        found = list(keys(bits))
        longest = max(key.p.bit_length() for key in found)
        return rng.choice([key for key in found if key.p.bit_length() == longest])
    while True:
        p, q = _prime(bits // 2, rng), _prime(bits - bits // 2, rng)
        if p != q and (p * q).bit_length() == bits:
            return Key(min(p, q), max(p, q))


def _prime(bits: int, rng: Random) -> int:
    while True:
        p = rng.getrandbits(bits) | 1 << (bits - 1) | 1
        if p % 3 == 2 and is_prime(p):
            return p


def keys(bits: int) -> Iterator[Key]:
    """Every key with p < q whose modulus has exactly `bits` bits, in order of the modulus.

    >>> [key.N for key in keys(6)]
    [33, 34, 46, 51, 55, 58]
    """
    primes = [p for p in range(1 << bits - 1) if p % 3 != 1 and is_prime(p)]
    pairs = [(p, q) for p in primes if p * p < 1 << bits for q in primes if p < q]
    return (Key(p, q) for _, p, q in sorted((p * q, p, q) for p, q in pairs if (p * q).bit_length() == bits))


def units(N: int) -> list[int]:
    return [x for x in range(N) if gcd(x, N) == 1]


def random_unit(N: int, rng: Random) -> int:
    while gcd(x := rng.randrange(N), N) != 1:
        pass
    return x


def expansion(y: int, N: int) -> int:
    """y* as a point of n² bits: block j is y^(2^j) mod N, least significant bit first. It needs only N."""
    n, blocks = N.bit_length(), [y]
    while len(blocks) < n:
        blocks.append(blocks[-1] ** 2 % N)
    return sum(block << n * j for j, block in enumerate(blocks))
