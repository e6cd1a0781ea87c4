"""Normalization, repair and parsing of plain text."""
