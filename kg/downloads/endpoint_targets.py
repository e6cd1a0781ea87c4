"""Download of link targets from a SPARQL endpoint, by class or by the name of a predefined selection."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, serialize

from kg.downloads.sparql_client import iter_result_rows
from legislation.errors import InputError, UsageError
from linking.targets import vocabularies as terms
from linking.targets.target_set import TargetSet
from ontology.identifiers import compute_digest
from ontology.namespaces import FOAF, PREFIXES

DEFAULT_CLASSES = ("dbo:Politician",)
_WIKIDATA_PREFIXES = {
    "wd": terms.WIKIDATA_ENTITY,
    "wdt": terms.WIKIDATA_DIRECT,
    "p": "http://www.wikidata.org/prop/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
}
_PREFIXES = PREFIXES | _WIKIDATA_PREFIXES | {"foaf": FOAF}
_PROLOGUE = " ".join(f"PREFIX {prefix}: <{iri}>" for prefix, iri in _WIKIDATA_PREFIXES.items())
# Wikidata has labels in hundreds of languages. "mul" marks a label that many languages share.
_WIKIDATA_LANGUAGE_FILTER = 'FILTER (!isLiteral(?o) || LANG(?o) IN ("", "el", "en", "mul"))'

_LABEL_PROPERTIES = (*terms.LABEL_PROPERTIES, *terms.FALLBACK_LABEL_PROPERTIES)
_TERM_PROPERTIES = (*terms.OFFICE_PROPERTIES, *terms.TERM_START_PROPERTIES, *terms.TERM_END_PROPERTIES, terms.RANK)
_MEMBER_PROPERTIES = (
    *(*terms.TYPE_PROPERTIES, *_LABEL_PROPERTIES, *terms.PARENT_PROPERTIES, *_TERM_PROPERTIES),
    *(*terms.DEATH_DATE_PROPERTIES, terms.BIRTHPLACE, terms.WIKIDATA_BIRTHPLACE),
    *(terms.TERM_PERIOD, terms.WIKIDATA_POSITION, terms.STATISTICAL_CODE),
)
# The property paths from a member to the resources that describe it, each with the properties to download.
_DBPEDIA_PATHS = {
    f"<{terms.TERM_PERIOD}>": _TERM_PROPERTIES,
    f"<{terms.BIRTHPLACE}>": (terms.TYPE, *_LABEL_PROPERTIES),
}
_WIKIDATA_PATHS = {
    "p:P39": _TERM_PROPERTIES,
    "p:P39/<http://www.wikidata.org/prop/statement/P39>": (terms.LABEL,),
    "wdt:P19": (terms.LABEL,),
}


class NamedSelection(NamedTuple):
    """The targets that the graph pattern `pattern` binds to `?member` on `endpoint`."""

    endpoint: str
    pattern: str


def find_named_selection(name: str) -> tuple[str, NamedSelection]:
    """Return the normalized `name` and its selection. Raise `UsageError` if it is unknown."""
    tables = tomllib.loads(Path(__file__).with_name("named_targets.toml").read_text("utf-8"))
    if (normalized_name := name.strip().lower()) not in tables:
        raise UsageError(f"unknown targets {name!r}; use {', '.join(tables)}, or a URL that starts with https://")
    return normalized_name, NamedSelection(**tables[normalized_name])


def derive_file_stem(endpoint: str, classes: Sequence[str]) -> str:
    words = (urlsplit(endpoint).hostname or "", *(re.sub(r".*[/#]", "", iri) for iri in classes[:3]))
    return re.sub(r"[^\w.-]+", "-", "-".join(words))[:100]


def expand_class_iri(name: str) -> str:
    prefix, _, local_name = name.strip("<>").partition(":")
    try:
        return NamedNode(_PREFIXES[prefix] + local_name if prefix in _PREFIXES else name.strip("<>")).value
    except ValueError as error:
        raise UsageError(f"{name!r} is not a class, such as dbo:Politician or an IRI") from error


def build_class_pattern(class_iris: Sequence[str]) -> str:
    """Return a graph pattern that binds `?member` to each instance of `class_iris`."""
    return " UNION ".join(
        f"{{ ?member {'wdt:P31' if iri.startswith(terms.WIKIDATA_ENTITY) else 'a'} <{iri}> }}" for iri in class_iris
    )


def download_targets(endpoint: str, pattern: str, timeout: float) -> bytes:
    """Return, as N-Triples, the properties that linking uses of each `?member` of the graph pattern `pattern`."""
    if not (triples := set(_query_triples(endpoint, pattern, timeout))):
        raise InputError("the endpoint has no instance of the requested classes")
    data = serialize(sorted(triples, key=str), format=RdfFormat.N_TRIPLES) or b""
    TargetSet([(Path("the response.nt"), data)])  # Raises if no target has a label.
    return data


def _query_triples(endpoint: str, pattern: str, timeout: float) -> Iterator[Triple]:
    is_wikidata = " wdt:" in pattern
    paths = _WIKIDATA_PATHS if is_wikidata else _DBPEDIA_PATHS
    subjects = {f"{{ SELECT DISTINCT ?s {{ {pattern.replace('?member', '?s')} }} }}": _MEMBER_PROPERTIES}
    subjects |= {f"{{ SELECT DISTINCT ?s {{ {{ {pattern} }} ?member {path} ?s }} }}": paths[path] for path in paths}
    for subject, predicates in subjects.items():
        values = " ".join(f"<{iri}>" for iri in predicates)
        select = (
            f"SELECT DISTINCT ?s ?p ?o WHERE {{ {subject} VALUES ?p {{ {values} }} ?s ?p ?o "
            f"{_WIKIDATA_LANGUAGE_FILTER * is_wikidata} }} ORDER BY ?s ?p STR(?o) LANG(?o) DATATYPE(?o)"
        )
        for row in iter_result_rows(endpoint, _PROLOGUE, select, timeout, uses_subquery=not is_wikidata):
            try:
                yield Triple(_parse_term(row["s"]), NamedNode(row["p"]["value"]), _parse_term(row["o"]))  # type: ignore[arg-type]
            except ValueError, KeyError, TypeError:
                # DBpedia contains a few invalid IRIs, which cannot be stored in a graph.
                continue


def _parse_term(binding: dict[str, str]) -> NamedNode | BlankNode | Literal:
    if binding["type"] == "uri":
        return NamedNode(binding["value"])
    if binding["type"] == "bnode":
        return BlankNode(compute_digest(binding["value"]))
    if language := binding.get("xml:lang"):
        return Literal(binding["value"], language=language)
    return Literal(binding["value"], datatype=NamedNode(binding["datatype"]) if "datatype" in binding else None)
