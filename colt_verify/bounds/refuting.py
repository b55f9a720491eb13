"""Looking for a counterexample. Every find is made exact, and then judged by the checker alone."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice, product
from random import Random

from flint import arb

from colt_verify.bounds.numeric import ESTIMATED, HEAD, MAX_UNSHARED, Ball, Point, ball
from colt_verify.bounds.readable import formula
from colt_verify.bounds.sampling import Gene, Sampler, random_gene, sampler
from colt_verify.checker.bound import polynomial
from colt_verify.checker.bound.calculus import derivative
from colt_verify.checker.bound.context import Fact
from colt_verify.checker.bound.expressions import Expr, Unsupported, magnitude, variable
from colt_verify.checker.bound.factoring import factor
from colt_verify.checker.bound.intervals import NONZERO, NULL, POSITIVE
from colt_verify.checker.bound.normal import ln
from colt_verify.checker.bound.ranges import range_of, solve
from colt_verify.checker.bound.sequents import FALSE, Sequent, sequent
from colt_verify.deadline import Deadline
from colt_verify.formulas.evaluate import Undecided, to_fraction
from colt_verify.formulas.statement import Statement
from colt_verify.formulas.syntax import Node, number, substitute

Values = dict[str, Node]

SPREAD = 32  # decimal orders of magnitude on each side of 1
LARGEST = 1500  # digits in a value
_INTEGERS = [1, 2, 0, 3, 4, 5, 10, -1, 6, 7, 8, 9, 16, 20, -2, 100]
_SIMPLEST = "1 1/2 0 2 1/4 1/10 -1 3 3/4 10 1/3 9/10 4 3/2 5 1/100 -2 -1/2 100 -10"
_REALS = list(map(Fraction, _SIMPLEST.split()))


def simple_points(statement: Statement, most: int) -> Iterator[Values]:
    """Points with values that a reader can substitute by hand, the simplest first."""
    names = statement.variables
    pools = [_INTEGERS if name in statement.integers else _REALS for name in names]
    shells = (
        choice
        for size in range(len(_REALS))
        for choice in product(*(range(min(size + 1, len(pool))) for pool in pools))
        if max(choice, default=0) == size
    )
    diagonal = [(i,) * len(names) for i in range(1, 4) if len(names) > 4]  # the shells would never get there
    for choice in islice(chain(diagonal, shells), most):
        yield {name: number(pool[i]) for name, pool, i in zip(names, pools, choice, strict=True)}


def model_points(s: Sequent, deadline: Deadline) -> Iterator[Values]:
    """Z3's model of the sequent's failure, rounded: thin sets of polynomial constraints escape sampling."""
    from colt_verify.solvers import smt

    with suppress(Unsupported):
        text, unknowns = polynomial.query(s, tangents=True, integers=True)
        if (model := smt.solve_text(text, deadline).model) is not None:
            found = {str(symbol): smt.rational(model, symbol()) for symbol in model if not symbol.arity()}
            yield {x: number(found.get(t, 0) ** root) for x, (t, root) in unknowns.items()}


def failing_points(
    s: Sequent, rng: Random, tries: int, longest_sum: int, deadline: Deadline
) -> Iterator[Values]:
    """Points at which the sequent seems to fail."""
    for target in chain([s], _slivers(s)):
        if not target.ctx.impossible:
            descent = Descent(sampler(target), target.goal, rng, longest_sum, deadline)
            for genes, certain in descent.failures(tries if target is s else tries // 10, ties=8):
                yield from descent.exact(genes, certain)


def _slivers(s: Sequent) -> Iterator[Sequent]:
    """Parts of the context that sampling would miss: where the goal fails, solved for a variable; where a
    derivative vanishes; and the roots of an equation that needs the sign of its unknown.
    """

    def where(*facts: Fact, goal: Fact = s.goal) -> Sequent:
        return sequent((*s.ctx.facts, *facts), goal, s.ctx.integers)

    parts = [s] if s.goal.signs == NULL else [s, where(s.goal.negation, goal=FALSE)]
    yield from parts[1:]
    for x in sorted(s.free):
        for part in parts:
            if any(fact.signs == NULL for fact in range_of(part.ctx, x).unsolved):
                for sign in (1, -1):
                    yield where(*part.ctx.facts, Fact(variable(x) * sign, POSITIVE), goal=part.goal)
        with suppress(Unsupported):
            for p, e in factor(derivative(s.goal.term, x))[1] if x not in s.ctx.integers else ():
                if e > 0 and s.ctx.signs(p) & NULL and (root := solve(s.ctx, Fact(p, NULL), x)):
                    yield where(root.fact(variable(x)))


@dataclass
class Descent:
    """Random genes, then a local descent of the gap between the sides of the goal."""

    source: Sampler
    goal: Fact
    rng: Random
    longest_sum: int
    deadline: Deadline

    def failures(self, tries: int, ties: int = 0) -> Iterator[tuple[list[Gene], bool]]:
        """Genes at which the goal certainly fails; and up to `ties` where a strict one may be tight."""
        terms = 4 * HEAD if self.longest_sum == ESTIMATED else min(self.longest_sum, MAX_UNSHARED)
        tries = tries * 60 // (terms + 30) + 4 if self.source.summed else tries
        gauge = self.gauge()
        starts = []
        for i in range(tries if self.source.order else 1):
            genes = self.random_genes(SPREAD if i % 2 else 5)
            if (point := self.at(genes)) is None:
                continue
            if point.violates(self.goal):
                yield genes, True
            elif (
                ties
                and not self.goal.signs & NULL
                and point(self.goal.term).is_finite()
                and not point.sign(self.goal.term)
            ):
                ties -= 1
                yield genes, False
            starts.append((_gap(point, gauge), i, genes))
        if self.goal.signs in (NULL, NONZERO) or not self.goal.term.free:
            return
        starts.sort()
        chosen = starts[:2] + self.rng.sample(starts, min(len(starts), 2 + tries // 300))
        for gap, _, genes in chosen:
            for _ in range(tries // len(chosen)):
                moved = self.mutated(genes)
                if (point := self.at(moved)) is None:
                    continue
                if point.violates(self.goal):
                    yield moved, True
                    break
                if (smaller := _gap(point, gauge)) <= gap:
                    gap, genes = smaller, moved

    def gauge(self) -> Expr:
        """The goal, or its logarithm if it compares two products."""
        f, ctx = self.goal.term, self.source.ctx
        sides = [Expr([(m, magnitude(c))]) for m, c in f.terms]
        opposed = len(sides) == 2 and f.terms[0][1] * f.terms[1][1] < 0
        if opposed and self.rng.random() < 0.7 and all(ctx.signs(side) == POSITIVE for side in sides):
            return (ln(ctx, sides[0]) - ln(ctx, sides[1])) * (1 if f.terms[0][1] > 0 else -1)
        return f

    def at(self, genes: Sequence[Gene], fixed: Sequence[Ball] = ()) -> Point | None:
        self.deadline.check()
        return self.source.point(genes, self.longest_sum, fixed)

    def random_genes(self, spread: float) -> list[Gene]:
        return [random_gene(self.rng, spread) for _ in self.source.order]

    def mutated(self, genes: list[Gene]) -> list[Gene]:
        rng, genes = self.rng, list(genes)
        stride = 10 ** rng.uniform(-3.5, 1)
        for i in rng.sample(range(len(genes)), 1 if rng.random() < 0.6 else rng.randint(1, len(genes))):
            if rng.random() < 0.15:
                genes[i] = random_gene(rng, SPREAD)
            else:
                size = genes[i].size + rng.gauss(0, stride)
                genes[i] = genes[i]._replace(size=size if size == -math.inf else max(-150, min(150, size)))
        return genes

    def exact(self, genes: list[Gene], certain: bool) -> Iterator[Values]:
        """Give each variable in turn the simplest value at which the goal still fails."""

        def fails(point: Point | None) -> bool:
            return point is not None and (
                point.violates(self.goal) or not (certain or point.sign(self.goal.term))
            )

        fixed: list[Ball] = []
        values: Values = {}
        for x, span in self.source.order:
            if (point := self.at(genes, fixed)) is None:
                return
            value = point.values[x]
            retries = [self.random_genes(2) for _ in range(4 if len(fixed) + 1 < len(genes) else 0)]
            for i, q in enumerate(_simpler(value, x in self.source.ctx.integers)):
                kept = next(
                    (g for g in [genes, *retries * (i < 12)] if fails(self.at(g, [*fixed, ball(q)]))), None
                )
                if kept is not None:
                    genes, values[x], value = kept, number(q), ball(q)
                    break
            else:  # an irrational boundary: give its formula
                ends = [end.value for end in span.lower + span.upper if point(end.value).overlaps(value)]
                if not ends:
                    return
                values[x] = substitute(formula(ends[0]), values)
            fixed.append(value)
        yield values


def _gap(point: Point, f: Expr) -> float:
    """ln of the ratio of the positive terms to the negative ones."""
    terms = point.terms(f)
    gap = (sum((t for t in terms if t > 0), arb(0)) / -sum((t for t in terms if t < 0), arb(0))).log()
    return float(gap) if gap > 0 and gap.is_finite() else math.inf


def _simpler(value: Ball, integer: bool) -> Iterator[Fraction]:
    """Rationals in order of complexity, ever closer to the value."""
    yield from map(Fraction, _INTEGERS[:12] if integer else _REALS[:12])
    try:
        target = to_fraction(value)
    except Undecided:
        return
    decade = round((target.numerator.bit_length() - target.denominator.bit_length()) * math.log10(2))
    if not target or abs(decade) > LARGEST:
        return
    seen = set()
    sign = 1 if target > 0 else -1
    powers = [
        k if decade > 0 else -k
        for k in dict.fromkeys([*range(2, 20), *range(20, LARGEST, 20)])
        if k <= abs(decade)
    ]
    candidates = [sign * Fraction(10) ** k for k in powers]
    for digits in range(60):
        unit = Fraction(10) ** (decade - digits)
        near = target.limit_denominator(10 ** min(digits, 9))
        candidates += [near] * (near.denominator > 1 and (digits == 1 or ball(near).overlaps(value)))
        candidates += [math.floor(target / unit) * unit, math.ceil(target / unit) * unit]
    for q in candidates:
        if q not in seen and (q.denominator == 1 or not integer):
            seen.add(q)
            yield q
