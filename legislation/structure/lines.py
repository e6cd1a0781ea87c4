"""The intermediate representation of an act: blocks of text with structural annotations."""

from collections.abc import Iterable
from typing import NamedTuple

DIVISION_KINDS = ("book", "part", "division", "chapter", "section")


class Line(NamedTuple):
    text: str = ""
    # The kind of provision that starts on this line, if any, and its number as printed.
    start_kind: str = ""
    number: str = ""
    # The number of points that contain the line, including one that starts on it.
    depth: int = 0
    is_heading: bool = False
    # True for quoted text and table rows, in which no provision starts.
    is_verbatim: bool = False

    @property
    def printed_text(self) -> str:
        return f"{self.number} {self.text}".strip() if self.number else self.text

    def to_plain_text(self) -> Line:
        """Return a copy that starts no provision and has its number in its text."""
        return Line(self.printed_text, "", "", self.depth, False, self.is_verbatim)


def split_lines(text: str, start_kind: str = "", number: str = "") -> list[Line]:
    """Split `text` at line breaks. The first line gets `start_kind` and `number`."""
    first_line, *other_lines = text.split("\n")
    return [Line(first_line, start_kind, number), *map(Line, other_lines)]


def join_lines(lines: Iterable[Line]) -> str:
    """Return the printed text of the non-empty `lines`, separated by line breaks."""
    return "\n".join(filter(None, (line.printed_text for line in lines)))
