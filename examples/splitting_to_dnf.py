"""Set splitting reduces to finding a consistent 2-term DNF. Run: colt verify splitting_to_dnf.py"""

from colt_verify.reducibility import Reduction
from colt_verify.reducibility.builtin import DNF, K_TERM_DNF, SAMPLE, SET_SPLITTING, TERM, term_accepts
from colt_verify.reducibility.symbolic import count, each, upto, where


def instance_map(system):
    """Each item gives a positive example and each set a negative one: all ones, but for its items."""
    items = upto(system.n)
    return SAMPLE(system.n, each(items, lambda i: items - {i}), each(system.sets, lambda s: items - s)), 2


def forward(system, red):
    """One term for each color: the AND of the variables of the other color."""
    return DNF([TERM(upto(system.n) - red, set()), TERM(red, set())])


def backward(system, dnf):
    """An item is red if the first term accepts its example."""
    items = upto(system.n)
    return where(items, lambda i: term_accepts(dnf.terms[0], items - {i}))


reduction = Reduction(
    "splitting-to-2-term-dnf",
    SET_SPLITTING,
    K_TERM_DNF,
    instance_map=instance_map,
    forward=forward,
    backward=backward,
    size_bound=lambda system: system.n + count(system.sets),
    symbolic=True,
)
