"""The prime implicants of a monotone function."""

from collections.abc import Iterator
from functools import partial, reduce
from operator import or_

import z3
from z3 import And, Consts, ForAll, Implies, Not

from colt_verify import AllOf, Claim, Corroborated, Exhaustive, Using, Valid
from colt_verify.concepts.boolean import Term, terms
from colt_verify.concepts.samples import ones, truth_table
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from ..common.cube import everywhere, monotone_dnfs, tables
from ..common.sets import BOOL, NONE, POINT, VARIABLE, satisfies


def monotone_implicants(monotone_only: bool) -> Implication:
    f, (plain, negated, x, y) = z3.Function("f", POINT, BOOL), Consts("plain negated x y", POINT)
    monotone = Implies(And(f(plain), z3.IsSubset(plain, x)), f(x))
    disjoint = z3.SetIntersect(plain, negated) == NONE
    return [monotone if monotone_only else True, disjoint], And(
        satisfies(plain, plain, negated),  # so an implicant has f(plain)
        Implies(And(f(plain), satisfies(x, plain, negated)), f(x)),  # and that suffices
        Implies(
            And(minimal(f, x), minimal(f, y), f(plain), *(satisfies(p, plain, negated) for p in (x, y))),
            x == y,
        ),
    )


def minimal(f: Expr, x: Expr) -> Expr:
    below = z3.Const("below", POINT)
    return And(f(x), ForAll([below], Implies(And(f(below), z3.IsSubset(below, x)), below == x)))


def monotone_primes() -> Implication:
    """A term implies f iff f(plain), so dropping a negated literal keeps it an implicant."""
    f, (x, y), v = z3.Function("f", POINT, BOOL), Consts("x y", POINT), z3.Const("v", VARIABLE)
    less = z3.SetDel(x, v)
    monotone = Implies(And(f(y), z3.IsSubset(y, less)), f(less))
    return [monotone, x[v]], And(
        Implies(minimal(f, x), Not(f(less))),
        Implies(And(f(y), z3.IsSubset(y, x), Not(y[v])), f(less)),
    )


def prime_implicants(monotone_only: bool = True) -> Check:
    def functions(n: int) -> Iterator[Case]:
        chosen = tables(monotone_dnfs(n), n) if monotone_only else range(everywhere(n) + 1)
        return ({"n": n, "f": f} for f in sorted(chosen))

    def holds(n: int, f: int) -> bool:
        implicants = {t: table for t in terms(n) if (table := truth_table(t, n)) & ~f == 0}
        shorter = {
            t: {Term(t.plain & ~(1 << j), t.negated & ~(1 << j)) for j in range(n)} - {t} for t in implicants
        }
        primes = {t for t in implicants if shorter[t].isdisjoint(implicants)}
        lowest = [x for x in ones(f) if all(y == x or y & ~x for y in ones(f))]
        alone = all(sum(map(t, lowest)) <= 1 for t in implicants)  # so each needs a term of its own
        return (
            primes == set(map(Term, lowest))
            and alone
            and reduce(or_, map(implicants.__getitem__, primes), 0) == f
        )

    return Corroborated(
        Using(
            ["induction", "the pigeonhole principle"],
            "So the prime implicants are the minimal true points. Every true point lies above one of them, "
            "so their OR is f; and no term of any DNF for f covers two of them.",
            AllOf(
                Valid(
                    partial(monotone_implicants, monotone_only),
                    scope="a satisfiable term implies a monotone f iff its plain variables form a true "
                    "point, and then it covers at most one minimal true point",
                ),
                Valid(monotone_primes, scope="a true point is minimal iff no single variable can be dropped"),
            ),
        ),
        Exhaustive(
            functions, holds, sizes=range(1, 4), deep=[4], scope="every monotone f of up to {n} variables"
        ),
    )


CLAIMS = [
    Claim(
        "boolean.prime-implicants",
        "The prime implicants of a monotone function are its minimal true points, and their number is the "
        "least number of terms in any DNF for it.",
        prime_implicants(),
        source="CS228 Lemma 17.2",
        expected="proved",
        near_miss=prime_implicants(monotone_only=False),
    ),
]
