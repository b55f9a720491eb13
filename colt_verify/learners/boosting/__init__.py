"""From a weak learner to a strong one."""
