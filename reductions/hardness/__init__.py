"""The claims about the hardness of proper learning."""
