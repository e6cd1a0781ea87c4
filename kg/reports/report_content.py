"""The wording that the XLSX, DOCX and HTML reports of a correlation table share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from similarity import table as flat
from similarity.flags.model import FLAG_KINDS, format_flag_messages
from similarity.table import CorrelationRow, CorrelationTable

NOTICE = f"{flat.DISCLAIMER} A provision without a match may be transposed in other words, or by another act."
LEGEND = (
    "Green: wording that both texts have. Red and underlined: wording that is flagged, or the words beside which it "
    "is missing. A flag is computed, and marks a possible change of meaning."
)
PERSON_SOURCE, SUGGESTED_SOURCE = "person", "suggested"
_TITLE_BY_STATUS = {
    flat.STATUS_UNMATCHED: "Without a match",
    flat.STATUS_NOT_COMPARED: "Not compared",
    flat.STATUS_OPTION: "Options without a match",
    flat.STATUS_EXEMPT: "Needing no transposition",
}


def format_title(table: CorrelationTable) -> str:
    return f"Correlation table: {table.directive.key}"


def iter_sources(table: CorrelationTable) -> Iterator[tuple[str, str]]:
    """Yield the title and the text of each line that identifies the acts and the method."""
    yield "Directive", f"{table.directive.title} ({table.directive.key})"
    yield from (("National act", f"{act.title} ({act.key})") for act in table.acts)
    yield "Method", table.method
    yield from (("Warning", note) for note in table.notes)


def iter_totals(table: CorrelationTable) -> Iterator[tuple[str, str]]:
    """Yield the title and the text of each line of the summary. A provision with several rows counts once."""
    provisions = list({(row.directive_provision, row.directive_text): row for row in table.rows}.values())
    matches = [row for row in table.rows if row.national_provision is not None]
    yield "Provisions of the directive", f"{len(provisions):,}"
    for status, title in _TITLE_BY_STATUS.items():
        if rows := [row for row in provisions if row.status == status]:
            yield title, _format_labels(rows)
    if matches:
        yield "Matches", _format_counts(len(matches), Counter(row.status for row in matches))
        flag_counts: dict[str, int] = {
            kind: sum(any(flag.kind == kind for flag in row.flags) for row in matches) for kind in FLAG_KINDS
        }
        yield "Flagged matches", _format_counts(sum(bool(row.flags) for row in matches), flag_counts)
    assessed_rows = [row for row in provisions if row.assessed_by == PERSON_SOURCE]
    yield "Assessed by a person", f"{len(assessed_rows):,} of {len(provisions):,}"
    for value in sorted({row.assessment for row in assessed_rows}):
        yield f"Assessed as {value}", _format_labels([row for row in assessed_rows if row.assessment == value])
    if rows := [row for row in provisions if row.assessed_by not in ("", PERSON_SOURCE, SUGGESTED_SOURCE)]:
        yield "Assessments that need another look", _format_labels(rows)


def format_assessment(row: CorrelationRow) -> str:
    """Return the assessment with its source, or an empty string."""
    source = "suggested by nomokg" if row.assessed_by == SUGGESTED_SOURCE else f"by a {row.assessed_by}"
    return row.assessment and f"{row.assessment} ({source})"


def format_class(row: CorrelationRow) -> str:
    return row.provision_class.replace("-", " ")


def list_flag_messages(row: CorrelationRow) -> list[str]:
    return list(dict.fromkeys(format_flag_messages([flag]) for flag in row.flags))


def format_other_remarks(row: CorrelationRow) -> str:
    """Return `row.remarks` without the messages of the flags."""
    return row.remarks.removeprefix(format_flag_messages(row.flags)).removeprefix("; ")


def _format_labels(rows: Sequence[CorrelationRow]) -> str:
    return f"{len(rows):,} ({'; '.join(row.directive_provision or '' for row in rows)})"


def _format_counts(total: int, counts: Mapping[str, int]) -> str:
    details = ", ".join(f"{name}: {count:,}" for name, count in counts.items() if count)
    return f"{total:,} ({details})" if details else f"{total:,}"
