"""Links mentions to identifiers: citations by rule, and persons, places and other entities by name."""
