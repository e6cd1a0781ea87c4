"""Resolve the value of a query parameter to RDF terms."""

import re

from pyoxigraph import Literal, NamedNode, Store

from legislation.article_numbers import get_article_number_parser
from legislation.citations.candidate_languages import list_candidate_languages
from legislation.dates import parse_date
from legislation.errors import InputError
from legislation.jurisdiction import derive_iri_from_key, get_jurisdiction, list_enacting_keys
from legislation.language import get_supported_language
from legislation.language_detection import detect_language
from legislation.text.normalization import to_search_key
from linking.citations.resolver import link_text_citations
from linking.greek_names.normalization import normalize_name
from ontology.identifiers import LOCAL_KEY_PREFIX, ActId, split_version_key
from ontology.namespaces import ELI, OWL, SKOS, XSD

_IRI = re.compile(r"<(.*)>|((?:https?|urn):\S+)", re.IGNORECASE)
_ARTICLE_KEY = re.compile(r"(.+)/article/([^/]+)", re.IGNORECASE)


def resolve_parameter(store: Store, name: str, value: str) -> list[NamedNode | Literal]:
    """Resolve the value of a declared parameter: a date if `name` is `date`, and otherwise resources."""
    if name == "date":
        return [Literal(parse_date(value).isoformat(), datatype=NamedNode(XSD + "date"))]
    return [*resolve_resources(store, name, value)]


def resolve_resources(store: Store, name: str, value: str) -> list[NamedNode]:
    """Return the resources that `value` identifies as an IRI, a key, a case-insensitive label or a citation."""
    value = value.strip()
    nodes = _resolve_identifier(store, value) or _resolve_label(store, value) or _resolve_citation(store, value)
    if not nodes:
        raise InputError(f"{name}: nothing in the graph has the IRI, key or label {value!r}")
    return nodes


def resolve_terms(store: Store, value: str) -> list[NamedNode | Literal]:
    """Resolve the value of an undeclared parameter as an IRI, a key, a number, or else a string."""
    if nodes := _resolve_identifier(store, value):
        return [*nodes]
    if number := re.fullmatch(r"-?\d+(\.\d+)?", value, re.ASCII):
        return [Literal(value, datatype=NamedNode(XSD + ("decimal" if number[1] else "integer")))]
    quoted = re.fullmatch(r'"(.*)"(?:@([a-z]{2,3}))?', value, re.DOTALL)
    return [Literal(quoted[1], language=quoted[2]) if quoted else Literal(value)]


def _resolve_identifier(store: Store, value: str) -> list[NamedNode]:
    if iri := _IRI.fullmatch(value):
        try:
            return _resolve_iri(store, iri[1] or iri[2] or "")
        except ValueError as error:
            raise InputError(f"{value!r} is not a valid IRI: {error}") from error
    article = _ARTICLE_KEY.fullmatch(value)
    key = article[1] if article else value
    if split_version_key(key)[1]:
        return _find_by_search_key(store, to_search_key(key))
    if not (act := ActId.parse(key)):
        return _find_by_search_key(store, to_search_key(key)) if key.lower().startswith(LOCAL_KEY_PREFIX) else []
    acts = _find_by_search_key(store, to_search_key(act.key))
    if not acts and (act_iri := derive_iri_from_key(act.key)):
        # A valid key that is absent from the graph is not an error: the query result is empty.
        acts = [NamedNode(act_iri)]
    acts += [node for key in list_enacting_keys(act.key) for node in _find_by_search_key(store, to_search_key(key))]
    if not article or not acts:
        return [*acts, *(text for node in acts for text in _find_latest_consolidation(store, node))]
    jurisdiction = get_jurisdiction(act.jurisdiction)
    language = detect_language(article[2]) or get_supported_language(jurisdiction.languages[-1])
    number, parser = language.fold_text(article[2]), get_article_number_parser(language)
    name = parser.parse_number(number).name if re.fullmatch(parser.pattern, number) else number
    return [NamedNode(jurisdiction.build_provision_iri(node.value, (("article", name),))) for node in acts]


def _find_latest_consolidation(store: Store, act: NamedNode) -> list[NamedNode]:
    """Return the latest consolidated text of `act`, unless the graph has the text of `act` itself."""
    has_text = any(store.quads_for_pattern(act, NamedNode(ELI + "is_realized_by"), None))
    return [] if has_text else _find_subjects(store, ELI + "consolidates", act)[-1:]


def _resolve_iri(store: Store, iri: str) -> list[NamedNode]:
    """Return the node for `iri` or, in a graph with a custom base IRI, the act whose canonical IRI is `iri`."""
    node = NamedNode(iri)
    if any(store.quads_for_pattern(node, None, None)):
        return [node]
    return _find_subjects(store, OWL + "sameAs", node) or [node]


def _resolve_label(store: Store, value: str) -> list[NamedNode]:
    """Return the resources whose label is `value`, in any grammatical case."""
    search_keys = to_search_key(value), normalize_name(value)
    return sorted({node for key in search_keys for node in _find_by_search_key(store, key)}, key=str)


def _resolve_citation(store: Store, value: str) -> list[NamedNode]:
    mentions = (
        mention for language in list_candidate_languages(value) for mention in link_text_citations(value, language)
    )
    nodes = []
    for link in (link for mention in mentions for link in mention.links):
        nodes += _resolve_iri(store, link.iri)
        if list_enacting_keys(key := link.key or ""):
            nodes += _resolve_identifier(store, f"{key}/article/{link.article}" if link.article else key)
    return list(dict.fromkeys(nodes))


def _find_by_search_key(store: Store, search_key: str) -> list[NamedNode]:
    return _find_subjects(store, SKOS + "hiddenLabel", Literal(search_key)) if search_key else []


def _find_subjects(store: Store, predicate: str, value: NamedNode | Literal) -> list[NamedNode]:
    quads = store.quads_for_pattern(None, NamedNode(predicate), value)
    return sorted((quad.subject for quad in quads if isinstance(quad.subject, NamedNode)), key=str)
