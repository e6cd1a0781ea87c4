"""The stored form of an act, from which it can be linked or paired again without its source file."""

import datetime
import json
from dataclasses import dataclass

import msgspec
from msgspec import Struct, field

from kg.storage.graph_directory import decompress_object
from legislation.model import Act, Address, Provision

# Address, label, heading, text, number and links.
type _ProvisionRow = tuple[Address, str, str, str, str, tuple[tuple[int, int, str], ...]]


class _RecordSchema(Struct):
    """The stored JSON object. Its keys and their order must never change; its attribute names follow `Act`."""

    source_name: str = field(name="source_name")
    checksum: str = field(name="checksum")
    iri: str = field(name="iri")
    key: str = field(name="key")
    title: str = field(name="title")
    language: str = field(name="language")
    jurisdiction: str | None = field(name="jurisdiction")
    type: str | None = field(name="type")
    number: str | None = field(name="number", default=None)
    date: datetime.date | None = field(name="date", default=None)
    gazette: str | None = field(name="gazette", default=None)
    version: datetime.date | None = field(name="version", default=None)
    consolidates: str | None = field(name="consolidates", default=None)
    consolidates_iri: str | None = field(name="consolidates_iri", default=None)
    same_as: str | None = field(name="same_as", default=None)
    gaps: tuple[str, ...] = field(name="gaps", default=())
    published: datetime.date | None = field(name="published", default=None)
    article_iris: tuple[str, ...] = field(name="article_iris", default=())
    provisions: tuple[_ProvisionRow, ...] = field(name="provisions", default=())


# The attributes between `checksum` and `provisions`.
_METADATA_ATTRIBUTES = _RecordSchema.__struct_fields__[2:-1]


@dataclass(frozen=True)
class ActRecord:
    """An act with the name and SHA-256 checksum of its source file."""

    act: Act
    source_name: str
    checksum: str

    def to_json(self) -> str:
        metadata = {name: getattr(self.act, name) for name in _METADATA_ATTRIBUTES}
        rows = tuple((p.address, p.label, p.heading, p.text, p.number, p.links) for p in self.act.provisions)
        stored = _RecordSchema(self.source_name, self.checksum, **metadata, provisions=rows)
        fields = msgspec.to_builtins(stored)
        for optional_key in ("published", "article_iris"):
            if not fields[optional_key]:
                del fields[optional_key]
        # The object name is a digest of this text, so it keeps the spacing of `json.dumps`.
        return json.dumps(fields, ensure_ascii=False)

    @classmethod
    def from_json(cls, data: bytes) -> ActRecord:
        stored = msgspec.json.decode(data, type=_RecordSchema)
        provisions = tuple(
            Provision(address, label=label, heading=heading, text=text, number=number, links=links)
            for address, label, heading, text, number, links in stored.provisions
        )
        act = Act(**{name: getattr(stored, name) for name in _METADATA_ATTRIBUTES}, provisions=provisions)
        return cls(act, stored.source_name, stored.checksum)

    @classmethod
    def from_compressed(cls, content: bytes) -> ActRecord:
        return cls.from_json(decompress_object(content))
