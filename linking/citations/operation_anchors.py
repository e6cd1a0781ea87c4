"""Assigns each amending operation to the citation that is the evidence for its `amends` or `repeals` relation."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from legislation.amendments.model import Operation, Step
from legislation.amendments.paths import normalize_name
from legislation.article_numbers import ArticleNumber
from legislation.citations.model import Citation, ProvisionReference
from legislation.model import Address, Link, Passage
from linking.citations.cited_act import CitedAct
from linking.citations.relation_patterns import AMENDS, REPEALS
from linking.citations.relations import PassageRelations


class ParsedPassage(NamedTuple):
    """A passage, its `citations`, the `named_acts` of each citation, and the `relations` that titles state.

    `named_acts[index]` is empty if the act of that citation depends on the context.
    """

    passage: Passage
    citations: list[Citation]
    named_acts: list[list[CitedAct]]
    relations: PassageRelations


class AnchoredRelation(NamedTuple):
    """The `relation` of the citing act to `act`, or to the provision `reference` in it."""

    relation: str
    act: CitedAct
    reference: ProvisionReference | None


class _Position(NamedTuple):
    passage_index: int
    offset: int
    citation_index: int


def anchor_operations(
    operations: Iterable[Operation], passages: Sequence[ParsedPassage]
) -> dict[tuple[Address, int], list[AnchoredRelation]]:
    """Return the relations that `operations` imply, by the passage address and the index of their citation.

    That citation is the last one up to the instruction that names the target's article, or else the one that names its
    act. An operation on an unidentified act implies no relation.
    """
    index = _CitationIndex(passages)
    relations = defaultdict(list)
    for operation in operations:
        for position, act, reference in index.find_anchors(operation):
            relation = AnchoredRelation(REPEALS if operation.type == "repeal" else AMENDS, act, reference)
            relations[passages[position.passage_index].passage.address, position.citation_index].append(relation)
    return relations


def add_relations(links: list[Link], relations: Iterable[AnchoredRelation]) -> list[Link]:
    """Return `links` with each of `relations` added to the link of its target, which is appended if it is missing."""
    links = links.copy()
    indexes = {link.iri: index for index, link in enumerate(links)}
    for relation, act, reference in relations:
        link = act.to_link(reference)
        if (index := indexes.setdefault(link.iri, len(links))) == len(links):
            links.append(link)
        all_relations = dict.fromkeys([*links[index].relations, (relation, None)])
        links[index] = replace(links[index], relations=tuple(all_relations))
    return links


class _CitationIndex:
    def __init__(self, passages: Sequence[ParsedPassage]) -> None:
        self._passages = passages
        self._passage_indexes = {parsed.passage.address: index for index, parsed in enumerate(passages)}
        self._positions_by_start: dict[tuple[Address, int], _Position] = {}
        # The key is the top-level provision, the cited article, and the key of its act or "" if the context decides.
        self._positions_by_article: dict[tuple[Address, str, str], list[_Position]] = defaultdict(list)
        for passage_index, (passage, citations, named_acts, relations) in enumerate(passages):
            for index, citation in enumerate(citations):
                position = _Position(passage_index, citation.full_start, index)
                self._positions_by_start[passage.address, citation.start] = position
                if index not in relations.incidental_indexes and citation.form != "self":
                    key = named_acts[index][0].key or "?" if named_acts[index] else ""
                    for name, _ in _list_articles(citation):
                        self._positions_by_article[passage.address[:1], name, key].append(position)

    def find_anchors(self, operation: Operation) -> Iterator[tuple[_Position, CitedAct, ProvisionReference | None]]:
        target, span = operation.target, operation.target.citation
        if not span or not (position := self._positions_by_start.get((span.address, span.start))):
            return
        acts = self._passages[position.passage_index].named_acts[position.citation_index]
        act = next((act for act in acts if act.key == target.act_key), acts[0] if acts else CitedAct())
        step = target.article
        if not act.key:
            return
        if not step or not step.name:
            if not step or operation.type != "repeal":
                yield position, act, None
        elif operation.type == "insert" and not target.path[1:] and not operation.is_inline:
            # A new article amends the act, and is not itself amended.
            yield position, act, None
        elif article_position := self._find_article(operation, normalize_name(step.name), act.key):
            citation = self._passages[article_position.passage_index].citations[article_position.citation_index]
            yield from ((article_position, act, reference) for reference in _select_references(citation, step))
        else:
            yield position, act, ProvisionReference(ArticleNumber(step.name, 0))

    def _find_article(self, operation: Operation, name: str, act_key: str) -> _Position | None:
        evidence = operation.evidence
        limit = (self._passage_indexes.get(evidence.address, -1), evidence.end)
        candidates = []
        for key in (act_key, ""):
            positions = self._positions_by_article.get((evidence.address[:1], name, key), [])
            count = bisect_right(positions, limit, key=lambda position: position[:2])
            candidates += positions[max(0, count - 1) : count]
        # "Article 5 of A and Article 5 of B" has two citations, and a bare "Article 5" can be the act's own.
        in_evidence = [item for item in candidates if item[:2] >= (limit[0], evidence.start - 1)]
        return in_evidence[0] if in_evidence else max(candidates, default=None)


def _select_references(citation: Citation, step: Step) -> list[ProvisionReference]:
    """Return the references of `citation` to the article `step`, or to all articles of its range."""
    names, references = zip(*_list_articles(citation), strict=True)
    first, last_name = names.index(normalize_name(step.name)), normalize_name(step.last_name)
    last = names.index(last_name, first) if last_name in names[first:] else first
    return list(references[first : last + 1])


def _list_articles(citation: Citation) -> Iterator[tuple[str, ProvisionReference]]:
    for reference in citation.provision_references:
        if reference.article:
            yield normalize_name(reference.article.name), reference
