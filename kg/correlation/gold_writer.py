"""Write reviewed matches as gold data for training: a directory for each pair, with its texts and `gold.tsv`."""

import logging
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from kg.core.atomic_write import open_atomic_writer
from kg.core.types import PathArgument
from kg.correlation.act_pairs import ActPair, load_act_pairs
from kg.correlation.akoma_ntoso_writer import to_akoma_ntoso
from kg.correlation.reviewed_table import are_paths_related, list_ancestor_paths
from kg.storage.act_text import ActText, format_provision_path
from kg.storage.decision_log import Decision
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from ontology.identifiers import compute_digest
from similarity.gold import GOLD_COLUMNS, REVIEWED_FILE_NAME
from similarity.units import Level, extract_own_units, extract_units

logger = logging.getLogger(__name__)


def write_gold(snapshot: Snapshot, decisions: Iterable[Decision], output_directory: PathArgument) -> None:
    """Write the files of `render_gold_files` to `output_directory`, which must be absent or empty.

    The directory gets either all the files or none.
    """
    root, files = Path(output_directory), render_gold_files(snapshot, decisions)
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise InputError(f"{root}: exists and is not an empty directory; specify another path")
    logger.info("Writing %d gold files to %s", len(files), root)
    target = root.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", suffix=".part", dir=target.parent) as temporary_directory:
        staging_path = Path(temporary_directory, "gold")
        for name, content in files.items():
            (staging_path / name).parent.mkdir(parents=True, exist_ok=True)
            with open_atomic_writer(staging_path / name) as file:
                file.write(content.encode())
        if target.exists():
            target.rmdir()
        staging_path.rename(target)


def render_gold_files(snapshot: Snapshot, decisions: Iterable[Decision]) -> dict[str, str]:
    """Map each relative file path to its content. Only provisions whose matches are all decided are included."""
    rebase_iri = snapshot.act_index.iri_factory.rebase_iri
    files = {}
    index_rows = [("pair", "set", "level", "gold_source", "rows", "act", "directive_file", "act_file")]
    for iris in dict.fromkeys((rebase_iri(item.directive.iri), rebase_iri(item.national.iri)) for item in decisions):
        for pair in load_act_pairs(snapshot, *iris):
            level, reviewed_labels, rows = _build_gold_rows(pair)
            if not rows:
                continue
            directive, act = pair.directive.act, pair.act.act
            name = re.sub(r"[^A-Za-z0-9]+", "-", f"{directive.key} {act.key}")
            if any(row[0] == name for row in index_rows):
                name += f"-{compute_digest(*iris)[:6]}"
            directive_file, act_file = f"directive.{directive.language}.xml", f"act.{act.language}.xml"
            files[f"{name}/gold.tsv"] = _format_tsv([GOLD_COLUMNS, *rows])
            files[f"{name}/{REVIEWED_FILE_NAME}"] = _format_tsv(zip([GOLD_COLUMNS[0], *reviewed_labels]))
            files[f"{name}/{directive_file}"] = to_akoma_ntoso(directive)
            files[f"{name}/{act_file}"] = to_akoma_ntoso(act)
            set_name = "same-language" if directive.language == act.language else "cross-language"
            index_rows.append((name, set_name, level, "review", str(len(rows)), act.key, directive_file, act_file))
    if not files:
        raise InputError("there is no gold data: no provision has an accepted match and all its other matches decided")
    return files | {"index.tsv": _format_tsv(index_rows)}


def _build_gold_rows(pair: ActPair) -> tuple[Level, list[str], list[tuple[str, str]]]:
    """Return the level, the labels of the directive's fully reviewed units, and the accepted matches of those units.

    The level is "article" if an accepted match is of a whole article that has paragraphs.
    """
    directive, act = pair.directive, pair.act
    matches = [
        match
        for match in pair.correlations.values()
        if match.national_path in act and match.directive_path in directive
    ]
    matches.sort(key=lambda item: (directive.get_index(item.directive_path), act.get_index(item.national_path)))
    open_paths = {m.directive_path for m in matches if m.is_outdated or m.status not in ("accepted", "rejected")}
    decided_matches = [m for m in matches if not any(are_paths_related(m.directive_path, path) for path in open_paths)]
    # An inserted provision that is accepted only through its amending provision is covered by the row of that one.
    accepted = [match for match in decided_matches if match.decision and match.decision.verdict == "accepted"]

    def label_matches(level: Level) -> list[tuple[str, str]]:
        directive_labels = _find_labels(directive, (match.directive_path for match in accepted), level)
        national_labels = _find_labels(act, (match.national_path for match in accepted), level)
        return list(filter(all, zip(directive_labels, national_labels, strict=True)))

    level: Level = "paragraph" if len(label_matches("paragraph")) == len(accepted) else "article"
    open_labels = {"", *_find_labels(directive, open_paths, level)}
    decided_labels = _find_labels(directive, (match.directive_path for match in decided_matches), level)
    reviewed_labels = [label for label in dict.fromkeys(decided_labels) if label not in open_labels]
    return level, reviewed_labels, [row for row in dict.fromkeys(label_matches(level)) if row[0] in reviewed_labels]


def _find_labels(text: ActText, paths: Iterable[str], level: Level) -> list[str]:
    """Return for each path the label of the unit at `level` that contains it, or "" if there is none."""
    units = (*extract_own_units(text.act, level), *extract_units(text.act, level))
    labels = {format_provision_path(unit.address): unit.label for unit in units}
    lineages = ((path, *reversed(list_ancestor_paths(path))) for path in paths)
    return [next((labels[path] for path in lineage if path in labels), "") for lineage in lineages]


def _format_tsv(rows: Iterable[Iterable[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in rows)
