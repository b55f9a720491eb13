"""Set splitting reduces to training a 3-node network (Blum and Rivest, 1988)."""

from fractions import Fraction
from typing import Any

from colt_verify.concepts.samples import Sample
from colt_verify.concepts.set_systems import SetSystem
from colt_verify.reducibility import Reduction
from colt_verify.reducibility.builtin import NETWORK, SAMPLE, SET_SPLITTING, THREE_NODE, THRESHOLD, fires
from colt_verify.reducibility.symbolic import count, each, if_, upto, where


def instance_map(system: Any) -> Any:
    """The origin and each set are positive, and each item is negative. Six points in three more
    variables force the output gate to accept exactly one pattern of the two units.
    """
    n = system.n
    a, b, c = n, n + 1, n + 2
    positives = [set()] + system.sets + [{a, c}, {b, c}]  # noqa: RUF005
    negatives = each(upto(n), lambda i: {i}) + [{a}, {b}, {c}, {a, b, c}]  # noqa: RUF005
    return SAMPLE(n + 3, positives, negatives)


def forward(system: Any, red: Any) -> Any:
    """Each unit cuts off the items of one color, and the output is their AND."""

    def unit(color: Any, last: list[int]) -> Any:
        return THRESHOLD(
            each(upto(system.n), lambda i: if_(color.has(i), -1, system.n)) + last, Fraction(-1, 2)
        )

    return NETWORK(unit(red, [1, 1, -1]), unit(upto(system.n) - red, [-1, -1, 1]), THRESHOLD([1, 1], 2))


def backward(system: Any, network: Any) -> Any:
    """The red items are those that the first unit separates from the origin."""
    return where(upto(system.n), lambda i: fires(network.first, {i}) != fires(network.first, set()))


SPLITTING_TO_NETWORK = Reduction(
    "splitting-to-network",
    SET_SPLITTING,
    THREE_NODE,
    instance_map=instance_map,
    forward=forward,
    backward=backward,
    size_bound=lambda system: system.n + count(system.sets) + 7,
    symbolic=True,
)


def splitting_sample(system: SetSystem) -> Sample:
    sample: Sample = SPLITTING_TO_NETWORK.instance_map(system)
    return sample
