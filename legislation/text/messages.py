"""Formatting of counts and lists in messages."""

from collections.abc import Iterable
from itertools import groupby


def format_count(count: int, noun: str, plural_suffix: str = "s") -> str:
    """Format `count` followed by the singular or plural of `noun`."""
    return f"{count:,} {noun}{'' if count == 1 else plural_suffix}"


def format_truncated_list(names: list[str], max_count: int = 3) -> str:
    """Join the first `max_count` of `names`, and append the number of those omitted."""
    suffix = f" and {len(names) - max_count:,} more" if len(names) > max_count else ""
    return ", ".join(names[:max_count]) + suffix


def format_ranges(numbers: Iterable[int]) -> str:
    """Format ascending `numbers`, collapsing consecutive ones into ranges.

    >>> format_ranges([2, 5, 6, 7])
    '2, 5–7'
    """
    groups = groupby(enumerate(numbers), lambda item: item[1] - item[0])
    runs = ([number for _, number in group] for _, group in groups)
    return format_truncated_list([f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs], 10)


def format_install_command(extra: str) -> str:
    """Return the pip command that installs the optional dependency group `extra`."""
    return f'pip install "nomokg[{extra}]" (in a checkout: pip install ".[{extra}]")'
