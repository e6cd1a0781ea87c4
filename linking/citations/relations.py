"""Extracts the relations that titles, preambles and remarks such as "as amended by" state between acts."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from legislation.citations.model import Citation
from legislation.language import Language
from legislation.model import Passage
from legislation.text.quotations import QuotationIndex
from linking.citations.relation_patterns import (
    AMENDS,
    BASED_ON,
    CUE_WINDOW_LENGTH,
    NOMINAL_RELATIONS,
    PARENTHESIZED_TEXT,
    PASSIVE_RELATIONS,
    REPEALS,
    get_relation_patterns,
)

_SENTENCE_WINDOW_LENGTH = 1500
_SENTENCE_END = re.compile(r"[.\n](?:(?<=\n)|(?:(?<=[^\W\d]{5}.)|(?<=[)»\d].))(?= +[^\W\d]{1,20}(?:[ ']|$)|$))")
_CAPITALIZED_SHORT_WORD = re.compile(r"[A-ZÀ-ÝΑ-Ω](?<![\w.].)[a-zà-ÿά-ώ]{0,3}(?= [a-zά-ώ]{3})")
# In a preamble, the acts listed after the first numbered item are not legal bases.
_NEXT_ITEM = re.compile(r"(?:\n|\. )2[.)]|;")
_GAZETTE_REFERENCE = re.compile(r" ?\((?:\w\w )?[^\W\d][. ']{1,2}\d")
# A gazette reference or a footnote number in parentheses, or a semicolon.
_TITLE_END = re.compile(r"\([^()]{0,20}\d|;")
_REPLACEMENT_START = re.compile(r":\s?[«“‘]")


class RelationStatement(NamedTuple):
    """A relation between two citations of a passage.

    Attributes:
        relation: `AMENDS`, `REPEALS` or `BASED_ON`.
        target: The index of the citation that is the object of the relation.
        agent: The index of the citation that is the subject, or None for the citing act.
    """

    relation: str
    target: int
    agent: int | None = None


class _Cue(NamedTuple):
    """The `relations` that the `text` before a citation expresses. `agent` is as in `RelationStatement`."""

    relations: tuple[str, ...] = ()
    agent: int | None = None
    text: str = ""
    is_passive: bool = False


_NO_CUE = _Cue()


@dataclass
class PassageRelations:
    """The relations that one passage states.

    Attributes:
        statements: The relations between its citations.
        incidental_indexes: The citations that only name or date another act: those in quotations, in the title of
            that act, or after "as amended by".
        quoted_indexes: The citations inside quotations.
    """

    statements: list[RelationStatement] = field(default_factory=list)
    incidental_indexes: set[int] = field(default_factory=set)
    quoted_indexes: set[int] = field(default_factory=set)


def extract_relations(passage: Passage, citations: list[Citation], language: Language) -> PassageRelations:
    """Return the relations that `passage` states about its `citations`, other than by amending instructions."""
    if not citations:
        return PassageRelations()
    return _RelationExtractor(passage.text, citations, language).extract_all(passage.kind)


def _find_quoted_spans(text: str) -> list[tuple[int, int]]:
    """Return the spans of the quotations in `text`.

    A quotation that covers all of `text` is the title of the citing act and is excluded. Replacement text without a
    closing quotation mark extends to the end.
    """
    quotes = QuotationIndex(text)
    spans = [(start, end) for start, end in quotes.get_spans() if start or end < len(text) - 1]
    opening_marks = (match.end() - 1 for match in _REPLACEMENT_START.finditer(text))
    unclosed = next((offset for offset in opening_marks if offset not in quotes), None)
    if unclosed is None:
        return spans
    return [*(span for span in spans if span[1] <= unclosed), (unclosed, len(text))]


class _RelationExtractor:
    """Extracts the relations of one passage. Quotations are masked with spaces in the folded text."""

    def __init__(self, text: str, citations: list[Citation], language: Language) -> None:
        self._citations, self._patterns, self._result = citations, get_relation_patterns(language), PassageRelations()
        self._starts = [citation.full_start for citation in citations]
        self._original, self._folded = text, language.fold_text(text)
        spans = _find_quoted_spans(text)
        starts = [start for start, _ in spans]
        self._result.quoted_indexes = {
            index
            for index, citation in enumerate(citations)
            if (last := bisect_right(starts, citation.start)) and citation.start < spans[last - 1][1]
        }
        self._result.incidental_indexes = set(self._result.quoted_indexes)
        pieces, position = [], 0
        for start, end in spans:
            pieces += [self._folded[position:start], " " * (end - start)]
            position = end
        self._folded = "".join([*pieces, self._folded[position:]])
        ends = [match.end() for match in _SENTENCE_END.finditer(self._folded)]
        # A heading or item number can precede a sentence without punctuation; a capitalized stop word marks the start.
        word_spans = (match.span() for match in _CAPITALIZED_SHORT_WORD.finditer(text))
        ends += [start for start, end in word_spans if self._folded[start:end] in language.folded_stop_words]
        self._sentence_starts = [0, *sorted(ends)]

    def extract_all(self, passage_kind: str) -> PassageRelations:
        indexes = [index for index in range(len(self._citations)) if index not in self._result.quoted_indexes]
        self._extract_from_cues(indexes, is_title=passage_kind in ("title", "heading"))
        if passage_kind == "preamble":
            self._extract_legal_bases([index for index in indexes if index not in self._result.incidental_indexes])
        return self._result

    def _get_sentence_start(self, position: int) -> int:
        start = self._sentence_starts[bisect_right(self._sentence_starts, position) - 1]
        return max(start, position - _SENTENCE_WINDOW_LENGTH)

    def _get_gap(self, previous: int | None, index: int) -> str:
        """Return the folded text between the citations at `previous` and `index`."""
        end = self._starts[index]
        start = self._citations[previous].full_end if previous is not None else 0
        return self._folded[max(start, end - _SENTENCE_WINDOW_LENGTH) : end]

    def _is_list_continued(self, gap: str) -> bool:
        """Return whether the citation after `gap` continues a list. `gap` may hold the title of the previous item."""
        if self._patterns.is_filler(gap):
            return True
        separators = list(self._patterns.separator.finditer(gap, max(0, len(gap) - CUE_WINDOW_LENGTH)))
        return bool(separators) and self._patterns.is_filler(gap[separators[-1].end() :])

    def _extract_from_cues(self, indexes: list[int], *, is_title: bool) -> None:
        """Add the statements of cues: the agent precedes a cue such as "amending" and follows "as amended by".

        `head` is the index of the last citation that a cue can modify.
        """
        head: int | None = None
        cue = _NO_CUE
        is_in_title, uncertain_head = False, None
        for previous, index in zip([None, *indexes], indexes, strict=False):
            sentence_start = self._get_sentence_start(self._starts[index])
            if not is_title and head is not None and sentence_start > self._starts[head]:
                is_resumed = self._patterns.resumed_passive.match(self._folded, sentence_start, self._starts[index])
                head, cue, is_in_title = head if is_resumed else None, _NO_CUE, False
            gap = self._get_gap(previous, index)
            cue = self._find_cue(gap, index, head, cue, is_title)
            # A head inside the title of another act may be an item of that title, and then it repeals nothing.
            is_agent_uncertain = cue.agent is not None and cue.agent == uncertain_head
            is_in_title = cue.agent is not None or (is_in_title and not _TITLE_END.search(gap))
            for relation in filter(None, cue.relations):
                if relation == REPEALS and is_agent_uncertain:
                    continue
                if not cue.is_passive:
                    self._add_statement(relation, index, cue.text, cue.agent)
                elif head is not None:
                    self._add_statement(relation, head, "", index)
            if cue.relations and (cue.is_passive or cue.agent is not None):
                self._result.incidental_indexes.add(index)
            elif self._citations[index].form not in ("bare", "self"):
                head, uncertain_head = index, index if is_in_title else None

    def _find_cue(self, gap: str, index: int, head: int | None, previous_cue: _Cue, is_title: bool) -> _Cue:
        """Return the cue in the `gap` before the citation at `index`. A list item inherits `previous_cue`."""
        patterns, window_start = self._patterns, max(0, len(gap) - CUE_WINDOW_LENGTH)
        for match in patterns.passive.finditer(gap, window_start):
            if patterns.is_filler(gap[match.end() :]):
                return _Cue((PASSIVE_RELATIONS[match.lastgroup or ""],), is_passive=True)
        cues = [cue for cue in patterns.nominal.finditer(gap, window_start) if patterns.is_filler(gap[cue.end() :])]
        # "Implementing Regulation" is an act type, not a cue.
        preceding_text = self._original[max(0, self._starts[index] - 14) : self._starts[index]].strip()
        cues = [cue for cue in cues if not (cue.lastgroup == "basing" and preceding_text.endswith(cue[0].title()))]
        if cues:
            is_by_citing_act = is_title and (head is None or self._has_separator_before(gap, cues[0]))
            relations = tuple(dict.fromkeys(NOMINAL_RELATIONS[match.lastgroup or ""] for match in cues))
            cue = _Cue(relations, None if is_by_citing_act else head, gap[cues[0].start() :])
            # A capitalized cue starts a separate heading, as in a table of contents.
            is_heading = self._original[self._starts[index] - len(gap) + cues[0].start()].isupper()
            return cue if is_by_citing_act or (head is not None and not is_heading) else _NO_CUE
        if not previous_cue.relations:
            return previous_cue
        if previous_cue.is_passive:
            is_only_comma = "," in gap and not re.search(r"\w", PARENTHESIZED_TEXT.sub("", gap))
            return previous_cue if patterns.is_filler(gap) and not is_only_comma else _NO_CUE
        if previous_cue.agent is None:
            is_continued = self._is_list_continued(gap)
        else:
            is_continued = patterns.is_filler(gap) and not self._is_outside_title(gap, index, previous_cue.agent)
        return previous_cue._replace(text=gap[-CUE_WINDOW_LENGTH // 3 :]) if is_continued else _NO_CUE

    def _is_outside_title(self, gap: str, index: int, agent: int) -> bool:
        """Return whether the citation at `index`, after `gap`, follows the quoted title of the one at `agent`.

        A gazette reference ends a title, and a title names no later act. Two acts whose titles start with the same
        word are items of one list.
        """
        citation, agent_acts = self._citations[index], self._citations[agent].acts
        is_later = any(
            act.type == other.type and (act.year, act.number) > (other.year, other.number) and act.type != "dec"
            for act in citation.acts[:1]
            for other in agent_acts[:1]
        )
        title = self._patterns.title_start.match(self._folded, citation.end)
        agent_title = self._patterns.title_start.match(self._folded, self._citations[agent].end)
        is_parallel = title and agent_title and title[0] == agent_title[0]
        return is_later or bool(is_parallel or _GAZETTE_REFERENCE.match(gap))

    def _add_statement(self, relation: str, index: int, text: str, agent: int | None = None) -> None:
        """Add a statement about the citation at `index`. A partial repeal is recorded as an amendment."""
        if relation == REPEALS:
            start, references = self._starts[index], self._citations[index].provision_references
            is_unspecific = not references and self._patterns.provisions_of.search(text)
            names_part = self._patterns.subdivision.search(self._folded[max(0, start - 25) : start])
            if is_unspecific or names_part or self._patterns.partly.search(text):
                relation = AMENDS
        self._result.statements.append(RelationStatement(relation, index, agent))

    def _has_separator_before(self, gap: str, cue: re.Match[str]) -> bool:
        """Return whether "and", a comma or an item number directly precedes `cue` in `gap`."""
        separators = list(self._patterns.separator.finditer(gap, 0, cue.start()))
        return bool(separators) and len(gap[separators[-1].end() : cue.start()].split()) <= 1

    def _extract_legal_bases(self, indexes: list[int]) -> None:
        """Add `BASED_ON` for the first act after each "Having regard to", and for the acts listed with it."""
        is_basis = False
        for previous, index in zip([None, *indexes], indexes, strict=False):
            gap = self._get_gap(previous, index)
            cues = self._patterns.basis.finditer(gap, max(0, len(gap) - 2 * CUE_WINDOW_LENGTH))
            is_listed = is_basis and not _NEXT_ITEM.search(gap)
            is_basis = any(self._patterns.is_filler(gap[cue.end() :]) for cue in cues) or (
                is_listed and (self._citations[index].form == "back" or self._is_list_continued(gap))
            )
            if is_basis:
                self._add_statement(BASED_ON, index, "")
