"""The normal form of a term: a sum of rational multiples of monomials in atoms, with rational exponents.

Every operation here and in `normal` keeps one promise: wherever its operands and the operation are
defined, the result is defined and has the same value. So x/x becomes 1, and domains only grow.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from math import floor

Rational = int | Fraction

MAX_TERMS = 3000
MAX_EXPANSION = 12  # higher powers of a sum stay unexpanded
MAX_BITS = 20_000  # and so do larger powers of a number


class Unsupported(ValueError):
    """The term is too large for this operation, or of a kind that it does not handle."""


class Atom(str):
    """A variable, or a function of expressions. It compares and hashes as its text.

    The functions are pi, exp, ln, abs, floor, factorial, binomial; pow(b, y), whose base may not be
    positive; base(u), which is u itself, kept whole under an exponent; and sum, prod(i, body, low, high).
    """

    op: str
    args: tuple["Expr", ...]
    free: frozenset[str]


Monomial = tuple[tuple[Atom, Rational], ...]


class Expr:
    def __init__(self, terms: Iterable[tuple[Monomial, Rational]] = ()) -> None:
        total: dict[Monomial, Rational] = {}
        for monomial, c in terms:
            total[monomial] = total[monomial] + c if monomial in total else c
        if len(total) > MAX_TERMS:
            raise Unsupported("too many terms")
        self.terms = tuple(sorted((monomial, plain(c)) for monomial, c in total.items() if c))

    @cached_property
    def text(self) -> str:
        return "+".join("*".join([_digits(c), *(f"{a}^{_digits(q)}" for a, q in m)]) for m, c in self.terms)

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(sorted({a for monomial, _ in self.terms for a, _ in monomial}))

    @cached_property
    def free(self) -> frozenset[str]:
        return frozenset().union(*(a.free for a in self.atoms))

    @property
    def offset(self) -> Rational:
        """The constant term."""
        return self.terms[0][1] if self.terms and not self.terms[0][0] else 0

    @property
    def rational(self) -> Rational | None:
        return None if self.atoms else self.offset

    @property
    def atom(self) -> Atom | None:
        """The atom, if the expression is just that."""
        return self.atoms[0] if self.atoms and self.terms == ((((self.atoms[0], 1),), 1),) else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text or "0"

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: "Expr | Rational") -> "Expr":
        return Expr(self.terms + (other.terms if isinstance(other, Expr) else (((), other),)))

    def __neg__(self) -> "Expr":
        return self * -1

    def __sub__(self, other: "Expr | Rational") -> "Expr":
        return self + -other

    def __mul__(self, other: "Expr | Rational") -> "Expr":
        if not isinstance(other, Expr):
            return self if other == 1 else Expr((m, c * other) for m, c in self.terms)
        if len(self.terms) * len(other.terms) > 10 * MAX_TERMS:
            raise Unsupported("too many terms")
        return Expr(
            (m, c * d if k == 1 else c * d * k)
            for a, c in self.terms
            for b, d in other.terms
            for m, k in _expanded(a + b)
        )


def plain(q: Rational) -> Rational:
    return q.numerator if q.denominator == 1 else q


def magnitude(q: Rational) -> Rational:
    return -q if q < 0 else q


def _digits(q: Rational) -> str:
    return f"{q.numerator:x}/{q.denominator:x}"


def constant(q: Rational) -> Expr:
    return Expr([((), q)])


ZERO, ONE = constant(0), constant(1)


def single(a: Atom) -> Expr:
    return Expr([(((a, 1),), 1)])


@lru_cache(maxsize=1 << 12)
def variable(name: str) -> Expr:
    if "^" in name or "(" in name:  # the text of an expression must determine it
        raise Unsupported(f"the name {name}")
    a = Atom(name)
    a.op, a.args, a.free = "variable", (), frozenset([str(name)])
    return single(a)


@lru_cache(maxsize=1 << 14)
def function(op: str, *args: Expr) -> Expr:
    a = Atom(f"{op}({','.join(arg.text for arg in args)})")
    a.op, a.args = op, args
    if op in ("sum", "prod"):
        index, body, low, high = args
        a.free = (body.free - index.free) | low.free | high.free
    else:
        a.free = frozenset().union(*(arg.free for arg in args))
    return single(a)


def monomial(powers: Iterable[tuple[Atom, Rational]]) -> Expr:
    return Expr(_expanded(tuple(powers)))


def total(parts: Iterable[Expr]) -> Expr:
    return Expr(term for part in parts for term in part.terms)


def product(parts: Iterable[Expr]) -> Expr:
    result = ONE
    for part in parts:
        result = part if result is ONE else result * part
    return result


def raised(u: Expr, q: Rational) -> Expr:
    """u^q, without looking inside u."""
    return monomial([(u.atom or function("base", u).atoms[0], q)])


@lru_cache(maxsize=1 << 16)
def _expanded(powers: Monomial) -> tuple[tuple[Monomial, Rational], ...]:
    """The terms of a product of powers. Whole powers of a base, and even ones of |u|, are multiplied out."""
    exponents: dict[Atom, Rational] = {}
    for a, q in powers:
        exponents[a] = exponents.get(a, 0) + q
    factors = []
    for a, q in exponents.items():
        whole = 0
        if a.op == "base" and (n := a.args[0].rational):
            if magnitude(q) * max(abs(n.numerator), n.denominator).bit_length() <= MAX_BITS:
                whole = floor(q)
                factors.append(constant(Fraction(n) ** whole))
        elif a.op in ("base", "abs") and 1 <= q < MAX_EXPANSION + 1:
            whole = floor(q) if a.op == "base" else floor(q) // 2 * 2
            factors += [a.args[0]] * whole
        exponents[a] = q - whole
    kept = tuple(sorted((a, plain(q)) for a, q in exponents.items() if q))
    return product([Expr([(kept, 1)]), *(factor for factor in factors if factor != ONE)]).terms


def collect(u: Expr, chosen: Callable[[Atom], object]) -> dict[Monomial, Expr]:
    """u as a sum of monomials in the chosen atoms, each with its coefficient."""
    groups: dict[Monomial, list[tuple[Monomial, Rational]]] = {}
    for m, c in u.terms:
        key = tuple(power for power in m if chosen(power[0]))
        groups.setdefault(key, []).append((tuple(power for power in m if power not in key), c))
    return {key: Expr(terms) for key, terms in groups.items()}


def by_variables(u: Expr, names: Iterable[str]) -> dict[Monomial, Expr]:
    """`collect`, by the atoms that depend on these variables."""
    return collect(u, lambda a: not a.free.isdisjoint(names))


def all_atoms(*expressions: Expr) -> list[Atom]:
    """The atoms at any depth, inner ones first, but none from the body of a sum or a product."""

    def walk(u: Expr) -> Iterator[Atom]:
        for a in u.atoms:
            for arg in a.args[2:] if a.op in ("sum", "prod") else a.args:
                yield from walk(arg)
            yield a

    return list(dict.fromkeys(a for u in expressions for a in walk(u)))
