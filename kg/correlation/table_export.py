"""Convert a reviewed table to the flat rows of a `CorrelationTable`, which the report writers take."""

from collections.abc import Iterator

from kg.correlation.act_pairs import ACTIVE_STATUSES, OUTDATED_STATUS, ActPair
from kg.correlation.reviewed_table import MatchRow, ProvisionRow, ReviewedTable, are_paths_related
from kg.storage.act_text import format_provision_path
from legislation.text.messages import format_truncated_list
from similarity import table as flat
from similarity.units import extract_units

_STATUS_BY_COVERAGE = {
    "no match": flat.STATUS_UNMATCHED,
    "not compared": flat.STATUS_NOT_COMPARED,
    "exempt": flat.STATUS_EXEMPT,
    "partly": "partly covered",
}


def to_correlation_table(table: ReviewedTable) -> flat.CorrelationTable:
    rows = [item for row in table.rows if not row.is_redundant for item in _iter_flat_rows(table, row)]
    methods = sorted({match.method for row in table.rows for match in row.matches if match.method})
    uncompared_keys = format_truncated_list([pair.act.act.key for pair in table.pairs if not pair.is_compared], 100)
    return flat.CorrelationTable(
        table.directive.act,
        [pair.act.act for pair in table.pairs],
        ", ".join([*methods, "review"]),
        rows,
        [row for pair in table.pairs if pair.is_compared for row in _iter_national_only_rows(pair)],
        [f"not compared with {table.directive.act.key}: {uncompared_keys}"] if uncompared_keys else [],
    )


def to_correlation_row(row: ProvisionRow, match: MatchRow | None) -> flat.CorrelationRow:
    """Return the flat row for `match`, or for the provision alone if `match` is None."""
    if match:
        status = flat.STATUS_SUGGESTED if match.status == "suggested" else match.status
        result = flat.build_row(
            status, row.provision, match.act.act, match.provision, score=match.score, flags=match.flags
        )
    else:
        fallback_status = "assessed" if row.assessment.is_binding else "matched with its article"
        status = _STATUS_BY_COVERAGE.get(row.coverage, fallback_status)
        if row.is_unmatched_option and row.assessment.value != "not-applicable":
            status = flat.STATUS_OPTION
        result = flat.build_row(status, row.provision, remarks=(row.coverage == "exempt" and row.exemption) or "")
    assessment = row.assessment
    return result._replace(
        provision_class=row.provision_class,
        assessment=assessment.value,
        assessed_by=assessment.source_label,
        comment=assessment.comment,
    )


def _iter_flat_rows(table: ReviewedTable, row: ProvisionRow) -> Iterator[flat.CorrelationRow]:
    """A rejected match becomes a remark, because scripts treat every row that has a national provision as a match."""
    listed_matches, exclusions = list[MatchRow | None](), []
    for match in row.matches:
        if match.status not in ("rejected", "noted"):
            listed_matches.append(match)
            continue
        name = f"{match.act.act.key} {match.provision.label}" if table.pairs[1:] else match.provision.label
        mark = f" ({OUTDATED_STATUS})" if match.is_outdated else ""
        exclusions.append(f"{match.status} {name}{mark}{match.note and ': '}{match.note}")
    candidates = flat.format_candidates(
        (f"{act.act.key} {act.get_label(path)}" if table.pairs[1:] else act.get_label(path), score)
        for act, path, score in row.candidates
    )
    for listed_match in listed_matches or [None]:
        notes = [f"note: {note}" for note in (listed_match and listed_match.note, *row.notes.values()) if note]
        flat_row = to_correlation_row(row, listed_match)
        yield flat_row._replace(remarks="; ".join(filter(None, (flat_row.remarks, *notes, *exclusions, candidates))))
        exclusions, candidates = [], ""


def _iter_national_only_rows(pair: ActPair) -> Iterator[flat.CorrelationRow]:
    statuses = (*ACTIVE_STATUSES, OUTDATED_STATUS)
    matched_paths = {match.national_path for match in pair.correlations.values() if match.status in statuses}
    for unit in extract_units(pair.act.act, "paragraph"):
        path = format_provision_path(unit.address)
        if not any(are_paths_related(path, matched_path) for matched_path in matched_paths):
            yield flat.build_row(flat.STATUS_NATIONAL_ONLY, None, pair.act.act, unit)
