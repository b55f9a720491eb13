"""Representations of Boolean functions. In the proofs a point is the set of its variables that are 1."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import combinations_with_replacement, product
from operator import or_
from typing import cast

import z3
from z3 import And, Bools, Consts, Exists, ForAll, If, Implies, Not, Or

from colt_verify.concepts.boolean import CNF, DNF, Clause, DecisionList, Leaf, Split, Term, Tree, terms
from colt_verify.concepts.formulas import Formula, Gate, fold, formulas
from colt_verify.concepts.samples import ones, truth_table
from colt_verify.solvers.smt import Expr
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.solver_checks import Implication, Valid

from .cube import everywhere, k_cnfs, k_dnfs, k_lists, monotone_dnfs, tables

BOOL = z3.BoolSort()
VARIABLE, PART, LITERAL = map(z3.DeclareSort, ("Variable", "Part", "Literal"))
POINT = z3.SetSort(VARIABLE)
NONE, ALL = z3.EmptySet(VARIABLE), z3.FullSet(VARIABLE)


def satisfies(x: Expr, plain: Expr, negated: Expr) -> Expr:
    """Is the term with these plain and negated variables true at x?"""
    return And(z3.IsSubset(plain, x), z3.SetIntersect(negated, x) == NONE)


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


def de_morgan_step() -> Implication:
    """f(t) is the value of a gate's input t at x, and g(t) that of its dual at ¬x."""
    f, g, t = z3.Function("f", PART, BOOL), z3.Function("g", PART, BOOL), z3.Const("t", PART)
    bit, sign = Bools("bit sign")
    return [ForAll([t], g(t) == Not(f(t)))], And(
        (Not(bit) == sign) == Not(bit == sign),
        Exists([t], g(t)) == Not(ForAll([t], f(t))),
        ForAll([t], g(t)) == Not(Exists([t], f(t))),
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


def trees(variables: frozenset[int], depth: int) -> list[Tree]:
    found: list[Tree] = [Leaf(False), Leaf(True)]
    for j in sorted(variables) if depth else ():
        found += [Split(j, *sides) for sides in product(trees(variables - {j}, depth - 1), repeat=2)]
    return found


def tree_to_dnf(negations: bool = True) -> Check:
    def step() -> Implication:
        """low(t) and high(t): the path t to a 1-leaf of that subtree is true."""
        low, high, t = z3.Function("low", PART, BOOL), z3.Function("high", PART, BOOL), z3.Const("t", PART)
        bit, if_zero, if_one = Bools("bit if_zero if_one")
        paths = Or(Exists([t], And(Not(bit) if negations else True, low(t))), Exists([t], And(bit, high(t))))
        subtrees = [if_zero == Exists([t], low(t)), if_one == Exists([t], high(t))]
        return subtrees, If(bit, if_one, if_zero) == paths

    def paths(tree: Tree, above: Term) -> tuple[Term, ...]:
        if isinstance(tree, Leaf):
            return (above,) * tree.label
        bit = 1 << tree.variable
        left = Term(above.plain, above.negated | bit * negations)
        right = Term(above.plain | bit, above.negated)
        return paths(tree.if_zero, left) + paths(tree.if_one, right)

    return Corroborated(
        Using(
            ["induction"],
            "Induction on the tree. A 1-leaf is the empty term, and a 0-leaf the empty OR.",
            Valid(step, scope="a split is the OR of its subtrees' paths, each with one more literal"),
        ),
        Exhaustive(
            lambda depth: ({"tree": tree} for tree in trees(frozenset(range(3)), depth)),
            lambda tree: truth_table(DNF(paths(tree, Term())), 3) == truth_table(tree, 3),
            sizes=[2],
            deep=[3],
            scope="every tree of depth up to {n} on 3 variables",
        ),
    )


def list_is_a_tree() -> Implication:
    fires, label = (z3.Function(name, z3.IntSort(), BOOL) for name in ("fires", "label"))
    j, r, s = z3.Ints("j r s")  # the default is a last rule, which always fires

    def says_one(first: Expr) -> Expr:
        earlier = ForAll([s], Implies(And(first <= s, s < r), Not(fires(s))))
        return Exists([r], And(first <= r, fires(r), earlier, label(r)))

    return [], says_one(j) == If(fires(j), label(j), says_one(j + 1))


def parity_is_no_one_sided_tree() -> Implication:
    (a, b, root), x = Consts("a b root", VARIABLE), z3.Const("x", POINT)
    y = z3.Store(x, other := If(root == a, b, a), Not(x[other]))
    as_list = If(And(x[a], x[b]), False, If(And(Not(x[a]), Not(x[b])), False, True))
    return [a != b], And(as_list == x[a] ^ x[b], y[root] == x[root], y[a] ^ y[b] != x[a] ^ x[b])


def list_as_tree(equal_up_to: int) -> Check:
    def holds(n: int, k: int) -> bool:
        halves, constants = tables(terms(n, 1), n) - {everywhere(n)}, (0, everywhere(n))
        one_sided = set(constants)
        for _ in range(n):
            one_sided |= {leaf & t | f & ~t for f in one_sided for t in halves for leaf in constants}
        return (k_lists(n, k) == one_sided) == (k <= equal_up_to)

    return Corroborated(
        Using(
            ["induction"],
            "Unfolding the rules in turn gives the tree. The 2-DL x1 ⊕ x2 is constant on no half of the "
            "cube, so no tree with a leaf just below a root that tests a variable computes it.",
            AllOf(
                Valid(
                    list_is_a_tree, scope="a list is a test of its first term, a leaf, and the other rules"
                ),
                Valid(
                    parity_is_no_one_sided_tree, scope="x1 ⊕ x2 is a 2-DL, and takes both values on each half"
                ),
            ),
        ),
        Exhaustive(
            lambda n: ({"n": n, "k": k} for k in (1, 2)),
            holds,
            sizes=[2, 3],
            deep=[4],
            scope="the classes for k ≤ 2 on up to {n} variables",
        ),
    )


def lists_exceed_dnfs() -> Implication:
    (plain, negated), v = Consts("plain negated", POINT), z3.Const("v", VARIABLE)
    part, rest = Bools("part rest")
    skips_v = And(satisfies(ALL, plain, negated), Not(plain[v]))
    return [], And(
        If(part, True, rest) == Or(part, rest),
        If(Not(part), False, rest) == And(part, rest),
        Implies(skips_v, satisfies(z3.SetDel(ALL, v), plain, negated)),
    )


def dl_dnf(largest_k: Callable[[int], int]) -> Check:
    return Corroborated(
        Using(
            ["induction", "the pigeonhole principle"],
            "A term becomes a rule that says 1, and a negated clause a rule that says 0. So x1 ∧ … ∧ "
            "x(k+1) is a k-DL. It is no k-DNF: a term that is true at 1…1 lacks one of these variables, "
            "and stays true when that one is 0.",
            Valid(lists_exceed_dnfs, scope="k-DNF ∪ k-CNF ⊆ k-DL, and k-DNF ≠ k-DL for all 1 ≤ k < n"),
        ),
        Exhaustive(
            lambda n: ({"n": n, "k": k} for k in range(1, min(2, largest_k(n)) + 1)),
            lambda n, k: k_dnfs(n, k) < k_lists(n, k) >= k_cnfs(n, k),
            sizes=[2, 3],
            deep=[4],
            scope="the classes for k ≤ 2 on up to {n} variables",
        ),
    )


def monotone_implicants() -> Implication:
    f, (plain, negated, x, y) = z3.Function("f", POINT, BOOL), Consts("plain negated x y", POINT)
    monotone = Implies(And(f(plain), z3.IsSubset(plain, x)), f(x))
    disjoint = z3.SetIntersect(plain, negated) == NONE
    return [monotone, disjoint], And(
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
                    monotone_implicants,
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


BOTH = DecisionList(((Term(negated=1), False), (Term(negated=2), False)), True)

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
        de_morgan({"and": "or", "or": "and"}),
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
    Claim(
        "boolean.tree-to-dnf",
        "A decision tree is the OR of its paths to leaves labeled 1.",
        tree_to_dnf(),
        source="CS228 §3.1",
        expected="proved",
        near_miss=tree_to_dnf(negations=False),
    ),
    Claim(
        "boolean.list-as-tree",
        "A $k$-decision list is a one-sided tree whose nodes test terms. Tests of single variables suffice "
        "only for $k = 1$, once there are two variables.",
        list_as_tree(equal_up_to=1),
        source="CS228 §3.1",
        expected="proved",
        near_miss=list_as_tree(equal_up_to=2),
    ),
    Claim(
        "boolean.dl-dnf.as-printed",
        "Every $k$-decision list is a $k$-DNF.",
        Instance(
            {"h": BOTH.show(["x1", "x2"])},
            lambda h: truth_table(BOTH, 2) in k_dnfs(2, 1),
            scope="this 1-decision list is x1 ∧ x2, which no 1-DNF computes",
        ),
        source="CS228 §3.1",
        expected="false",
        erratum=Erratum("slip", "boolean.dl-dnf"),
    ),
    Claim(
        "boolean.dl-dnf",
        r"Every $k$-DNF and every $k$-CNF is a $k$-decision list. For $1 \le k < n$ some $k$-decision list "
        "is not a $k$-DNF.",
        dl_dnf(largest_k=lambda n: n - 1),
        source="CS228 §6.1",
        expected="proved",
        near_miss=dl_dnf(largest_k=lambda n: n),
    ),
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
