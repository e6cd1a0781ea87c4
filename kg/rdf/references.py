"""Converts mentions to `nk:Reference` resources, the paper's textual references."""

from collections import defaultdict
from collections.abc import Sequence

from kg.rdf.citations import CitationWriter
from kg.rdf.entities import ENTITY_CLASSES, EntityWriter
from kg.rdf.iri_factory import IriFactory, get_canonical_provision_iri
from kg.rdf.triples import TripleBuffer, format_literal, format_term
from legislation.model import Act, Link, Mention, Passage
from linking.entities.greek.landmarks import extract_landmarks
from linking.entities.roles import assign_roles
from linking.targets.target_set import TargetSet


def add_references(
    triples: TripleBuffer,
    iri_factory: IriFactory,
    act: Act,
    targets: TargetSet,
    annotated_passages: Sequence[tuple[Passage, Sequence[Mention]]],
    *,
    private_persons: bool,
) -> int:
    """Add the references in `act`, with the acts and entities that they link to. Return the reference count.

    A person mention without a link or a role is omitted unless `private_persons` is true.
    """
    texts = [(passage.text, mentions) for passage, mentions in annotated_passages]
    citations = CitationWriter(triples, iri_factory, act)
    entities = EntityWriter(triples, iri_factory, act, targets, texts)
    reference_count = 0
    for (passage, mentions), landmark_by_offset, role_by_offset in zip(
        annotated_passages,
        extract_landmarks(texts, targets),
        assign_roles(annotated_passages, act.language),
        strict=True,
    ):
        provision_iri = get_canonical_provision_iri(act, passage.address) if mentions else ""
        for mention in mentions:
            kind, label = mention.type, passage.text[mention.start : mention.end]
            role = role_by_offset.get(mention.start)
            if kind == "person" and not (mention.links or role or private_persons):
                continue
            for evidence, links in _group_links_by_evidence(mention).items():
                iri = iri_factory.mint_iri("reference", provision_iri, act.language, str(mention.start), evidence)
                triples.add_exclusive_triples(iri_factory.rebase_iri(provision_iri), ("nk:has_reference", f"<{iri}>"))
                _add_reference(triples, iri, mention, format_literal(label, act.language), links)
                reference_count += 1
                landmark = landmark_by_offset.get(mention.start)
                for link in links:
                    if link.key:
                        citations.add_citation(iri, link, passage, mentions)
                    else:
                        _link_entity(triples, iri, entities.add_linked_entity(kind, link, landmark, role))
                if not links and kind in ENTITY_CLASSES:
                    _link_entity(triples, iri, entities.add_unlinked_entity(kind, label, landmark, role))
    return reference_count


def _group_links_by_evidence(mention: Mention) -> dict[str, list[Link]]:
    """Group a mention's links by method, score and relations. Each group becomes one reference.

    The group key is part of the reference's IRI, so its format must not change.
    """
    groups = defaultdict(list)
    for link in mention.links:
        groups[f"{link.method} {link.score} {link.relations}"].append(link)
    return groups or {"": []}


def _add_reference(triples: TripleBuffer, iri: str, mention: Mention, label: str, links: list[Link]) -> None:
    triples.add_exclusive_triples(
        iri,
        ("rdf:type", format_term("nk:Reference")),
        ("rdfs:label", label),
        ("nk:begins", format_literal(mention.start)),
        ("nk:ends", format_literal(mention.end)),
        ("nk:mention_type", format_literal(mention.type)),
    )
    for link in links[:1]:
        method, score = format_literal(link.method), format_literal(link.score)
        triples.add_exclusive_triples(iri, ("nk:method", method), ("nk:score", score))


def _link_entity(triples: TripleBuffer, reference_iri: str, entity_iri: str) -> None:
    triples.add_exclusive_triples(reference_iri, ("nk:relevant_for", f"<{entity_iri}>"))
