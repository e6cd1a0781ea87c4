"""Resolves citations to links, using the text before and after them in the citing act."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from legislation.amendments.model import Operation
from legislation.amendments.parser import parse_act, parse_text
from legislation.citations.grammar import find_citations, find_unnumbered_citations
from legislation.citations.model import Citation, ProvisionReference
from legislation.language import Language, get_official_language
from legislation.model import Act, Link, Mention, Passage
from linking.citations.catalog import ActLookupKey, create_lookup_keys
from linking.citations.cited_act import SAME_ACT, CitedAct
from linking.citations.context import CitationContext
from linking.citations.glossary import ActFinder, ActGlossary
from linking.citations.headings import TRANSPOSES, DeclaringHeading, find_declaring_headings
from linking.citations.operation_anchors import AnchoredRelation, ParsedPassage, add_relations, anchor_operations
from linking.citations.publisher_links import (
    find_link_citations,
    find_link_destination,
    find_printed_identifiers,
    parse_link_destination,
)
from linking.citations.relation_patterns import AMENDS, BASED_ON, REPEALS
from linking.citations.relations import extract_relations
from ontology.identifiers import ActId

logger = logging.getLogger(__name__)


class _RelationAssertion(NamedTuple):
    """A relation of a cited act. `agent_key` is the key of the act that is its subject, or None for the citing act."""

    relation: str
    agent_key: str | None


def link_text_citations(text: str, language: Language, jurisdiction: str | None = None) -> list[Mention]:
    """Return a mention for each citation in a `text` that does not belong to a known act."""
    linker = _CitationLinker([Passage((("body", "1"),), text)], language, jurisdiction, None, lambda _: None)
    return next(linker.link_passages(parse_text(text, language, jurisdiction, linker.get_citations)))


def link_act_citations(
    act: Act, find_act: ActFinder = lambda _: None, operations: Sequence[Operation] | None = None
) -> list[list[Mention]]:
    """Return the citation mentions of each passage of `act`. `find_act` looks up the other acts of the graph.

    A caller that already has the act's `operations` passes them, so that they are not parsed again.
    """
    passages, language = list(act.passages()), get_official_language(act.language)
    if not language.citations:
        return [[] for _ in passages]
    linker = _CitationLinker(passages, language, act.jurisdiction, act, find_act)
    mentions = linker.link_passages(parse_act(act, linker.get_citations) if operations is None else operations)
    mentions_by_address = dict(zip((passage.address for passage in passages), mentions, strict=True))
    for heading in find_declaring_headings(act):
        mentions_by_address[heading.address] = _add_declaration(mentions_by_address[heading.address], heading)
    logger.debug("Found %d citations in %s", sum(map(len, mentions_by_address.values())), act.key)
    return list(mentions_by_address.values())


def _add_declaration(mentions: list[Mention], heading: DeclaringHeading) -> list[Mention]:
    """Return `mentions` with those that overlap the citation of `heading` replaced by a transposition mention."""
    citation, directive = heading.citation, CitedAct.from_act_id(heading.directive)
    cited_act = directive if citation.acts else directive.replace_method("context")
    references = () if heading.warning else citation.provision_references
    links = tuple(replace(cited_act.to_link(reference), relations=((TRANSPOSES, None),)) for reference in references)
    declaration = Mention(citation.start, citation.end, "legislation", links)
    others = (other for other in mentions if other.end <= citation.full_start or citation.full_end <= other.start)
    return sorted([*others, declaration], key=lambda mention: mention.start)


def collect_lookup_keys(act: Act) -> list[ActLookupKey]:
    """Return every key that `link_act_citations` may pass to `find_act` for `act`."""
    language = get_official_language(act.language)
    keys = {
        key
        for passage in act.passages()
        for citation in find_unnumbered_citations(passage.text, language, act.jurisdiction)
        for key in create_lookup_keys(citation, passage.text, language)
    }
    return sorted(key for key in keys if key)


class _CitationLinker:
    """Links the citations of one act, or of a single text if `act` is None."""

    def __init__(
        self,
        passages: Sequence[Passage],
        language: Language,
        jurisdiction: str | None,
        act: Act | None,
        find_act: ActFinder,
    ) -> None:
        self._language, self._jurisdiction, self._act = language, jurisdiction, act
        self._addresses = {provision.address for provision in act.provisions} if act else set()
        self._context = CitationContext(language, act)
        glossary = ActGlossary(passages, language, find_act, jurisdiction)
        self._passages = {passage.address: self._parse_passage(passage, glossary) for passage in passages}

    def _parse_passage(self, passage: Passage, glossary: ActGlossary) -> ParsedPassage:
        known_citations = chain(find_link_citations(passage), glossary.find_short_names(passage))
        citations = [
            citation
            for citation in find_citations(passage.text, self._language, known_citations, self._jurisdiction)
            # In an EU act, "Constitution" or "code civil" can refer to any member state.
            if citation.form != "name" or self._jurisdiction in (None, citation.acts[0].jurisdiction)
        ]
        glossary.update_definitions(passage, citations)
        named_acts = [glossary.resolve_acts(citation, passage) for citation in citations]
        return ParsedPassage(passage, citations, named_acts, extract_relations(passage, citations, self._language))

    def get_citations(self, passage: Passage) -> list[Citation]:
        parsed = self._passages.get(passage.address)
        return parsed.citations if parsed else []

    def link_passages(self, operations: Sequence[Operation]) -> Iterator[list[Mention]]:
        """Yield the mentions of each passage, with the relations that the text's `operations` imply."""
        anchored = anchor_operations(operations, list(self._passages.values())) if operations else {}
        amending_addresses = {operation.evidence.address[:1] for operation in operations}
        if amending_verb := self._language.folded_citations.get("amending_verb"):
            amending_addresses.update(
                address[:1]
                for address, parsed in self._passages.items()
                if re.search(amending_verb, self._language.fold_text(parsed.passage.text))
            )
        for address, parsed in self._passages.items():
            changes = [anchored.get((address, index), []) for index in range(len(parsed.citations))]
            yield self._link_passage(parsed, changes, is_amending=address[:1] in amending_addresses)

    def _link_passage(
        self, parsed: ParsedPassage, changes: list[list[AnchoredRelation]], *, is_amending: bool
    ) -> list[Mention]:
        """Return the mentions of `parsed`. `changes` has the relations that operations imply for each citation."""
        passage, citations = parsed.passage, parsed.citations
        self._context.enter_passage(passage, citations)
        resolved = [self._resolve_acts(parsed, index, changes[index], is_amending) for index in range(len(citations))]
        assertions: dict[int, list[_RelationAssertion]] = defaultdict(list)
        for relation, target, agent in parsed.relations.statements:
            agent_keys = (act.key for act in resolved[agent or 0] if _can_modify(act, resolved[target]))
            assertions[target] += [
                _RelationAssertion(relation, key) for key in ([None] if agent is None else agent_keys)
            ]
        created = (
            self._create_mention(citation, resolved[index], passage, assertions[index], changes[index])
            for index, citation in enumerate(citations)
        )
        mentions = [*filter(None, created), *_create_identifier_mentions(passage, citations)]
        return sorted(mentions, key=lambda mention: mention.start)

    def _resolve_acts(
        self, parsed: ParsedPassage, index: int, changes: list[AnchoredRelation], is_amending: bool
    ) -> list[CitedAct]:
        """Return the acts of the citation at `index`, from the glossary, an operation, the context or a hyperlink."""
        passage, citation, acts = parsed.passage, parsed.citations[index], parsed.named_acts[index]
        if not acts and changes:
            acts = [changes[0].act.replace_method("back-reference" if citation.form == "back" else "context")]
        is_quoted = index in parsed.relations.quoted_indexes
        acts = acts or self._context.infer_acts(citation, passage, is_quoted=is_quoted, is_amending=is_amending)
        if not _is_other_act(acts) and citation.provision_references:
            destination = find_link_destination(passage, citation.full_start, citation.full_end)
            if destination and not self._is_citing_act(destination.act.key):
                acts = [destination.to_cited_act()]
        if acts and citation.form not in ("self", "bare"):
            is_incidental = index in parsed.relations.incidental_indexes
            self._context.record_citation(
                passage, citation, acts, is_incidental=is_incidental, is_amended=bool(changes)
            )
        return acts

    def _create_mention(
        self,
        citation: Citation,
        acts: list[CitedAct],
        passage: Passage,
        assertions: list[_RelationAssertion],
        changes: list[AnchoredRelation],
    ) -> Mention | None:
        # "Articles 1 to 9, as amended by A and B" does not specify which act amended which article.
        references = citation.provision_references
        act_level = [item for item in assertions if item.agent_key and len(references) > 1]
        provision_level = [item for item in assertions if item not in act_level]
        links = [
            link
            for index, cited_act in enumerate(acts)
            if cited_act.key
            # In "Article 5 of Directives A and B", the article is certain only for the first act.
            for reference in (() if index else references) or [None]
            for link in self._create_links(cited_act, reference, passage, provision_level)
        ]
        if act_level and _is_other_act(acts):
            amendments = [item._replace(relation=AMENDS) if item.relation == REPEALS else item for item in act_level]
            links += self._create_links(acts[0], None, passage, amendments)
        # A text without an act may be quoted from any act, whatever `jurisdiction` says.
        links = add_relations(
            links, [c for c in changes if not self._act or self._can_have_relation(c.act, c.relation)]
        )
        is_indirect = citation.form in ("self", "bare", "back")
        names_act = not is_indirect or bool(citation.kind and references)
        if links or (acts and names_act and acts[0].method != SAME_ACT):
            return Mention(citation.start, citation.end, "legislation", tuple(dict.fromkeys(links)))
        return None

    def _create_links(
        self,
        cited_act: CitedAct,
        reference: ProvisionReference | None,
        passage: Passage,
        assertions: list[_RelationAssertion],
    ) -> list[Link]:
        if cited_act.method == SAME_ACT:
            exists = reference and self._has_provision(reference, passage)
            return [cited_act.to_link(reference, passage.address[0][1])] if exists else []
        relations = []
        for relation, agent in assertions:
            agent_key = None if self._is_citing_act(agent) else agent
            if agent_key or self._can_have_relation(cited_act, relation):
                is_partial = relation == REPEALS and reference and not reference.is_whole_article
                relations.append((AMENDS if is_partial else relation, agent_key))
        return [replace(cited_act.to_link(reference), relations=tuple(dict.fromkeys(relations)))]

    def _has_provision(self, reference: ProvisionReference, passage: Passage) -> bool:
        """Return whether the citing act contains the provision that `reference` names."""
        if reference.article:
            return (("article", reference.article.name),) in self._addresses
        article_address = passage.address[:1]
        return any((*article_address, ("paragraph", name)) in self._addresses for name, _ in reference.parts)

    def _is_citing_act(self, key: str | None) -> bool:
        return bool(self._act and key and key in (self._act.key, self._act.consolidates))

    def _can_have_relation(self, cited_act: CitedAct, relation: str) -> bool:
        """Return whether the citing act can have `relation` to `cited_act`.

        Both must be in the same jurisdiction: a national act never amends or is based on an EU act, nor the reverse.
        """
        if self._jurisdiction not in (None, cited_act.jurisdiction):
            return False
        is_citing_act = self._is_citing_act(cited_act.key) and not _is_shared_key(cited_act.key)
        return not is_citing_act and (relation == BASED_ON or cited_act.kind != "constitution")


