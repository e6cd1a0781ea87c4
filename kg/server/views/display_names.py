"""The display names of acts, provisions and entities."""

import re
from collections.abc import Iterable
from functools import cache
from typing import cast
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from kg.storage.snapshot import Snapshot
from legislation.jurisdiction import UNKNOWN_JURISDICTION, load_jurisdictions
from ontology import VOCABULARY_PATH
from ontology.identifiers import LOCAL_KEY_PREFIX, ActId, split_version_key
from ontology.namespaces import PREFIXES
from similarity.units import INSERTION_KIND

ENTITY_KINDS = {
    "person": "nk:Person",
    "organisation": "nk:Organization",
    "place": "nk:GeopoliticalEntity",
    "landmark": "nk:Landmark",
}
# The kind of a person who is not linked to a target, and who may therefore be a private individual.
UNLINKED_PERSON = "unlinked person"
# The types that keys spell alike in every jurisdiction. Any other type without a `name` in its data is an abbreviation.
_COMMON_TYPES = ("constitution", "code", "decision")
# Before this year, EU regulations were numbered as number/year, not year/number.
_REGULATION_RENUMBERING_YEAR = 2015
_LONG_WORD_PATTERN = re.compile(r"[^\W\d_]{4,}")


def format_act_name(key: str) -> str:
    original_key, version_date = split_version_key(key)
    if not (act := ActId.parse(original_key)):
        return "Unnumbered act" if key.startswith(LOCAL_KEY_PREFIX) else key
    act_type = load_jurisdictions().get(act.jurisdiction, UNKNOWN_JURISDICTION).types.get(act.type, {})
    type_name = act_type.get("name") or (act.type.capitalize() if act.type in _COMMON_TYPES else act.type.upper())
    number = f"{act.year}-{act.day}" if act.day else f"{act.name or act.number}/{act.year}"
    if act.jurisdiction == "EU" and (act.type != "reg" or act.year >= _REGULATION_RENUMBERING_YEAR):
        number = f"{act.year}/{act.number}"
    subject = act.name and f": {act.name.replace('_', ' ')}"
    name = f"{type_name} {number}" if act.year else f"{type_name}{subject} ({act.jurisdiction})"
    if act.suffix:
        name = f"Corrigendum {act.suffix.partition('R')[2]} to {name}" if act.is_corrigendum else f"{name} {act.suffix}"
    return f"{name}, as of {version_date}" if version_date else name


def format_provision_name(kind: str, label: str, iri: str = "") -> str:
    if kind == INSERTION_KIND:
        return label[:1].upper() + label[1:]
    if kind in ("article", "paragraph", "point", "subparagraph", "deleted") and label:
        # Jurisdictions that call articles sections use that word in their IRIs.
        return f"{'Section' if '/section/' in iri else 'Article'} {label}"
    return f"{kind.capitalize()} {label}".strip()


def get_provision_name(snapshot: Snapshot, iri: str) -> str:
    """Return "" for an act. For a cited article whose text is not in the graph, the number comes from `iri`."""
    if not snapshot.get_value(iri, "nk:in_act"):
        return ""
    if not (kind := snapshot.get_value(iri, "nk:kind")):
        number_match = re.search(r"[/~](?:article/|section/|art_?)([^/]+)", iri)
        return format_provision_name("article", unquote(number_match[1]), iri) if number_match else "An article"
    if kind == "heading":
        kind = snapshot.get_value(snapshot.find_subjects("eli:has_part", iri)[0], "nk:kind")
    return format_provision_name(kind, snapshot.get_value(iri, "eli:number"), iri)


def select_label(labels: Iterable[NamedNode | Literal]) -> str:
    """Return the shortest of an entity's labels that is neither upper-case nor an abbreviation."""

    def rank_label(text: str) -> tuple[bool, bool, bool, int]:
        has_lower_case_word = any(word[1:].islower() for word in _LONG_WORD_PATTERN.findall(text))
        return has_lower_case_word, text[:1].isupper(), not text.isascii(), -len(text)

    return max(sorted(label.value for label in labels), key=rank_label, default="")


def get_entity_kind(snapshot: Snapshot, iri: str) -> str:
    """Return a key of `ENTITY_KINDS` or `UNLINKED_PERSON`, or "" if `iri` is not an entity."""
    kind = next(filter(None, map(load_kinds_by_class().get, snapshot.get_values(iri, "rdf:type"))), "")
    return UNLINKED_PERSON if kind == "person" and not snapshot.get_value(iri, "owl:sameAs") else kind


@cache
def load_kinds_by_class() -> dict[str, str]:
    """Map each entity class of the vocabulary, including subclasses, to its kind."""
    vocabulary = Store()
    vocabulary.load(path=VOCABULARY_PATH)
    kinds_by_class: dict[str, str] = {}
    for kind, class_name in ENTITY_KINDS.items():
        rows = vocabulary.query(f"SELECT ?class {{ ?class rdfs:subClassOf* {class_name} }}", prefixes=PREFIXES)
        kinds_by_class |= {row[0].value: kind for row in cast(QuerySolutions, rows)}
    return kinds_by_class
