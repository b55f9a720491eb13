"""Theorems of probability."""

THEOREMS = {
    "the union bound": "Pr[A_1 ∪ ... ∪ A_k] ≤ Pr[A_1] + ... + Pr[A_k].",
    "independence": "Independent events all occur with the product of their probabilities.",
    "linearity of expectation": "Expectation is linear, and preserves pointwise inequalities.",
    "Markov's inequality": "Pr[X ≥ t] ≤ E[X]/t for X ≥ 0 and t > 0.",
    "Chebyshev's inequality": "Pr[|X − E X| ≥ t] ≤ Var[X]/t² for t > 0.",
    "Hoeffding's inequality": "The mean of m independent variables, each in an interval of length b, "
    "exceeds its expectation by t or more with probability at most exp(−2mt²/b²).",
    "the Chernoff bounds": "A sum of independent 0/1 variables with mean μ is ≥ (1+γ)μ with probability at "
    "most exp(−γ²μ/(2+γ)) for γ ≥ 0, and ≤ (1−γ)μ with probability at most exp(−γ²μ/2) for 0 ≤ γ ≤ 1.",
}
