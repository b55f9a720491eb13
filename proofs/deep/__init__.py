"""Neural networks, and why uniform convergence may not explain them."""
