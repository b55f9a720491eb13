"""Most of the weight of a DNF or a tree lies on few coefficients."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from random import Random

import z3

from colt_verify import AllOf, Claim, Corroborated, Derivation, Erratum, Exhaustive, Instance, Using, Valid
from colt_verify.concepts.boolean import DNF, Leaf, Split, Term, Tree, terms
from colt_verify.learners import spectrum
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.queries.fourier import butterfly
from colt_verify.solvers.smt import Expr, real
from colt_verify.suite.checks import Case
from colt_verify.suite.claim import Check
from colt_verify.suite.derivation import Proof
from colt_verify.suite.solver_checks import Implication
from colt_verify.suite.vectors import LENGTH, as_real, term, vectors

from ..common.trees import shape, smallest_trees
from .basis import CHARACTERS_MULTIPLY, parseval


def dnfs(n: int) -> Iterator[Case]:
    """Up to 3 variables, all DNFs of at most 3 terms; and seeded random ones."""
    rng = Random(n)

    def random_term(width: int) -> Term:
        variables, signs = sum(1 << j for j in rng.sample(range(n), width)), rng.getrandbits(n)
        return Term(variables & signs, variables & ~signs)

    chosen = [some for s in range(4) for some in combinations(terms(n), s)] if n <= 3 else []
    chosen += [tuple(random_term(rng.randint(1, min(n, 5))) for _ in range(s)) for s in range(1, 13)]
    return ({"n": n, "f": DNF(some)} for some in chosen)


def concentration(share: Fraction = Fraction(1)) -> Check:
    def sensitivity() -> Implication:
        """a and b are the values of f at two points that differ in the variable j."""
        (a, b), (i, j) = z3.Reals("a b"), z3.Ints("i j")
        x, wanted, variables = (
            z3.Array(name, z3.IntSort(), z3.BoolSort()) for name in ("x", "wanted", "variables")
        )
        _, odd = butterfly(a, b)
        flips = odd * odd / 4 == as_real(a > b) + as_real(b > a)
        before, after = (
            z3.Implies(variables[i], v[i] == wanted[i]) for v in (x, z3.Store(x, j, z3.Not(x[j])))
        )
        return [a * a == 1, b * b == 1, before], z3.And(flips, z3.Or(after, variables[j]))

    def mean_width(proof: Proof) -> Expr:
        (p, w), s = vectors("p w"), LENGTH
        ln2, log = term("ln(2)"), term("ln(s + 1)", s=s)
        proof.assume(p > 0, total(p) <= 1, p <= term("2^(-w)", w=w))
        proof.lemma("w*ln(2) <= -ln(p)", "0 < p <= 2^(-w)", p=p, w=w)
        proof.lemma("-p*ln(p) <= p*ln(c) + 1/c - p", "p > 0", "c > 0", p=p, c=s + 1)
        proof.lemma("ln(s + 1) >= s/(s + 1)", "s >= 1", s=s)
        proof.termwise(
            "Add up the terms",
            total(p) >= 0,
            ln2 * total(p * w) <= (log - 1) * total(p) + 1 / (s + 1) * LENGTH,
        )
        return ln2 * total(p * w) <= real(share) * log

    return Using(
        ["linearity of expectation", "independence", "Markov's inequality"],
        "By Parseval's identity, Σ|z|α² is the mean number of variables whose flip changes f, which is "
        "twice that mean over true points alone. Those variables lie in the first true term. A term of w "
        "literals is the first true one with probability p ≤ 2^−w; omit it if p = 0. The α² are a "
        "distribution on the degrees.",
        AllOf(
            Derivation(mean_width, scope="for any s terms, Σp·w ≤ lg(s+1)"),
            Valid(
                sensitivity, scope="a flip changes f only by leaving or entering a term that has its variable"
            ),
            parseval(),
        ),
    )


def is_concentrated(n: int, f: DNF) -> bool:
    degree = sum(z.bit_count() * alpha**2 for z, alpha in enumerate(spectrum(f, n)))
    return bool(2**degree.numerator <= (len(f.terms) + 1) ** (2 * degree.denominator))


def chain(n: int) -> Tree:
    """The AND of n variables."""
    return Split(n - 1, Leaf(False), chain(n - 1)) if n else Leaf(True)


def trees(n: int) -> Iterator[Case]:
    rng = Random(n)

    def grow(depth: int) -> Tree:
        if not depth or rng.random() < 0.2:
            return Leaf(rng.random() < 0.5)
        return Split(rng.randrange(n), grow(depth - 1), grow(depth - 1))

    chosen = smallest_trees(frozenset(range(n)), n) if n <= 3 else [grow(n) for _ in range(10)]
    return ({"n": n, "tree": tree} for tree in chosen)


def sparsity(growth: int = 2) -> Check:
    def split(proof: Proof) -> Expr:
        """The coefficients of the two subtrees, and of their products with the root's character."""
        a, b, shifted_a, shifted_b = parts = vectors("a b shifted_a shifted_b")
        alpha, conclusions = (a + shifted_a + b - shifted_b) / 2, []
        for size, factor in ((z3.Abs, 1), (lambda v: as_real(v != 0), growth)):
            A, B, *shifted = sizes = [total(size(part)) for part in parts]
            proof.assume(shifted[0] == A, shifted[1] == B)
            proof.termwise("Compare each coefficient", 2 * total(size(alpha)) <= factor * z3.Sum(sizes))
            conclusions.append(total(size(alpha)) <= factor * (A + B))
        return z3.And(conclusions)

    def root() -> Implication:
        (a, b), bit = z3.Reals("a b"), z3.Bool("bit")
        chi = z3.If(bit, -1, 1)
        return [], z3.If(bit, b, a) == (a + chi * a + b - chi * b) / 2

    def tail(proof: Proof) -> Expr:
        (size,), (s, eps) = vectors("size"), z3.Reals("s eps")
        proof.assume(s > 0, eps > 0, size >= 0, total(size) <= s)
        count, light = total(as_real(s * size >= eps)), total(where(s * size >= eps, 0, size * size))
        proof.termwise("Compare with Σ|α|", eps * count <= s * total(size), s * light <= eps * total(size))
        return z3.And(eps * count <= s * s, light <= eps)

    return Using(
        ["induction", "linearity of finite sums"],
        "A leaf has one coefficient, ±1. A tree is (1+χ)/2 times one subtree plus (1−χ)/2 times the other, "
        "and multiplying by a character χ permutes the coefficients.",
        AllOf(
            Valid(root, scope="a tree with subtrees a and b is (a + χa + b − χb)/2"),
            CHARACTERS_MULTIPLY,
            Derivation(
                split, scope="a split at most adds the subtrees' Σ|α|, and doubles their total support"
            ),
            Derivation(
                tail, scope="Σ|α| ≤ s bounds the number of large coefficients and the weight of the rest"
            ),
        ),
    )


