"""The `evaluate` commands, which score each stage against labelled data."""
