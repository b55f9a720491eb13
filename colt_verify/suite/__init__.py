"""Claims, the checks that decide them, and running them under limits."""
