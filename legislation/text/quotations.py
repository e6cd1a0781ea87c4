"""Detection of quoted text, such as the wording that an amendment inserts into another act."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

# "’" before a letter is an apostrophe.
_QUOTATION_MARK = re.compile(r"""[«»“”„‘"’](?!(?<=’)\w)""")
_OPENING_BY_CLOSING_MARK = {"»": "«", "”": "“", "’": "‘"}
_WORD_START = re.compile(r"[\w§(]")
_BLOCK_START = re.compile(r"(?:\A|\n(?:# )?|[:—] ?)\Z")
_BLOCK_END = re.compile(r" ?[.;,]{0,2}(?:\n|\Z| [A-ZΑ-ΩΆ-ΏА-Я\d])")
# Extraction loses quotation marks. A quoted name or title is short, so an inline opening mark is discarded if it is
# still unclosed after this many characters.
MAX_INLINE_QUOTATION_LENGTH = 1200
# The apostrophe in "Member States’ rights" closes a quotation only if that opened within _MAX_TERM_LENGTH characters.
_POSSESSIVE = re.compile(r"s’ [a-z]")
_MAX_TERM_LENGTH = 80


class QuotationIndex:
    """The outermost quoted spans of a text. Unmatched quotation marks are ignored."""

    def __init__(self, text: str) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._pairs: list[tuple[int, int]] = []
        stacks_by_mark: dict[str, list[int]] = defaultdict(list)
        for mark in _QUOTATION_MARK.finditer(text):
            offset = mark.start()
            opening_mark, is_opening = _classify_mark(text, offset, stacks_by_mark)
            stack = stacks_by_mark[opening_mark]
            if is_opening:
                stack.append(offset)
                continue
            if stack and offset - stack[-1] > _MAX_TERM_LENGTH and _POSSESSIVE.match(text, offset - 1):
                continue
            while stack and offset - stack[-1] > MAX_INLINE_QUOTATION_LENGTH:
                if _BLOCK_START.search(text[max(0, stack[-1] - 3) : stack[-1]]):
                    break
                stack.pop()
            if stack and (offset - stack[-1] <= MAX_INLINE_QUOTATION_LENGTH or _BLOCK_END.match(text, offset + 1)):
                self._add_span(stack.pop(), offset + 1)

    def _add_span(self, start: int, end: int) -> None:
        """Add a span, merging it with the earlier spans that it overlaps."""
        self._pairs.append((start, end))
        while self._starts and self._ends[-1] > start:
            start = min(start, self._starts.pop())
            self._ends.pop()
        self._starts.append(start)
        self._ends.append(end)

    def get_spans(self) -> list[tuple[int, int]]:
        return list(zip(self._starts, self._ends, strict=True))

    def iter_enclosing_starts(self, offset: int) -> Iterator[int]:
        """Yield the offsets of the opening marks before `offset` whose quotations contain it, innermost first."""
        if offset not in self:
            return
        index = bisect_left(self._nested_pairs, (offset,)) - 1
        while index >= 0:
            start, end, index = self._nested_pairs[index]
            if offset < end:
                yield start

    def follows_quotation(self, offset: int) -> bool:
        """Return whether a quotation ends directly before `offset`, apart from a full stop and a line break."""
        index = bisect_right(self._pairs, offset, key=lambda pair: pair[1]) - 1
        return index >= 0 and offset - self._pairs[index][1] <= len(".\n")

    @cached_property
    def _nested_pairs(self) -> list[tuple[int, int, int]]:
        """Each quotation's start and end, and the index of the last earlier quotation that ends after it, or -1."""
        pairs: list[tuple[int, int, int]] = []
        for start, end in sorted(self._pairs):
            parent_index = len(pairs) - 1
            while parent_index >= 0 and pairs[parent_index][1] <= end:
                parent_index = pairs[parent_index][2]
            pairs.append((start, end, parent_index))
        return pairs

    def __contains__(self, offset: int) -> bool:
        index = bisect_right(self._starts, offset) - 1
        return index >= 0 and offset < self._ends[index]


def _classify_mark(text: str, offset: int, stacks_by_mark: dict[str, list[int]]) -> tuple[str, bool]:
    """Return the opening mark of the pair that the mark at `offset` belongs to, and whether it opens that pair.

    The same mark opens a quotation in one language and closes it in another, as in „…“, “…”, ”…”, «…» and »…«, and an
    act can quote a text in another language. The context therefore decides, and not the language.
    """
    mark = text[offset]
    low_marks, high_marks = stacks_by_mark["„"], stacks_by_mark["“"]
    if mark in '“”"' and low_marks and low_marks[-1:] > high_marks[-1:] and not _starts_word(text, offset):
        return "„", False
    if mark == "”" and not high_marks and _starts_word(text, offset):
        return "“", True
    if mark == "»" and not stacks_by_mark["«"] and _starts_word(text, offset):
        return "»", True
    if (
        mark == "«"
        and stacks_by_mark["»"]
        and not text[offset - 1].isspace()
        and not text[offset + 1 : offset + 2].isalnum()
    ):
        return "»", False
    if mark == '"':
        return mark, _is_opening_mark(text, offset)
    return _OPENING_BY_CLOSING_MARK.get(mark, mark), mark not in _OPENING_BY_CLOSING_MARK


def _starts_word(text: str, offset: int) -> bool:
    return text[offset - 1 : offset] in " \n(" and bool(_WORD_START.match(text, offset + 1))


def _is_opening_mark(text: str, offset: int) -> bool:
    """Return whether the straight quotation mark at `offset` precedes a word, and so opens a quotation."""
    return text[offset - 1 : offset] in " \n(:" and text[offset + 1 : offset + 2] not in "\n.,;"
