"""Statistical queries."""
