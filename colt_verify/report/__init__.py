"""What people see: results as text, as a page and as JUnit XML."""