def is_sparse(n: int, tree: Tree) -> bool:
    (s, depth), sizes = shape(tree), [abs(alpha) for alpha in spectrum(tree, n) if alpha]
    return bool(sum(sizes) <= s and len(sizes) <= 4**depth)


CLAIMS = [
    Claim(
        "fourier.dnf-concentration",
        r"An $s$-term DNF has $\sum_z |z|\alpha_z^2 \le 2\log_2(s+1)$, so the degrees above "
        r"$2\log_2(s+1)/\epsilon$ carry weight at most $\epsilon$.",
        AllOf(
            concentration(),
            Exhaustive(
                dnfs,
                is_concentrated,
                sizes=range(1, 11),
                deep=(11, 12, 13),
                scope="all DNFs of up to 3 terms for n ≤ 3, and seeded random DNFs for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="checked",
        near_miss=concentration(share=Fraction(9, 10)),
    ),
    Claim(
        "fourier.tree-sparse.as-printed",
        "A small decision tree has few nonzero Fourier coefficients.",
        Instance(
            {"n": 10},
            lambda n, leaves, nonzero: nonzero < 2**n,
            measure=lambda n: {
                "leaves": shape(chain(n))[0],
                "nonzero": sum(map(bool, spectrum(chain(n), n))),
            },
            scope="the AND of n variables has n + 1 leaves, and all 2^n coefficients are nonzero",
        ),
        source="Kearns",
        expected="false",
        erratum=Erratum("missing condition", "fourier.tree-sparse"),
    ),
    Claim(
        "fourier.tree-sparse",
        r"A tree with $s$ leaves has $\sum_z |\alpha_z| \le s$. At most $s^2/\epsilon$ coefficients reach "
        r"$\epsilon/s$, and they carry all but $\epsilon$ of the weight. Depth $D$ allows at most $4^D$ "
        "nonzero ones.",
        Corroborated(
            sparsity(),
            Exhaustive(
                trees,
                is_sparse,
                sizes=range(1, 9),
                scope="the smallest trees for n ≤ 3, and seeded random trees for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=sparsity(growth=1),
    ),
]