def _is_shared_key(key: str) -> bool:
    """Return whether `key` has only a type and a date, which several acts can share."""
    return bool((act := ActId.parse(key)) and act.day)


def _is_other_act(acts: list[CitedAct]) -> bool:
    """Return whether the first of `acts` is identified and was not resolved as the citing act."""
    return bool(acts and acts[0].key and acts[0].method != SAME_ACT)


def _can_modify(agent: CitedAct, targets: list[CitedAct]) -> bool:
    """Return whether `agent` is another act of the same jurisdiction as `targets`, and is not older."""
    agent_id = ActId.parse(agent.key)
    return bool(agent.key) and all(
        (target.key != agent.key or _is_shared_key(target.key))
        and target.jurisdiction == agent.jurisdiction
        and not (agent_id and (target_id := ActId.parse(target.key)) and agent_id.year < target_id.year)
        for target in targets
    )


def _create_identifier_mentions(passage: Passage, citations: list[Citation]) -> Iterator[Mention]:
    """Yield a mention for each hyperlink and printed identifier of an act or article that is outside `citations`."""
    spans = [(citation.full_start, citation.full_end) for citation in citations]
    for method, identifiers in (("publisher", passage.links), ("citation", find_printed_identifiers(passage.text))):
        for start, end, identifier in identifiers:
            destination = parse_link_destination(identifier)
            if destination and not any(first < end and start < last for first, last in spans):
                spans.append((start, end))
                cited_act = destination.to_cited_act().replace_method(method)
                yield Mention(start, end, "legislation", (cited_act.to_link(ProvisionReference(destination.article)),))
