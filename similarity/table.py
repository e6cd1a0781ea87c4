"""The correlation table of a directive and the acts that transpose it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, overload

from legislation.language import get_official_language
from legislation.model import Act
from legislation.text.messages import format_count
from similarity.exemptions import find_exemption_reason
from similarity.flags.detection import find_flags
from similarity.flags.model import Flag, format_flag_messages
from similarity.flags.provision_classes import classify_provision
from similarity.matching import MAX_CANDIDATE_COUNT, Match
from similarity.units import Level, Unit, extract_units

DISCLAIMER = "The matches are suggestions for a lawyer to check."
STATUS_SUGGESTED = "suggested match"
STATUS_UNMATCHED = "no match"
STATUS_NOT_COMPARED = "not compared"
STATUS_EXEMPT = "needs no transposition"
STATUS_OPTION = "unmatched option"
STATUS_NATIONAL_ONLY = "no counterpart"
_CANDIDATES_PREFIX = "best candidate"
_UNMATCHED_STATUS_BY_CLASS = {"option": STATUS_OPTION, "no-transposition": STATUS_EXEMPT}


class CorrelationRow(NamedTuple):
    """A row of a correlation table: a match, or an unmatched provision with None in the fields of the other act.

    Attributes:
        directive_provision: The label of the directive's provision, such as "4" or "4.2".
        national_act: The key of the national act.
        national_provision: The label of the national provision, or the name of one that the act inserts into another.
        score: The score of the match. With the default method, the estimated probability that it is correct.
        status: "suggested match", "no match", "unmatched option", "needs no transposition" or "no counterpart". A
            reviewed table also has "not compared" and the statuses of review decisions.
        remarks: The messages of `flags`. For an unmatched provision, the reason why it needs
            no transposition, or the national articles that declare it and its best candidates.
        directive_heading: The heading of the directive's article.
        directive_text: The text of the directive's provision.
        national_heading: The heading of the national article.
        national_text: The text of the national provision.
        assessment: In a reviewed table, the assessment of the directive's provision, such as "full". It may be empty.
        assessed_by: "person", "person, needs another look" or "suggested", if there is an assessment.
        comment: The analyst's comment on the directive's provision.
        provision_class: "obligation", "option", "definition" or "no-transposition". It is empty if the row has no
            directive provision, or if the directive's language has no rules.
        flags: The possible changes of meaning. Each has a `kind`, a `directive_span`, a `national_span` and a
            `message`. CSV has only the kinds, separated by spaces.
    """

    directive_provision: str | None
    national_act: str | None
    national_provision: str | None
    score: float | None
    status: str
    remarks: str
    directive_heading: str | None
    directive_text: str | None
    national_heading: str | None
    national_text: str | None
    assessment: str = ""
    assessed_by: str = ""
    comment: str = ""
    provision_class: str = ""
    flags: tuple[Flag, ...] = ()


class RowProvision(NamedTuple):
    """One side of a table row, for a provision that is not available as a `Unit`."""

    label: str
    heading: str
    text: str


class Declaration(NamedTuple):
    """A statement in the heading of a national article that it transposes an article of the directive."""

    directive_article: str
    national_act: str
    national_article: str


@dataclass(frozen=True)
class CorrelationTable(Sequence[CorrelationRow]):
    """The correlation table of a directive and national acts. It is a sequence of its `rows`.

    Attributes:
        directive: The directive.
        acts: The national acts that were compared with it.
        method: The name of the similarity method.
        rows: The matches and the unmatched provisions of the directive, in the directive's order.
        national_only: A row for each national provision without a match.
        notes: Warnings about the input.
        declared: The directive's articles that the acts declare in their headings.
        summary: A sentence with the number of rows of each kind.
    """

    directive: Act
    acts: Sequence[Act]
    method: str
    rows: Sequence[CorrelationRow]
    national_only: Sequence[CorrelationRow] = ()
    notes: Sequence[str] = ()
    declared: Sequence[Declaration] = ()

    @overload
    def __getitem__(self, index: int) -> CorrelationRow: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[CorrelationRow]: ...
    def __getitem__(self, index: Any) -> Any:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)

    def filter_by_status(self, status: str) -> list[CorrelationRow]:
        """Filter the rows by status.

        Args:
            status: A value of `CorrelationRow.status`.

        Returns:
            The items of `rows` that have this status.
        """
        return [row for row in self.rows if row.status == status]

    def get_row_language(self, row: CorrelationRow) -> str:
        """Look up the language of a row's national text.

        Args:
            row: A row of this table.

        Returns:
            The language code of the row's national act, or of the directive if the row has no national act.
        """
        languages = (act.language for act in self.acts if act.key == row.national_act)
        return next(languages, self.directive.language)

    @property
    def summary(self) -> str:
        matches = [row for row in self.rows if row.national_provision is not None]
        flagged_count = sum(bool(row.flags) for row in matches)
        uncompared_count = len(self.filter_by_status(STATUS_NOT_COMPARED))
        uncompared = f"{format_count(uncompared_count, 'directive provision')} not compared"
        if uncompared_count and not (matches or self.national_only):
            return f"{uncompared}."
        unmatched = f"{format_count(len(self.filter_by_status(STATUS_UNMATCHED)), 'directive provision')} without one"
        if uncompared_count:
            unmatched = f"{uncompared}, {unmatched}" if self.filter_by_status(STATUS_UNMATCHED) else uncompared
        if option_count := len(self.filter_by_status(STATUS_OPTION)):
            unmatched = f"{unmatched}, {format_count(option_count, 'unmatched option')}"
        return (
            f"{format_count(len(matches), 'match', 'es')}, {flagged_count:,} of them flagged; "
            f"{unmatched}, "
            f"and {len(self.filter_by_status(STATUS_EXEMPT)):,} needing no transposition; "
            f"{format_count(len(self.national_only), 'national provision')} without a counterpart."
        )


def build_correlation_table(
    directive: Act,
    matches: Mapping[Act, Sequence[Match]],
    level: Level,
    method: str,
    notes: Sequence[str] = (),
    declared: Sequence[Declaration] = (),
    candidates: Mapping[Act, Sequence[Match]] | None = None,
) -> CorrelationTable:
    """Build the table from the matches of each act. A unit without a match gets a row that names its `candidates`."""
    candidates_by_unit = defaultdict(list)
    for act, act_candidates in (candidates or {}).items():
        for item in act_candidates:
            name = f"{act.key} {item.national.label}" if len(matches) > 1 else item.national.label
            candidates_by_unit[item.directive].append((name, item.score))
    rows_by_unit = defaultdict(list)
    national_only = []
    for act, act_matches in matches.items():
        for match, row in zip(act_matches, _build_match_rows(directive, act, act_matches), strict=True):
            rows_by_unit[match.directive].append(row)
        matched_units = {match.national for match in act_matches}
        national_only += [
            build_row(STATUS_NATIONAL_ONLY, None, act, unit)
            for unit in extract_units(act, level)
            if unit not in matched_units
        ]
    rows = []
    language = get_official_language(directive.language)
    for unit in extract_units(directive, level):
        provision_class = classify_provision(unit.text, language)
        if not (unit_rows := rows_by_unit[unit]):
            status = _UNMATCHED_STATUS_BY_CLASS.get(provision_class, STATUS_UNMATCHED)
            hints = _format_declarations(unit, declared), format_candidates(candidates_by_unit[unit])
            remarks = find_exemption_reason(unit.text, language) or "; ".join(filter(None, hints))
            unit_rows = [build_row(status, unit, remarks=remarks)]
        rows += [row._replace(provision_class=provision_class) for row in unit_rows]
    return CorrelationTable(directive, list(matches), method, rows, national_only, notes, declared)


def format_candidates(candidates: Iterable[tuple[str, float]]) -> str:
    """Return the remark that names the best of `candidates`, each a name and a score; or "" if there are none."""
    best = sorted(candidates, key=lambda candidate: -candidate[1])[:MAX_CANDIDATE_COUNT]
    names = "; ".join(f"{name} (score {format_candidate_score(score)})" for name, score in best)
    return names and f"{_CANDIDATES_PREFIX}{'s' if best[1:] else ''}: {names}"


def split_candidates(remarks: str) -> tuple[str, str]:
    """Return `remarks` without the result of `format_candidates`, which is always last, and that result."""
    other_remarks, prefix, names = remarks.rpartition(_CANDIDATES_PREFIX)
    return (other_remarks.removesuffix("; "), prefix + names) if prefix else (remarks, "")


def format_candidate_score(score: float) -> str:
    """Round down, so that a candidate never seems to reach the threshold."""
    return f"{round(score * 1000) // 10 / 100:.2f}" if score >= 0.01 else "below 0.01"


def _format_declarations(unit: Unit, declared: Sequence[Declaration]) -> str:
    article = (unit.amending_label or unit.number).partition(".")[0]
    labels = [declaration.national_article for declaration in declared if declaration.directive_article == article]
    return f"the act declares this article for its {', '.join(labels)}" if labels else ""


def _build_match_rows(directive: Act, act: Act, matches: Sequence[Match]) -> Iterator[CorrelationRow]:
    directive_texts, national_texts = defaultdict(list), defaultdict(list)
    for match in matches:
        directive_texts[match.national].append(match.directive.text)
        national_texts[match.directive].append(match.national.text)
    languages = get_official_language(directive.language), get_official_language(act.language)
    for match in matches:
        left, right = match.directive, match.national
        flags = find_flags(left.text, right.text, languages, directive_texts[right], national_texts[left])
        yield build_row(STATUS_SUGGESTED, left, act, right, score=match.score, flags=flags)


def build_row(
    status: str,
    directive_provision: Unit | RowProvision | None,
    act: Act | None = None,
    national_provision: Unit | RowProvision | None = None,
    *,
    score: float | None = None,
    remarks: str = "",
    flags: tuple[Flag, ...] = (),
) -> CorrelationRow:
    """Build a table row. The fields of a provision that is None are None, and `remarks` defaults to the flags."""
    left, right = (
        (provision.label, provision.heading, provision.text) if provision else (None, None, None)
        for provision in (directive_provision, national_provision)
    )
    key, remarks = act.key if act else None, remarks or format_flag_messages(flags)
    return CorrelationRow(left[0], key, right[0], score, status, remarks, *left[1:], *right[1:])._replace(flags=flags)
