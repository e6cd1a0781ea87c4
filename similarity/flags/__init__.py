"""Classify the provisions of a directive, and flag the changes of meaning in their matches."""
