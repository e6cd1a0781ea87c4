"""The reviewed table of a directive and national acts: the data that the pages, downloads and commands share."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kg.correlation.act_pairs import ACTIVE_STATUSES, OUTDATED_STATUS, ActPair, Correlation, group_by_country
from kg.correlation.assessments import (
    COVERAGE_BY_ASSESSMENT,
    RowAssessment,
    is_assessment_outdated,
    load_assessments,
    suggest_assessment,
)
from kg.correlation.candidates import Candidate, load_candidates
from kg.correlation.coverage import CoverageState, combine_states, select_match_state
from kg.storage.act_text import ActText, format_provision_path
from kg.storage.decision_log import AssessmentEntry, Verdict
from kg.storage.snapshot import Snapshot
from legislation.language import get_official_language
from similarity.exemptions import find_exemption_reason
from similarity.flags.detection import find_flags
from similarity.flags.model import Flag
from similarity.flags.provision_classes import classify_provision
from similarity.table import RowProvision
from similarity.units import extract_units


@dataclass(frozen=True)
class MatchRow:
    """A national provision that is matched with a row's provision. The current text may no longer contain `path`."""

    act: ActText
    path: str
    provision: RowProvision
    status: str
    verdict: Verdict
    decision_time: str
    is_outdated: bool
    is_declared: bool
    score: float | None
    method: str
    flags: tuple[Flag, ...]
    note: str


@dataclass(frozen=True)
class ProvisionRow:
    """A provision of the directive with its matches in all of the table's acts.

    Attributes:
        path: The provision's path, which the current text may no longer contain.
        is_unit: True for a paragraph or an undivided article. Other provisions have a row only if it has content.
        notes: The notes on the provision itself, by the IRI of the national act.
        has_nested_match: True if a provision that contains this one, or that it contains, has an active match.
        candidates: For a gap or an unmatched option, the national provisions with the best scores below the threshold.
    """

    path: str
    provision: RowProvision
    is_unit: bool
    exemption: str | None
    provision_class: str
    matches: Sequence[MatchRow]
    notes: Mapping[str, str]
    has_nested_match: bool
    coverage: CoverageState
    assessment: RowAssessment
    candidates: Sequence[Candidate] = ()

    @property
    def is_redundant(self) -> bool:
        """True if the row of its article includes its text, and it has no content of its own."""
        has_content = self.matches or self.notes or self.assessment.comment or self.assessment.source == "person"
        return self.has_nested_match and not has_content and self.coverage != "partly"

    @property
    def is_gap(self) -> bool:
        return self.is_unit and self.coverage == "no match"

    @property
    def is_unmatched_option(self) -> bool:
        return self.provision_class == "option" and self.coverage == "exempt"

    @property
    def is_outdated(self) -> bool:
        return self.assessment.is_outdated or any(match.is_outdated for match in self.matches)

    @property
    def is_pending_review(self) -> bool:
        return self.is_outdated or any(match.status == "suggested" for match in self.matches)


@dataclass(frozen=True)
class ReviewedTable:
    """The rows of a directive for `pairs`. `country` is None unless `pairs` are all of one country's acts."""

    directive: ActText
    pairs: Sequence[ActPair]
    country: str | None
    rows: Sequence[ProvisionRow]

    @property
    def article_coverage(self) -> list[tuple[str, CoverageState]]:
        """The label and the coverage of each article."""
        states = defaultdict(list)
        for row in self.rows:
            if row.is_unit:
                states["/".join(row.path.split("/")[:2])].append(row.coverage)
        return [(self.directive.get_label(path), combine_states(group)) for path, group in states.items()]


def build_country_tables(snapshot: Snapshot, pairs: Sequence[ActPair], *, include_notes: bool) -> list[ReviewedTable]:
    """Build a table for each country of `pairs`, which must be all the pairs of one directive."""
    return [
        build_reviewed_table(snapshot, group, country, include_notes=include_notes)
        for country, group in group_by_country(pairs).items()
    ]


def build_reviewed_table(
    snapshot: Snapshot, pairs: Sequence[ActPair], country: str | None, *, include_notes: bool
) -> ReviewedTable:
    """Build the table of `pairs`, with the assessments of `country`. `include_notes` also applies to comments."""
    builder = _RowBuilder(snapshot, pairs, country, include_notes)
    return ReviewedTable(builder.directive, pairs, country, builder.build_rows())


