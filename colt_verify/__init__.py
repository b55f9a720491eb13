"""Machine-checked computational learning theory."""
