"""Recreates the damaged records and target files of a graph from their source files."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from kg.pipeline.context import BuildContext
from kg.pipeline.source_presence import find_containing_file
from kg.pipeline.source_scanner import read_sources
from kg.storage.manifest import ActEntry
from legislation.errors import InputError
from legislation.files import read_bytes
from linking.targets.file_reader import MAX_TARGET_FILE_BYTES, get_format_suffix


def compute_target_name(path: Path, data: bytes) -> str:
    return f"targets-{sha256(data).hexdigest()[:20]}{get_format_suffix(path)}"


def repair_inputs(context: BuildContext) -> list[str]:
    """Recreate the damaged inputs whose source files exist. Return a message with the remedy for each other one."""
    directory, manifest = context.directory, context.manifest
    if damaged_paths := {path for path, _ in _find_damaged_records(context)}:
        files = sorted(set(filter(None, map(find_containing_file, damaged_paths))))
        read_sources(context, files, {}, only=damaged_paths)
    problems = [
        f"the stored text of {act.key} is missing or corrupt; build {path} again, or run `nomokg remove {act.key}`"
        for path, act in (_find_damaged_records(context) if damaged_paths else ())
    ]
    problems += [
        f"the stored copy of {path} is missing or corrupt; give it to `build --targets` or `remove --targets`"
        for path, name in manifest.targets.items()
        if not (directory.is_object_intact(name) or _copy_target(context, Path(path), name))
    ]
    return problems + [
        f"the stored model for language {language!r} is missing or corrupt; give it to `build --model` again"
        for language, name in manifest.models.items()
        if not directory.is_object_intact(name)
    ]


def _find_damaged_records(context: BuildContext) -> list[tuple[str, ActEntry]]:
    is_intact, sources = context.directory.is_object_intact, context.manifest.sources
    return [
        (path, act)
        for path, source in sources.items()
        for act in source.acts
        if not all(map(is_intact, act.record_names))
    ]


def _copy_target(context: BuildContext, path: Path, name: str) -> bool:
    """Store the target file `path` again if it still has the content that `name` identifies."""
    with suppress(InputError):
        if path.is_file() and compute_target_name(path, data := read_bytes(path, MAX_TARGET_FILE_BYTES)) == name:
            context.directory.write_object(name, data)
            return True
    return False
