"""What a family of instances provides."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from inspect import signature
from typing import Any

from colt_verify.concepts.automata import WordSample
from colt_verify.concepts.graphs import Graph
from colt_verify.concepts.samples import Sample
from colt_verify.errors import InputError

MOST_ENTRIES = 100_000_000  # bits of a sample, or literals of an encoding


@dataclass(frozen=True)
class Candidate:
    """A hypothesis, with its size in the unit of the question."""

    hypothesis: Callable[[Any], bool]
    shown: str
    size: int | None = None


@dataclass(frozen=True)
class Clausal:
    """Yes exactly if some model of `hard` falsifies `soft` clauses of total weight at most `slack`."""

    variables: int
    hard: Sequence[Sequence[int]]
    soft: Sequence[tuple[int, Sequence[int]]]
    decode: Callable[[frozenset[int]], Candidate]  # from the true variables
    slack: int = 0

    def cnf(self) -> tuple[int, Iterator[Sequence[int]]]:
        """The number of variables, and clauses that are satisfiable exactly if the answer is yes."""
        top, broken, clauses = self.variables, [], []
        for weight, clause in self.soft:
            if weight > self.slack:
                clauses.append(clause)
            elif len(clause) == 1:
                broken += [-clause[0]] * weight
            else:
                top += 1
                broken += [top] * weight
                clauses.append([*clause, top])
        if len(broken) > self.slack:
            from pysat.card import CardEnc, EncType

            require_small(5 * len(broken) * self.slack, "the bound on the errors", "literals")
            counter = CardEnc.atmost(broken, self.slack, top, encoding=EncType.seqcounter)
            top, clauses = max(top, counter.nv), clauses + counter.clauses
        return top, (clause for part in (self.hard, clauses) for clause in part)


@dataclass(frozen=True)
class Arithmetic:
    """An SMT-LIB script over the reals that is satisfiable exactly if the answer is yes."""

    script: str
    decode: Callable[[Mapping[str, Fraction]], Candidate]


Encoding = Clausal | Arithmetic


@dataclass(frozen=True)
class Instance:
    """Is there a hypothesis of at most `bound` units? Unless the unit is "errors", it must make none."""

    sample: Sample | WordSample = field(repr=False)
    question: str
    _: KW_ONLY
    bound: int | None = None
    unit: str | None = None
    least: int | None = None  # the least size of any hypothesis, if it is known
    witness: Candidate | None = field(default=None, repr=False)  # for yes
    theorem: str | None = None  # for no
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)  # for the manifest
    # By name. The first is the default, and the one that hardness is measured in.
    encodings: Mapping[str, Callable[[], Encoding]] = field(default_factory=dict, repr=False)
    graph: Graph | None = field(default=None, repr=False)
    test: Sample | WordSample | None = field(default=None, repr=False)

    def errors(self, candidate: Candidate, sample: Sample | WordSample | None = None) -> int:
        return sum(
            candidate.hypothesis(x) != label for x, label in (self.sample if sample is None else sample)
        )

    def answered_by(self, candidate: Candidate) -> bool:
        """Does this hypothesis show that the answer is yes?"""
        errors = self.errors(candidate)
        size = errors if self.unit == "errors" else candidate.size
        small = self.bound is None or (size is not None and size <= self.bound)
        return small and (errors == 0 or self.unit == "errors")


@dataclass(frozen=True)
class Family:
    """An entry of `colt generate`. `build(size, yes, rng)` must take all its randomness from `rng`.

    The options are its keyword-only parameters. A manifest is graded by building its instance again,
    so a family that changes its construction needs a new name.
    """

    summary: str
    build: Callable[..., Instance]
    smallest: int
    largest: int
    answers: tuple[str, ...] = ("yes", "no")

    def parameters(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """The options that were given, and the defaults of the others."""
        offered = {
            key: p.default for key, p in signature(self.build).parameters.items() if p.kind is p.KEYWORD_ONLY
        }
        for key in options.keys() - offered.keys():
            raise InputError(f"this family has no option {key}: it takes {', '.join(offered) or 'none'}")
        return {**offered, **options}


def require_small(count: int, what: str, unit: str) -> None:
    if count > MOST_ENTRIES:
        raise InputError(
            f"{what} would have {count:,} {unit}, and the limit is {MOST_ENTRIES:,}: choose a smaller size"
        )


def require_between(name: str, value: object, least: int, most: int) -> None:
    if type(value) is not int or not least <= value <= most:
        raise InputError(f"--{name} is {value!r}: give a whole number from {least:,} to {most:,}")
