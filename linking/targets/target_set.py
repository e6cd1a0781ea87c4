"""The persons, places, subjects and other resources that a text can be linked to."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from legislation.errors import InputError
from linking.greek_names.unit_words import detect_label_unit_type
from linking.targets import vocabularies
from linking.targets.file_reader import parse_target_file
from linking.targets.office_terms import OfficeTerm, read_office_terms
from linking.targets.target import Target
from linking.targets.vocabularies import CLASSES_BY_KIND, SUBJECT, TYPE, TYPE_PROPERTIES, UNTYPED

__all__ = ["OfficeTerm", "Target", "TargetSet"]

logger = logging.getLogger(__name__)

_RANKED_KINDS = {iri: (rank, kind) for rank, kind in enumerate(CLASSES_BY_KIND) for iri in CLASSES_BY_KIND[kind]}


class _FileContent(NamedTuple):
    """The resources that one file describes, and the IRIs of the classes that it gives them."""

    path: Path
    resources: list[Target]
    classes: set[str]


class TargetSet:
    """All resources in the (path, content) pairs of `files`, merged by IRI. Iteration yields the linkable ones.

    The labels, classes and other properties of a target can be in different files, as in DBpedia's dumps. If
    `is_stored` is true, the files come from a graph that has accepted them, and only syntax errors are raised.
    """

    def __init__(self, files: Iterable[tuple[Path, bytes]] = (), *, is_stored: bool = False) -> None:
        self._resources: dict[str, Target] = {}
        contents = [self._merge_file(path, data, is_stored) for path, data in files]
        for target in self._resources.values():
            for predicate, values in target.properties.items():
                # Sort the values, so that links do not depend on the order of files or statements.
                if len(values) > 1:
                    target.properties[predicate] = sorted(set(values), key=str)
            target.kind = _get_declared_kind(target)
        for target in [target for content in contents for target in _find_untyped_targets(content)]:
            is_concept = target.get_values(*vocabularies.CONCEPT_PROPERTIES)
            target.kind = SUBJECT if is_concept else UNTYPED
        self._detect_units()
        self._linkable = [target for _, target in sorted(self._resources.items()) if _is_linkable(target)]
        for path, resources, _ in () if is_stored else contents:
            if not any(map(_is_linkable, resources)):
                raise InputError(f"{path}: no usable labels; a target needs an IRI, and a label such as rdfs:label")

    def _merge_file(self, path: Path, data: bytes, is_stored: bool) -> _FileContent:
        """Add the properties in one file to the resources."""
        resources, classes = [], set[str]()
        for iri, properties in parse_target_file(path, data, allow_unknown_types=is_stored).items():
            classes.update(value.value for predicate in TYPE_PROPERTIES for value in properties.get(predicate, ()))
            resources.append(target := self._resources.setdefault(iri, Target(iri, properties)))
            if target.properties is not properties:
                for predicate, values in properties.items():
                    target.properties.setdefault(predicate, []).extend(values)
        logger.debug("Read %d resources from the target file %s", len(resources), path)
        return _FileContent(path, resources, classes)

    def _detect_units(self) -> None:
        """Refine the kind of each target whose label starts with a unit word, and of the concepts below one."""
        for target in self._resources.values():
            if target.kind in (UNTYPED, "place", SUBJECT) and target.labels:
                label = target.labels[0].value
                # A thesaurus writes common nouns in lower case, as in "περιφέρειες της Γαλλίας".
                if target.kind != SUBJECT or (label[:1].isupper() and not label.rpartition(" ")[2].islower()):
                    target.kind = detect_label_unit_type(label) or target.kind
        for target in self._resources.values():
            if target.kind == SUBJECT and any(ancestor.unit_type for ancestor in self.get_ancestors(target)):
                target.kind = "place"

    def __iter__(self) -> Iterator[Target]:
        return iter(self._linkable)

    def filter_by_kind(self, *kinds: str) -> list[Target]:
        return [target for target in self._linkable if target.kind in kinds]

    def __getitem__(self, iri: str) -> Target:
        return self._resources.get(iri) or Target(iri, {})

    def get_ancestors(self, target: Target) -> list[Target]:
        """Return the units that contain `target`, nearest first."""
        chain = {target.iri: target}
        while (parents := target.get_values(*vocabularies.PARENT_PROPERTIES)) and parents[0] not in chain:
            target = chain[parents[0]] = self[parents[0]]
        return list(chain.values())[1:]

    def get_office_terms(self, person: Target) -> list[OfficeTerm]:
        return read_office_terms(person, self.__getitem__)


def _is_linkable(target: Target) -> bool:
    return bool(target.kind and target.iri[0] != "_" and target.labels)


def _get_declared_kind(target: Target) -> str | None:
    ranked_kinds = (_RANKED_KINDS[iri] for iri in target.get_values(*TYPE_PROPERTIES) if iri in _RANKED_KINDS)
    default_kind = "place" if vocabularies.STATISTICAL_CODE in target.properties else None
    return min(ranked_kinds, default=(0, default_kind))[1]


def _find_untyped_targets(file: _FileContent) -> list[Target]:
    """Return the labeled resources of `file` that have no known class, unless `file` is about known classes.

    A file without any class, such as DBpedia's dump of labels, has the classes that the other files give.
    """
    has_known_class = any(_is_linkable(target) for target in file.resources)
    if has_known_class and (not file.classes or not file.classes.isdisjoint(_RANKED_KINDS)):
        return []
    return [
        target
        for target in file.resources
        if not target.kind and target.labels and not any(map(_is_metadata_class, target.get_values(TYPE)))
    ]


def _is_metadata_class(iri: str) -> bool:
    return iri.startswith(vocabularies.METADATA_CLASS_PREFIXES) and iri not in vocabularies.INDIVIDUAL_CLASSES
