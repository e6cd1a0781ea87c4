"""Reads legislation into acts and provisions, and finds the citations in it."""
