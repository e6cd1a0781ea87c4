"""The Python API, with a module for each command."""
