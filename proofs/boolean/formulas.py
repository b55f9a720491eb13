"""DNF and CNF: every function has both, and each turns into the other."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement, product
from typing import cast

import z3
from z3 import And, Bools, Consts, Exists, ForAll, If, Implies, Not

from colt_verify import AllOf, Claim, Corroborated, Exhaustive, Using, Valid
from colt_verify.concepts.boolean import CNF, DNF, Clause, Term, terms
from colt_verify.concepts.formulas import Formula, Gate, fold, formulas
from colt_verify.concepts.samples import ones, truth_table
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from ..common.cube import everywhere
from ..common.sets import BOOL, LITERAL, NONE, PART, POINT, satisfies


def universal(negations: bool = True) -> Check:
    def proof() -> Implication:
        f, (x, p) = z3.Function("f", POINT, BOOL), Consts("x p", POINT)
        minterm = satisfies(x, p, z3.SetComplement(p) if negations else NONE)
        dnf, cnf = Exists([p], And(f(p), minterm)), ForAll([p], Implies(Not(f(p)), Not(minterm)))
        return [], And(f(x) == dnf, f(x) == cnf)

    def holds(n: int, f: int) -> bool:
        rest = (1 << n) - 1 if negations else 0
        dnf = DNF(tuple(Term(p, rest & ~p) for p in ones(f)))
        cnf = CNF(tuple(Clause(rest & ~p, p) for p in ones(everywhere(n) ^ f)))
        return truth_table(dnf, n) == f == truth_table(cnf, n)

    return Corroborated(
        Valid(
            proof,
            scope="f is the OR of a term for each true point, and the AND of a clause for each false one",
        ),
        Exhaustive(
            lambda n: ({"n": n, "f": f} for f in range(everywhere(n) + 1)),
            holds,
            sizes=range(4),
            deep=[4],
            scope="every function of up to {n} variables",
        ),
    )


DUAL = {"and": "or", "or": "and"}


def de_morgan_step(swap: dict[str, str] = DUAL) -> Implication:
    """f(t) is the value of a gate's input t at x, and g(t) that of its dual at ¬x."""
    f, g, t = z3.Function("f", PART, BOOL), z3.Function("g", PART, BOOL), z3.Const("t", PART)
    (bit, sign), gate = Bools("bit sign"), {"and": ForAll, "or": Exists}
    return [ForAll([t], g(t) == Not(f(t)))], And(
        (Not(bit) == sign) == Not(bit == sign),
        *(gate[swap[op]]([t], g(t)) == Not(gate[op]([t], f(t))) for op in gate),
    )


def de_morgan_example() -> Implication:
    x1, x3, x4, x7, x8 = Bools("x1 x3 x4 x7 x8")
    return [], (~x1 | x3) & (x4 | ~x3) & (~x7 | x8) == ~(x1 & ~x3 | x3 & ~x4 | x7 & ~x8)


DE_MORGAN = Using(
    ["induction"],
    "Induction on the formula: the law holds for literals, and passes through AND and OR.",
    Valid(de_morgan_step, scope="De Morgan's law for a literal, and for gates of any fan-in"),
)


def de_morgan(swap: dict[str, str]) -> Check:
    def holds(f: Formula) -> bool:
        dual = fold(f, lambda leaf: cast(Formula, leaf), lambda op, a, b: Gate(swap[op], a, b))
        return all(dual(x ^ 7) != f(x) for x in range(8))

    return Corroborated(
        AllOf(DE_MORGAN, Valid(de_morgan_example, scope="the identity in the example")),
        Exhaustive(
            lambda leaves: ({"f": f} for f in formulas(leaves, 3)),
            holds,
            sizes=range(1, 4),
            deep=[4],
            scope="every formula of up to {n} leaves on 3 variables",
        ),
    )


def distributive_law() -> Implication:
    has, true = z3.Function("has", PART, LITERAL, BOOL), z3.Function("true", LITERAL, BOOL)
    pick, worst = (z3.Function(name, PART, LITERAL) for name in ("pick", "worst"))
    t, z = z3.Const("t", PART), z3.Const("z", LITERAL)
    term = ForAll([z], Implies(has(t, z), true(z)))
    falsifier = And(has(t, worst(t)), Not(true(worst(t))))
    worst_is_false = ForAll([t], Implies(Not(term), falsifier))  # where the term has a false literal
    return [worst_is_false], If(
        Exists([t], term),
        Implies(ForAll([t], has(t, pick(t))), Exists([t], true(pick(t)))),
        ForAll([t], falsifier),
    )


def distributive_example() -> Implication:
    x1, x2, x3, x4 = Bools("x1 x2 x3 x4")
    return [], (x1 & ~x2 | ~x3 & x4) == (x1 | ~x3) & (x1 | x4) & (~x2 | ~x3) & (~x2 | x4)


DISTRIBUTIVE_LAW = Valid(
    distributive_law, scope="a DNF is true exactly where all clauses of one literal from each term are true"
)


def distributes(combine: Callable[..., Iterator[tuple[Clause, ...]]]) -> Check:
    def holds(n: int, f: DNF) -> bool:
        literals = (
            [Clause(1 << j, 0) for j in ones(t.plain)] + [Clause(0, 1 << j) for j in ones(t.negated)]
            for t in f.terms
        )
        cnf = CNF(tuple(Clause(a.plain | b.plain, a.negated | b.negated) for a, b in combine(*literals)))
        return truth_table(cnf, n) == truth_table(f, n)

    return Corroborated(
        AllOf(DISTRIBUTIVE_LAW, Valid(distributive_example, scope="the identity in the example")),
        Exhaustive(
            lambda n: ({"n": n, "f": DNF(pair)} for pair in combinations_with_replacement(terms(n), 2)),
            holds,
            sizes=range(1, 5),
            scope="every 2-term DNF on up to {n} variables",
        ),
    )


CLAIMS = [
    Claim(
        "boolean.universal",
        "Every Boolean function can be written as a DNF and as a CNF.",
        universal(),
        source="CS228 §3.1",
        expected="proved",
        near_miss=universal(negations=False),
    ),
    Claim(
        "boolean.de-morgan",
        r"Swapping $\land$ and $\lor$ in a formula $f$ gives a formula $f^*$ with "
        r"$f^*(\neg x) = \neg f(x)$. For example, (¬x1 ∨ x3)(x4 ∨ ¬x3)(¬x7 ∨ x8) is the negation of x1¬x3 ∨ "
        "x3¬x4 ∨ x7¬x8.",
        de_morgan(DUAL),
        source="CS228 Def 3.2",
        expected="proved",
        near_miss=de_morgan({"and": "or", "or": "or"}),
    ),
    Claim(
        "boolean.k-term-in-k-cnf",
        "A $k$-term DNF is the AND of all clauses that take one literal from each term, and so a $k$-CNF. "
        "For example, x1¬x2 ∨ ¬x3x4 = (x1 ∨ ¬x3)(x1 ∨ x4)(¬x2 ∨ ¬x3)(¬x2 ∨ x4).",
        distributes(product),
        source="CS228 §3.2",
        expected="proved",
        near_miss=distributes(zip),
    ),
]
