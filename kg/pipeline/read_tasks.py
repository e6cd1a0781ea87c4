"""The reading stage: converts one source file to act records and a manifest entry."""

import re
from copy import replace
from hashlib import sha256
from typing import NamedTuple

from kg.core.code_fingerprints import get_reading_fingerprint
from kg.executors.protocol import SharedFiles
from kg.storage.graph_directory import compress_object
from kg.storage.manifest import ActEntry, SourceEntry
from kg.storage.records import ActRecord
from legislation.errors import InputError
from legislation.model import Act
from legislation.reader.acts import read_acts
from legislation.reader.completeness import collect_warnings
from legislation.reader.overrides import Overrides
from legislation.reader.sources import SourceFile
from linking.citations.catalog import derive_lookup_names
from linking.citations.declarations import extract_declarations
from linking.citations.headings import find_declaring_headings, format_heading_warnings
from linking.citations.resolver import collect_lookup_keys
from ontology.identifiers import compute_digest


class ReadResult(NamedTuple):
    """`records` maps object names to compressed records. `failure` is the error message of an unreadable file."""

    source_path: str
    entry: SourceEntry
    records: dict[str, bytes]
    failure: str = ""


def compute_read_digest(source: SourceFile, overrides: Overrides) -> str:
    """Return a digest of all that determines the result of `read_source`: content, name, options and code."""
    checksums = (sha256(data).hexdigest() for data in (source.data, *source.companions))
    options = repr((overrides.language, overrides.jurisdiction, overrides.key))
    return compute_digest(*checksums, source.name, options, get_reading_fingerprint())


def read_source(source: SourceFile, overrides: Overrides, read_digest: str, _: SharedFiles) -> ReadResult:
    try:
        acts = read_acts(source.data, source.display_path, overrides, source.companions)
    except InputError as error:
        return ReadResult(source.source_path, SourceEntry(read_digest, []), {}, str(error))
    checksum = sha256(source.data).hexdigest()
    entries, records = [], {}
    for act in acts:
        record_name, content = serialize_record(ActRecord(act, source.name, checksum))
        records[record_name] = content
        entries.append(create_act_entry(act, record_name))
    return ReadResult(source.source_path, SourceEntry(read_digest, entries, checksum), records)


def derive_source_entry(
    source_path: str, source: SourceEntry, contents: list[bytes], _: SharedFiles
) -> tuple[str, SourceEntry]:
    """Derive the act entries of `source` again from `contents`, the compressed record of each act as it was read."""
    records = list(map(ActRecord.from_compressed, contents))
    # `gaps` also depends on the source file's word counts, which a record does not store.
    entries = [
        replace(create_act_entry(record.act, entry.as_read.record_name), gaps=entry.gaps)
        for entry, record in zip(source.acts, records, strict=True)
    ]
    return source_path, replace(source, acts=entries, checksum=records[0].checksum if records else source.checksum)


def serialize_record(record: ActRecord) -> tuple[str, bytes]:
    """Return the object name and the compressed content of `record`."""
    record_json = record.to_json()
    return f"text-{compute_digest(record_json)}.json", compress_object(record_json.encode())


def create_act_entry(act: Act, record_name: str) -> ActEntry:
    declarations, headings = extract_declarations(act), find_declaring_headings(act)
    transposed = {*declarations.transposed, *(h.directive.key for h in headings if not h.warning)}
    citation_names, title_words = derive_lookup_names(act)
    return ActEntry(
        record_name=record_name,
        iri=act.iri,
        key=act.key,
        language=act.language,
        text_length=sum(len(passage.text) for passage in act.passages()),
        is_directive=act.is_directive,
        transposes=sorted(transposed),
        adopts=[key for key in declarations.adopted if key not in transposed],
        consolidates=act.consolidates,
        consolidates_iri=act.consolidates_iri,
        gaps=collect_warnings(act),
        heading_warnings=format_heading_warnings(headings),
        jurisdiction=act.jurisdiction,
        citation_names=citation_names,
        title_words=title_words,
        lookup_keys=[[key.name, key.title_stems] for key in collect_lookup_keys(act)],
        content_digest=_compute_content_digest(act),
    )


def _compute_content_digest(act: Act) -> str:
    """Return a digest of the date and the text. Digits are ignored where the act's own number is printed."""
    texts = (re.sub(r"\d+", "", p.text) if p.address[0][0] in ("title", "preamble") else p.text for p in act.passages())
    return compute_digest(re.sub(r"\d+", "", act.title), str(act.date), str(act.version), *texts)
