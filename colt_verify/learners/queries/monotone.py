"""Monotone DNF from membership and equivalence queries (Angluin 1988)."""

from collections.abc import Callable

from colt_verify.concepts.boolean import DNF, Term
from colt_verify.concepts.samples import ones
from colt_verify.errors import InputError
from colt_verify.learners.queries.teachers import Teacher


def descend(x: int, member: Callable[[int], bool]) -> int:
    """Clear each bit of a true point in turn, and keep it cleared if the point stays true."""
    for j in ones(x):
        if member(x ^ 1 << j):
            x ^= 1 << j
    return x


def learn_monotone_dnf(teacher: Teacher[int]) -> DNF:
    """The prime implicants of a monotone target: s + 1 equivalence and at most sn membership queries.

    >>> from colt_verify.learners.queries.teachers import finite_teacher
    >>> learn_monotone_dnf(finite_teacher(lambda x: x.bit_count() >= 2, range(8))).show("abc")
    '(a and b) or (a and c) or (b and c)'
    """
    h = DNF(())
    while (x := teacher.counterexample(h)) is not None:
        if h(x := int(x)):
            raise InputError(f"the target is not monotone: it is false at {x}, which is above a true point")
        h = DNF((*h.terms, Term(descend(x, teacher.member))))
    return h
