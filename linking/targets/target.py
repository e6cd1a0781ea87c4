"""A resource of a target file."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal

from linking.targets.file_reader import RdfValue
from linking.targets.vocabularies import FALLBACK_LABEL_PROPERTIES, LABEL_PROPERTIES, PLACE_TYPES


@dataclass
class Target:
    """A resource in a target file. `kind` is a key of `CLASSES_BY_KIND`, or None if it only describes others."""

    iri: str
    properties: dict[str, list[RdfValue]]
    kind: str | None = None

    def get_values(self, *predicates: str) -> list[str]:
        return [value.value for predicate in predicates for value in self.properties.get(predicate, ())]

    @cached_property
    def labels(self) -> list[Literal]:
        """The labels, starting with those that are Greek or untagged, because the linkers' rules are for Greek."""
        labels = self.get_literals(LABEL_PROPERTIES) or self.get_literals(FALLBACK_LABEL_PROPERTIES)
        return sorted(labels, key=lambda label: label.language not in (None, "el"))

    def get_literals(self, predicates: Iterable[str]) -> list[Literal]:
        return [value for iri in predicates for value in self.properties.get(iri, ()) if isinstance(value, Literal)]

    @property
    def unit_type(self) -> str | None:
        return self.kind if self.kind in PLACE_TYPES else None
