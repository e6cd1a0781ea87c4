"""Finds the citations in a text, and attaches each cited article to the act that it belongs to."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain

from legislation.citations.connectors import get_connector_parser
from legislation.citations.foreign_acts import get_foreign_act_filter
from legislation.citations.model import Citation, ProvisionPhrase
from legislation.citations.named_acts import get_named_act_parser
from legislation.citations.national_acts import find_national_citations, select_national_jurisdiction
from legislation.citations.numbered_acts import (
    compile_act_type_pattern,
    get_numbered_act_parser,
    list_act_type_patterns,
)
from legislation.citations.provision_parser import get_provision_parser
from legislation.citations.short_titles import find_short_title_citations
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.language_jurisdictions import list_jurisdictions

_SUPERSCRIPT_DIGIT = re.compile("[⁰¹²³⁴-⁹]")


def find_citations(
    text: str, language: Language, known_citations: Iterable[Citation] = (), jurisdiction: str | None = None
) -> list[Citation]:
    """Return every citation in `text`, in order.

    `known_citations` were found by other means, such as short names. Where one overlaps a citation that the parser
    finds, the parser's citation is kept. `jurisdiction` is that of the citing text, which decides whose act a national
    citation names.
    """
    if not language.citations:
        return []
    return _get_parser(language, jurisdiction).find_citations(text, known_citations)


def find_act_citations(text: str, language: Language, jurisdiction: str | None = None) -> list[Citation]:
    """Return the citations of acts in `text` without their articles, which is faster than `find_citations`."""
    return (
        _get_parser(language, jurisdiction).find_acts(text, fold_to_single_line(text, language), ())
        if language.citations
        else []
    )


def find_unnumbered_citations(text: str, language: Language, jurisdiction: str | None = None) -> Iterator[Citation]:
    """Yield the citations by title, date or protocol number, and possibly others. Faster than `find_act_citations`."""
    return _get_parser(language, jurisdiction).find_unnumbered(text) if language.citations else iter(())


def fold_to_single_line(text: str, language: Language) -> str:
    """Return `text` in the form that the parsers expect: folded, on one line, with asterisks for note marks."""
    return _SUPERSCRIPT_DIGIT.sub("*", language.fold_text(text).replace("\n", " "))


class _CitationParser:
    def __init__(self, language: Language, jurisdiction: str | None) -> None:
        self._language = language
        self._state = select_national_jurisdiction(language, jurisdiction)
        self._common_law_codes = [
            j.code for j in list_jurisdictions(language) if j.code and "title" in j.citation_styles
        ]
        # The jurisdictions in whose acts a "section" or "§" is an article.
        self._section_codes = (
            [j.code for j in list_jurisdictions(language) if j.code != "EU"]
            if "national_article" in language.citations
            else [*self._common_law_codes]
        )
        self._has_dated_types = any("date" in entry[0].citation_styles for entry in list_act_type_patterns(language))
        self._connectors = get_connector_parser(language)

    def find_acts(self, original_text: str, text: str, known_citations: Iterable[Citation]) -> list[Citation]:
        numbered = list(get_numbered_act_parser(self._language).find_citations(text))
        if self._state:
            numbered, titles = self._merge_national_citations(original_text, numbered, self._state)
            known_citations = chain(known_citations, titles)
        citations = _remove_overlaps(
            chain.from_iterable(find_short_title_citations(original_text, code) for code in self._common_law_codes),
            numbered,
            get_named_act_parser(self._language).find_citations(text, original_text),
            known_citations,
        )
        return [get_foreign_act_filter(self._language).remove_foreign_id(citation, text) for citation in citations]

    def _merge_national_citations(
        self, original_text: str, numbered: list[Citation], state: Jurisdiction
    ) -> tuple[list[Citation], list[Citation]]:
        """Return `numbered` with the citations of `state` in place of other states', and the citations by title."""
        national = list(find_national_citations(original_text, self._language, state))
        merged = _remove_overlaps(
            (citation for citation in numbered if citation.acts[0].jurisdiction == "EU"),
            (citation for citation in national if citation.form != "title"),
            (replace(citation, acts=()) for citation in numbered),
        )
        return merged, [citation for citation in national if citation.form == "title"]

    def find_unnumbered(self, original_text: str) -> Iterator[Citation]:
        if self._state:
            yield from find_national_citations(original_text, self._language, self._state)
        text = fold_to_single_line(original_text, self._language)
        for code in self._common_law_codes:
            yield from find_short_title_citations(original_text, code)
        if self._has_dated_types or compile_act_type_pattern("dec", self._language).search(text):
            yield from get_numbered_act_parser(self._language).find_citations(text)
        yield from get_named_act_parser(self._language).find_dated_citations(text)

    def find_citations(self, original_text: str, known_citations: Iterable[Citation]) -> list[Citation]:
        text = fold_to_single_line(original_text, self._language)
        acts = self.find_acts(original_text, text, known_citations)
        acts = [replace(act, full_start=act.start, full_end=act.end) for act in acts]
        starts = [citation.start for citation in acts]
        standalone_citations: list[Citation] = []
        absorbed_indexes: set[int] = set()
        provision_parser = get_provision_parser(self._language)
        phrases = list(provision_parser.find_article_phrases(text))
        ordinal_phrases = provision_parser.find_ordinal_article_phrases(text)
        phrases += [phrase for phrase in ordinal_phrases if not text[phrase.end : phrase.end + 2].strip().isdigit()]
        for phrase in phrases:
            index = bisect_left(starts, phrase.start)
            if index and acts[index - 1].end > phrase.start:
                continue
            act_index = self._connectors.find_act_index(text, phrase, acts, bisect_left(starts, phrase.end))
            if act_index is None:
                previous_act_end = acts[index - 1].end if index and acts[index - 1].form != "self" else None
                standalone_citations += self._build_standalone_citations(text, phrase, previous_act_end)
                continue
            intervening = range(bisect_left(starts, phrase.end), act_index)
            absorbed_indexes.update(index for index in intervening if acts[index].form in ("name", "back", "short"))
            act = acts[act_index]
            if not phrase.is_section or all(act_id.jurisdiction in self._section_codes for act_id in act.acts):
                references = act.provision_references + phrase.provision_references
                start, end = min(act.full_start, phrase.start), max(act.full_end, phrase.end)
                acts[act_index] = replace(act, provision_references=references, full_start=start, full_end=end)
        acts = [
            citation
            for index, citation in enumerate(acts)
            if index not in absorbed_indexes and (citation.provision_references or not _needs_article(citation))
        ]
        article_spans = [Citation(phrase.start, phrase.end, "bare") for phrase in phrases]
        paragraph_phrases = provision_parser.find_paragraph_phrases(text)
        paragraphs = chain.from_iterable(self._build_standalone_citations(text, phrase) for phrase in paragraph_phrases)
        # An article's span has no references: it only excludes the paragraphs that are inside it.
        paragraph_citations = (c for c in _remove_overlaps(article_spans, paragraphs) if c.provision_references)
        return _remove_overlaps(acts, standalone_citations, paragraph_citations)

    def _build_standalone_citations(
        self, text: str, phrase: ProvisionPhrase, previous_act_end: int | None = None
    ) -> Iterator[Citation]:
        if form := self._connectors.classify_phrase(text, phrase, previous_act_end):
            start, end, references, is_section = phrase
            yield Citation(start, end, form, (), "", "section" * is_section, references, start, end)


def _needs_article(citation: Citation) -> bool:
    """Return whether `citation` is valid only together with an article.

    Alone, "this Directive" cites nothing, and initials such as "ΑΚ" have other meanings. "The same decision" usually
    means a decision that the act provides for, not one that it has cited.
    """
    is_initials = citation.form == "name" and citation.end - citation.start < 9
    is_vague = citation.form == "back" and citation.kind in ("dec", "decree", "pd")
    return citation.form == "self" or citation.name == "either" or is_initials or is_vague


def _remove_overlaps(*groups: Iterable[Citation]) -> list[Citation]:
    """Merge `groups` in order of offset. Of two overlapping citations, keep the one from the earlier group."""
    merged: list[Citation] = []
    for group in groups:
        ends = [citation.end for citation in merged]
        added: list[Citation] = []
        for citation in sorted(group, key=lambda candidate: (candidate.start, -candidate.end)):
            index = bisect_right(ends, citation.start)
            is_disjoint = index == len(merged) or merged[index].start >= citation.end
            if is_disjoint and (not added or added[-1].end <= citation.start):
                added.append(citation)
        merged = sorted(merged + added, key=lambda citation: citation.start) if added else merged
    return merged


_get_parser = cache(_CitationParser)
