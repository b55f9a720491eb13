"""Learning conjunctions reduces to learning half-spaces. Run: colt verify conjunction_to_halfspace.py"""

from colt_verify import ConceptClass, PredictionReduction
from colt_verify.concepts.boolean import Threshold
from colt_verify.concepts.samples import bits
from colt_verify.reducibility.builtin import CONJUNCTIONS

HALFSPACES = ConceptClass(
    "half-spaces",
    contains=lambda n, h: len(h.weights) == n,
    size=lambda h: sum(map(abs, h.weights)),
    is_point=lambda n, x: 0 <= x < 2**n,
)


def concept_map(n, term):
    """A weight of 1 for each plain variable, and of −1 for each negated one."""
    weights = [a - b for a, b in zip(bits(term.plain, n), bits(term.negated, n), strict=True)]
    return Threshold(tuple(weights), term.plain.bit_count())


reduction = PredictionReduction(
    "conjunction-to-half-space",
    CONJUNCTIONS,
    HALFSPACES,
    example_map=lambda n, x: x,
    concept_map=concept_map,
    size_bound=lambda n, literals: literals,
    sizes=range(1, 6),
)
