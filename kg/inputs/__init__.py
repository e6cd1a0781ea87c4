"""Readers for the files that commands take."""
