"""Speeds up the search for a pattern that has many alternatives."""

from collections.abc import Iterable


def build_lookahead(patterns: Iterable[str]) -> str:
    """Return a lookahead that matches any of the folded `patterns`, to be placed before their capture groups.

    Python's `re` rejects an alternative by its first character only if the alternative does not start with a group.
    """
    return f"(?={'|'.join(p.removeprefix('(?:').removesuffix(')') for p in patterns) or '(?!)'})"
