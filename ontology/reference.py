"""Generates the vocabulary reference page from nomokg.ttl."""

from collections import defaultdict

from pyoxigraph import parse

from ontology import VOCABULARY_PATH
from ontology.namespaces import FOAF, NK, OWL, PREFIXES, RDF, RDFS

_INTRODUCTION = f"""# Vocabulary

This page lists the terms of the namespace `{NK}`, whose prefix is `nk:`.
[The graph](graph.md) shows how they are used together with the terms of ELI.
`make docs` generates this page from [the Turtle file](../../ontology/nomokg.ttl).
"""


def render_reference() -> str:
    """Return the reference page as Markdown."""
    terms: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for subject, predicate, value, _ in parse(path=VOCABULARY_PATH):
        if subject.value.startswith(NK):
            terms[subject.value][predicate.value].append(_format_value(value.value))
    classes = ["\n## Classes\n\n| Class | Subclass of | Description |\n|---|---|---|\n"]
    properties = ["\n## Properties\n\n| Property | Domain | Range | Description |\n|---|---|---|---|\n"]
    for iri, values in terms.items():
        is_class = _format_value(OWL + "Class") in values[RDF + "type"]
        columns = ("subClassOf", "comment") if is_class else ("domain", "range", "comment")
        cells = (", ".join(values[RDFS + column]) for column in columns)
        (classes if is_class else properties).append(f"| {_format_value(iri)} | {' | '.join(cells)} |\n")
    return "".join([_INTRODUCTION, *classes, *properties])


def _format_value(value: str) -> str:
    """Return an IRI as a prefixed name in backticks, or any other `value` with its whitespace collapsed."""
    for prefix, namespace in (PREFIXES | {"foaf": FOAF}).items():
        if value.startswith(namespace):
            return f"`{prefix}:{value.removeprefix(namespace)}`"
    return " ".join(value.split())
