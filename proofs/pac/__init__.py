"""The PAC model and its first learners."""
