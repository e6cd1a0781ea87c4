"""Restores the punctuation between the items of a list after an edit, as the publisher of EU consolidations does."""

from legislation.amendments.locator import Region
from legislation.structure.lines import Line


def list_item_ends(lines: list[Line], items: list[Region]) -> list[str]:
    """Return the text of the last line of each of `items`."""
    return [lines[item.end - 1].text for item in items]


def restore_punctuation(lines: list[Line], items: list[Region], previous_ends: list[str], separators: str) -> None:
    """End the last of `items` as the list ended before the edit, and each new or formerly last one with its separator.

    `previous_ends` is the result of `list_item_ends` before the edit. The list's separator must be in `separators`.
    """
    separator = previous_ends[0][-1:] if previous_ends[1:] else ""
    if not separator or separator not in separators:
        return
    unchanged_ends = set(previous_ends[:-1])
    for item in items:
        line = lines[item.end - 1]
        if item is items[-1]:
            if line.text.endswith(separator) and previous_ends[-1].endswith("."):
                lines[item.end - 1] = line._replace(text=f"{line.text[:-1]}.")
        elif line.text.endswith(".") and line.text not in unchanged_ends:
            lines[item.end - 1] = line._replace(text=line.text[:-1] + separator)
