"""Claims about cube roots, and what their hardness implies for learning."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import gcd
from random import Random

from colt_verify.concepts.boolean import DNF, Leaf, Split, Term, Tree
from colt_verify.concepts.circuits import Circuit, miter, satisfy_by_sat
from colt_verify.concepts.formulas import signed_gate
from colt_verify.concepts.samples import ones, truth_table
from colt_verify.reducibility.prediction import PredictionReduction
from colt_verify.suite.checks import AllOf, Case, Corroborated, Exhaustive, Experiment
from colt_verify.suite.claim import Claim
from colt_verify.suite.solver_checks import Valid

from . import root_proofs as proofs
from .chain import CIRCUIT_TO_FORMULA, ROOT_TO_CIRCUIT, ROOT_TO_LOG_DEPTH, ROOT_TO_TREE
from .circuits import (
    beame_cook_hoover,
    multiplier_tree,
    repeated_squaring,
    root_of_expansion,
    specification,
    square_and_multiply,
)
from .classes import RootBit
from .inversion import example, memorizer, success, through
from .keys import ASSUMPTION, Key, expansion, generate_key, is_prime, keys, random_unit, units

Build = Callable[[Key], Circuit]


def every_key(bits: int) -> Iterator[Case]:
    return ({"key": key} for key in keys(bits))


def on_all_keys(holds: Callable[..., bool], what: str, bits: int, deep: int) -> Exhaustive:
    scope = f"{what}, for every valid modulus of up to {{n}} bits"
    return Exhaustive(every_key, holds, sizes=range(3, bits + 1), deep=range(bits + 1, deep + 1), scope=scope)


def root_undoes_cube(key: Key, exponent: int = 3) -> bool:
    return all(key.root(pow(x, exponent, key.N)) == x for x in range(key.N))


def key_is_sound(bits: int, seed: int) -> bool:
    rng = Random(seed)
    key = generate_key(bits, rng)
    x = random_unit(key.N, rng)
    halves = bits < 12 or {key.p.bit_length(), key.q.bit_length()} == {bits // 2, bits - bits // 2}
    return key.n == bits and halves and key.root(key.cube(x)) == x


def examples_are_genuine(key: Key) -> bool:
    """Made without the factors, they are each unit once, with its true label."""
    points = units(key.N)
    return all(
        sorted(example(x, key.N, i) for x in points) == [(y, RootBit(key, i)(y)) for y in points]
        for i in range(key.n)
    )


def inversion_by(reduction: PredictionReduction | None, moduli: tuple[int, ...]) -> Experiment:
    def measure(rng: Random) -> Case:
        learners = {N: through(reduction, N, memorizer) if reduction else memorizer for N in moduli}
        return {f"share inverted mod {N}": success(learner, N, rng) for N, learner in learners.items()}

    return Experiment(
        measure,
        lambda **shares: min(shares.values()) >= Fraction(1, 2),
        scope="a learner that memorizes Occam's number of examples, as an inverter",
    )


def computes_roots(build: Build, reduction: PredictionReduction, key: Key) -> bool:
    """On every n-bit y, within the reduction's bounds. An expansion is also tried with a bit flipped."""
    circuit, ys = build(key), range(1 << key.n)
    inputs, depth = reduction.parameter_map(key.N)
    if circuit.size > reduction.size_bound(key.N, key.n) or circuit.depth > depth:
        return False
    if inputs == key.n:
        return circuit.evaluate(ys) == list(map(key.root, ys))
    points = [expansion(y, key.N) for y in ys]
    points += [z ^ 1 << y % inputs for y, z in enumerate(points)]
    return circuit.evaluate(points) == [root_of_expansion(key, z) for z in points]


def meets_specification(build: Build, key: Key) -> bool:
    circuit = build(key)
    return satisfy_by_sat(miter(circuit, specification(key, expanded=circuit.inputs > key.n))) is None


def really_built(name: str, build: Build, reduction: PredictionReduction, bits: int, deep: int) -> AllOf:
    return AllOf(
        on_all_keys(partial(computes_roots, build, reduction), f"{name} on every y", bits, deep),
        on_all_keys(partial(meets_specification, build), f"{name} equals its specification by SAT", 5, 7),
    )


def odd_semiprimes(bits: int) -> Iterator[Case]:
    primes = [p for p in range(3, 1 << bits) if is_prime(p)]
    return ({"p": p, "q": q} for p, q in combinations(primes, 2) if (p * q).bit_length() == bits)


