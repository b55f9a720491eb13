"""The recodings, applied to a sample. A concept goes forward, and a hypothesis is pulled back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import comb, prod
from typing import Any

from colt_verify.concepts.boolean import CNF, DNF, clauses
from colt_verify.concepts.samples import Sample, errors
from colt_verify.errors import InputError
from colt_verify.formats import witnesses
from colt_verify.formats.samples import boolean_sample
from colt_verify.reducibility.converter import Converter, Reduced
from colt_verify.reducibility.prediction import PredictionReduction

from ..recodings import DNF_TO_MONOTONE, DUALITY, K_CNF_TO_CONJUNCTION, K_TERM_TO_K_CNF
from .common import reduced_formula, reduced_sample, require_room, unique

MOST_CLAUSES = 1_000_000

Names = Sequence[str]
Reader = Callable[[Any, Names], Any]


@dataclass(frozen=True)
class Recoding:
    reduction: PredictionReduction
    read_concept: Reader
    read_hypothesis: Reader
    rename: Callable[[Sample, int], Names]  # the new variables, given k
    needs_size: bool = False

    def sample(self, source: Any, *, size: int | None = None, label: str | None = None) -> Reduced:
        reading = boolean_sample(source, label=label)
        return reduced_sample(self._image(reading.sample, size), reading.notes)

    def forward(
        self, source: Any, concept: Any, *, size: int | None = None, label: str | None = None
    ) -> Reduced:
        reading = boolean_sample(source, label=label)
        sample, r = reading.sample, self.reduction
        image, c = self._image(sample, size), self.read_concept(concept, sample.names)
        if isinstance(c, CNF):
            c = CNF(tuple(clause for clause in c.clauses if not clause.plain & clause.negated))
        if size is not None and not r.source.contains((sample.n, size), c):
            raise InputError(f"the formula is no {r.source.name} for k = {size}: raise --size")
        if r is K_TERM_TO_K_CNF:
            _require_few(prod(term.size for term in c.terms))
        g = r.concept_map((sample.n, size or 0), c)
        return reduced_formula(g, image.names, reading.notes, size=r.target.size(g), errors=errors(g, image))

    def backward(
        self, source: Any, hypothesis: Any, *, size: int | None = None, label: str | None = None
    ) -> Reduced:
        reading = boolean_sample(source, label=label)
        sample, r = reading.sample, self.reduction
        image = self._image(sample, size)
        h = self.read_hypothesis(hypothesis, image.names)
        if not r.hypothesis_map:  # the points are unchanged, so the hypothesis serves as it is
            return reduced_formula(
                h, sample.names, reading.notes, size=r.target.size(h), errors=errors(h, sample)
            )
        if r is not DUALITY and any(term.negated for term in (h.terms if isinstance(h, DNF) else [h])):
            raise InputError(f"the hypothesis negates a variable: give one from the class of {r.target.name}")
        c = r.pull_back((sample.n, size or 0), h)
        return reduced_formula(
            c, sample.names, reading.notes, size=r.source.size(c), errors=errors(c, sample)
        )

    def _image(self, sample: Sample, size: int | None) -> Sample:
        if self.needs_size and size is None:
            raise InputError("give --size K, the most literals in a clause")
        r, k = self.reduction, size or 0
        names = unique(self.rename(sample, k))
        points = tuple(r.example_map((sample.n, k), x) for x in sample.points)
        return Sample(names, points, tuple(label != r.flips_labels for label in sample.labels))

    def converter(self, summary: str) -> Converter:
        return Converter(summary, self.sample, forward=self.forward, backward=self.backward)


def _require_few(count: int) -> None:
    if count > MOST_CLAUSES:
        raise InputError(f"this takes {count:,} clauses, and the limit is {MOST_CLAUSES:,}: give a smaller k")


def _clause_names(sample: Sample, k: int) -> Names:
    _require_few(count := sum(comb(sample.n, i) << i for i in range(min(k, sample.n) + 1)))
    require_room(len(sample), count)
    return [c.show(sample.names).replace(" ", "_") if c.size else "never" for c in clauses(sample.n, k)]


def _negated(sample: Sample) -> Names:
    return [f"not_{name}" for name in sample.names]


REDUCTIONS = {
    "k-term-dnf-to-k-cnf": Recoding(
        K_TERM_TO_K_CNF, witnesses.read_dnf, witnesses.read_cnf, lambda sample, k: sample.names
    ).converter("Keeps the sample; --forward multiplies a k-term DNF out into a k-CNF."),
    "k-cnf-to-conjunction": Recoding(
        K_CNF_TO_CONJUNCTION, witnesses.read_cnf, witnesses.read_term, _clause_names, needs_size=True
    ).converter("Recodes a sample with one variable for each clause of at most --size literals."),
    "dnf-to-dual": Recoding(
        DUALITY, witnesses.read_dnf, witnesses.read_cnf, lambda sample, k: _negated(sample)
    ).converter("Flips every bit and label of a sample, so that a DNF becomes its dual CNF."),
    "dnf-to-monotone-dnf": Recoding(
        DNF_TO_MONOTONE,
        witnesses.read_dnf,
        witnesses.read_dnf,
        lambda sample, k: [*sample.names, *_negated(sample)],
    ).converter("Adds the negation of each variable to a sample, so that a DNF becomes monotone."),
}
