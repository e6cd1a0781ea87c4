"""Converts acts, references and matches to N-Triples, and validates the stored triples."""
