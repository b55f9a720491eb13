"""Theorems of probability, and of minimizing an expected loss."""

THEOREMS = {
    "the union bound": "Pr[A_1 ∪ ... ∪ A_k] ≤ Pr[A_1] + ... + Pr[A_k].",
    "independence": "Independent events all occur with the product of their probabilities.",
    "exchangeability": "Permuting independent draws from one distribution leaves their joint law unchanged.",
    "exchangeability of spacings": "m independent points from an atomless distribution on the line cut it "
    "into m+1 pieces whose masses are exchangeable.",
    "linearity of expectation": "Expectation is linear, and preserves pointwise inequalities.",
    "the law of total expectation": "E[X] = E[E[X | Y]].",
    "Jensen's inequality": "φ(E X) ≤ E[φ(X)] for convex φ.",
    "Markov's inequality": "Pr[X ≥ t] ≤ E[X]/t for X ≥ 0 and t > 0.",
    "Chebyshev's inequality": "Pr[|X − E X| ≥ t] ≤ Var[X]/t² for t > 0.",
    "Cantelli's inequality": "Pr[X ≤ E X − t] ≤ Var[X]/(Var[X] + t²) for t > 0.",
    "Hoeffding's lemma": "E[exp(λX)] ≤ exp(λ²b²/8) if X has mean 0 and lies in an interval of length b.",
    "Hoeffding's inequality": "The mean of m independent variables, each in an interval of length b, "
    "exceeds its expectation by t or more with probability at most exp(−2mt²/b²).",
    "the Chernoff bounds": "A sum of independent 0/1 variables with mean μ is ≥ (1+γ)μ with probability at "
    "most exp(−γ²μ/(2+γ)) for γ ≥ 0, and ≤ (1−γ)μ with probability at most exp(−γ²μ/2) for 0 ≤ γ ≤ 1.",
    "McDiarmid's inequality": "If changing the i-th of its independent inputs moves f by at most c_i, then "
    "Pr[f − E f ≥ t] ≤ exp(−2t²/Σc_i²).",
    "the symmetrization lemma": "E sup_g (E g − the mean of g on m independent draws) is at most twice the "
    "Rademacher complexity R_m of the class.",
    "the contraction lemma": "Composing a class with an L-Lipschitz function multiplies its Rademacher "
    "complexity by at most L.",
    "Massart's lemma": "A class of H functions with values in [−1,1] has Rademacher complexity at most "
    "√(2·ln(H)/m) on m points.",
    "the extreme value theorem": "A continuous function on a nonempty compact set has a maximum.",
    "the Kantorovich–Rubinstein inequality": "The expectations of an L-Lipschitz function under two "
    "distributions differ by at most L times their Wasserstein-1 distance.",
    "first-order optimality": "A differentiable strongly convex f has one minimizer x on a nonempty closed "
    "convex set, and ⟨∇f(x), y − x⟩ ≥ 0 for each y in that set.",
    "Banach's fixed-point theorem": "The iterates of a contraction of a nonempty complete metric space "
    "converge to its only fixed point.",
}
