"""Representations of Boolean functions. Each is called on a point, and shown with the variables' names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from colt_verify.concepts.samples import ones

Names = Sequence[str] | Mapping[int, str]


class _Numbered(dict[int, str]):
    def __missing__(self, j: int) -> str:
        return f"x{j + 1}"


class Printable:
    """As a string, a function has the variables x1, x2, ...

    >>> print(DNF((Term(0b01, 0b10), Term(0b100))))
    (x1 and not x2) or (x3)
    """

    def show(self, names: Names) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.show(_Numbered())


@dataclass(frozen=True)
class Literals:
    """A set of literals, as two masks of variables."""

    plain: int = 0
    negated: int = 0

    @property
    def size(self) -> int:
        return self.plain.bit_count() + self.negated.bit_count()

    def literals(self, names: Names) -> list[str]:
        signed = [(j, "") for j in ones(self.plain)] + [(j, "not ") for j in ones(self.negated)]
        return [sign + names[j] for j, sign in sorted(signed)]


class Term(Literals, Printable):
    """An AND of literals. The empty term is true."""

    def __call__(self, x: int) -> bool:
        return x & self.plain == self.plain and not x & self.negated

    def show(self, names: Names) -> str:
        return " and ".join(self.literals(names)) or "true"


class Clause(Literals, Printable):
    """An OR of literals. The empty clause is false."""

    def __call__(self, x: int) -> bool:
        return bool(x & self.plain or ~x & self.negated)

    def show(self, names: Names) -> str:
        return " or ".join(self.literals(names)) or "false"


@dataclass(frozen=True)
class DNF(Printable):
    terms: tuple[Term, ...]

    def __call__(self, x: int) -> bool:
        return any(term(x) for term in self.terms)

    def show(self, names: Names) -> str:
        return " or ".join(f"({term.show(names)})" for term in self.terms) or "false"


@dataclass(frozen=True)
class CNF(Printable):
    clauses: tuple[Clause, ...]

    def __call__(self, x: int) -> bool:
        return all(clause(x) for clause in self.clauses)

    def show(self, names: Names) -> str:
        return " and ".join(f"({clause.show(names)})" for clause in self.clauses) or "true"


@dataclass(frozen=True)
class DecisionList(Printable):
    """The first rule whose term is true decides."""

    rules: tuple[tuple[Term, bool], ...]
    default: bool

    def __call__(self, x: int) -> bool:
        return next((label for term, label in self.rules if term(x)), self.default)

    def show(self, names: Names) -> str:
        rules = "".join(f"if {term.show(names)} then {label:d} else " for term, label in self.rules)
        return f"{rules}{self.default:d}"


@dataclass(frozen=True)
class Leaf(Printable):
    label: bool

    def __call__(self, x: int) -> bool:
        return self.label

    def show(self, names: Names) -> str:
        return f"{self.label:d}"


@dataclass(frozen=True)
class Split(Printable):
    variable: int
    if_zero: "Tree"
    if_one: "Tree"

    def __call__(self, x: int) -> bool:
        return (self.if_one if x >> self.variable & 1 else self.if_zero)(x)

    def show(self, names: Names) -> str:
        return f"if({names[self.variable]}, {self.if_one.show(names)}, {self.if_zero.show(names)})"


Tree = Leaf | Split


def depth(tree: Tree) -> int:
    return 0 if isinstance(tree, Leaf) else 1 + max(depth(tree.if_zero), depth(tree.if_one))


@dataclass(frozen=True)
class Parity(Printable):
    variables: int

    def __call__(self, x: int) -> bool:
        return (x & self.variables).bit_count() % 2 == 1

    def show(self, names: Names) -> str:
        return " xor ".join(names[j] for j in ones(self.variables)) or "false"


@dataclass(frozen=True)
class Threshold(Printable):
    """The linear threshold function w·x >= θ."""

    weights: tuple[int | Fraction, ...]
    theta: int | Fraction

    def __call__(self, x: int) -> bool:
        return sum(self.weights[j] for j in ones(x)) >= self.theta

    def show(self, names: Names) -> str:
        total = " + ".join(f"{w}*{names[j]}" for j, w in enumerate(self.weights) if w)
        return f"{total.replace('+ -', '- ') or 0} >= {self.theta}"


def terms(n: int, k: int | None = None) -> Iterator[Term]:
    """The satisfiable terms of at most k literals, by size, then x1, ¬x1, x2, ...

    >>> [term.show("ab") for term in terms(2, 1)]
    ['true', 'a', 'not a', 'b', 'not b']
    """
    for size in range(min(n, n if k is None else k) + 1):
        for variables in combinations(range(n), size):
            mask = sum(1 << j for j in variables)
            for signs in product((0, 1), repeat=size):
                negated = sum(sign << j for sign, j in zip(signs, variables, strict=True))
                yield Term(mask ^ negated, negated)


def clauses(n: int, k: int | None = None) -> Iterator[Clause]:
    """The clauses of at most k literals that are not tautologies, the empty one first."""
    return (Clause(term.plain, term.negated) for term in terms(n, k))
