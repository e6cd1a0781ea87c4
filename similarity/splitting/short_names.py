"""Find the short names that an amending act defines for the acts that it amends, such as "Principal Act"."""

import re
from collections.abc import Sequence
from functools import cached_property

from legislation.amendments.lexicon import get_lexicon
from legislation.citations.grammar import find_act_citations
from legislation.citations.model import Citation
from legislation.language import get_official_language
from legislation.model import Act, Passage

_QUOTED_TERM = re.compile(r"""(?<!\w)["«“‘] ?([^\W\d][^"«»“”‘’\n]{3,40}?) ?["»”’](?!\w)""")
# The text from a term to its citation: " means the ". The text from a citation to its term: " (referred to as ".
_GAP_BEFORE_CITATION = re.compile(r"(?: [^\W\d]+){1,2} ")
_GAP_AFTER_CITATION = re.compile(r"(?: \([^()\n]{1,25}\))?,? \([^()\n]{0,45}")


class ShortNames:
    """The short names of `act`. They are searched for only when an instruction needs them."""

    def __init__(self, act: Act) -> None:
        self._act, self._language = act, get_official_language(act.language)

    @cached_property
    def full_names(self) -> dict[str, str]:
        """The citation that each short name is first defined as."""
        act_noun, full_names = get_lexicon(self._language).act_noun, dict[str, str]()
        for line in (line for passage in self._act.passages() for line in passage.text.split("\n")):
            terms = [term for term in _QUOTED_TERM.finditer(line) if act_noun.search(self._language.fold_text(term[1]))]
            for citation in find_act_citations(line, self._language) if terms else ():
                for term in terms:
                    if _GAP_BEFORE_CITATION.fullmatch(line, term.end(), citation.start) or (
                        _GAP_AFTER_CITATION.fullmatch(line, citation.end, term.start())
                    ):
                        full_names.setdefault(term[1], line[citation.start : citation.end])
        return full_names

    def find_citations(self, passage: Passage) -> Sequence[Citation]:
        """Return the citations of acts in `passage`, including those by a short name."""
        citations = find_act_citations(passage.text, self._language)
        for name in self.full_names:
            for match in re.finditer(rf"\b{re.escape(name)}\b", passage.text):
                if not any(other.start < match.end() and match.start() < other.end for other in citations):
                    citations.append(Citation(*match.span(), "short", name=name))
        return sorted(citations, key=lambda citation: citation.start)
