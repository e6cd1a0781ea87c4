"""Decides whether nomokg wrote a remote graph, so that `publish` never replaces other data by accident."""

import tempfile
from collections.abc import Iterable

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, parse

from kg.downloads.graph_store import RemoteGraph
from legislation.errors import InputError
from linking.targets.vocabularies import BIRTHPLACE, GAG_PARENT, LABEL, OFFICIAL_NAME, TYPE
from ontology.namespaces import ELI, NK, OWL, SKOS

# The predicates that a previous publication can have, even if the local graph no longer has them.
_OWN_NAMESPACES = (NK, ELI, SKOS)
_OWN_PREDICATES = (TYPE, LABEL, OWL + "sameAs", OFFICIAL_NAME, GAG_PARENT, BIRTHPLACE)
_REMEDY = "choose another graph with --named-graph, or give --replace"


def check_graph_ownership(remote_graph: RemoteGraph, local_store: Store) -> None:
    """Read all of `remote_graph`, and raise `InputError` unless it is empty or has only triples that nomokg writes."""
    with tempfile.TemporaryFile() as file:
        headers = remote_graph.download_triples(file)
        if headers is None or not file.tell():
            return
        media_type = headers.get("Content-Type", "")
        if "html" in media_type:
            raise InputError("a web page, not a Graph Store; Oxigraph's is at /store")
        file.seek(0)
        # Turtle is a superset of N-Triples, so it also covers a response of the type text/plain.
        rdf_format = RdfFormat.RDF_XML if "rdf+xml" in media_type else RdfFormat.TURTLE
        try:
            foreign_quad = _find_foreign_quad(parse(file, rdf_format, lenient=True), local_store)
        except SyntaxError as error:
            raise InputError(f"its content cannot be checked ({' '.join(error.msg.split())}); {_REMEDY}") from error
    if foreign_quad:
        example = "".join(filter(str.isprintable, f"{foreign_quad.subject} {foreign_quad.predicate}"))[:300]
        raise InputError(f"contains triples that are not nomokg's, such as {example}; {_REMEDY}")


def _find_foreign_quad(quads: Iterable[Quad], local_store: Store) -> Quad | None:
    """Return a quad that nomokg would not write. If no quad uses a term of `nk:`, the first one is returned."""
    first_quad, has_own_term = None, False
    checked_predicates = set(map(NamedNode, _OWN_PREDICATES))
    for quad in quads:
        first_quad, predicate = first_quad or quad, quad.predicate
        if isinstance(quad.subject, BlankNode) or isinstance(quad.object, BlankNode):
            return quad
        if predicate not in checked_predicates:
            is_known = predicate.value.startswith(_OWN_NAMESPACES)
            if not is_known and next(local_store.quads_for_pattern(None, predicate, None), None) is None:
                return quad
            checked_predicates.add(predicate)
        has_own_term = has_own_term or f"<{NK}" in f"{predicate} {quad.object}"
    return None if has_own_term else first_quad
