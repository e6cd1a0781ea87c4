"""The text of one amending article as a single string.

Readers cannot always tell the numbers in quoted wording from those of the instructions, so the parser reads the text as
printed, and uses the provisions only as hints.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property

from legislation.amendments.lexicon import get_lexicon
from legislation.amendments.model import TextSpan
from legislation.citations.model import Citation
from legislation.language import Language
from legislation.model import Passage, Provision

type CitationFinder = Callable[[Passage], Sequence[Citation]]

_CLOSING_BY_OPENING_MARK = {"«": "»", "“": "”", "‘": "’", "„": "“", '"': '"', "'": "'"}
OPENING_MARKS = "".join(_CLOSING_BY_OPENING_MARK)
# A mark between two letters is an apostrophe.
_QUOTATION_MARK = re.compile(r"""[«»“”„‘"]|(?<![^\W\d])['’]|['’](?!\w)""")
_BLOCK_START = re.compile(r"(?::\s{0,2}|[a-z]\n)\Z")
_BLOCK_END = re.compile(r"[ .;,]{0,4}(?:\w{1,3} ?)?(?:\n|\Z)")


class SourceText:
    """The printed `text` of some provisions, its `folded` form, and the mapping of its offsets to passages."""

    def __init__(self, provisions: Sequence[Provision], language: Language, find_citations: CitationFinder) -> None:
        self.provisions = [item for item in provisions if item.kind != "deleted" and (item.text or item.address[1:])]
        self._find_citations = find_citations
        self._citations_by_index: dict[int, dict[int, Citation]] = {}
        # The offsets of each provision's number and of its text.
        self.starts: list[int] = []
        self._text_starts: list[int] = []
        parts, offset = [], 0
        for provision in self.provisions:
            prefix = f"{provision.number} " if provision.number and provision.address[1:] else ""
            self.starts.append(offset)
            self._text_starts.append(offset + len(prefix))
            parts.append(
                prefix + get_lexicon(language).repair_line_breaks(provision.text) + "\n" * bool(provision.text)
            )
            offset += len(parts[-1])
        self.text = "".join(parts)
        self.folded = language.fold_text(self.text)

    def get_provision_index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def get_depth(self, offset: int) -> int:
        """Return the nesting depth of the provision that contains `offset`."""
        return len(self.provisions[self.get_provision_index(offset)].address)

    def get_span(self, start: int, end: int) -> TextSpan:
        """Return the part of `text[start:end]` that is in the passage at `start`."""
        index = self.get_provision_index(start)
        provision, base = self.provisions[index], self._text_starts[index]
        start, end = max(0, start - base), max(0, min(end - base, len(provision.text)))
        return TextSpan(provision.address, start, end, provision.text[start:end])

    def get_citation(self, offset: int) -> Citation | None:
        """Return the citation that names an act and starts at `offset`."""
        index = self.get_provision_index(offset)
        if index not in self._citations_by_index:
            provision = self.provisions[index]
            self._citations_by_index[index] = {
                citation.start + self._text_starts[index]: citation
                for citation in self._find_citations(Passage(provision.address, provision.text, provision.links))
                if citation.form not in ("bare", "back", "self")
            }
        return self._citations_by_index[index].get(offset)

    @cached_property
    def quotation_ends(self) -> dict[int, int]:
        """The offset of the closing mark of each quotation, by the offset of its opening mark."""
        text, ends = self.text, {}
        stacks: dict[str, list[int]] = {mark: [] for mark in _CLOSING_BY_OPENING_MARK.values()}
        # German closes "„" with "“", and Polish with "”".
        closing_marks = _CLOSING_BY_OPENING_MARK | ({} if "“" in text else {"„": "”"})
        for match in _QUOTATION_MARK.finditer(text):
            mark, offset = match[0], match.start()
            is_spaced_like_opening = text[offset - 1 : offset] in " \n(:" and text[offset + 1] not in "\n.,;"
            stack = stacks.get(mark)
            if mark in OPENING_MARKS and (not stack or (mark in "\"'" and is_spaced_like_opening)):
                if mark not in "\"'" or is_spaced_like_opening:
                    stacks[closing_marks[mark]].append(offset)
            elif stack:
                # In a block of new wording, "’" is an apostrophe unless it ends a line.
                is_block = _BLOCK_START.search(text, max(0, stack[-1] - 3), stack[-1])
                if mark not in "’'" or not is_block or _BLOCK_END.match(text, offset + 1):
                    ends[stack.pop()] = offset
        return ends
