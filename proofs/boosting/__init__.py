"""From weak to strong learning."""
