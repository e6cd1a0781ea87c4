"""Combines entity recognition, citation parsing and linking: takes texts and returns linked mentions."""

import datetime
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from legislation.amendments.model import Operation
from legislation.language import load_languages
from legislation.model import Act, Mention, MentionType, Passage
from linking.citations.glossary import ActFinder
from linking.citations.resolver import link_act_citations, link_text_citations
from linking.entities.linker import EntityLinker
from linking.targets.target_set import TargetSet
from ner.dictionary_tagger import find_dictionary_entities
from ner.greek.place_lists import merge_place_lists
from ner.tagger import Tagger, load_greek_tagger
from ner.tags import Span

BUNDLED_MODEL_LANGUAGE = "el"
_DECISION_KEY_PREFIX = "gr/decision/"


class Annotator:
    def __init__(self, targets: TargetSet, matcher: str, taggers: Mapping[str, Tagger] | None = None) -> None:
        """`taggers` has the user's models by language. A Greek model replaces the bundled model."""
        self.targets = targets
        self._taggers = taggers or {}
        self._linker = EntityLinker(targets, matcher)

    def annotate_act(
        self, act: Act, lookup: ActFinder = lambda _: None, operations: Sequence[Operation] | None = None
    ) -> Iterator[tuple[Passage, list[Mention]]]:
        """Yield each passage of `act` with its linked mentions. `operations` are the act's, if already parsed."""
        passages = list(act.passages())
        entities_by_passage = self.find_named_entities([passage.text for passage in passages], act.language)
        for passage, citations, entities in zip(
            passages, link_act_citations(act, lookup, operations), entities_by_passage, strict=True
        ):
            yield passage, self.link_mentions(passage.text, _merge_citations(entities, citations), act.date)

    def find_mentions(
        self, texts: Sequence[str], language: str, jurisdiction: str | None = None
    ) -> list[list[Mention]]:
        """Return the mentions in `texts`, which belong to no act. Only the citations are linked."""
        return [
            _merge_citations(entities, _find_citations(text, language, jurisdiction))
            for text, entities in zip(texts, self.find_named_entities(texts, language), strict=True)
        ]

    def find_named_entities(self, texts: Sequence[str], language: str) -> list[list[Mention]]:
        """Return the entities that the model for `language` finds in each text, plus the dictionary matches."""
        is_greek = language == BUNDLED_MODEL_LANGUAGE
        tagger = self._taggers.get(language) or (load_greek_tagger() if is_greek else None)
        tagged = tagger.tag_texts(texts) if tagger else [[] for _ in texts]
        return [
            self._add_administrative_units(text, _to_mentions(merge_place_lists(text, spans)))
            if is_greek
            else _merge_mentions(_to_mentions(spans), _to_mentions(find_dictionary_entities(text, language)))
            for text, spans in zip(texts, tagged, strict=True)
        ]

    def _add_administrative_units(self, text: str, tagged: list[Mention]) -> list[Mention]:
        """Add each administrative unit of the targets ("Δήμος Χ") that the tagger missed or split."""
        place_linker = self._linker.place_linker
        # A table cell gives the tagger no context to distinguish a municipality from a landmark.
        for index, mention in enumerate(tagged):
            if mention.type == "landmark" and place_linker.is_unit_table_cell(text, mention.start, mention.end):
                tagged[index] = replace(mention, type="gpe")
        units = [
            unit
            for unit in place_linker.find_mentions(text)
            if all(unit.start <= part.start and part.end <= unit.end for part in _find_overlapping(tagged, unit))
        ]
        return _merge_mentions(units, tagged)

    def link_mentions(self, text: str, mentions: Sequence[Mention], date: datetime.date | None) -> list[Mention]:
        """Return `mentions` with links to the targets that they name, as of `date`."""
        return [
            Mention(mention.start, mention.end, mention.type, links)
            if (links := self._linker.link_mention(text, mention, date))
            else mention
            for mention in mentions
        ]


def add_citation_links(
    text: str, mentions: Sequence[Mention], language: str, jurisdiction: str | None
) -> list[Mention]:
    """Return the caller's `mentions` with the links of the citations that they overlap."""
    citations = _find_citations(text, language, jurisdiction)
    citations_by_type = {"legislation": citations, "document": list(filter(_can_be_document, citations))}

    def add_links(mention: Mention) -> Mention:
        overlapping = _find_overlapping(citations_by_type[mention.type], mention)
        return replace(mention, links=tuple(link for citation in overlapping for link in citation.links))

    return [add_links(mention) if mention.type in citations_by_type else mention for mention in mentions]


def _find_citations(text: str, language: str, jurisdiction: str | None) -> list[Mention]:
    supported_language = load_languages().get(language)
    return link_text_citations(text, supported_language, jurisdiction) if supported_language else []


def _merge_citations(entities: list[Mention], citations: list[Mention]) -> list[Mention]:
    """Merge with precedence for `citations`. A cited decision is a document if the model tagged it as one."""
    typed_citations = []
    for citation in citations:
        match _find_overlapping(entities, citation) if _can_be_document(citation) else []:
            case [Mention(start, end, "document") as mention] if len(_find_overlapping(citations, mention)) == 1:
                start, end = min(start, citation.start), max(end, citation.end)
                typed_citations.append(Mention(start, end, "document", citation.links))
            case _:
                typed_citations.append(citation)
    return _merge_mentions(typed_citations, entities)


def _can_be_document(citation: Mention) -> bool:
    return all(link.key and link.key.startswith(_DECISION_KEY_PREFIX) for link in citation.links)


def _to_mentions(spans: list[Span]) -> list[Mention]:
    # A user's model may define other types, which are passed through without links.
    return [Mention(start, end, cast(MentionType, entity_type)) for start, end, entity_type in spans]


def _merge_mentions(preferred: list[Mention], secondary: list[Mention]) -> list[Mention]:
    """Merge two sorted lists, dropping the `secondary` mentions that overlap a `preferred` mention."""
    others = [mention for mention in secondary if not _find_overlapping(preferred, mention)]
    return sorted(preferred + others, key=lambda mention: mention.start)


def _find_overlapping(sorted_mentions: list[Mention], mention: Mention) -> list[Mention]:
    first = last = bisect_right(sorted_mentions, mention.start, key=lambda other: other.end)
    while last < len(sorted_mentions) and sorted_mentions[last].start < mention.end:
        last += 1
    return sorted_mentions[first:last]
