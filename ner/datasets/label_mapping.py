"""Maps the labels of a data set to entity types."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from legislation.errors import UsageError
from ner.datasets.documents import Document

# A label that is mapped to this type is dropped.
NO_TYPE = "O"

_LOCATION_LABELS = ("LOC", "LOCATION")
_LABELS_BY_TYPE = {
    "person": ("PER", "PERS", "PERSON"),
    "organization": ("ORG", "ORGANIZATION", "ORGANISATION"),
    "gpe": ("GPE",),
    "landmark": ("LANDMARK", "FAC", "FACILITY", "LOCATION-NAT", "LOCATION-UNK", *_LOCATION_LABELS),
    "legislation": ("LEGISLATION", "LEG-REFS", "LEGISLATION/ACT", "LAW"),
    "document": ("DOCUMENT", "PUBLIC-DOCS"),
}
_TYPES_BY_LABEL = {label: entity_type for entity_type, labels in _LABELS_BY_TYPE.items() for label in labels}


def collect_labels(documents: Iterable[Document]) -> set[str]:
    return {span.type for document in documents for span in document.spans}


def map_labels_to_types(
    labels: Iterable[str], user_mapping: Mapping[str, str], model_mapping: Mapping[str, str]
) -> dict[str, str]:
    """Map each label by `user_mapping`, else `model_mapping`, else the default table, else to itself."""
    labels = sorted(labels)
    if unknown_labels := sorted(user_mapping.keys() - labels):
        raise UsageError(f"unknown label {unknown_labels[0]}; the files have {', '.join(labels)}")
    defaults = _TYPES_BY_LABEL
    # A tag set without GPE labels towns and countries as LOC.
    if "GPE" not in {label.upper() for label in labels}:
        defaults = defaults | dict.fromkeys(_LOCATION_LABELS, "gpe")
    overrides = {**model_mapping, **user_mapping}
    return {label: overrides.get(label, defaults.get(label.upper(), label)) for label in labels}


def relabel_documents(documents: Sequence[Document], label_types: Mapping[str, str]) -> list[Document]:
    def relabel_document(document: Document) -> Document:
        spans = (span._replace(type=label_types[span.type]) for span in document.spans)
        return replace(document, spans=tuple(span for span in spans if span.type != NO_TYPE))

    return list(map(relabel_document, documents))
