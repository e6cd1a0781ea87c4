"""`import_reviews`: save the decisions and assessments that were edited in a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from kg.api.conformity import create_assessment_entry, load_country_pairs, parse_assessment, update_assessment
from kg.api.review import create_decision, parse_verdict, resolve_act_pair, sanitize_note, update_decision
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument
from kg.correlation.act_pairs import ActPair
from kg.correlation.assessments import load_assessments
from kg.correlation.conflicts import ConflictError
from kg.correlation.provision_resolver import ProvisionResolver
from kg.correlation.reviewed_table import build_reviewed_table
from kg.reports.row_state import RowState, compute_text_digest
from kg.reports.sheet_edits import RowEdit, find_edits
from kg.storage.decision_log import AssessmentEntry, Decision, append_decision, read_decisions
from kg.storage.snapshot import Snapshot, open_snapshot
from kg.storage.version_publisher import open_decision_transaction
from legislation.errors import InputError

_MAX_LISTED_ERROR_COUNT = 10


class ImportResult(NamedTuple):
    """What `import_reviews` saved.

    Attributes:
        decision_count: The number of matches whose verdict changed.
        assessment_count: The number of provisions whose assessment or comment changed.
    """

    decision_count: int
    assessment_count: int


def import_reviews(file: PathArgument, *, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY) -> ImportResult:
    """Save the decisions, assessments and comments that were edited in an exported XLSX table.

    Either all the edits are saved or none is. A cell that was not edited changes nothing.

    Args:
        file: The path of a workbook from the commands `conformity` or `transpose`, or from the explorer.
        graph: The graph directory, which must have the table's acts.

    Returns:
        The numbers of saved changes.

    Raises:
        ConflictError: The graph's value for an edited cell has changed since the export.
        InputError: `file` is not such a workbook, a row is invalid, or the text of an edited row has changed. The
            message names the rows.
    """
    from kg.reports.xlsx_reader import read_sheet_rows

    errors: list[tuple[int, str]] = []
    rows = find_edits(read_sheet_rows(Path(file)), errors)
    with open_snapshot(graph) as snapshot:
        if not (errors or any(row.values for row in rows)):
            return ImportResult(0, 0)
        with open_decision_transaction(snapshot.directory):
            importer = _Importer(snapshot, errors)
            # An assessment records the matches on which it rests, so the decisions are written first.
            append_decision(snapshot.directory, *(decisions := importer.create_decisions(rows)))
            append_decision(snapshot.directory, *(entries := importer.create_assessments(rows)))
            if errors:
                raise InputError(f"{file}: nothing was imported: {_format_errors(errors)}")
            if importer.conflicts:
                raise ConflictError(importer.conflicts)
    return ImportResult(len(decisions), len(entries))


class _Importer:
    """Converts edited rows to entries of the decision log, and collects the errors and conflicts of all rows."""

    def __init__(self, snapshot: Snapshot, errors: list[tuple[int, str]]) -> None:
        self.conflicts: dict[str, tuple[str, str]] = {}
        self._snapshot, self._errors = snapshot, errors
        self._first_edits: dict[tuple[str, ...], tuple[int, str]] = {}
        self._resolve_pair = cache(partial(resolve_act_pair, snapshot))
        self._load_country_pairs = cache(partial(load_country_pairs, snapshot))
        self._load_assessments = cache(partial(load_assessments, snapshot))
        self._get_resolver = cache(partial(ProvisionResolver, compute_digest=compute_text_digest))
        self._find_outdated_paths = cache(self._list_outdated_paths)

    def create_decisions(self, rows: Sequence[RowEdit]) -> list[Decision]:
        saved_decisions = {decision.match_key: decision for decision in read_decisions(self._snapshot)}
        decisions = {}
        for row in (row for row in rows if "decision" in row.values):
            with self._collect_error(row):
                verdict = parse_verdict(row.values["decision"] or "undecided", None, row.state.national_provision)
                if not (verdict and row.state.national_provision):
                    continue
                pair, paths = self._resolve_match(row.state)
                empty_decision = create_decision(pair, *paths)
                saved = saved_decisions.get(key := empty_decision.match_key, empty_decision)
                self._check_edit(row, "decision", key, saved.verdict, verdict)
                if verdict != saved.verdict or saved.is_outdated(self._snapshot):
                    decisions[key] = update_decision(saved, pair, verdict, None)
        return list(decisions.values())

    def create_assessments(self, rows: Sequence[RowEdit]) -> list[AssessmentEntry]:
        entries: dict[tuple[str, ...], AssessmentEntry] = {}
        match_states = defaultdict(list)
        for state in (row.state for row in rows if row.state.national_digest):
            match_states[state.directive_provision, state.country_act].append(state)
        for row in (row for row in rows if row.values.keys() - {"decision"}):
            with self._collect_error(row):
                state, values = row.state, row.values
                value = parse_assessment(values["assessment"] or "undecided") if "assessment" in values else None
                comment = sanitize_note(values["comment"], "the comment") if "comment" in values else None
                if not state.country_act:
                    raise InputError("the table has acts of several countries; export it for one")
                country, pairs = self._load_country_pairs(state.directive, state.country_act)
                directive = pairs[0].directive
                path = self._resolve_directive_path(self._resolve_pair(state.directive, state.country_act), state)
                # An assessment is about all the national texts that the table showed for the provision.
                for match_state in match_states[state.directive_provision, state.country_act] if value else ():
                    self._resolve_match(match_state)
                saved = self._load_assessments(directive.iri, country).get(path)
                saved = saved or create_assessment_entry(directive, directive.resolve_path(path), country)
                key = directive.iri, country, path
                self._check_edit(row, "assessment", key, saved.assessment, value)
                self._check_edit(row, "comment", key, saved.comment, comment)
                is_saved = value in (None, saved.assessment) and comment in (None, saved.comment)
                if not is_saved or (value and path in self._find_outdated_paths(state.directive, country)):
                    entries[key] = update_assessment(entries.get(key, saved), pairs, value, comment)
        return list(entries.values())

    def _list_outdated_paths(self, directive: str, country: str) -> set[str]:
        _, pairs = self._load_country_pairs(directive, country)
        table = build_reviewed_table(self._snapshot, pairs, country, include_notes=False)
        return {row.path for row in table.rows if row.assessment.is_outdated}

    def _resolve_directive_path(self, pair: ActPair, state: RowState) -> str:
        return self._get_resolver(pair.directive).resolve_path(state.directive_provision, state.directive_digest)

    def _resolve_match(self, state: RowState) -> tuple[ActPair, tuple[str, str]]:
        pair = self._resolve_pair(state.directive, state.national_act)
        national_path = self._get_resolver(pair.act).resolve_path(state.national_provision, state.national_digest)
        return pair, (self._resolve_directive_path(pair, state), national_path)

    def _check_edit(self, row: RowEdit, field: str, key: tuple[str, ...], saved: str, submitted: str | None) -> None:
        """Record a conflict with the `saved` value, and raise `InputError` if another row contradicts this one."""
        if submitted is None:
            return
        first_number, first_value = self._first_edits.setdefault((field, *key), (row.number, submitted))
        if first_value != submitted:
            raise InputError(f"the {field} {submitted!r} contradicts {first_value!r} in row {first_number}")
        saved_digest = compute_text_digest("" if field != "comment" and saved == "undecided" else saved)
        if saved.split() != submitted.split() and saved_digest != row.state.saved.get(field, ""):
            self.conflicts[f"{field} in row {row.number}"] = saved, submitted

    @contextmanager
    def _collect_error(self, row: RowEdit) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._errors.append((row.number, str(error)))


def _format_errors(errors: Sequence[tuple[int, str]]) -> str:
    messages = [f"row {number}: {message}" for number, message in sorted(set(errors))]
    if len(messages) > _MAX_LISTED_ERROR_COUNT:
        messages[_MAX_LISTED_ERROR_COUNT:] = [f"and {len(messages) - _MAX_LISTED_ERROR_COUNT:,} more"]
    return ". ".join(messages)
