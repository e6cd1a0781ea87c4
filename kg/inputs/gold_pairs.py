"""Find and read gold data: directories that each contain a directive, a national act and their matches."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast, get_args

from kg.core.types import PathArguments, ProgressCallback, to_paths
from kg.inputs.act_files import read_act_files
from kg.inputs.directive_pairs import read_directive, select_national_acts
from legislation.csv_reader import read_csv_rows
from legislation.errors import InputError
from legislation.model import Act
from similarity.gold import (
    REVIEWED_FILE_NAME,
    GoldPair,
    infer_level,
    list_valid_labels,
    parse_gold_rows,
    parse_reviewed_labels,
    validate_links,
)
from similarity.units import Level

logger = logging.getLogger(__name__)

_LAYOUT_HINT = "a pair's directory must contain directive.*, act.* and gold.tsv or gold.csv"


def read_gold_pairs(paths: PathArguments, warn: Callable[[str], None], progress: ProgressCallback) -> list[GoldPair]:
    """Read `paths`, each a gold file, a pair's directory, or a parent directory with or without an index file."""
    entries = {
        gold_path.resolve(): (gold_path, row) for path in to_paths(paths) for gold_path, row in _iter_gold_files(path)
    }
    if not entries:
        raise InputError(f"no gold file was found: {_LAYOUT_HINT}")
    # Cache by file content: an act that belongs to several pairs is copied into each pair's directory.
    acts: dict[bytes, list[Act]] = {}
    pairs = []
    for done_count, (gold_path, row) in enumerate(entries.values()):
        progress("Reading pairs", done_count, len(entries))
        directive = read_directive(_find_act_file(gold_path.parent, "directive", row))
        path = _find_act_file(gold_path.parent, "act", row)
        if (content := path.read_bytes()) not in acts:
            acts[content] = read_act_files(path)
        act = max(select_national_acts(acts[content], directive, path), key=lambda act: len(act.provisions))
        rows = parse_gold_rows(gold_path.read_bytes(), gold_path)
        level = cast(Level, row.get("level", "").lower() or infer_level(rows))
        if level not in get_args(Level):
            raise InputError(f"{gold_path.parent}: level must be article, paragraph or point, got {level!r}")
        left, right = (list_valid_labels(side, level) for side in (directive, act))
        links = validate_links(rows, (left, right), gold_path, warn)
        reviewed_labels = None
        if (reviewed_path := gold_path.with_name(REVIEWED_FILE_NAME)).is_file():
            reviewed_labels = parse_reviewed_labels(reviewed_path.read_bytes(), reviewed_path, links)
        name = gold_path.resolve().parent.name
        logger.debug("Read the pair %s: %d matches at %s level", name, len(links), level)
        pairs.append(GoldPair(name, row.get("set") or "all", directive, act, level, links, reviewed_labels))
    return pairs


def _iter_gold_files(path: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    """Yield the path of each gold file with its row of the index file, which is empty if there is no index."""
    if not path.exists():
        raise InputError(f"{path}: no such file or directory")
    if path.is_file() and path.stem != "index":
        yield path, {}
    elif index_paths := [path] if path.is_file() else _find_tables(path, "index"):
        for _, row in read_csv_rows(index_paths[0].read_bytes(), index_paths[0], ["pair"]):
            if not (gold_paths := _find_tables(directory := index_paths[0].parent / row["pair"], "gold")):
                raise InputError(f"{directory}: has no gold file; {_LAYOUT_HINT}")
            yield gold_paths[0], row
    else:
        for directory in (path, *sorted(filter(Path.is_dir, path.iterdir()))):
            yield from ((gold_path, {}) for gold_path in _find_tables(directory, "gold")[:1])


def _find_tables(directory: Path, stem: str) -> list[Path]:
    paths = (directory / f"{stem}.{suffix}" for suffix in ("tsv", "csv", "txt"))
    return list(filter(Path.is_file, paths))


def _find_act_file(directory: Path, side: str, row: dict[str, str]) -> Path:
    if file_name := row.get(f"{side}_file"):
        return directory / file_name
    if len(paths := sorted(directory.glob(f"{side}.*"))) != 1:
        raise InputError(f"{directory}: has {len(paths)} files named {side}.*; {_LAYOUT_HINT}")
    return paths[0]
