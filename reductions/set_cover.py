"""Set cover reduces to finding the conjunction with the fewest errors (Kearns and Li, 1988)."""

from functools import reduce
from operator import or_

from colt_verify.concepts.boolean import Term
from colt_verify.concepts.samples import Sample, ones, transpose
from colt_verify.concepts.set_systems import SetSystem
from colt_verify.reducibility import Reduction
from colt_verify.reducibility.builtin import FEW_ERRORS, SET_COVER


def cover_sample(system: SetSystem) -> Sample:
    """One variable for each of the m sets. To use one costs a positive example; to leave an item
    uncovered, or to negate a variable, costs m + 1 examples.
    """
    m = len(system.sets)
    everything = (1 << m) - 1
    items = [(everything ^ holders, False) for holders in transpose(system.sets, system.n)]
    sets = [(everything ^ 1 << j, True) for j in range(m)]
    return Sample.of(m, [*items * (m + 1), *sets, *[(everything, True)] * (m + 1)])


def cover_of(system: SetSystem, term: Term) -> int:
    """The sets that the conjunction names. If it makes more than m errors, all m sets do as well."""
    covered = reduce(or_, (system.sets[j] for j in ones(term.plain)), 0)
    return term.plain if covered.bit_count() == system.n and not term.negated else (1 << len(system.sets)) - 1


COVER_TO_CONJUNCTION = Reduction(
    "cover-to-conjunction",
    SET_COVER,
    FEW_ERRORS,
    instance_map=lambda instance: (cover_sample(instance[0]), instance[1]),
    forward=lambda instance, cover: Term(cover),
    backward=lambda instance, term: cover_of(instance[0], term),
    size_bound=lambda instance: (m := len(instance[0].sets)) + (m + 1) * (instance[0].n + 1),
)
