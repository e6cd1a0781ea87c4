"""Post-processing rules for the entity spans of Greek text."""
