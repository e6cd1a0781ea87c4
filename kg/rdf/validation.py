"""Validates one batch of a store's resources against the SHACL shapes and the text offsets."""

from collections.abc import Iterator
from functools import cache, lru_cache

import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode, Store
from rdflib.namespace import SH

from ontology import SHAPES_PATH
from ontology.namespaces import NK, RDF, RDFS, XSD

_RDF_TYPE = NamedNode(RDF + "type")


def validate_resources(store_path: str, iris: list[str]) -> tuple[int, list[str]]:
    """Return the number of resources checked and a message for each problem found."""
    store = Store.read_only(store_path)
    graph = _extract_subgraph(store, iris)
    return len(iris), [*_find_shape_violations(graph, iris), *_find_offset_errors(store, graph, iris)]


def _extract_subgraph(store: Store, iris: list[str]) -> rdflib.Graph:
    """Return the triples that the shapes need: those with a subject in `iris`, and the types of their objects."""
    convert_term = cache(_to_rdflib_term)
    quads = [q for iri in iris for q in store.quads_for_pattern(NamedNode(iri), None, None)]
    values = {quad.object for quad in quads if isinstance(quad.object, NamedNode)}
    quads += [quad for value in values for quad in store.quads_for_pattern(value, _RDF_TYPE, None)]
    graph = rdflib.Graph()
    for quad in quads:
        graph.add((convert_term(quad.subject), convert_term(quad.predicate), convert_term(quad.object)))
    return graph


def _to_rdflib_term(term: object) -> rdflib.term.Node:
    if isinstance(term, NamedNode):
        return rdflib.URIRef(term.value)
    if not isinstance(term, Literal):
        return rdflib.BNode(str(term))
    is_text = term.language or term.datatype.value == XSD + "string"
    return rdflib.Literal(term.value, term.language, None if is_text else term.datatype.value)


def _find_shape_violations(graph: rdflib.Graph, iris: list[str]) -> Iterator[str]:
    shapes = rdflib.Graph().parse(SHAPES_PATH)
    # `graph` has only the types of the objects, so each shape's targets are restricted to the batch.
    batch = set(map(rdflib.URIRef, iris))
    for shape, target_class in list(shapes.subject_objects(SH.targetClass)):
        shapes.remove((shape, SH.targetClass, target_class))
        for node in batch.intersection(graph.subjects(rdflib.RDF.type, target_class)):
            shapes.add((shape, SH.targetNode, node))
    _, report, _ = pyshacl.validate(graph, shacl_graph=shapes, inplace=True)
    for result in report.subjects(rdflib.RDF.type, SH.ValidationResult):
        node, path = report.value(result, SH.focusNode), report.value(result, SH.resultPath)
        yield f"{node}: {path}: {report.value(result, SH.resultMessage)}"


def _find_offset_errors(store: Store, graph: rdflib.Graph, iris: list[str]) -> Iterator[str]:
    @lru_cache(maxsize=64)
    def get_text_by_language(provision: NamedNode) -> dict[str | None, str]:
        quads = store.quads_for_pattern(provision, NamedNode(NK + "has_text"), None)
        return {q.object.language: q.object.value for q in quads if isinstance(q.object, Literal)}

    references = set(graph.subjects(rdflib.RDF.type, rdflib.URIRef(NK + "Reference")))
    for reference in references.intersection(map(rdflib.URIRef, iris)):
        predicates = (RDFS + "label", NK + "begins", NK + "ends")
        label, begins, ends = (graph.value(reference, rdflib.URIRef(predicate)) for predicate in predicates)
        parent_quads = store.quads_for_pattern(None, NamedNode(NK + "has_reference"), NamedNode(str(reference)))
        provisions = [quad.subject for quad in parent_quads]
        if len(provisions) != 1:
            yield f"{reference}: belongs to {len(provisions)} provisions, not to one"
        elif isinstance(label, rdflib.Literal) and str(begins).isdigit() and str(ends).isdigit():
            span_text = get_text_by_language(provisions[0]).get(label.language, "")[int(str(begins)) : int(str(ends))]
            if span_text != str(label):
                yield f"{reference}: its offsets give {span_text!r}, not its label {str(label)!r}"
