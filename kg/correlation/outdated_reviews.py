"""Report the decisions and assessments that a changed text or match has made outdated."""

from kg.correlation.act_pairs import group_by_country, load_act_pairs
from kg.correlation.reviewed_table import build_reviewed_table
from kg.storage.decision_log import read_assessments, read_decisions
from kg.storage.snapshot import Snapshot
from legislation.text.messages import format_count


def describe_outdated_reviews(snapshot: Snapshot) -> list[str]:
    """Return a warning about the outdated decisions and one about the outdated assessments, if there are any."""
    notes = []
    verdicts = [decision.verdict for decision in read_decisions(snapshot) if decision.is_outdated(snapshot)]
    if verdicts:
        counts = (f"{verdicts.count(verdict):,} {verdict}" for verdict in sorted(set(verdicts)))
        subject = f"{format_count(len(verdicts), 'review decision')} ({', '.join(counts)})"
        notes.append(
            f"{subject} {_format_status(len(verdicts))}, because a text has changed. `nomokg reviews` lists them"
        )
    if count := _count_outdated_assessments(snapshot):
        notes.append(f"{format_count(count, 'assessment')} {_format_status(count)}. `nomokg assessments` lists them")
    return notes


def _format_status(count: int) -> str:
    return "needs another look" if count == 1 else "need another look"


def _count_outdated_assessments(snapshot: Snapshot) -> int:
    count, rebase_iri = 0, snapshot.act_index.iri_factory.rebase_iri
    for iri, country in {(entry.directive.iri, entry.country) for entry in read_assessments(snapshot)}:
        if pairs := group_by_country(load_act_pairs(snapshot, rebase_iri(iri))).get(country):
            table = build_reviewed_table(snapshot, pairs, country, include_notes=False)
            count += sum(row.assessment.is_outdated for row in table.rows)
    return count
