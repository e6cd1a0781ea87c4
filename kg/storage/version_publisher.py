"""Creates a new version of the store and makes it the current one. A published store is never modified."""

import logging
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager, suppress
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, parse, serialize

from kg.core.types import ProgressCallback
from kg.storage.bulk_loader import open_bulk_loader
from kg.storage.checksums import (
    DECISION_TRIPLES_FILE_NAME,
    MANIFEST_BACKUP_FILE_NAME,
    MANIFEST_FILE_NAME,
    Checksums,
    read_checksums,
    read_table_checksums,
    translate_store_errors,
    verify_files,
    write_checksums,
)
from kg.storage.decision_log import read_decisions
from kg.storage.decision_triples import serialize_decisions
from kg.storage.durability import sync_path, sync_paths
from kg.storage.graph_directory import GraphDirectory, compress_object
from kg.storage.leases import is_leased
from kg.storage.manifest import Manifest
from kg.storage.parts import find_exclusive_triples
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError

logger = logging.getLogger(__name__)

# Removing triples is about 20 times slower than loading them. The store is reloaded if both limits are exceeded.
_MAX_REMOVED_FRACTION = 0.03
_MAX_REMOVED_BYTES = 200_000
_OBJECT_FILE_PATTERN = re.compile(r"[a-z]+-[0-9a-f]{20}\..*\.gz|\.[0-9a-f]{16}\.part")


@contextmanager
def publish_version(
    directory: GraphDirectory,
    previous_manifest: Manifest,
    manifest: Manifest,
    part_names: Set[str],
    progress: ProgressCallback,
    *,
    can_reuse_store: bool,
) -> Iterator[Callable[[str], None]]:
    """Yield a function to call with each of `part_names` once it is stored. On exit, publish `manifest`.

    If `can_reuse_store` and few parts were removed, the previous store is copied and updated. If an error occurs,
    the previous version remains the current one.
    """
    with _open_staging_directory(directory, "building") as staging_path:
        reusable_parts = previous_manifest.parts.keys() if can_reuse_store else set()
        copied_parts, table_checksums = _copy_reusable_store(directory, reusable_parts, part_names, staging_path)
        should_optimize = len(part_names - copied_parts) > len(part_names) / 10
        logger.debug("Reusing %d of %d parts from the current store", len(copied_parts), len(part_names))
        with open_bulk_loader(directory, staging_path / "store", should_optimize, progress) as load_part:
            yield lambda part: None if part in copied_parts else load_part(part)
        manifest_content, used_names = manifest.to_json().encode(), manifest.object_names
        (staging_path / MANIFEST_FILE_NAME).write_bytes(manifest_content)
        directory.sync_objects(used_names, previous_manifest.object_names)
        with directory.acquire_publish_lock():
            _add_decision_triples(staging_path, _compute_decision_triples(Snapshot(directory, staging_path)))
            (staging_path / MANIFEST_BACKUP_FILE_NAME).write_bytes(compress_object(manifest_content))
            write_checksums(staging_path, table_checksums)
            leased_versions = _promote_version(directory, staging_path)
            try:
                used_names.update(*(directory.read_manifest(version).object_names for version in leased_versions))
            except InputError as error:
                logger.info("Keeping all objects, because a leased version is unreadable: %s", error)
                return
    _delete_unused_objects(directory, used_names)


def _copy_reusable_store(
    directory: GraphDirectory, old_parts: Set[str], new_parts: Set[str], staging_path: Path
) -> tuple[Set[str], Checksums]:
    """Copy the current store without the removed parts, if that is faster than a full load.

    Return the parts of the copy and the checksums of its SST files.
    """
    removed_parts, kept_parts = old_parts - new_parts, old_parts & new_parts
    removed_bytes = sum(map(directory.get_object_size, removed_parts))
    kept_sizes = map(directory.get_object_size, kept_parts)
    if not kept_parts or (
        removed_bytes > _MAX_REMOVED_BYTES and removed_bytes > _MAX_REMOVED_FRACTION * sum(kept_sizes)
    ):
        return set(), {}
    stale_triples = find_exclusive_triples(directory, removed_parts, kept_parts)
    with directory.acquire_publish_lock():
        current = Snapshot(directory, directory.get_current_version())
        if not (table_checksums := read_table_checksums(current.version)):
            logger.info("Reloading all parts, because the current store has no checksums")
            return set(), {}
        _copy_without_decisions(current, staging_path)
    _remove_quads(staging_path, parse(stale_triples, RdfFormat.N_TRIPLES, lenient=True) if stale_triples else ())
    return kept_parts, table_checksums


def publish_decisions(directory: GraphDirectory) -> None:
    """Publish a new version if the triples from the decision log differ from those in the current store."""
    with directory.acquire_publish_lock():
        _publish_decisions(directory)


