"""Theorems about finite sets, linear algebra and geometry."""

THEOREMS = {
    "induction": "What holds at 0 and passes from n to n+1 holds for every natural number.",
    "the sum rule": "|A ∪ B| + |A ∩ B| = |A| + |B| for finite sets.",
    "the product rule": "Independent choices among n_1, ..., n_k options can be made in n_1···n_k ways.",
    "the pigeonhole principle": "If A maps injectively into a finite set B, then |A| ≤ |B|.",
    "the Cauchy–Schwarz inequality": "|⟨u,v⟩| ≤ ‖u‖·‖v‖ in an inner product space.",
    "linearity of finite sums": "Finite sums are linear, and preserve termwise inequalities.",
}
