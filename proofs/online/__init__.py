"""The mistake-bound model."""
