"""Creates and updates the SQLite FTS5 index of a graph's provisions.

An index file is immutable, so readers need no lock. Its name is `CODE-RECORDS-CRC.sqlite`: digests of the indexing
code and of the act records, and the file's checksum. An update modifies a copy of the latest intact file.
"""

import logging
import os
import shutil
import sqlite3
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import Stemmer

from kg.core.code_fingerprints import get_indexing_fingerprint
from kg.core.types import ProgressCallback, ignore_progress
from kg.rdf.iri_factory import get_canonical_provision_iri
from kg.storage.graph_directory import get_file_signature
from kg.storage.records import ActRecord
from kg.storage.search_terms import format_terms
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from ontology.identifiers import compute_digest

logger = logging.getLogger(__name__)

_DIRECTORY_NAME = "search"
# The previous file is retained too, for a reader that is about to open it.
_RETAINED_FILE_COUNT = 2
_CHUNK_BYTES = 2**20
# IRIs are canonical. `position` is the provision's index in `Act.with_points_inline`.
_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE IF NOT EXISTS acts (id INTEGER PRIMARY KEY, record, iri, key, language, jurisdiction, type, date);
    CREATE TABLE IF NOT EXISTS provisions (id INTEGER PRIMARY KEY, act_id INTEGER, position, iri);
    CREATE INDEX IF NOT EXISTS provisions_by_act ON provisions (act_id);
    CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(heading, text, tokenize = ascii);
"""


def ensure_text_index(
    snapshot: Snapshot, fallback_directory: Path, progress: ProgressCallback = ignore_progress
) -> Path:
    """Return the path of an intact index of exactly the acts in `snapshot`, creating it if necessary.

    The file is created in the graph directory, or in `fallback_directory` if that is not writable.
    """
    entries_by_iri = snapshot.act_index.entries_by_iri
    record_names = {entry.record_name for entries in entries_by_iri.values() for entry in entries.values()}
    code_digest = compute_digest(get_indexing_fingerprint(), Stemmer.version())
    name_prefix = f"{code_digest}-{compute_digest(*sorted(record_names))}"
    directories = (snapshot.directory.path / _DIRECTORY_NAME, fallback_directory)
    if path := _find_intact_file(directories, name_prefix):
        return path
    is_writable = os.access(directories[0] if directories[0].exists() else snapshot.directory.path, os.W_OK)
    directory = directories[0] if is_writable else fallback_directory
    directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=directory) as temporary_directory:
        partial_path = Path(temporary_directory, "index")
        if previous_path := _find_intact_file(directories, code_digest):
            shutil.copyfile(previous_path, partial_path)
        try:
            with closing(sqlite3.connect(partial_path)) as database, database:
                _update_index(database, snapshot, record_names, progress)
        except sqlite3.OperationalError as error:
            raise InputError(f"{directory}: the search index cannot be written: {error}") from error
        path = partial_path.replace(directory / f"{name_prefix}-{_compute_checksum(partial_path)}.sqlite")
    other_paths = [other for other in _list_files([directory], "") if other != path]
    for outdated_path in other_paths[_RETAINED_FILE_COUNT - 1 :]:
        # Windows cannot delete a file that another process has open.
        with suppress(OSError):
            outdated_path.unlink()
    return path


def _list_files(directories: Iterable[Path], name_prefix: str) -> list[Path]:
    """Return the index files whose names start with `name_prefix`, newest first."""
    paths = (path for directory in directories for path in directory.glob(f"{name_prefix}*.sqlite"))
    return sorted(paths, key=lambda path: get_file_signature(path)[1:], reverse=True)


def _find_intact_file(directories: Iterable[Path], name_prefix: str) -> Path | None:
    for path in _list_files(directories, name_prefix):
        with suppress(OSError):
            if path.stem.endswith(f"-{_compute_checksum(path)}"):
                return path
        logger.info("Ignoring the damaged search index %s", path)
    return None


def _compute_checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum = zlib.crc32(chunk, checksum)
    return f"{checksum:08x}"


def _update_index(
    database: sqlite3.Connection, snapshot: Snapshot, record_names: set[str], progress: ProgressCallback
) -> None:
    database.executescript(_SCHEMA)
    ids_by_record = dict(database.execute("SELECT record, id FROM acts").fetchall())
    removed_ids = [(act_id,) for name, act_id in ids_by_record.items() if name not in record_names]
    database.executemany("DELETE FROM terms WHERE rowid IN (SELECT id FROM provisions WHERE act_id = ?)", removed_ids)
    database.executemany("DELETE FROM provisions WHERE act_id = ?", removed_ids)
    database.executemany("DELETE FROM acts WHERE id = ?", removed_ids)
    added_names = sorted(record_names - ids_by_record.keys())
    for done_count, name in enumerate(added_names, 1):
        _insert_act(database, snapshot, name)
        progress("Indexing", done_count, len(added_names))


def _insert_act(database: sqlite3.Connection, snapshot: Snapshot, record_name: str) -> None:
    act = ActRecord.from_json(snapshot.directory.read_object(record_name)).act
    date = act.date.isoformat() if act.date else None
    act_row = (record_name, act.iri, act.key, act.language, act.jurisdiction, act.type, date)
    act_id = database.execute("INSERT INTO acts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", act_row).lastrowid
    for position, provision in enumerate(act.with_points_inline()):
        if provision.heading or provision.text:
            row = (act_id, position, get_canonical_provision_iri(act, provision.address))
            row_id = database.execute("INSERT INTO provisions VALUES (NULL, ?, ?, ?)", row).lastrowid
            terms = (format_terms(provision.heading, act.language), format_terms(provision.text, act.language))
            database.execute("INSERT INTO terms (rowid, heading, text) VALUES (?, ?, ?)", (row_id, *terms))
