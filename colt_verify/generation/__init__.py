"""Instances with known answers: drawing them from a family, writing them, and grading solvers on them."""
