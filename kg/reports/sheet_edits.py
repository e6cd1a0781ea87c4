"""Compare the rows of an edited workbook with their exported state, to find what a person has changed."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import msgspec

from kg.reports.row_state import COLUMN_TITLES, EDITABLE_FIELDS, RowState, SheetRow, compute_text_digest
from legislation.errors import InputError

_LABEL_FIELDS = ("directive_provision", "national_provision")


class RowEdit(NamedTuple):
    """A row with the provisions that it now names. `values` has the edited cells, and is empty if there are none."""

    number: int
    state: RowState
    values: Mapping[str, str]


def find_edits(rows: Sequence[SheetRow], errors: list[tuple[int, str]]) -> list[RowEdit]:
    """Return an item for each valid row, and append the number and the message of each other row to `errors`."""
    states = {}
    for row in rows:
        try:
            states[row.number] = msgspec.json.decode(row.cells["state"], type=RowState) if row.cells["state"] else None
        except msgspec.DecodeError:
            errors.append((row.number, f"the hidden column {COLUMN_TITLES['state']!r} was changed"))
    if not (first_state := next(filter(None, states.values()), None)):
        errors.append((rows[0].number, f"the hidden column {COLUMN_TITLES['state']!r} has no valid cell"))
        return []
    has_one_country = all(state.country_act == first_state.country_act for state in states.values() if state)
    blank_state = RowState(first_state.directive, first_state.country_act * has_one_country, first_state.default_act)
    valid_rows = [(row, states[row.number] or blank_state) for row in rows if row.number in states]
    intact_matches = {_get_match(state) for row, state in valid_rows if not _is_match_edited(row, state)}
    edits = []
    for row, state in valid_rows:
        try:
            edits.append(_find_edit(row, state, intact_matches))
        except InputError as error:
            errors.append((row.number, str(error)))
    return edits


def _get_match(state: RowState) -> tuple[str, str, str]:
    return state.directive_provision, state.national_act, state.national_provision


def _is_match_edited(row: SheetRow, state: RowState) -> bool:
    if row.cells["national_provision"].split() != state.national_provision.split():
        return True
    return bool(state.national_provision) and row.cells["national_act"] != state.national_act


def _find_edit(row: SheetRow, state: RowState, intact_matches: Collection[tuple[str, str, str]]) -> RowEdit:
    cells = row.cells
    values = {name: cells[name] for name in EDITABLE_FIELDS}
    values = {name: text for name, text in values.items() if compute_text_digest(text) != state.shown.get(name, "")}
    is_new_match = _is_match_edited(row, state)
    if not (values or is_new_match):
        return RowEdit(row.number, state, {})
    _check_cell_types(row)
    if not cells["state"]:
        state = msgspec.structs.replace(state, directive_provision=cells["directive_provision"])
    if not cells["directive_provision"]:
        raise InputError("the directive provision is empty")
    if cells["directive_provision"].split() != state.directive_provision.split():
        raise InputError(
            f"the directive provision is {cells['directive_provision']!r}, but the row was exported for "
            f"{state.directive_provision!r}; sort only whole rows, and add a provision in an empty row"
        )
    if is_new_match:
        # A copy of a row can name another national provision, because the original still has the exported match.
        if state.national_provision and _get_match(state) not in intact_matches:
            raise InputError(
                f"the exported match with {state.national_provision!r} was replaced; restore it and set its decision "
                "to rejected, and add another match in a new row"
            )
        state, values = _create_match_state(row, state), values | {"decision": cells["decision"]}
    return RowEdit(row.number, state, values)


def _create_match_state(row: SheetRow, state: RowState) -> RowState:
    """Return the state of a match that the exported table did not have."""
    label, act = row.cells["national_provision"], row.cells["national_act"] or state.default_act
    if not row.cells["decision"]:
        raise InputError(f"the national provision {label!r} has no decision; enter accepted to add the match")
    if not act:
        raise InputError("the national act is empty, and the table has several")
    return msgspec.structs.replace(
        state,
        country_act=state.country_act or act,
        national_act=act,
        national_provision=label,
        national_digest="",
        saved={**state.saved, "decision": ""},
    )


def _check_cell_types(row: SheetRow) -> None:
    for field, data_type in row.types.items():
        title, text = COLUMN_TITLES[field], row.cells[field]
        if data_type in ("f", "e"):
            raise InputError(f"the column {title!r} has a formula or an error value; enter text")
        # The number 4.1 may have been entered as 4.10.
        if field in _LABEL_FIELDS and data_type in ("n", "d") and text and not text.isdigit():
            raise InputError(
                f"the column {title!r} has the number or date {text}; format the cell as text and retype it"
            )
