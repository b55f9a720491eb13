"""The Sauer–Shelah lemma, by induction on the number of points."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import z3

from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import AllOf, Case, Corroborated, Using
from colt_verify.suite.claim import Claim
from colt_verify.suite.solver_checks import Implication, Unsatisfiable, Valid

from .pictures import half_plane_growth
from .sets import Sets, on_all_classes, phi, vc


class Split(Sets):
    """A class C split at a point u. `without` and `within` hold the concepts that lack and that contain u,
    with u deleted. Their union is C with u deleted, and their intersection is C'.
    """

    def __init__(self) -> None:
        super().__init__()
        self.u, self.C = z3.Const("u", self.point), self.family("C")
        self.add, self.adding = self.operation("add", lambda c, x: z3.Or(self.has(c, x), x == self.u))
        self.drop, self.dropping = self.operation("drop", lambda c, x: z3.And(self.has(c, x), x != self.u))

    def without(self, c: Expr) -> Expr:
        return z3.And(z3.Not(self.has(c, self.u)), self.C(c))

    def within(self, c: Expr) -> Expr:
        return z3.And(z3.Not(self.has(c, self.u)), self.C(self.add(c)))

    def deleted(self, c: Expr) -> Expr:
        return z3.Or(self.without(c), self.within(c))

    def doubled(self, c: Expr) -> Expr:
        return z3.And(self.without(c), self.within(c))


def deleting_is_a_bijection() -> Implication:
    s = Split()
    c = z3.Const("c", s.set)
    there = z3.Implies(z3.And(s.C(c), s.has(c, s.u)), z3.And(s.within(s.drop(c)), s.add(s.drop(c)) == c))
    back = z3.Implies(s.within(c), z3.And(s.C(s.add(c)), s.has(s.add(c), s.u), s.drop(s.add(c)) == c))
    return [s.adding, s.dropping, s.extensionality()], z3.And(there, back)


def deleted_shatters_no_more() -> Implication:
    s = Split()
    S = z3.Const("S", s.set)
    return [s.adding, s.shatters(s.deleted, S)], s.shatters(s.C, S)


def doubled_shatters_one_less(both: bool = True) -> Implication:
    s = Split()
    S = z3.Const("S", s.set)
    premise = s.shatters(s.doubled if both else s.deleted, S)
    return [s.adding, premise], z3.And(z3.Not(s.has(S, s.u)), s.shatters(s.C, s.add(S)))


def two_concepts_shatter_a_point() -> Implication:
    s = Sets()
    C, (a, b, S), x = s.family("C"), z3.Consts("a b S", s.set), z3.Const("x", s.point)
    splits = z3.Exists(x, s.has(a, x) != s.has(b, x))
    alone = z3.And(s.every_point(lambda y: s.has(S, y) == (y == x)), s.has(a, x) != s.has(b, x))
    return [s.extensionality(), C(a), C(b), a != b], z3.And(splits, z3.Implies(alone, s.shatters(C, S)))


def restricting_shatters_no_more() -> Implication:
    s = Sets()
    C, (points, S) = s.family("C"), z3.Consts("points S", s.set)
    trace, axiom = s.operation("trace", lambda c, x: z3.And(s.has(c, x), s.has(points, x)))

    def restricted(t: Expr) -> Expr:
        return s.some_set(lambda c: z3.And(C(c), t == trace(c)))

    among = s.every_point(lambda x: z3.Implies(s.has(S, x), s.has(points, x)))
    return [axiom, among, s.shatters(restricted, S)], s.shatters(C, S)


def induction_step() -> Implication:
    """d ≥ 1 and m ≥ 1. An empty C' has size 0, so the hypothesis covers it."""
    size, without, within, deleted, doubled, d, m = z3.Ints("size without within deleted doubled d m")
    Phi = z3.Function("Phi", z3.IntSort(), z3.IntSort(), z3.IntSort())
    counting = [size == without + within, deleted + doubled == without + within]
    hypothesis = [deleted <= Phi(d, m - 1), doubled <= Phi(d - 1, m - 1)]
    return [*counting, *hypothesis, Phi(d, m) == Phi(d, m - 1) + Phi(d - 1, m - 1)], size <= Phi(d, m)


def shattered_sets_lie_in_a_concept() -> Implication:
    s = Sets()
    C, S = s.family("C"), z3.Const("S", s.set)
    inside = s.some_set(lambda c: z3.And(C(c), s.every_point(lambda x: z3.Implies(s.has(S, x), s.has(c, x)))))
    return [s.shatters(C, S)], inside


def sums_obey_the_recurrence(shift: int = 1) -> Implication:
    """With S(d,m) = Σ_{i≤d} C(m,i): S(d,m) = S(d,m−1) + S(d−1,m−1) at d = 1, and at d + 1 if at d.
    Also S(d,0) = 1.
    """
    d, m = z3.Ints("d m")
    C, S = (z3.Function(name, z3.IntSort(), z3.IntSort(), z3.IntSort()) for name in "CS")
    facts = [d >= 1, m >= 1, C(0, d) == 0]
    for n in (m, m - 1, 0):
        facts += [S(0, n) == 1, C(n, 0) == 1, *(S(i, n) == S(i - 1, n) + C(n, i) for i in (1, d, d + 1))]
    facts += [C(m, i) == C(m - 1, i) + C(m - 1, i - 1) for i in (1, d + 1)]

    def recurrence(d: Expr) -> Expr:
        return S(d, m) == S(d, m - 1) + S(d - 1, m - shift)

    no_points = z3.Implies(S(d - 1, 0) == 1, S(d, 0) == 1)
    return facts, z3.And(recurrence(1), z3.Implies(recurrence(d), recurrence(d + 1)), no_points)


