"""`assess`, `assessments` and `conformity`: the analyst's assessment of a directive, for each country."""

import datetime
from collections.abc import Mapping
from typing import NamedTuple

from kg.api.review import check_fingerprints, compute_pair_fingerprint, sanitize_note
from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument
from kg.correlation.act_pairs import ACTIVE_STATUSES, ActPair, get_country_label, group_by_country, load_act_pairs
from kg.correlation.assessments import load_assessments
from kg.correlation.conflicts import check_conflicts
from kg.correlation.reviewed_table import (
    ProvisionRow,
    ReviewedTable,
    are_paths_related,
    build_country_tables,
    build_reviewed_table,
)
from kg.correlation.table_export import to_correlation_table
from kg.storage.act_lookup import find_act_entries
from kg.storage.act_text import ActText
from kg.storage.decision_log import (
    ASSESSMENT_VALUES,
    AssessmentEntry,
    AssessmentValue,
    ReviewedProvision,
    append_decision,
)
from kg.storage.snapshot import Snapshot, open_snapshot
from legislation.errors import InputError, UsageError
from similarity.table import CorrelationTable


class Assessment(NamedTuple):
    """The state of one provision of a directive in one country.

    Attributes:
        directive: The key of the directive.
        directive_provision: The label of the directive's provision.
        country: The code of the country, such as "IE".
        coverage: "accepted", "declared", "suggested", "needs another look", "partly", "no match", "not compared" or
            "exempt".
        assessment: "full", "partial", "incorrect", "not-transposed", "option-not-used" or "not-applicable". It is
            empty if there is none.
        assessed_by: "person", "person, needs another look" or "suggested". It is empty if there is no assessment.
        comment: The analyst's comment, which may be empty.
    """

    directive: str
    directive_provision: str
    country: str
    coverage: str
    assessment: str
    assessed_by: str
    comment: str


def assess(
    directive: str,
    country: str,
    directive_provision: str,
    *,
    assessment: str | None = None,
    comment: str | None = None,
    seen: str | None = None,
    expected: Mapping[str, str] | None = None,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
) -> Assessment:
    """Record how a country's acts transpose one provision of a directive.

    Args:
        directive: The key or IRI of the directive.
        country: The country's code or name, or the key or IRI of one of its acts.
        directive_provision: The label, path or IRI of the directive's provision.
        assessment: "full", "partial", "incorrect", "not-transposed", "option-not-used", "not-applicable", or
            "undecided" to withdraw an assessment. None keeps the current one.
        comment: A text of at most 10,000 characters that replaces the current comment. None keeps the current one.
        seen: The fingerprints of the texts that the analyst saw, as in `review`.
        expected: The "assessment" and the "comment" that the analyst saw. Any other saved value is not replaced.
        graph: The graph directory.

    Returns:
        The state of the provision after the change.

    Raises:
        UsageError: `assessment` and `comment` are both None, or either is invalid.
        ConflictError: A saved value differs from `expected`.
        InputError: The graph lacks the directive, the provision or an act of `country` that is paired with the
            directive, or the texts no longer match `seen`.
    """
    if assessment is None and comment is None:
        raise UsageError("specify an assessment, a comment or both")
    value = None if assessment is None else parse_assessment(assessment)
    comment = comment and sanitize_note(comment, "comment")
    with open_snapshot(graph) as snapshot:
        code, pairs = load_country_pairs(snapshot, directive, country)
        check_fingerprints(seen, [compute_pair_fingerprint(snapshot, pair) for pair in pairs])
        text = pairs[0].directive
        with snapshot.directory.acquire_publish_lock():
            entries = load_assessments(snapshot, text.iri, code)
            # An assessment of a provision that the text no longer has can be withdrawn or commented on.
            removed_paths = {
                name: path
                for path, entry in entries.items()
                if path not in text and value in (None, "undecided")
                for name in (path, entry.directive.label)
            }
            path = removed_paths.get(directive_provision) or text.resolve_path(directive_provision)
            saved = entries.get(path) or create_assessment_entry(text, path, code)
            check_conflicts(expected, assessment=(saved.assessment, value), comment=(saved.comment, comment))
            entry = update_assessment(saved, pairs, value, comment)
            append_decision(snapshot.directory, entry)
        table = build_reviewed_table(snapshot, pairs, code, include_notes=True)
        results = (to_assessment(table, row) for row in table.rows if row.path == path)
        return next(results, Assessment(text.act.key, entry.directive.label, code, "", "", "", ""))


