"""Read access to one version of a graph: its triples and the texts of its acts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, Store, parse

from kg.core.types import PathArgument
from kg.rdf.iri_factory import IriFactory
from kg.rdf.triples import format_term
from kg.storage.act_lookup import select_act_entries
from kg.storage.act_text import ActText
from kg.storage.checksums import DECISION_TRIPLES_FILE_NAME, MANIFEST_FILE_NAME, verify_files
from kg.storage.errors import DamagedGraphError
from kg.storage.graph_directory import FileSignature, GraphDirectory, get_file_signature
from kg.storage.manifest import ActEntry, Manifest
from kg.storage.records import ActRecord
from ontology.namespaces import PREFIXES
from queries.binding import bind_variables


class ActIndex(NamedTuple):
    """The acts of a version. `entries_by_iri` maps an act's IRI in the graph to its entry for each language."""

    manifest: Manifest
    iri_factory: IriFactory
    entries_by_iri: Mapping[str, Mapping[str, ActEntry]]


class Snapshot:
    """One version of a graph. Methods take resources as IRIs and predicates as prefixed names."""

    def __init__(self, directory: GraphDirectory, version: Path) -> None:
        self.directory, self.version = directory, version
        # Versions that differ only in review decisions share a hard-linked manifest, and so this signature.
        self.build_signature = get_file_signature(version / MANIFEST_FILE_NAME) or get_file_signature(version)

    @cached_property
    def store(self) -> Store:
        return self.directory.open_store(self.version)

    @cached_property
    def act_index(self) -> ActIndex:
        if not (act_index := _act_index_cache.get(self.build_signature)):
            manifest = self.directory.read_manifest(self.version)
            iri_factory, entries_by_iri = IriFactory(manifest.base_iri), defaultdict[str, dict[str, ActEntry]](dict)
            for entry in select_act_entries(manifest):
                entries_by_iri[iri_factory.rebase_iri(entry.iri)][entry.language] = entry
            _act_index_cache.clear()
            _act_index_cache[self.build_signature] = act_index = ActIndex(manifest, iri_factory, dict(entries_by_iri))
        return act_index

    @cached_property
    def decision_triples(self) -> set[Quad]:
        """The triples that come only from review decisions, and from no part."""
        path = self.version / DECISION_TRIPLES_FILE_NAME
        verify_files(self.version, DECISION_TRIPLES_FILE_NAME)
        try:
            return set(parse(path=path)) if path.exists() else set()
        except SyntaxError as error:
            raise DamagedGraphError.from_path(path) from error

    def is_decision_triple(self, subject: str, predicate: str, iri: str) -> bool:
        return Quad(NamedNode(subject), _to_named_node(predicate), NamedNode(iri)) in self.decision_triples

    def get_languages(self, act_iri: str) -> list[str]:
        return list(self.act_index.entries_by_iri.get(act_iri, ()))

    def get_act_text(self, act_iri: str, language: str = "") -> ActText | None:
        """Return the act's text in `language`, or in its first language if `language` is empty."""
        entries = self.act_index.entries_by_iri.get(act_iri, {})
        entry = entries.get(language) if language else next(iter(entries.values()), None)
        return _load_act_text(self.directory, entry.record_name, self.act_index.iri_factory) if entry else None

    def get_objects(self, subject: str, predicate: str) -> list[NamedNode | Literal]:
        quads = self.store.quads_for_pattern(NamedNode(subject), _to_named_node(predicate), None)
        return [quad.object for quad in quads if isinstance(quad.object, NamedNode | Literal)]

    def get_values(self, subject: str, predicate: str) -> list[str]:
        return sorted(term.value for term in self.get_objects(subject, predicate))

    def get_value(self, subject: str, predicate: str) -> str:
        """Return the smallest object value, or an empty string if there is none."""
        return next(iter(self.get_values(subject, predicate)), "")

    def find_subjects(self, predicate: str, iri: str) -> list[str]:
        return self._match_subjects(predicate, NamedNode(iri))

    def find_subjects_by_literal(self, predicate: str, text: str) -> list[str]:
        return self._match_subjects(predicate, Literal(text))

    def _match_subjects(self, predicate: str, value: NamedNode | Literal) -> list[str]:
        quads = self.store.quads_for_pattern(None, _to_named_node(predicate), value)
        return sorted(quad.subject.value for quad in quads if isinstance(quad.subject, NamedNode))

    def iter_subject_objects(self, predicate: str) -> Iterator[tuple[str, str]]:
        for quad in self.store.quads_for_pattern(None, _to_named_node(predicate), None):
            if isinstance(quad.subject, NamedNode) and isinstance(quad.object, NamedNode | Literal):
                yield quad.subject.value, quad.object.value

    def select_rows(self, query: str, **iris: str) -> list[tuple[str, ...]]:
        """Run a SELECT `query` with variables bound to `iris`. An unbound variable yields an empty string."""
        text = bind_variables(query, {name: [NamedNode(iri)] for name, iri in iris.items()})
        solutions = self.store.query(text, prefixes=PREFIXES)
        assert isinstance(solutions, QuerySolutions)
        return [tuple(getattr(term, "value", "") for term in solution) for solution in solutions]


@contextmanager
def open_snapshot(graph: PathArgument) -> Iterator[Snapshot]:
    """Yield the published version of `graph`, under a read lease."""
    directory = GraphDirectory(Path(graph))
    with directory.lease_current_version() as version:
        yield Snapshot(directory, version)


_act_index_cache: dict[FileSignature, ActIndex] = {}


@lru_cache(maxsize=8)
def _load_act_text(directory: GraphDirectory, record_name: str, iri_factory: IriFactory) -> ActText:
    return ActText(ActRecord.from_json(directory.read_object(record_name)).act, iri_factory)


@cache
def _to_named_node(name: str) -> NamedNode:
    return NamedNode(format_term(name)[1:-1])
