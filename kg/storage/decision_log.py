"""The decision log, `reviews.jsonl`: one JSON object per line. Each is a decision or an assessment.

The last line for a match or a provision overrides earlier ones.
Each `field(name=...)` is a key of the stored JSON and must never change.
"""

import json
from collections.abc import Iterator
from functools import cache
from typing import Literal, get_args

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from kg.core.atomic_write import open_atomic_writer
from kg.storage.act_text import ActText
from kg.storage.graph_directory import GraphDirectory
from kg.storage.manifest import ActEntry
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError

Verdict = Literal["accepted", "rejected", "undecided"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
AssessmentValue = Literal[
    "full", "partial", "incorrect", "not-transposed", "option-not-used", "not-applicable", "undecided"
]
ASSESSMENT_VALUES: tuple[AssessmentValue, ...] = get_args(AssessmentValue)


class ReviewedProvision(Struct, frozen=True, forbid_unknown_fields=True):
    """A provision at the time of a review. `iri` is its act's canonical IRI, independent of the graph's base IRI."""

    key: str = field(name="key")
    label: str = field(name="label")
    iri: str = field(name="iri")
    path: str = field(name="path")
    fingerprint: str = field(name="fingerprint")

    @classmethod
    def from_act_text(cls, text: ActText, path: str) -> ReviewedProvision:
        """Describe the provision at `path`. An empty `path` denotes the whole act, for a note without a match."""
        label, fingerprint = (text.get_label(path), text.compute_fingerprint(path)) if path else ("", "")
        return cls(text.act.key, label, text.act.iri, path, fingerprint)

    def find_current_text(self, snapshot: Snapshot) -> ActText | None:
        """Return a text of the act that has the provision, whatever its language and wording, or None."""
        act_iri = snapshot.act_index.iri_factory.rebase_iri(self.iri)
        texts = (snapshot.get_act_text(act_iri, language) for language in snapshot.get_languages(act_iri))
        return next((text for text in texts if text and self.path in text), None)

    def find_unchanged_text(self, snapshot: Snapshot) -> ActText | None:
        """Return the act's text in `snapshot`, or None if the provision is missing or its fingerprint has changed."""
        act_iri = snapshot.act_index.iri_factory.rebase_iri(self.iri)
        text = snapshot.get_act_text(act_iri, self.fingerprint.partition(":")[0])
        if not (text and self.path):
            return text
        is_unchanged = self.path in text and text.compute_fingerprint(self.path) == self.fingerprint
        return text if is_unchanged else None


class Decision(Struct, frozen=True, forbid_unknown_fields=True):
    """A reviewer's verdict and note on a directive provision and a national provision."""

    verdict: Verdict = field(name="verdict")
    note: str = field(name="note")
    time: str = field(name="time")
    directive: ReviewedProvision = field(name="directive")
    national: ReviewedProvision = field(name="national")

    @property
    def match_key(self) -> tuple[str, str, str, str]:
        return self.directive.iri, self.national.iri, self.directive.path, self.national.path

    def is_outdated(self, snapshot: Snapshot) -> bool:
        """Return whether either provision has changed since the match was accepted or rejected."""
        provisions = (self.directive, self.national)
        return self.verdict != "undecided" and not all(
            provision.find_unchanged_text(snapshot) for provision in provisions
        )


class AssessmentEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """A person's assessment of a directive provision in a country. `national` are its matches at that time."""

    assessment: AssessmentValue = field(name="assessment")
    comment: str = field(name="comment")
    time: str = field(name="time")
    country: str = field(name="country")
    directive: ReviewedProvision = field(name="directive")
    national: tuple[ReviewedProvision, ...] = field(name="national")


def read_decisions(snapshot: Snapshot) -> list[Decision]:
    """Return the latest decision for each match, sorted by `match_key`. Omit undecided ones that have no note."""
    latest_by_match = {
        entry.match_key: entry for entry in _iter_current_entries(snapshot) if isinstance(entry, Decision)
    }
    return [d for _, d in sorted(latest_by_match.items()) if d.verdict != "undecided" or d.note]


def read_assessments(snapshot: Snapshot) -> list[AssessmentEntry]:
    """Return the latest assessment for each provision and country. Omit undecided ones that have no comment."""
    latest_entries = {
        (entry.directive.iri, entry.directive.path, entry.country): entry
        for entry in _iter_current_entries(snapshot)
        if isinstance(entry, AssessmentEntry)
    }
    return [entry for entry in latest_entries.values() if entry.assessment != "undecided" or entry.comment]


def _iter_current_entries(snapshot: Snapshot) -> Iterator[Decision | AssessmentEntry]:
    """Yield the log's entries. One about an act that is in the graph only as a consolidated text moves to that text.

    Version 0.1.0 read some consolidated texts as the original act, and stored their decisions under its IRI.
    """

    @cache
    def find_consolidated_act(iri: str) -> ActEntry | None:
        _, iri_factory, entries_by_iri = snapshot.act_index
        if iri_factory.rebase_iri(iri) in entries_by_iri:
            return None
        acts = (act for entries in entries_by_iri.values() for act in entries.values() if act.consolidates_iri == iri)
        # Select the earliest text, so that adding a later one does not move the entry again.
        return min(acts, key=lambda act: act.key, default=None)

    def move_provision(provision: ReviewedProvision) -> ReviewedProvision:
        act = find_consolidated_act(provision.iri)
        return replace(provision, key=act.key, iri=act.iri) if act else provision

    for entry in read_log_entries(snapshot.directory):
        directive = move_provision(entry.directive)
        if isinstance(entry, Decision):
            yield replace(entry, directive=directive, national=move_provision(entry.national))
        else:
            yield replace(entry, directive=directive, national=tuple(map(move_provision, entry.national)))


def read_log_entries(directory: GraphDirectory) -> list[Decision | AssessmentEntry]:
    """Return all the entries of the log, or raise `InputError` for the first invalid line."""
    entries: list[Decision | AssessmentEntry] = []
    for line_number, line in enumerate(_read_log_lines(directory), 1):
        if not line.strip():
            continue
        try:
            fields = msgspec.convert(json.loads(line), dict[str, object])
            is_assessment = "assessment" in fields
            entries.append(
                msgspec.convert(fields, AssessmentEntry) if is_assessment else msgspec.convert(fields, Decision)
            )
        except ValueError as error:
            message = f"{directory.decision_log_path}: line {line_number} is not a valid decision; correct or delete it"
            raise InputError(message) from error
    return entries


def append_decision(directory: GraphDirectory, *decisions: Decision | AssessmentEntry) -> None:
    """Append `decisions` to the log atomically. The caller must hold the directory's publish lock."""
    new_lines = (json.dumps(msgspec.to_builtins(decision), ensure_ascii=False).encode() for decision in decisions)
    lines = [*_read_log_lines(directory), *new_lines]
    with open_atomic_writer(directory.decision_log_path) as file:
        file.writelines(line + b"\n" for line in lines)


def _read_log_lines(directory: GraphDirectory) -> list[bytes]:
    try:
        return directory.decision_log_path.read_bytes().splitlines()
    except FileNotFoundError:
        return []
