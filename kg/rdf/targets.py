"""Copies the properties of linked targets that the queries need."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from kg.rdf.iri_factory import IriFactory
from kg.rdf.triples import TripleBuffer, format_literal
from legislation.model import Act, Mention, Passage
from legislation.text.normalization import to_search_key
from linking.entities.subjects import get_subject_finder
from linking.greek_names.normalization import normalize_name
from linking.greek_names.unit_words import derive_place_keys
from linking.targets.target_set import Target, TargetSet
from linking.targets.vocabularies import BIRTHPLACE, GAG_PARENT, OFFICIAL_NAME
from ontology.namespaces import RDF, SKOS

_COPIED_PREDICATES = {
    RDF + "type": "rdf:type",
    OFFICIAL_NAME: "gag:έχει_επίσημο_όνομα",
    GAG_PARENT: "gag:ανήκει_σε",
    BIRTHPLACE: "dbo:birthPlace",
}


def add_regions_and_birthplaces(triples: TripleBuffer, targets: TargetSet) -> None:
    """Add all regions and birthplaces in `targets`, so that a query can name one that no act links to."""
    for target in targets:
        if target.unit_type in ("region", "regional unit"):
            add_target(triples, target, targets)
        for birthplace in target.properties.get(BIRTHPLACE, ()):
            if isinstance(birthplace, NamedNode):
                add_target(triples, targets[birthplace.value], targets)


def add_subjects(
    triples: TripleBuffer,
    iri_factory: IriFactory,
    act: Act,
    targets: TargetSet,
    annotated_passages: Sequence[tuple[Passage, Sequence[Mention]]],
) -> None:
    """Link `act` to each concept in `targets` that it is about, and so the provisions that name the concept."""
    for iri, addresses in get_subject_finder(targets, act.language).find_subjects(annotated_passages).items():
        triples.add_link(iri_factory.rebase_iri(act.iri), "eli:is_about", iri)
        for address in addresses:
            triples.add_link(iri_factory.get_provision_iri(act, address), "eli:is_about", iri)
        triples.add_type(iri, "skos:Concept")
        concept = targets[iri]
        for label in concept.get_literals([SKOS + "prefLabel"]) or concept.labels:
            triples.add_triple(iri, "rdfs:label", str(label))
            triples.add_triple(iri, "skos:hiddenLabel", format_literal(to_search_key(label.value)))


def add_target(triples: TripleBuffer, target: Target, targets: TargetSet) -> None:
    """Add the properties and labels of `target` and of the administrative units that contain it."""
    for resource in (target, *targets.get_ancestors(target)):
        iri = resource.iri
        for predicate, prefixed_name in _COPIED_PREDICATES.items():
            for value in resource.properties.get(predicate, ()):
                triples.add_triple(iri, prefixed_name, str(value))
        for parent in targets.get_ancestors(resource)[:1]:
            triples.add_link(iri, "nk:belongs_to", parent.iri)
        if resource.unit_type:
            triples.add_triple(iri, "nk:unit_type", format_literal(resource.unit_type))
        for label in resource.labels:
            triples.add_triple(iri, "rdfs:label", str(label))
            place_keys = derive_place_keys(label.value) if resource.unit_type else []
            for search_key in (to_search_key(label.value), normalize_name(label.value), *place_keys):
                triples.add_triple(iri, "skos:hiddenLabel", format_literal(search_key))
