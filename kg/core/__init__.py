"""Types and utilities that every layer of `kg` uses."""
