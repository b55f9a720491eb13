"""Theorems that the bound prover's rules cite."""

THEOREMS = {
    "Stirling's formula (Robbins)": "For n ≥ 1, n! = √(2πn)·(n/e)^n·e^r with 1/(12n+1) < r < 1/(12n).",
    "the binomial theorem": "Σ_{i=0..n} C(n,i)·a^i·b^(n−i) = (a+b)^n.",
    "Pascal's rule": "C(n+1,k) = C(n,k) + C(n,k−1).",
    "the Basel sum": "1 + 1/4 + 1/9 + ... = π²/6.",
    "the exponential series": "exp(x) = 1 + x + x²/2! + x³/3! + ...",
}
