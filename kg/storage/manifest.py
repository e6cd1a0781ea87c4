"""The manifest: the inputs and parts of one version of a graph.

Each `field(name=...)` is a key of the stored JSON and must never change.
"""

import copy
import json

import msgspec
from msgspec import Struct, field

from linking.string_matching.measures import DEFAULT_MATCHER
from ontology.identifiers import DEFAULT_BASE_IRI, LOCAL_KEY_PREFIX

# nomokg 0.1.0 did not store the fingerprint of its matching code.
_RELEASE_MATCHING_FINGERPRINT = "0ce8b333748dc220d887"


class ActEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """The metadata of an act as read from one source file."""

    # The name of the object that stores the text.
    record_name: str = field(name="record")
    iri: str = field(name="iri")
    key: str = field(name="key")
    language: str = field(name="language")
    text_length: int = field(name="length")
    is_directive: bool = field(name="is_directive")
    # CELEX numbers of directives.
    transposes: list[str] = field(name="transposes")
    adopts: list[str] = field(name="adopts")
    # For a consolidated text, the key and IRI of the original act.
    consolidates: str | None = field(name="consolidates", default=None)
    consolidates_iri: str | None = field(name="original", default=None)
    # Descriptions of the content that is missing from this copy.
    gaps: list[str] = field(name="gaps", default_factory=list)
    # Headings in which a directive's number appears to be mistyped.
    heading_warnings: list[str] = field(name="doubts", default_factory=list)
    # The values by which a citation by title or date finds this act.
    jurisdiction: str | None = field(name="jurisdiction", default=None)
    citation_names: list[str] = field(name="names", default_factory=list)
    title_words: str = field(name="words", default="")
    # [name, title words] for each of this act's own citations by title or date.
    lookup_keys: list[list[str]] = field(name="wishes", default_factory=list)
    # A digest of the text that does not depend on the act's number.
    content_digest: str = field(name="content", default="")
    # If a different act has the same printed number and this one got a local key, the entry as it was read.
    printed_entry: ActEntry | None = field(name="printed", default=None)

    @property
    def as_read(self) -> ActEntry:
        return self.printed_entry or self

    @property
    def record_names(self) -> set[str]:
        return {self.record_name, self.as_read.record_name}

    @property
    def is_local(self) -> bool:
        return self.key.startswith(LOCAL_KEY_PREFIX)


class SourceEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """The acts that were read from one source file."""

    # A digest of the file's name and content, the read options and the reader's code.
    read_digest: str = field(name="reading")
    acts: list[ActEntry] = field(name="acts")
    # The SHA-256 checksum of the file.
    checksum: str = field(name="checksum", default="")
    # The values of `language`, `jurisdiction` and `key` that the user gave for this file.
    options: dict[str, str] = field(name="options", default_factory=dict)
    # [printed IRI, content digest] for each act of this file that the user removed.
    removed_acts: list[list[str]] = field(name="removed", default_factory=list)

    def to_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self))

    @classmethod
    def from_json(cls, text: str) -> SourceEntry:
        return msgspec.convert(json.loads(text), cls)


class Manifest(Struct, forbid_unknown_fields=True):
    """The settings, source files and parts of one version of a graph."""

    base_iri: str = field(name="base_iri", default=DEFAULT_BASE_IRI)
    matcher: str = field(name="matcher", default=DEFAULT_MATCHER)
    # Whether private persons have entities and references. It is None if an earlier version built the parts.
    private_persons: bool | None = field(name="private_persons", default=None)
    # The object name of each target file, by the file's original path.
    targets: dict[str, str] = field(name="targets", default_factory=dict)
    # The object name of each user model, by language code.
    models: dict[str, str] = field(name="models", default_factory=dict)
    sources: dict[str, SourceEntry] = field(name="sources", default_factory=dict)
    # [directive IRI, act IRI] for each `--pair`.
    pairs: list[list[str]] = field(name="pairs", default_factory=list)
    # [directive IRI, act IRI] for each `remove --pair`.
    removed_pairs: list[list[str]] = field(name="removed_pairs", default_factory=list)
    # The fingerprint of the code that derived the act entries from their records.
    reading_fingerprint: str = field(name="reading_code", default="")
    # The fingerprints of the code that built the pairs' parts.
    matching_fingerprints: list[str] = field(
        name="matching_code", default_factory=lambda: [_RELEASE_MATCHING_FINGERPRINT]
    )
    # The reference or match count of each part. The store is the union of the parts.
    parts: dict[str, int] = field(name="parts", default_factory=dict)

    @property
    def shared_file_names(self) -> list[str]:
        """The object names of the stored target files and models."""
        return [*self.targets.values(), *self.models.values()]

    @property
    def object_names(self) -> set[str]:
        """The names of all objects that this version uses."""
        record_names = (name for source in self.sources.values() for act in source.acts for name in act.record_names)
        return {*record_names, *self.parts, *self.shared_file_names}

    def copy(self) -> Manifest:
        """Return a copy with its own containers. The entries are immutable and are shared."""
        return Manifest(*map(copy.copy, msgspec.structs.astuple(self)))

    def to_json(self) -> str:
        # `json`, unlike `msgspec.json`, accepts the lone surrogates of a non-UTF-8 file name.
        return json.dumps(msgspec.to_builtins(self), sort_keys=True)

    @classmethod
    def from_json(cls, text: str) -> Manifest:
        if "sources" not in (fields := json.loads(text)):
            raise ValueError("the manifest has no `sources` key")
        return msgspec.convert(fields, cls)