@contextmanager
def open_decision_transaction(directory: GraphDirectory) -> Iterator[None]:
    """Hold the publish lock while the block changes the decision log, and then publish the decisions.

    If the block or the publication fails, the log gets its previous content back.
    """
    log_path = directory.decision_log_path.resolve()
    backup_path = log_path.with_name(f".{log_path.name}.backup")
    with directory.acquire_publish_lock():
        version, has_log = directory.get_current_version(), log_path.exists()
        try:
            # The rollback is a rename, which also works on a full disk.
            if has_log:
                shutil.copy2(log_path, backup_path)
                sync_path(backup_path)
            try:
                yield
                sync_path(log_path.parent)
                _publish_decisions(directory)
            except BaseException as error:
                if directory.find_current_version() == version:
                    backup_path.replace(log_path) if has_log else log_path.unlink(missing_ok=True)
                    raise
                # The new version is already the current one, so the decision is saved.
                if not isinstance(error, OSError):
                    raise
                logger.warning("The decision was saved, but finishing the new version failed: %s", error)
        finally:
            with suppress(OSError):
                backup_path.unlink(missing_ok=True)


def _publish_decisions(directory: GraphDirectory) -> None:
    current = Snapshot(directory, directory.get_current_version())
    with translate_store_errors(current.version):
        if (decision_triples := _compute_decision_triples(current)) == current.decision_triples:
            return
    with _open_staging_directory(directory, "reviewing") as staging_path:
        _copy_without_decisions(current, staging_path)
        _add_decision_triples(staging_path, decision_triples)
        checksums = read_checksums(current.version)
        verify_files(current.version, "manifest.")
        manifest_names = [MANIFEST_FILE_NAME, MANIFEST_BACKUP_FILE_NAME] if checksums else [MANIFEST_FILE_NAME]
        for name in manifest_names:
            try:
                (staging_path / name).hardlink_to(current.version / name)
            except OSError:
                shutil.copy2(current.version / name, staging_path / name)
        # Checksums of an unverified store would certify any damage in it.
        if checksums:
            manifest_checksums = {name: checksums[name] for name in manifest_names}
            write_checksums(staging_path, read_table_checksums(current.version) | manifest_checksums)
        _promote_version(directory, staging_path)


@contextmanager
def _open_staging_directory(directory: GraphDirectory, name: str) -> Iterator[Path]:
    """Yield an empty directory for a new version, deleting any files that an interrupted writer left in it."""
    staging_path = directory.versions_path / name
    shutil.rmtree(staging_path, ignore_errors=True)
    staging_path.mkdir()
    try:
        with translate_store_errors(directory.find_current_version() or staging_path):
            yield staging_path
    finally:
        shutil.rmtree(staging_path, ignore_errors=True)


def _copy_without_decisions(snapshot: Snapshot, staging_path: Path) -> None:
    snapshot.store.backup(str(staging_path / "store"))
    _remove_quads(staging_path, snapshot.decision_triples)


def _remove_quads(staging_path: Path, quads: Iterable[Quad]) -> None:
    if quads:
        store = Store(str(staging_path / "store"))
        for quad in quads:
            store.remove(quad)
        store.flush()


def _compute_decision_triples(snapshot: Snapshot) -> set[Quad]:
    """Return the triples that the decisions produce and no part contains. Only these may be removed later."""
    if not (decisions := read_decisions(snapshot)):
        return set()
    quads = parse(serialize_decisions(snapshot, decisions), RdfFormat.N_TRIPLES)
    return {quad for quad in quads if quad in snapshot.decision_triples or quad not in snapshot.store}


def _add_decision_triples(staging_path: Path, decision_triples: set[Quad]) -> None:
    if decision_triples:
        store = Store(str(staging_path / "store"))
        store.extend(decision_triples)
        store.flush()
        serialize(decision_triples, staging_path / DECISION_TRIPLES_FILE_NAME, RdfFormat.N_TRIPLES)


def _promote_version(directory: GraphDirectory, staging_path: Path) -> list[Path]:
    """Make `staging_path` the current version and delete unused versions. Return the older ones that are leased."""
    previous_version = directory.find_current_version()
    older_versions = directory.list_versions()
    version_number = max((int(path.name) for path in (*older_versions, previous_version) if path), default=0) + 1
    # Everything that the pointer leads to must be on disk before the pointer is.
    sync_paths([*staging_path.rglob("*"), staging_path])
    staging_path.rename(directory.versions_path / f"{version_number:06}")
    sync_path(directory.versions_path)
    directory.set_current_version(version_number)
    logger.info("Published version %d of %s", version_number, directory.path)
    leased_versions = []
    for version in older_versions:
        if is_leased(version):
            leased_versions.append(version)
        # Keep the previous version for programs that opened its store without a lease.
        elif version != previous_version:
            shutil.rmtree(version, ignore_errors=True)
    return leased_versions


def _delete_unused_objects(directory: GraphDirectory, used_names: Set[str]) -> None:
    for path in directory.objects_path.iterdir():
        if path.name.removesuffix(".gz") not in used_names and _OBJECT_FILE_PATTERN.fullmatch(path.name):
            path.unlink()
