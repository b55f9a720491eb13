"""Decision trees and decision lists, beside DNF."""

from collections.abc import Callable

import z3
from z3 import And, Bools, Consts, Exists, ForAll, If, Implies, Not, Or

from colt_verify import AllOf, Claim, Corroborated, Erratum, Exhaustive, Instance, Using, Valid
from colt_verify.concepts.boolean import DNF, DecisionList, Leaf, Term, Tree, terms
from colt_verify.concepts.samples import truth_table
from colt_verify.solvers.smt import Expr
from colt_verify.suite.claim import Check
from colt_verify.suite.solver_checks import Implication

from ..common.cube import everywhere, k_cnfs, k_dnfs, k_lists, tables
from ..common.sets import ALL, BOOL, PART, POINT, VARIABLE, satisfies
from ..common.trees import trees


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


BOTH = DecisionList(((Term(negated=1), False), (Term(negated=2), False)), True)


CLAIMS = [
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
]
