"""String similarity measures and their index."""
