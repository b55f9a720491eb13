"""What Z3 is told about a program is what the program does when it runs."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import pytest
import z3
from hypothesis import given, settings
from hypothesis import strategies as st

from colt_verify import InputError, Verdict
from colt_verify.deadline import Deadline
from colt_verify.reducibility.builtin import SAMPLE, TERM
from colt_verify.reducibility.symbolic import (
    INTEGER,
    REAL,
    SET,
    TRUTH,
    ForAll,
    ListOf,
    Program,
    Record,
    count,
    each,
    empty,
    every,
    if_,
    implies,
    least,
    shifted,
    solving,
    some,
    total,
    upto,
    values,
    where,
)
from colt_verify.reducibility.symbolic.encoding import Encoder
from colt_verify.reducibility.symbolic.instantiation import Instantiation
from colt_verify.reducibility.symbolic.shapes import Misfit, fitted
from colt_verify.suite.claim import Effort

NUMBERS, SETS = ListOf(INTEGER), ListOf(SET)
SHAPES = [INTEGER, REAL, TRUTH, SET, SET, NUMBERS, SETS]


def expression(rng, shape, depth, scope):
    """A random value of this shape, from the (shape, value) pairs in scope. It draws on every operation."""
    if depth == 0:
        return rng.choice([value for s, value in scope if s == shape][-3:])

    def sub(inner=shape, *bound):
        return expression(rng, inner, rng.randrange(depth // 2, depth), [*scope, *bound])

    def loop(operation, *bodies):
        over = rng.choice([SET, NUMBERS, SETS])
        item = SET if over == SETS else INTEGER
        return operation(
            sub(over), *(lambda x, body=body: sub(body, (item, x), (item, x)) for body in bodies)
        )

    ways = {
        INTEGER: [
            lambda: sub() + rng.randint(-2, 2),
            lambda: sub() - sub(),
            lambda: -2 * sub(),
            lambda: count(sub(rng.choice([SET, SET, NUMBERS, SETS]))),
            lambda: least(sub(SET)),
            lambda: sub(NUMBERS)[sub()],
            lambda: total(sub(SET), lambda j: sub(INTEGER, (INTEGER, j))),
        ],
        REAL: [lambda: sub() * Fraction(-1, 2) + sub(INTEGER), lambda: total(sub(SET), lambda j: j + sub())],
        TRUTH: [
            lambda: sub() & ~sub(),
            lambda: sub() | sub(),
            lambda: sub(INTEGER) < sub(REAL),
            lambda: sub(INTEGER) >= sub(INTEGER),
            lambda: sub(SET) <= sub(SET),
            lambda: sub(s := rng.choice([SET, INTEGER, TRUTH])) == sub(s),
            lambda: TERM(sub(SET), sub(SET)) != TERM(sub(SET), set()),
            lambda: sub(SET).has(sub(INTEGER)),
            lambda: loop(every, TRUTH),
            lambda: loop(some, TRUTH),
        ],
        SET: [
            lambda: sub() | {sub(INTEGER), 1},
            lambda: sub() & sub(),
            lambda: sub() - sub(),
            lambda: upto(sub(INTEGER)),
            lambda: upto(rng.randrange(4)),
            lambda: shifted(sub(), sub(INTEGER)),
            lambda: sub(SETS)[sub(INTEGER)],
            lambda: loop(where, TRUTH),
        ],
    }.get(shape) or [
        lambda: sub() + [sub(shape.item)] + sub(),  # noqa: RUF005
        lambda: loop(each, shape.item),
        lambda: loop(each, shape.item, TRUTH),
    ]
    return rng.choice([*ways, lambda: if_(sub(TRUTH), sub(), sub())])()


def equal(a, b, shape):
    """The Z3 formula that an arbitrary value a is the Python value b."""
    if isinstance(shape, ListOf):
        items = (equal(a[0].value(z3.IntVal(i)), item, shape.item) for i, item in enumerate(b))
        return z3.And(a[0].size == len(b), *items)
    if shape is SET:
        j = z3.FreshInt()
        return z3.And(z3.ForAll(j, a.member(j) == values.literal(b, SET).member(j)), a.size == b.bit_count())
    return a == values.literal(b, shape)


def compare(seed):
    """Z3 must allow what runs. Returns whether it also excludes every other result."""
    rng = Random(seed)
    shape = rng.choice([INTEGER, REAL, TRUTH, SET])
    arguments = [rng.randint(-1, 4), Fraction(rng.randint(-4, 4), 2), rng.random() < 0.5]
    arguments += [rng.randrange(32), rng.randrange(8)]
    arguments += [
        tuple(rng.randrange(lo, hi) for _ in range(rng.randrange(4))) for lo, hi in [(-1, 4), (0, 16)]
    ]
    body = Program(lambda *xs: expression(rng, shape, 3, list(zip(SHAPES, xs, strict=True))), SHAPES)
    ran = body(*arguments)
    agrees = Program(lambda result, *xs: body(*xs) == result, [shape, *SHAPES])
    assert agrees(ran, *arguments)  # inlining keeps the meaning
    if rng.random() < 0.5:
        given, pins = list(map(values.literal, arguments, SHAPES)), []
    else:
        given = [values.arbitrary(f"a{i}", s) for i, s in enumerate(SHAPES)]
        pins = list(map(equal, given, arguments, SHAPES))
    try:
        encoded = Encoder(agrees, [values.literal(ran, shape), *given])
    except values.Unsupported:
        return False
    true = z3.And(encoded.query, *pins)
    assert not solving.solve_expanded(true, Deadline.after(0.05)).unsat
    assert not solving._solve(solving._defined(true), Deadline.after(0.01), 0).unsat
    assert not Instantiation(solving._expanded(true)).refutes(Deadline.after(0.01))
    cases = z3.And(z3.Or(*encoded.cases(), False), *pins)
    assert not solving.solve_expanded(cases, Deadline.after(0.01)).unsat
    false = z3.And(*encoded.facts, z3.Not(encoded.result), *pins)
    return solving.solve_expanded(false, Deadline.after(0.2)).unsat


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_the_encoding_allows_what_runs(seed):
    compare(seed)


def test_the_encoding_mostly_excludes_all_else():
    assert sum(map(compare, range(16))) >= 8


def test_a_wrong_encoding_would_be_caught(monkeypatch):
    monkeypatch.setattr(values, "natural", lambda n: n + 9)
    monkeypatch.setattr("colt_verify.reducibility.symbolic.encoding.natural", lambda n: n + 1)
    with pytest.raises(AssertionError):
        for seed in range(50):
            compare(seed)


def decided(shapes, statement):
    return ForAll(shapes, statement, scope="a test").run(Effort(Deadline.after(20)))


@pytest.mark.parametrize(
    ("shapes", "true", "false"),
    [
        ([SET, SET], lambda a, b: count(a - b) <= count(a), lambda a, b: count(a - b) == count(a) - count(b)),
        (
            [SET, SET],
            lambda a, b: count(a | b) <= count(a) + count(b),
            lambda a, b: count(a | b) == count(a) + count(b),
        ),
        ([SET], lambda a: empty(a) | a.has(least(a)), lambda a: a.has(least(a))),
        ([INTEGER], lambda n: count(upto(n)) >= n, lambda n: count(upto(n)) == n),
        ([SET], lambda a: shifted(shifted(a, 2), -2) == a, lambda a: shifted(shifted(a, -2), 2) == a),
        ([NUMBERS], lambda xs: xs[-1] == 0, lambda xs: xs[0] == 0),
        ([REAL], lambda x: x * x >= 0, lambda x: implies(x > 0, x >= 1)),
    ],
)
def test_a_truth_is_proved_and_its_near_miss_refuted(shapes, true, false):
    assert decided(shapes, true).verdict is Verdict.PROVED
    assert decided(shapes, false).verdict is Verdict.REFUTED


def test_a_counterexample_is_shrunk():
    result = decided([NUMBERS], lambda xs: every(xs, lambda x: x < 100))
    assert result.counterexample == {"xs": "[100]"}


def test_a_sample_keeps_even_a_negative_width():
    assert Program(lambda n: SAMPLE(n, [], []).n, [INTEGER])(-3) == -3


@dataclass(frozen=True)
class Pair:
    a: int
    b: int


class Sorted(Pair):
    def __post_init__(self):
        pass


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Record(Pair, b=INTEGER, a=INTEGER), "in their order: a, b"),
        (lambda: Record(Sorted, a=INTEGER, b=INTEGER), "may change its fields"),
        (lambda: Program(lambda n: 1 if n > 0 else 0, [INTEGER]), "if_"),
        (lambda: Program(lambda a: [j for j in a], [SET]), "each"),  # noqa: C416
        (lambda: Program(lambda n: n // 2, [INTEGER]), "has no /"),
        (lambda: Program(lambda n: n + 0.5, [INTEGER]), "a float has no symbolic form"),
        (lambda: Program(lambda a: a, [SET], INTEGER), "expected an integer, found a set"),
    ],
)
def test_what_z3_could_misread_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize(
    ("value", "shape"), [({-1}, SET), (-1, SET), (0.5, INTEGER), (2, TRUTH), ([None], SETS)]
)
def test_misfits(value, shape):
    with pytest.raises(Misfit):
        fitted(value, shape)
