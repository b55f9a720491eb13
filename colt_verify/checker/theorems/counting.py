"""Theorems about finite sets, numbers, linear algebra and geometry."""

THEOREMS = {
    "induction": "What holds at 0 and passes from n to n+1 holds for every natural number.",
    "the sum rule": "|A ∪ B| + |A ∩ B| = |A| + |B| for finite sets.",
    "the product rule": "Independent choices among n_1, ..., n_k options can be made in n_1···n_k ways.",
    "counting subsets": "A set of n elements has C(n,k) subsets of size k.",
    "the pigeonhole principle": "If A maps injectively into a finite set B, then |A| ≤ |B|.",
    "the Cauchy–Schwarz inequality": "|⟨u,v⟩| ≤ ‖u‖·‖v‖ in an inner product space.",
    "linearity of finite sums": "Finite sums are linear, and preserve termwise inequalities.",
    "linear dependence": "More than r vectors in a space of dimension r have a vanishing linear combination "
    "whose coefficients are not all 0.",
    "Radon's theorem": "Any d+2 points of R^d split into two parts whose convex hulls meet: by the signs of "
    "an affine dependence, which in general position are the alternating orientations of d+1 of them.",
    "general position": "Finitely many strict inequalities, continuous in some points, that hold somewhere "
    "also hold at points in general position.",
    "Dudley's theorem": "If V is a vector space of real functions of dimension r, and g is any function, the "
    "sets {g+f ≥ 0} with f in V have VC dimension at most r. So have the sets {g+f > 0}, and {g+f = 0}.",
    "the Sauer–Shelah lemma": "A class of VC dimension d gives at most Σ_{i≤d} C(m,i) labelings to m points.",
    "Fermat's little theorem": "y^p ≡ y (mod p) for every prime p and integer y.",
    "the Chinese remainder theorem": "For coprime a and b, an integer's residues mod a and mod b determine "
    "its residue mod ab, and all pairs of residues occur.",
    "fast binary arithmetic (Ofman, Wallace)": "Two n-bit numbers can be added, subtracted, compared and "
    "multiplied by circuits of fan-in 2 with O(n²) gates and depth O(log n).",
    "iterated products (Beame–Cook–Hoover, Reif–Tate)": "The product of n numbers of n bits, and its "
    "remainder by another, have circuits of polynomial size: over ∧, ∨, ¬ with fan-in 2 and depth O(log n), "
    "and over threshold gates with constant depth.",
}
