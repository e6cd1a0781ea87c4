"""Converts the persons, organizations, geopolitical entities and landmarks that an act mentions to triples."""

from collections.abc import Sequence

from kg.rdf.iri_factory import IriFactory
from kg.rdf.targets import add_target
from kg.rdf.triples import TripleBuffer, format_literal
from legislation.model import Act, Link, Mention
from legislation.text.normalization import to_search_key
from linking.entities.greek.landmarks import Landmark
from linking.entities.greek.organizations import extract_acronyms, normalize_organization_name
from linking.entities.roles import Role
from linking.greek_names.normalization import normalize_name
from linking.targets.target_set import TargetSet

ENTITY_CLASSES = {
    "person": "nk:Person",
    "organization": "nk:Organization",
    "gpe": "nk:GeopoliticalEntity",
    "landmark": "nk:Landmark",
}


class EntityWriter:
    """Adds the triples for the entities in one act, once for each entity."""

    def __init__(
        self,
        triples: TripleBuffer,
        iri_factory: IriFactory,
        act: Act,
        targets: TargetSet,
        passages: Sequence[tuple[str, Sequence[Mention]]],
    ) -> None:
        self._triples, self._iri_factory, self._act, self._targets = triples, iri_factory, act, targets
        self._act_iri = iri_factory.rebase_iri(act.iri)
        self._acronyms = extract_acronyms(passages)
        self._entity_iris: dict[object, str] = {}

    def add_linked_entity(self, entity_type: str, link: Link, landmark: Landmark | None, role: Role | None) -> str:
        """Add the entity that corresponds to the target of `link`, and return its IRI."""
        if not (entity := self._entity_iris.get((entity_type, link.iri))):
            entity = self._entity_iris[entity_type, link.iri] = self._iri_factory.mint_iri(entity_type, link.iri)
            target = self._targets[link.iri]
            self._triples.add_type(entity, ENTITY_CLASSES[entity_type])
            self._triples.add_link(entity, "owl:sameAs", link.iri)
            for label in target.labels:
                self._triples.add_triple(entity, "rdfs:label", str(label))
            add_target(self._triples, target, self._targets)
        self._link_act(entity, "eli:relevant_for" if entity_type == "gpe" else "eli:refers_to", role)
        if landmark:
            self._add_landmark(entity, landmark)
        return entity

    def add_unlinked_entity(self, entity_type: str, label: str, landmark: Landmark | None, role: Role | None) -> str:
        """Add an entity that matches no target, and return its IRI."""
        if not (entity := self._entity_iris.get((entity_type, label, landmark))):
            entity = self._iri_factory.mint_iri(entity_type, *self._derive_identity(entity_type, label, landmark))
            self._entity_iris[entity_type, label, landmark] = entity
            self._triples.add_type(entity, ENTITY_CLASSES[entity_type])
            self._triples.add_triple(entity, "rdfs:label", format_literal(label, self._act.language))
            for search_key in filter(None, (to_search_key(label), normalize_name(label))):
                self._triples.add_triple(entity, "skos:hiddenLabel", format_literal(search_key))
            if landmark:
                self._add_landmark(entity, landmark)
        self._link_act(entity, "eli:refers_to", role)
        return entity

    def _link_act(self, entity: str, relation: str, role: Role | None) -> None:
        """Link the act to `entity`, unless the mention is the place of a dateline, which the act does not concern."""
        if role != "dateline":
            self._triples.add_link(self._act_iri, relation, entity)
        if role == "signer":
            self._triples.add_link(self._act_iri, "nk:signed_by", entity)

    def _derive_identity(self, entity_type: str, label: str, landmark: Landmark | None) -> tuple[str, ...]:
        """Return the values from which the IRI of an unlinked entity is minted.

        For a person, and for a local landmark in no known administrative unit, they include the act's IRI, because the
        same name in another act may denote a different entity.
        """
        if landmark:
            is_national = "Highway" in landmark.classes and len(landmark.name.split()) > 2
            return *landmark.identity, "" if is_national else landmark.unit_iri or self._act.iri
        if entity_type == "organization":
            key = normalize_organization_name(label)
            return (self._acronyms.get(key, key),)
        return normalize_name(label) or to_search_key(label), self._act.iri if entity_type == "person" else ""

    def _add_landmark(self, entity: str, landmark: Landmark) -> None:
        for class_name in landmark.classes:
            self._triples.add_type(entity, f"nk:{class_name}")
        if landmark.unit_iri:
            self._triples.add_link(entity, "nk:belongs_to", self._iri_factory.mint_iri("gpe", landmark.unit_iri))
