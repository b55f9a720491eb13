"""Theorems of complexity theory."""

THEOREMS = {
    "NP-completeness of coloring (Karp)": "For each k ≥ 3, deciding k-colorability is NP-complete.",
    "NP-completeness of set splitting (Lovász)": "Deciding if a hypergraph is 2-colorable is NP-complete.",
    "short solutions of linear programs": "A feasible system of rational linear inequalities has a "
    "solution whose length is polynomial in its own.",
}
