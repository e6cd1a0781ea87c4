"""The assessment of a directive's provision for one country: a person's, or one that nomokg suggests."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from kg.correlation.coverage import CoverageState
from kg.storage.decision_log import AssessmentEntry, AssessmentValue, read_assessments
from kg.storage.snapshot import Snapshot

# The coverage that a person's assessment gives to a provision, whatever its matches are.
COVERAGE_BY_ASSESSMENT: dict[str, CoverageState] = {
    "full": "accepted",
    "partial": "partly",
    "incorrect": "partly",
    "not-transposed": "no match",
    "option-not-used": "exempt",
    "not-applicable": "exempt",
}


@dataclass(frozen=True)
class RowAssessment:
    """The assessment in a table row. `value` and `source` are empty if there is none; `comment` is a person's."""

    value: AssessmentValue | Literal[""] = ""
    source: Literal["person", "suggested", ""] = ""
    comment: str = ""
    is_outdated: bool = False

    @property
    def is_binding(self) -> bool:
        """True if a person made it for the current texts and matches."""
        return self.source == "person" and not self.is_outdated

    @property
    def source_label(self) -> str:
        return f"{self.source}, needs another look" if self.is_outdated else self.source


def load_assessments(snapshot: Snapshot, directive_iri: str, country: str) -> dict[str, AssessmentEntry]:
    """Return the latest assessment of each provision of the directive for `country`, by the provision's path."""
    rebase_iri = snapshot.act_index.iri_factory.rebase_iri
    return {
        entry.directive.path: entry
        for entry in read_assessments(snapshot)
        if entry.country == country and rebase_iri(entry.directive.iri) == directive_iri
    }


def is_assessment_outdated(snapshot: Snapshot, entry: AssessmentEntry, matches: Collection[tuple[str, str]]) -> bool:
    """Return whether the texts or the matches on which `entry` rests have changed.

    `matches` has the act's canonical IRI and the path of each current match. A further match does not invalidate
    the assessment that a provision is transposed, but it does invalidate any other.
    """
    if not all(provision.find_unchanged_text(snapshot) for provision in (entry.directive, *entry.national)):
        return True
    assessed_matches = {(provision.iri, provision.path) for provision in entry.national}
    if entry.assessment in ("full", "partial", "incorrect"):
        return not assessed_matches.issubset(matches)
    return not assessed_matches.issuperset(matches)


def suggest_assessment(
    coverage: CoverageState, statuses: Collection[str], *, has_differences: bool, is_option: bool
) -> AssessmentValue | None:
    """Suggest an assessment from the `statuses` of a provision's matches. A computed match or gap alone gives none."""
    if coverage == "exempt":
        return "option-not-used" if is_option else "not-applicable"
    if coverage == "accepted" and "accepted" in statuses and not has_differences:
        return "full"
    return "not-transposed" if coverage == "no match" and "rejected" in statuses else None
