"""Finds a resource in the store, and collects the triples that are the RDF representation of its page."""

from contextlib import suppress

from pyoxigraph import NamedNode, Triple
from starlette.exceptions import HTTPException

from kg.storage.snapshot import Snapshot


class ResourceNotFoundError(HTTPException):
    def __init__(self, iri: str) -> None:
        super().__init__(404, f"The graph has no resource to show for {iri[:300]!r}.")


def resolve_iri(snapshot: Snapshot, iri: str) -> str:
    """Return `iri` or, in a graph with a custom base IRI, the resource whose canonical IRI it is."""
    with suppress(ValueError):
        if any(snapshot.store.quads_for_pattern(NamedNode(iri), None, None)):
            return iri
        if equivalent_iris := snapshot.find_subjects("owl:sameAs", iri):
            return equivalent_iris[0]
    raise ResourceNotFoundError(iri)


def get_act_iri(snapshot: Snapshot, iri: str) -> str:
    """Return the IRI of the act that contains the provision `iri`, or `iri` itself if it is not a provision."""
    return snapshot.get_value(iri, "nk:in_act") or iri


def describe_resource(snapshot: Snapshot, iri: str) -> list[Triple]:
    """Return the triples of a resource, of its language versions and of the references in its text."""
    subjects = [iri, *snapshot.get_values(iri, "eli:is_realized_by"), *snapshot.get_values(iri, "nk:has_reference")]
    return [quad.triple for name in subjects for quad in snapshot.store.quads_for_pattern(NamedNode(name), None, None)]