def large_classes(n: int, slack: int) -> Iterator[list[int]]:
    """Clauses whose models are the classes on n points that, for some d, have more than Φ_d(n) − slack
    concepts and shatter no d + 1 points. The variable c + 1 says that the set c is a concept.
    """
    from pysat.card import CardEnc
    from pysat.formula import IDPool

    concepts = range(1 << n)
    pool = IDPool(start_from=len(concepts) + 1)
    yield [pool.id(("dimension", d)) for d in range(n)]
    for d in range(n):
        unless = -pool.id(("dimension", d))
        enough = CardEnc.atleast([c + 1 for c in concepts], phi(d, n) + 1 - slack, vpool=pool)
        yield from ([unless, *clause] for clause in enough.clauses)
        for points in combinations(range(n), d + 1):
            s = sum(1 << x for x in points)
            yield [unless, *(pool.id(("missing", s, t)) for t in concepts if t & s == t)]
            yield from ([-pool.id(("missing", s, c & s)), -(c + 1)] for c in concepts)


def no_large_class(slack: int) -> Unsatisfiable:
    def decode(n: int, model: frozenset[int]) -> Case:
        return {"concepts": [c for c in range(1 << n) if c + 1 in model], "n": n}

    return Unsatisfiable(
        lambda n: large_classes(n, slack),
        decode,
        lambda concepts, n: len(concepts) <= phi(vc(concepts, n), n) - slack,
        sizes=range(1, 6),
        scope="all classes on up to {n} points",
        instances=lambda n: 1 << (1 << n),
    )


def splits_add_up(concepts: list[int], n: int, drop: int = 1) -> bool:
    """At the first point; the classes on n points include every relabeling."""
    doubled = [c for c in concepts if not c & 1 and c | 1 in concepts]
    smaller = not doubled or vc(doubled, n) <= vc(concepts, n) - drop
    return len(concepts) == len({c & ~1 for c in concepts}) + len(doubled) and smaller


CLOSED_FORM = Using(
    ["induction", "Pascal's rule"],
    "By induction on d the sums obey the recurrence of Φ, and they are 1 where d = 0 or m = 0. "
    "So they equal Φ, by induction on m.",
    Valid(sums_obey_the_recurrence, scope="Σ_{i≤d} C(m,i) obeys the recurrence of Φ, for all d and m"),
)

STEP = Using(
    ["the sum rule", "the pigeonhole principle"],
    "Let A and B hold the concepts that lack and that contain u, with u deleted. Then |C| = |A| + |B| = "
    "|A ∪ B| + |A ∩ B|, where A ∪ B is C with u deleted and A ∩ B is C'.",
    AllOf(
        Valid(deleting_is_a_bijection, scope="deleting u is a bijection on the concepts that contain it"),
        Valid(doubled_shatters_one_less, scope="in any class, if C' shatters S then C shatters S and u"),
    ),
)

SAUER_SHELAH = Using(
    ["induction"],
    "Restrict C to m points, and use induction on m, for all d at once. If m = 0 or d = 0 there is at most "
    "one concept. Otherwise C with u deleted has dimension at most d, and C' at most d − 1, on m − 1 points.",
    AllOf(
        STEP,
        Valid(restricting_shatters_no_more, scope="C shatters whatever its restriction shatters"),
        Valid(deleted_shatters_no_more, scope="C shatters whatever C with u deleted shatters"),
        Valid(two_concepts_shatter_a_point, scope="two concepts differ on a point, and so shatter it"),
        Valid(induction_step, scope="the bound passes from m − 1 points to m, for all m and d"),
    ),
)

ATTAINED = Using(
    ["counting subsets"],
    "The sets of size at most d shatter no larger set, and on m points there are Σ_{i≤d} C(m,i) of them.",
    AllOf(Valid(shattered_sets_lie_in_a_concept, scope="a shattered set lies in a concept"), CLOSED_FORM),
)

CLAIMS = [
    Claim(
        "vc.phi-closed-form",
        r"Let $\Phi_d(m) = 1$ if $d = 0$ or $m = 0$, and otherwise $\Phi_d(m-1) + \Phi_{d-1}(m-1)$. "
        r"Then $\Phi_d(m) = \sum_{i=0}^d \binom{m}{i}$.",
        CLOSED_FORM,
        source="CS228 §10.1",
        expected="proved",
        near_miss=Valid(partial(sums_obey_the_recurrence, 0), scope="the recurrence with Φ_{d−1}(m)"),
    ),
    Claim(
        "vc.sauer-step",
        r"For a point $u$, let $C'$ hold the concepts $c$ without $u$ for which $c \cup \{u\}$ is a concept "
        r"too. Then $|C|$ is $|C'|$ plus the size of $C$ with $u$ deleted, and a nonempty $C'$ has a smaller "
        r"dimension than $C$.",
        Corroborated(STEP, on_all_classes(splits_add_up)),
        source="CS228 §10.1",
        expected="proved",
        near_miss=on_all_classes(partial(splits_add_up, drop=2)),
    ),
    Claim(
        "vc.sauer-shelah",
        r"A class of VC dimension $d$ gives at most $\Phi_d(m)$ labelings to $m$ points, and the class of "
        r"all sets of size at most $d$ gives that many.",
        Corroborated(AllOf(SAUER_SHELAH, ATTAINED), no_large_class(slack=0)),
        source="CS228 Lemma 10.1",
        expected="proved",
        near_miss=no_large_class(slack=1),
        picture=half_plane_growth,
    ),
]
