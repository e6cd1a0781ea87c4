"""Converts citations, and the relations between acts that they state, to triples."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.rdf.acts import add_article, add_work
from kg.rdf.iri_factory import IriFactory
from kg.rdf.triples import TripleBuffer, format_literal
from legislation.jurisdiction import derive_iri_from_key, find_enacting_key
from legislation.model import Act, Link, Mention, Passage
from linking.citations.headings import TRANSPOSES
from linking.citations.relation_patterns import AMENDS, REPEALS
from ontology.identifiers import ActId

_REPORTED_RELATION_PREDICATES = {AMENDS: "nk:amended_by", REPEALS: "nk:repealed_by"}


def add_declarations(
    triples: TripleBuffer, iri_factory: IriFactory, act: Act, directive_keys: Iterable[str], warnings: Iterable[str]
) -> None:
    """Add the directives that `act` declares it transposes, and the `warnings` about mistyped directive numbers."""
    iri = iri_factory.rebase_iri(act.iri)
    for key in directive_keys:
        triples.add_link(iri, "eli:transposes", add_work(triples, iri_factory, derive_iri_from_key(key), key))
    for warning in warnings:
        triples.add_triple(iri, "nk:doubt", format_literal(warning, "en"))


class CitationWriter:
    """Adds the triples for the citations in one act."""

    def __init__(self, triples: TripleBuffer, iri_factory: IriFactory, act: Act) -> None:
        self._triples, self._iri_factory, self._act = triples, iri_factory, act
        self._act_iri = iri_factory.rebase_iri(act.iri)
        self._own_iris = (act.iri, act.consolidates_iri)
        self._date_range = _find_date_range(act)
        self._work_iris: dict[str, str] = {}

    def add_citation(self, reference: str, link: Link, passage: Passage, mentions: Sequence[Mention]) -> None:
        """Add the triples for `link`, whose reference has the IRI `reference`.

        `mentions` are all mentions in `passage`. If the text attributes a relation to another act ("as amended by"),
        one of them cites that act.
        """
        self._add_link(reference, link, passage, mentions)
        if enacting_link := self._find_enacting_link(link):
            self._add_link(reference, enacting_link, passage, mentions)

    def _find_enacting_link(self, link: Link) -> Link | None:
        """Return the counterpart of a `link` to a code, in the act that had enacted the code at the citing date."""
        keys = {find_enacting_key(str(link.key), date) for date in self._date_range}
        key = keys.pop() if len(keys) == 1 else None
        # The act that re-enacts a code repeals its predecessor under the same name.
        repeals_code = not link.article and any(relation == REPEALS for relation, _ in link.relations)
        if not key or key == self._act.key or repeals_code:
            return None
        iri = derive_iri_from_key(key)
        return replace(link, key=key, act=iri, iri=iri + link.iri.removeprefix(link.act), parts=())

    def _add_link(self, reference: str, link: Link, passage: Passage, mentions: Sequence[Mention]) -> None:
        triples, work = self._triples, self._add_cited_work(link)
        article = [add_article(triples, self._iri_factory, link.iri, work)] if link.article else []
        is_self_citation = link.act in self._own_iris
        if not is_self_citation:
            triples.add_link(self._act_iri, "eli:cites", work)
        for cited_iri in article if is_self_citation and article else (work, *article):
            triples.add_exclusive_triples(reference, ("nk:relevant_for", f"<{cited_iri}>"))
        for part in link.parts:
            triples.add_exclusive_triples(reference, ("nk:names_part", f"<{self._iri_factory.rebase_iri(part.iri)}>"))

        for relation, agent_key in link.relations:
            subject = self._act_iri
            if relation == TRANSPOSES:
                subject = self._iri_factory.get_provision_iri(self._act, passage.address[:1])
            if not agent_key:
                triples.add_triple(reference, "nk:relation", format_literal(relation))
            elif (
                relation in _REPORTED_RELATION_PREDICATES
                and (agent_link := _find_link_by_key(agent_key, mentions))
                and agent_key != link.key
            ):
                subject = self._add_cited_work(agent_link)
                triples.add_link(reference, _REPORTED_RELATION_PREDICATES[relation], subject)
            else:
                continue
            # Repealing or transposing an article does not repeal or transpose the whole act.
            is_article_only = article and relation in (REPEALS, TRANSPOSES)
            for object_iri in article if is_article_only else (work, *article):
                triples.add_link(subject, f"eli:{relation}", object_iri)

    def _add_cited_work(self, link: Link) -> str:
        if link.act not in self._work_iris:
            key = str(link.key)
            iri = self._work_iris[link.act] = add_work(self._triples, self._iri_factory, link.act, key)
            if enacting_key := find_enacting_key(key):
                self._triples.add_link(iri, "owl:sameAs", derive_iri_from_key(enacting_key))
        return self._work_iris[link.act]


def _find_date_range(act: Act) -> list[datetime.date | None]:
    """Return the date of `act` or, if only its year is known, the first and the last day of that year."""
    act_id = None if act.date else ActId.parse(act.key)
    if act_id and act_id.year:
        return [datetime.date(act_id.year, 1, 1), datetime.date(act_id.year, 12, 31)]
    return [act.version or act.date]


def _find_link_by_key(key: str, mentions: Sequence[Mention]) -> Link | None:
    return next((link for mention in mentions for link in mention.links if link.key == key), None)
