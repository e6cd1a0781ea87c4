"""Resolves the act that each amending operation changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from legislation.amendments.model import Operation, TextSpan
from legislation.amendments.parser import parse_act
from legislation.citations.grammar import find_act_citations, find_citations
from legislation.citations.model import Citation
from legislation.jurisdiction import derive_iri_from_key, find_enacting_key, get_jurisdiction
from legislation.language import get_official_language
from legislation.model import Act, Address, Passage
from linking.citations.catalog import ActCatalog, CatalogEntry, derive_lookup_names
from linking.citations.cited_act import CitedAct
from linking.citations.glossary import ActFinder, ActGlossary
from linking.citations.publisher_links import find_link_citations
from linking.citations.short_names import can_contain_definition


def extract_operations(act: Act, find_act: ActFinder = lambda _: None) -> list[Operation]:
    """Return the operations of `act`, with the key and IRI of their target acts. `find_act` looks up other acts."""
    if not get_official_language(act.language).citations:
        return []
    resolver = _TargetResolver(act, find_act)
    operations = map(resolver.resolve_target, parse_act(act, resolver.find_citations))
    return [_redirect_to_enacting_act(operation, act) for operation in operations]


def _redirect_to_enacting_act(operation: Operation, source: Act) -> Operation:
    """Make an operation on a part of a code target the act that enacted the code, which has the text."""
    target = operation.target
    key = None if target.is_whole_act else find_enacting_key(target.act_key, source.date)
    if not key or key == source.key:
        return operation
    return replace(operation, target=replace(target, act_key=key, act_iri=derive_iri_from_key(key)))


def select_operations(operations: Iterable[Operation], base: Act) -> list[Operation]:
    """Return those of `operations` that change `base`, or the act that `base` consolidates."""
    key, iri = base.consolidates or base.key, base.consolidates_iri or base.iri
    if get_jurisdiction(base.jurisdiction).has_shared_keys:
        return [operation for operation in operations if operation.target.act_iri == iri]
    return [operation for operation in operations if operation.target.act_key == key]


def find_operations_on(base: Act, amending: Act) -> list[Operation]:
    """Return the operations of `amending` that change `base`, without a graph."""
    names, title_stems = derive_lookup_names(base)
    key, iri = base.consolidates or base.key, base.consolidates_iri or base.iri
    catalog = ActCatalog([CatalogEntry(key, iri, base.jurisdiction, tuple(names), title_stems)])
    return select_operations(extract_operations(amending, catalog.find_act), base)


class _TargetResolver:
    def __init__(self, act: Act, find_act: ActFinder) -> None:
        self._language, self._jurisdiction = get_official_language(act.language), act.jurisdiction
        self._passages = list(act.passages())
        self._glossary = ActGlossary(self._passages, self._language, find_act, act.jurisdiction)
        self._indexes = {passage.address: index for index, passage in enumerate(self._passages)}
        self._defined_count = 0
        self._acts_by_start: dict[tuple[Address, int], list[CitedAct]] = {}

    def find_citations(self, passage: Passage) -> Sequence[Citation]:
        """Return the citations of `passage`, and resolve them with the short names that are defined before it."""
        while self._defined_count < self._indexes.get(passage.address, 0):
            earlier = self._passages[self._defined_count]
            if can_contain_definition(earlier.text, self._language):
                self._glossary.update_definitions(
                    earlier, find_act_citations(earlier.text, self._language, self._jurisdiction)
                )
            self._defined_count += 1
        known_citations = chain(find_link_citations(passage), self._glossary.find_short_names(passage))
        citations = find_citations(passage.text, self._language, known_citations, self._jurisdiction)
        for citation in citations:
            self._acts_by_start[passage.address, citation.start] = self._glossary.resolve_acts(citation, passage)
        return citations

    def resolve_target(self, operation: Operation) -> Operation:
        act = self._find_cited_act(operation.target.citation, operation.target.act_key)
        # A national act never amends an EU act, nor the reverse.
        if self._jurisdiction not in (None, act.jurisdiction):
            act = CitedAct()
        return replace(operation, target=replace(operation.target, act_key=act.key, act_iri=act.iri))

    def _find_cited_act(self, span: TextSpan | None, key: str) -> CitedAct:
        acts = self._acts_by_start.get((span.address, span.start), []) if span else []
        return next((act for act in acts if act.key == key or len(acts) == 1), CitedAct())
