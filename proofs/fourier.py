"""Fourier analysis of Boolean functions, and the search for large coefficients."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random
from typing import Any

import numpy as np
import z3

from colt_verify.concepts.boolean import DNF, Leaf, Split, Term, Tree, terms
from colt_verify.concepts.samples import truth_table
from colt_verify.learners.arithmetic import total, where
from colt_verify.learners.queries.fourier import butterfly, character, prefix_search, spectrum, walsh_hadamard
from colt_verify.solvers.smt import Expr, real
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Instance, Using
from colt_verify.suite.claim import Check, Claim, Erratum
from colt_verify.suite.derivation import Derivation, Proof
from colt_verify.suite.solver_checks import Implication, Valid
from colt_verify.suite.vectors import LENGTH, as_real, subsets, term, vectors

Step = Callable[[Any, Any], tuple[Any, Any]]


def functions(n: int) -> Iterator[Case]:
    return ({"f": np.array(values)} for values in product((1, -1), repeat=1 << n))


@cache
def characters(n: int) -> Any:
    return np.array([[character(z, x) for x in range(1 << n)] for z in range(1 << n)])


def basis(step: Step = butterfly) -> Check:
    def one_more_variable(proof: Proof) -> Expr:
        """Over the points of n variables: two characters, and the two halves of a function of n + 1.
        Over the characters: their values at one point, and the coefficients of the two halves.
        """
        chi, psi, f0, f1, at_x, a0, a1 = vectors("chi psi f0 f1 at_x a0 a1")
        transform = step(total(f0 * chi), total(f1 * chi))
        alpha = [value / 2 for value in step(a0, a1)]
        facts = []
        for y, z in product((0, 1), repeat=2):
            inner = sum(total(character(y, x) * chi * character(z, x) * psi) for x in (0, 1))
            facts.append(inner == 2 * (y == z) * total(chi * psi))
        for b in (0, 1):
            facts.append(total((f0 + character(b, 1) * f1) * chi) == transform[b])
            expansion = sum(total(alpha[z] * character(z, b) * at_x) for z in (0, 1))
            facts.append(expansion == total((a0, a1)[b] * at_x))
        return proof.termwise("Split each sum at the new variable", *facts)

    return Using(
        ["induction"],
        "Induction on n. Without variables, the only character is 1 and f is its own coefficient.",
        Derivation(
            one_more_variable,
            scope="one more variable keeps the characters orthonormal, and a step of the fast transform "
            "gives coefficients that restore f",
        ),
    )


def transform_is_orthogonal(n: int) -> bool:
    H, unit = characters(n), np.eye(1 << n, dtype=int)
    return np.array_equal(list(map(walsh_hadamard, unit)), H) and np.array_equal(H @ H, unit << n)


def one_bit() -> Implication:
    u, y, other = z3.Bools("u y other")
    chi = [z3.If(z3.And(u, x), -1, 1) for x in (y, other, z3.Xor(y, other))]
    return [], chi[0] * chi[1] == chi[2]


CHARACTERS_MULTIPLY = Valid(one_bit, scope="χ_u(y)·χ_u(y′) = χ_u(y⊕y′), bit by bit")


def correlation(penalty: int = 1) -> Check:
    def pointwise() -> Implication:
        f, h = z3.Reals("f h")
        return [f * f == 1, h * h == 1], f * h == as_real(f == h) - penalty * as_real(f != h)

    return Using(
        ["linearity of expectation"],
        "Average over x.",
        Valid(pointwise, scope="fh = [f = h] − [f ≠ h] at each point"),
    )


def parseval(step: Step = butterfly) -> Check:
    def script(proof: Proof) -> Expr:
        (a, b), (positive,) = vectors("a b"), subsets("positive")
        s, d = step(a, b)
        sign = where(positive, 1, -1)
        doubles = total(s * s) + total(d * d) == 2 * total(a * a) + 2 * total(b * b)
        return proof.termwise(
            "Pair the points that differ in one variable", doubles, total(sign * sign) == LENGTH
        )

    return Using(
        ["induction"],
        "After all n steps the table holds 2^n·α, and its sum of squares is 2^n·Σf².",
        AllOf(
            Derivation(script, scope="each step of the fast transform doubles the sum of squares"),
            basis(step),
        ),
    )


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


def shape(tree: Tree) -> tuple[int, int]:
    """The number of leaves, and the depth."""
    if isinstance(tree, Leaf):
        return 1, 0
    (s, d), (t, e) = shape(tree.if_zero), shape(tree.if_one)
    return s + t, 1 + max(d, e)


@cache
def smallest_trees(variables: frozenset[int], n: int) -> list[Tree]:
    """For each function of these variables, a tree with the fewest leaves for each depth."""
    trees: list[Tree] = [Leaf(False), Leaf(True)]
    for j in sorted(variables):
        trees += [Split(j, *sides) for sides in product(smallest_trees(variables - {j}, n), repeat=2)]
    by_size = sorted(trees, key=shape, reverse=True)
    return list({(truth_table(tree, n), shape(tree)[1]): tree for tree in by_size}.values())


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


def search(survivors: int = 1) -> Check:
    def level(proof: Proof) -> Expr:
        (B,), theta = vectors("B"), z3.Real("theta")
        proof.assume(theta > 0, B >= 0, total(B) == 1)
        kept = total(as_real(theta * theta <= B))
        proof.termwise("Each survivor weighs θ²", survivors * theta * theta * kept <= total(B))
        return survivors * theta * theta * kept <= 1

    def extensions(proof: Proof) -> Expr:
        (alpha,), theta = vectors("alpha"), z3.Real("theta")
        proof.assume(theta > 0)
        proof.within_sum("B(u) includes the square of each extension's coefficient", alpha * alpha)
        large = z3.Abs(alpha) >= theta
        return z3.And(
            z3.Implies(large, total(alpha * alpha) >= theta * theta),
            large == (alpha * alpha >= theta * theta),
        )

    return Using(
        ["independence", "linearity of expectation"],
        "The α_uv are the coefficients of g(x) = E_y[f(y,x)χ_u(y)], so B(u) = E[g²] by Parseval's identity, "
        "and g(x)² is an expectation over independent y and y′. The B(u) of one level sum to 1.",
        AllOf(
            Derivation(level, scope="at most 1/θ² prefixes of a level survive"),
            Derivation(
                extensions, scope="all prefixes of a large coefficient survive, and no small one does"
            ),
            CHARACTERS_MULTIPLY,
            parseval(),
        ),
    )


def search_is_exact(f: Any) -> bool:
    n, alpha = len(f).bit_length() - 1, walsh_hadamard(f)  # in units of 2^−n

    @cache
    def weight(u: int, k: int) -> int:
        """4^n·E[f(y,x)·f(y′,x)·χ_u(y⊕y′)]."""
        rows, y = f.reshape(-1, 1 << k), np.arange(1 << k)
        return int(np.sum(rows.T @ rows * characters(k)[u][y[:, None] ^ y])) << (n - k)

    prefixes = [(u, k) for k in range(n + 1) for u in range(1 << k)]
    searches = {theta: prefix_search(weight, n, theta**2) for theta in range(1, len(f) + 1)}
    return all(weight(u, k) == sum(alpha[u :: 1 << k] ** 2) for u, k in prefixes) and all(
        set(levels[n]) == set(np.flatnonzero(abs(alpha) >= theta))
        and max(map(len, levels)) * theta**2 <= 4**n
        for theta, levels in searches.items()
    )


CLAIMS = [
    Claim(
        "fourier.basis",
        r"The characters $\chi_z$ are orthonormal, and every real function on the cube is "
        r"$\sum_z \alpha_z\chi_z$.",
        Corroborated(
            basis(),
            Exhaustive(
                lambda n: [{"n": n}],
                transform_is_orthogonal,
                sizes=range(7),
                scope="the fast transform for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=basis(lambda a, b: (a + b, b - a)),
    ),
    Claim(
        "fourier.correlation",
        r"For $\pm 1$ functions, $\langle f,h \rangle = \Pr[f = h] - \Pr[f \ne h]$.",
        correlation(),
        source="Kearns",
        expected="proved",
        near_miss=correlation(penalty=0),
    ),
    Claim(
        "fourier.parseval",
        r"$\sum_z \alpha_z^2 = E[f^2]$, which is 1 if $f$ is $\pm 1$-valued.",
        Corroborated(
            parseval(),
            Exhaustive(
                functions,
                lambda f: sum(walsh_hadamard(f) ** 2) == len(f) ** 2,
                sizes=range(4),
                scope="all ±1 functions for n ≤ {n}",
            ),
        ),
        source="Kearns",
        expected="proved",
        near_miss=parseval(lambda a, b: (a + b, a)),
    ),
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
    Claim(
        "fourier.prefix-search",
        r"The weight $B(u) = \sum_v \alpha_{uv}^2$ is $E[f(y,x)f(y',x)\chi_u(y \oplus y')]$, which "
        r"membership queries estimate. Keeping the prefixes with $B(u) \ge \theta^2$ keeps at most "
        r"$1/\theta^2$ of each length, and ends with exactly the $z$ that have $|\alpha_z| \ge \theta$.",
        AllOf(
            search(),
            Exhaustive(functions, search_is_exact, sizes=range(1, 4), scope="all ±1 functions for n ≤ {n}"),
        ),
        source="Kearns",
        expected="checked",
        near_miss=search(survivors=2),
    ),
]
