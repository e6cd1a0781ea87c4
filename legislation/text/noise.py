"""Removal of text extraction artifacts, with a mapping back to the offsets of the source text."""

import re
from bisect import bisect_left, bisect_right

_PAGE_HEADER = r"(?:(?<![\w/.])\d{2,5} )?ΕΦΗΜΕΡΙΣ ΤΗΣ ΚΥΒΕΡΝΗΣΕΩΣ \(ΤΕΥΧΟΣ [Α-Ω]+\)(?: \d{3,5}(?![\w/.]))?\s?"
# Markdown converters drop the space next to an emphasis marker: "subject to*section 5*".
ASTERISK_BETWEEN_WORDS = re.compile(r"\*(?<=[^\W\d]{2}\*)(?=\*{0,2}[^\W\d]{2})|\*(?<=[\d)]\*)(?=[^\W\d]{2,}\b(?!\*))")
_NOISE = re.compile(
    # Combining accents, zero-width characters, and the gazette's "?" or "−" in a hyphenated word.
    r"[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff\ufffe]+"
    r"|\?(?<=[Ά-ώ\u0301]\?)(?=[Ά-ώ])|[-−](?<=[ΐά-ώ\u0301].)\r?\n(?=[ΐά-ώ])"
    # Markdown emphasis, superscripts and footnote references, and publishers' amendment markers.
    r"|\(\(|\)\)(?!\))|\*+|</?sup>|\[\^\w{1,9}\]|F\d{1,4} ?\["
    # The space in "Ν. 155 8/1985", and a page header inside a sentence.
    r"| (?:(?<=[ΝνN]\. \d\d\d )(?=\d/\d\d)|(?<=[ΝνN]\. \d\d )(?=\d\d/\d\d)"
    r"|(?<=[ΝνN]\. \d )(?=\d{3}/\d\d))"
    rf"|{_PAGE_HEADER}"
)


class DenoisedText:
    """`text` is `source` without extraction artifacts. The methods convert offsets between the two."""

    def __init__(self, source: str) -> None:
        source = ASTERISK_BETWEEN_WORDS.sub(" ", source)
        self.text = _NOISE.sub("", source).replace("∆", "Δ").replace("µ", "μ")
        self._source_ends: list[int] = []
        self._removal_offsets: list[int] = []
        self._removed_totals = [0]
        for match in _NOISE.finditer(source):
            self._removed_totals.append(self._removed_totals[-1] + len(match[0]))
            self._source_ends.append(match.end())
            self._removal_offsets.append(match.end() - self._removed_totals[-1])

    def to_source_offset(self, offset: int) -> int:
        """Convert an offset in `text`. Removed characters belong to the preceding character, as an accent does."""
        return offset + self._removed_totals[bisect_right(self._removal_offsets, offset)]

    def from_source_offset(self, offset: int) -> int:
        """Convert an offset in the source. An offset inside a removed span maps to the position of the removal."""
        index = bisect_left(self._source_ends, offset)
        text_offset = offset - self._removed_totals[index]
        return min(text_offset, self._removal_offsets[index]) if index < len(self._removal_offsets) else text_offset