def factors_invert(p: int, q: int) -> bool:
    N, phi = p * q, (p - 1) * (q - 1)
    exponents, points = [(e, pow(e, -1, phi)) for e in units(phi) if e < 20], units(N)
    return all(pow(pow(x, e, N), d, N) == x for e, d in exponents for x in points)


def square_roots_factor(p: int, q: int, share: Fraction = Fraction(1, 2)) -> bool:
    """Whichever root y of x² is returned, this share of the x with that square give a factor."""
    N, roots = p * q, dict[int, list[int]]()
    for x in units(N):
        roots.setdefault(x * x % N, []).append(x)
    found = (Counter(1 < gcd(x - y, N) < N for x in xs) for xs in roots.values() for y in xs)
    return all(counts[True] == share * counts.total() for counts in found)


def on_semiprimes(holds: Callable[..., bool], what: str) -> Exhaustive:
    scope = f"{what}, for every odd N = pq of up to {{n}} bits"
    return Exhaustive(odd_semiprimes, holds, sizes=range(4, 10), deep=[10], scope=scope)


def trees_with_paths(free: int, path: Term) -> Iterator[tuple[Tree, int, tuple[Term, ...]]]:
    """Each tree over the free variables that hangs below the path, its leaves, and its paths to a 1."""
    yield from ((Leaf(label), 1, (path,) * label) for label in (False, True))
    for j in ones(free):
        below = Term(path.plain, path.negated | 1 << j), Term(path.plain | 1 << j, path.negated)
        for (a, s, left), (b, t, right) in product(*(trees_with_paths(free ^ 1 << j, p) for p in below)):
            yield Split(j, a, b), s + t, left + right


def trees_are_dnfs(most: Callable[[int], int]) -> Exhaustive:
    return Exhaustive(
        lambda n: (
            {"n": n, "tree": tree, "leaves": leaves, "dnf": DNF(terms)}
            for tree, leaves, terms in trees_with_paths((1 << n) - 1, Term())
        ),
        lambda n, tree, leaves, dnf: (
            len(dnf.terms) <= most(leaves) and truth_table(dnf, n) == truth_table(tree, n)
        ),
        sizes=range(1, 4),
        scope="every decision tree on up to {n} variables",
    )


