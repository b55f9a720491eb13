"""VC dimension: growth functions, geometric classes, and sample sizes."""
