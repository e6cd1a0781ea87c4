"""Normalization and parsing of Greek names."""