CLAIMS = [
    Claim(
        "crypto.cube-root-assumption",
        "For $N = pq$ with random primes of $n/2$ bits such that 3 does not divide $(p-1)(q-1)$, no "
        "polynomial-time algorithm finds the cube root of a uniform unit with probability "
        r"$1/\mathrm{poly}(n)$. Checked here: such keys can be generated, and the factors give the root.",
        AllOf(
            on_all_keys(root_undoes_cube, "the factors give every root", 10, 12),
            Exhaustive(
                lambda bits: ({"bits": bits, "seed": seed} for seed in range(3)),
                key_is_sound,
                sizes=[*range(3, 33), 64, 256, 1024],
                deep=[2048],
                scope="generated keys of 3 to {n} bits",
            ),
        ),
        source="CS228 Ex 20.1, Prop 20.2",
        expected="checked",
        assumes=(ASSUMPTION,),
        near_miss=on_all_keys(partial(root_undoes_cube, exponent=5), "the factors give fifth roots", 10, 12),
    ),
    Claim(
        "crypto.cube-permutation",
        r"If $p \ne q$ are primes and 3 does not divide $\varphi = (p-1)(q-1)$, cubing permutes the residues "
        r"and the units mod $pq$. Its inverse is $y \mapsto y^d$, where $3d \equiv 1 \pmod{\varphi}$. "
        "The condition is needed: the 24 units mod 35 have 8 cubes.",
        Corroborated(
            AllOf(
                proofs.cubing_permutes(),
                Valid(partial(proofs.few_cubes, 35, 24, 8), scope="the 24 units mod 35 have 8 cubes"),
            ),
            on_all_keys(root_undoes_cube, "every residue", 9, 12),
        ),
        source="CS228 Lemma 20.3",
        expected="proved",
        near_miss=Valid(partial(proofs.few_cubes, 35, 24, 24), scope="cubing permutes the units mod 35"),
    ),
    Claim(
        "crypto.learner-inverts",
        "For a uniform unit $x$, the pair of $x^3$ mod $N$ and bit $i$ of $x$ is a uniform labeled example, "
        r"made without the factors. Learning all $n$ bits with $\varepsilon = \delta = 1/(4n)$ inverts a "
        "fresh $y$ with probability at least $1/2$, and cubing verifies the answer.",
        Corroborated(
            proofs.learner_inverts(),
            AllOf(on_all_keys(examples_are_genuine, "the examples", 9, 11), inversion_by(None, (55, 187))),
        ),
        source="CS228 Prop 20.4; Kearns",
        expected="proved",
        near_miss=proofs.learner_inverts(share=3),
    ),
    Claim(
        "crypto.root-circuit",
        "With $N$ and $d$ hard-wired, at most $n-1$ squarings and $n-1$ products mod $N$ compute $y^d$. Each "
        r"has $O(n^2)$ gates of fan-in 2, so the circuit has size $O(n^3)$ and depth $O(n \log n)$.",
        AllOf(
            proofs.root_circuit(square_and_multiply),
            really_built("repeated squaring", repeated_squaring, ROOT_TO_CIRCUIT, 8, 12),
        ),
        source="CS228 Prop 20.5",
        expected="checked",
        near_miss=proofs.root_circuit(
            lambda power, y, bit, times: square_and_multiply(power, power, bit, times)
        ),
    ),
    Claim(
        "crypto.log-depth-circuit",
        "Given the squares $y^{2^j}$ mod $N$, which need only $N$, the root $y^d$ is the product of those "
        r"where $d$ has a 1. A tree of multipliers computes it in depth $O(\log^2 n)$, and the circuit of "
        r"Beame, Cook and Hoover in depth $O(\log n)$ and polynomial size. Both give 0 on other inputs.",
        AllOf(
            really_built("the multiplier tree", multiplier_tree, ROOT_TO_TREE, 7, 12),
            really_built("Beame–Cook–Hoover", beame_cook_hoover, ROOT_TO_LOG_DEPTH, 6, 8),
        ),
        source="CS228 Prop 20.6",
        expected="checked",
        near_miss=on_all_keys(
            partial(
                computes_roots, multiplier_tree, replace(ROOT_TO_TREE, size_bound=lambda _, n: 32 * n * n)
            ),
            "a multiplier tree of 32n² gates",
            7,
            12,
        ),
    ),
    Claim(
        "crypto.circuit-to-formula",
        "A circuit of fan-in 2 and depth $D$ unfolds to an equivalent formula of at most $2^D$ leaves.",
        Corroborated(proofs.unfolding(signed_gate), CIRCUIT_TO_FORMULA.check()),
        source="CS228 §20.1",
        expected="proved",
        near_miss=proofs.unfolding(signed_gate, growth=1),
    ),
    Claim(
        "crypto.circuits-hard",
        "No polynomially evaluable class learns the bits of cube roots, circuits of polynomial size or of "
        "logarithmic depth, formulas of polynomial size, or threshold networks of constant depth. Checked "
        "here: the reduction from cube roots through circuits to formulas, and the inversion along it.",
        Corroborated(
            replace(ROOT_TO_TREE.then(CIRCUIT_TO_FORMULA), larger=0, deep=(6, 7)).check(),
            inversion_by(ROOT_TO_LOG_DEPTH.then(CIRCUIT_TO_FORMULA), (55,)),
        ),
        source="CS228 Props 20.4–20.6; Kearns",
        expected="checked",
        assumes=(ASSUMPTION,),
        near_miss=replace(ROOT_TO_TREE, example_map=lambda _, y: y).check(),
    ),
    Claim(
        "crypto.factoring",
        "Inverting $x^e$ mod $pq$ is as hard as factoring; for RSA exponents this is open. Checked here: the "
        "factors give the inverse, and for $e = 2$ any root $y$ of the square of a uniform unit $x$ makes "
        r"$\gcd(x - y, N)$ a proper factor with probability $1/2$.",
        AllOf(
            on_semiprimes(factors_invert, "the factors invert every exponent below 20 that is prime to φ"),
            on_semiprimes(square_roots_factor, "any choice of square roots factors N half the time"),
        ),
        source="Kearns",
        expected="checked",
        assumes=("inverting RSA is as hard as factoring",),
        near_miss=on_semiprimes(partial(square_roots_factor, share=Fraction(3, 4)), "three times in four"),
    ),
    Claim(
        "crypto.dnf-open",
        "Whether general DNF and decision trees can be PAC learned in polynomial time is left open. Checked "
        "here: a tree is a DNF with no more terms than leaves, so a learner for DNF would learn trees.",
        trees_are_dnfs(lambda leaves: leaves),
        source="Kearns",
        expected="checked",
        assumes=("the learnability of DNF, an open problem",),
        near_miss=trees_are_dnfs(lambda leaves: leaves - 1),
    ),
]