def assessments(
    directive: str, country: str | None = None, *, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY
) -> list[Assessment]:
    """List the coverage and the assessment of each provision of a directive in each country.

    Args:
        directive: The key or IRI of the directive.
        country: One country, as in `assess`. None lists each country that has an act paired with the directive.
        graph: The graph directory.

    Returns:
        An item for each country and provision, grouped by country and in the directive's order.

    Raises:
        InputError: The graph lacks the directive, or an act of `country` that is paired with it.
    """
    with open_snapshot(graph) as snapshot:
        if country is None:
            pairs = load_directive_pairs(snapshot, directive)
        else:
            _, pairs = load_country_pairs(snapshot, directive, country)
        tables = build_country_tables(snapshot, pairs, include_notes=True)
        return [to_assessment(table, row) for table in tables for row in table.rows]


def conformity(directive: str, country: str, *, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY) -> CorrelationTable:
    """Build one table of a directive and all of a country's acts, with the review decisions and the assessments.

    Args:
        directive: The key or IRI of the directive.
        country: The country, as in `assess`.
        graph: The graph directory.

    Returns:
        The table. A provision has the status "no match" only if none of the country's acts covers it.

    Raises:
        InputError: The graph lacks the directive, or an act of `country` that is paired with it.
    """
    with open_snapshot(graph) as snapshot:
        code, pairs = load_country_pairs(snapshot, directive, country)
        return to_correlation_table(build_reviewed_table(snapshot, pairs, code, include_notes=True))


def load_directive_pairs(snapshot: Snapshot, directive: str) -> list[ActPair]:
    """Return the pairs of the directive that has the key or IRI `directive`."""
    manifest, iri_factory, _ = snapshot.act_index
    entry = find_act_entries(directive, manifest)[0]
    if not (entry.is_directive or entry.is_local):
        raise InputError(f"{directive}: expected a directive, but this is another kind of act")
    return load_act_pairs(snapshot, iri_factory.rebase_iri(entry.iri))


def load_country_pairs(snapshot: Snapshot, directive: str, country: str) -> tuple[str, list[ActPair]]:
    """Return the code of `country` and all the pairs of `directive` with its acts."""
    groups = group_by_country(load_directive_pairs(snapshot, directive))
    for code, pairs in groups.items():
        act_names = (
            name
            for pair in pairs
            for name in (pair.act.act.key, pair.act.act.consolidates, pair.act.act.iri, pair.act.iri)
            if name
        )
        if country.strip().casefold() in map(str.casefold, (code, get_country_label(code), *act_names)):
            return code, pairs
    choices = f"use {', '.join(groups)}, or " if groups else ""
    raise InputError(f"no act of {country!r} is paired with {directive}; {choices}add one with `nomokg build --pair`")


def to_assessment(table: ReviewedTable, row: ProvisionRow) -> Assessment:
    item = row.assessment
    names = table.directive.act.key, row.provision.label, table.country or ""
    return Assessment(*names, row.coverage, item.value, item.source_label, item.comment)


def parse_assessment(assessment: str) -> AssessmentValue:
    """Return the value that `assessment` spells in any letter case, with hyphens or spaces, or raise `UsageError`."""
    spelling = "-".join(assessment.lower().replace("_", " ").split())
    if not (value := next((name for name in ASSESSMENT_VALUES if name == spelling), None)):
        raise UsageError(f"unknown assessment {assessment!r}; use {', '.join(ASSESSMENT_VALUES)}")
    return value


def create_assessment_entry(directive: ActText, path: str, country: str) -> AssessmentEntry:
    return AssessmentEntry("undecided", "", "", country, ReviewedProvision.from_act_text(directive, path), ())


def update_assessment(
    saved: AssessmentEntry, pairs: list[ActPair], value: AssessmentValue | None, comment: str | None
) -> AssessmentEntry:
    """Return `saved` with the current time, and with each of `value` and `comment` that is not None."""
    is_new, path = value not in (None, "undecided"), saved.directive.path
    return AssessmentEntry(
        value or saved.assessment,
        saved.comment if comment is None else comment,
        datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        saved.country,
        ReviewedProvision.from_act_text(pairs[0].directive, path) if is_new else saved.directive,
        _describe_matches(pairs, path) if is_new else saved.national,
    )


def _describe_matches(pairs: list[ActPair], path: str) -> tuple[ReviewedProvision, ...]:
    """Return the national provisions on which an assessment of the provision at `path` rests."""
    provisions = (
        ReviewedProvision.from_act_text(pair.act, match.national_path)
        for pair in pairs
        for match in pair.correlations.values()
        if (match.status in ACTIVE_STATUSES or (match.is_outdated and match.status != "rejected"))
        and match.national_path in pair.act
        and are_paths_related(path, match.directive_path)
    )
    return tuple(dict.fromkeys(provisions))