class _RowBuilder:
    def __init__(self, snapshot: Snapshot, pairs: Sequence[ActPair], country: str | None, include_notes: bool) -> None:
        self.directive, self._pairs = pairs[0].directive, pairs
        self._snapshot, self._country, self._include_notes = snapshot, country, include_notes
        # An act that was not compared may cover any provision, so none is known to be a gap.
        self._is_compared = all(pair.is_compared for pair in pairs)
        self._assessments = load_assessments(snapshot, self.directive.iri, country) if country else {}
        self._unit_paths = {
            format_provision_path(unit.address) for unit in extract_units(self.directive.act, "paragraph")
        }
        self._labels = {path: entry.directive.label for path, entry in self._assessments.items()}
        self._matches: dict[str, list[MatchRow]] = defaultdict(list)
        self._notes: dict[str, dict[str, str]] = defaultdict(dict)
        for pair in pairs:
            self._add_correlations(pair)
        self._descendant_matches: dict[str, list[MatchRow]] = defaultdict(list)
        for path, matches in self._matches.items():
            for ancestor in list_ancestor_paths(path):
                self._descendant_matches[ancestor] += matches

    def build_rows(self) -> list[ProvisionRow]:
        paths = {*self._unit_paths, *self._matches, *self._notes, *self._assessments}
        rows = [self._build_row(path) for path in sorted(paths, key=partial(get_position, self.directive))]
        unit_states = defaultdict(list)
        for row in rows:
            for ancestor in list_ancestor_paths(row.path) if row.is_unit else ():
                unit_states[ancestor].append(row.coverage)
        return [
            self._add_suggestion(replace(row, coverage=combine_states(unit_states.get(row.path, [row.coverage]))))
            for row in rows
        ]

    def _add_correlations(self, pair: ActPair) -> None:
        directive_texts, national_texts = defaultdict(list), defaultdict(list)
        for item in pair.correlations.values():
            if item.status in ACTIVE_STATUSES:
                directive_texts[item.national_path].append(_get_provision(pair.directive, item.directive_path).text)
                national_texts[item.directive_path].append(_get_provision(pair.act, item.national_path).text)

        languages = get_official_language(pair.directive.act.language), get_official_language(pair.act.act.language)

        # The order does not depend on the verdict, so that a match does not move while it is reviewed.
        def get_sort_key(item: Correlation) -> tuple[float, int, str]:
            return -(item.score or 0), pair.act.get_index(item.national_path), item.national_path

        for item in sorted(pair.correlations.values(), key=get_sort_key):
            path, decision = item.directive_path, item.decision
            note = decision.note if decision and self._include_notes else ""
            if decision:
                self._labels[path] = decision.directive.label
            if not (item.national_path and (note or item.status != "noted")):
                if note:
                    self._notes[path][pair.act.iri] = note
                continue
            source_text = _get_provision(pair.directive, path).text
            national = _get_provision(pair.act, item.national_path, decision.national.label if decision else "")
            other_texts = directive_texts[item.national_path], national_texts[path]
            match = MatchRow(
                pair.act,
                item.national_path,
                national,
                item.status,
                verdict=decision.verdict if decision else "undecided",
                decision_time=decision.time if decision else "",
                is_outdated=item.is_outdated,
                is_declared=item.is_declared,
                score=item.score,
                method=item.method,
                flags=find_flags(source_text, national.text, languages, *other_texts),
                note=note,
            )
            self._matches[path].append(match)

    def _build_row(self, path: str) -> ProvisionRow:
        provision = _get_provision(self.directive, path, self._labels.get(path, ""))
        language = get_official_language(self.directive.act.language)
        exemption = find_exemption_reason(provision.text, language)
        provision_class = classify_provision(provision.text, language)
        matches, inner_matches = self._matches.get(path, []), self._descendant_matches.get(path, [])
        outer_matches = [match for ancestor in list_ancestor_paths(path) for match in self._matches.get(ancestor, ())]
        related_matches = [*matches, *outer_matches, *inner_matches]
        assessment = self._get_assessment(self._assessments.get(path), related_matches)
        coverage: CoverageState
        if assessment.is_binding:
            coverage = COVERAGE_BY_ASSESSMENT[assessment.value]
        elif exemption and not select_match_state([match.status for match in matches]):
            coverage = "exempt"
        elif state := select_match_state([match.status for match in (*matches, *outer_matches)]):
            coverage = state
        elif select_match_state([match.status for match in inner_matches]):
            coverage = "partly"
        elif not self._is_compared:
            coverage = "not compared"
        else:
            coverage = "exempt" if provision_class == "option" else "no match"
        has_nested_match = any(match.status in ACTIVE_STATUSES for match in (*outer_matches, *inner_matches))
        is_unit, notes = path in self._unit_paths, self._notes.get(path, {})
        row = ProvisionRow(
            path, provision, is_unit, exemption, provision_class, matches, notes, has_nested_match, coverage, assessment
        )
        if row.is_gap or row.is_unmatched_option:
            return replace(row, candidates=load_candidates(self._snapshot, self._pairs, path))
        return row

    def _get_assessment(self, entry: AssessmentEntry | None, matches: Sequence[MatchRow]) -> RowAssessment:
        comment = entry.comment if entry and self._include_notes else ""
        if not entry or entry.assessment == "undecided":
            return RowAssessment(comment=comment)
        keys = {(m.act.act.iri, m.path) for m in matches if m.status in (*ACTIVE_STATUSES, OUTDATED_STATUS)}
        return RowAssessment(entry.assessment, "person", comment, is_assessment_outdated(self._snapshot, entry, keys))

    def _add_suggestion(self, row: ProvisionRow) -> ProvisionRow:
        if not (self._country and row.is_unit) or row.assessment.value or row.is_outdated:
            return row
        has_differences = any(match.flags for match in row.matches if match.status in ACTIVE_STATUSES)
        statuses = [match.status for match in row.matches]
        value = suggest_assessment(
            row.coverage, statuses, has_differences=has_differences, is_option=row.is_unmatched_option
        )
        return replace(row, assessment=RowAssessment(value, "suggested", row.assessment.comment)) if value else row


def get_position(text: ActText, path: str) -> tuple[int, str]:
    """Return the sort key of a row. Provisions that `text` no longer contains come last."""
    return text.get_index(path), path


def list_ancestor_paths(path: str) -> list[str]:
    steps = path.split("/")
    return ["/".join(steps[:length]) for length in range(2, len(steps), 2)]


def are_paths_related(first: str, second: str) -> bool:
    """Return whether the two paths are equal, or one is an ancestor of the other."""
    return f"{first}/".startswith(f"{second}/") or second.startswith(f"{first}/")


def _get_provision(text: ActText, path: str, former_label: str = "") -> RowProvision:
    if path not in text:
        return RowProvision(former_label or path, "", "")
    return RowProvision(text.get_label(path), text.get_heading(path), text.get_full_text(path))
