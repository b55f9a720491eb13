"""A small language for constructions. A function written in it is traced once into a syntax tree, and
that one tree is both executed and handed to Z3. So a proof is about the code that runs.
"""

from colt_verify.reducibility.symbolic.language import (
    count,
    each,
    empty,
    every,
    if_,
    implies,
    least,
    shifted,
    some,
    total,
    upto,
    where,
)
from colt_verify.reducibility.symbolic.program import Program
from colt_verify.reducibility.symbolic.queries import ForAll
from colt_verify.reducibility.symbolic.shapes import INTEGER, REAL, SET, TRUTH, ListOf, Record

__all__ = [
    "INTEGER", "REAL", "SET", "TRUTH", "ForAll", "ListOf", "Program", "Record",
    "count", "each", "empty", "every", "if_", "implies", "least", "shifted", "some", "total", "upto", "where",
]  # fmt: skip
