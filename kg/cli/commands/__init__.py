"""A module for each command. The docstring of a command's function is its help text."""
