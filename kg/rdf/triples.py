"""Formats N-Triples directly as text: a build creates millions of triples, and term objects would be too slow."""

import datetime
import json
from functools import cache

from ontology.namespaces import PREFIXES, XSD

_quote_string = json.JSONEncoder(ensure_ascii=False).encode


@cache
def format_term(prefixed_name: str) -> str:
    """Return a prefixed name such as `eli:cites` as an N-Triples IRI term."""
    prefix, _, local_name = prefixed_name.partition(":")
    return f"<{PREFIXES[prefix]}{local_name}>"


def format_literal(value: str | int | float | datetime.date, language: str = "") -> str:
    """Return `value` as an N-Triples literal. `language` is the language tag of a string."""
    if isinstance(value, str):
        # JSON's escapes are all valid in N-Triples.
        return f"{_quote_string(value)}@{language}" if language else _quote_string(value)
    datatype = "integer" if isinstance(value, int) else "decimal" if isinstance(value, float) else "date"
    return f'"{value}"^^<{XSD}{datatype}>'


class TripleBuffer:
    """Collects N-Triples lines in insertion order, without duplicates."""

    def __init__(self) -> None:
        self._shared_lines: dict[str, None] = {}
        self._exclusive_lines: dict[str, None] = {}

    def add_triple(self, subject: str, predicate: str, value: str) -> None:
        """Add a triple. `subject` is an IRI, `predicate` a prefixed name, and `value` an N-Triples term."""
        self._shared_lines[f"<{subject}> {format_term(predicate)} {value} .\n"] = None

    def add_link(self, subject: str, predicate: str, iri: str) -> None:
        self.add_triple(subject, predicate, f"<{iri}>")

    def add_type(self, subject: str, prefixed_name: str) -> None:
        self.add_triple(subject, "rdf:type", format_term(prefixed_name))

    def add_exclusive_triples(self, subject: str, *statements: tuple[str, str]) -> None:
        """Add (predicate, value) `statements` that no other act, language version or pair can produce."""
        lines = [f"<{subject}> {format_term(predicate)} {value} .\n" for predicate, value in statements]
        self._exclusive_lines["".join(lines)] = None

    def serialize_sections(self) -> tuple[str, str]:
        """Return the lines that another part may also contain, and the lines exclusive to this part."""
        return "".join(self._shared_lines), "".join(self._exclusive_lines)

    def __str__(self) -> str:
        return "".join(self.serialize_sections())
