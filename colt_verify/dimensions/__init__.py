"""The VC dimension and its relatives."""
