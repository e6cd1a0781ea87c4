"""The hidden cell of an XLSX row, which records the row at the time of the export, so that an import can find edits.

Each field name of `RowState` is a key of the stored JSON and must never change.
"""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from kg.reports.report_content import PERSON_SOURCE, SUGGESTED_SOURCE
from ontology.identifiers import compute_digest
from similarity.table import CorrelationRow, CorrelationTable

# The titles of the columns that an import reads, by field name.
COLUMN_TITLES = {
    "directive_provision": "Directive provision",
    "national_act": "National act",
    "national_provision": "National provision",
    "decision": "Decision",
    "assessment": "Assessment",
    "comment": "Comment",
    "state": "Import data (do not edit)",
}
EDITABLE_FIELDS = ("decision", "assessment", "comment")
_OUTDATED_STATUS = "needs another look"


class RowState(Struct, frozen=True):
    """A row as it was exported. An empty string denotes a missing value.

    Attributes:
        country_act: The key of an act of the country to which the row's assessment applies.
        default_act: The key of the table's national act, if it has only one.
        shown: The digest of the cell of each of `EDITABLE_FIELDS`.
        saved: The digest of the graph's value of each. A value that needs another look is saved, but not shown.
    """

    directive: str
    country_act: str
    default_act: str
    directive_provision: str = ""
    directive_digest: str = ""
    national_act: str = ""
    national_provision: str = ""
    national_digest: str = ""
    shown: dict[str, str] = {}
    saved: dict[str, str] = {}


class SheetRow(NamedTuple):
    """A non-empty row. `cells` and `types` have the text and openpyxl's data type of each field of `COLUMN_TITLES`."""

    number: int
    cells: Mapping[str, str]
    types: Mapping[str, str]


def compute_text_digest(text: str | None) -> str:
    """Return a digest that ignores white space, which spreadsheet applications change. It is empty for no text."""
    words = (text or "").split()
    return compute_digest(*words) if words else ""


def get_editable_values(row: CorrelationRow) -> dict[str, str]:
    """Return the cells of `EDITABLE_FIELDS`. They have only what a person has decided about the current texts."""
    return {
        "decision": row.status if row.status == "accepted" else "",
        "assessment": row.assessment if row.assessed_by == PERSON_SOURCE else "",
        "comment": row.comment,
    }


def create_row_state(table: CorrelationTable, row: CorrelationRow) -> RowState:
    shown = get_editable_values(row)
    saved = shown | {
        "decision": "accepted" if row.status == _OUTDATED_STATUS else shown["decision"],
        "assessment": "" if row.assessed_by == SUGGESTED_SOURCE else row.assessment,
    }
    has_one_country = len({act.jurisdiction for act in table.acts}) == 1
    return RowState(
        table.directive.key,
        table.acts[0].key if has_one_country else row.national_act or "",
        table.acts[0].key if len(table.acts) == 1 else "",
        row.directive_provision or "",
        compute_text_digest(row.directive_text),
        row.national_act or "",
        row.national_provision or "",
        compute_text_digest(row.national_text),
        *({name: compute_text_digest(text) for name, text in values.items() if text} for values in (shown, saved)),
    )
