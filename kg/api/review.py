"""`review` and `reviews`: record a decision on a match, and list the decisions."""

import datetime
import logging
import re
from collections.abc import Collection, Mapping
from copy import replace
from typing import NamedTuple

from kg.core.types import DEFAULT_GRAPH_DIRECTORY, PathArgument
from kg.correlation.act_pairs import OUTDATED_STATUS, ActPair
from kg.correlation.conflicts import check_conflicts
from kg.correlation.gold_writer import write_gold
from kg.storage.act_lookup import find_act_entries
from kg.storage.decision_log import VERDICTS, Decision, ReviewedProvision, Verdict, append_decision, read_decisions
from kg.storage.snapshot import Snapshot, open_snapshot
from kg.storage.version_publisher import open_decision_transaction
from legislation.errors import InputError, UsageError
from ontology.identifiers import compute_digest

logger = logging.getLogger(__name__)

MAX_NOTE_LENGTH = 10_000
_INVALID_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


class Review(NamedTuple):
    """A reviewer's decision on a match.

    Attributes:
        directive: The key of the directive.
        directive_provision: The label of the directive's provision.
        national_act: The key of the national act.
        national_provision: The label of the national provision, or None for a note on the directive's provision.
        verdict: "accepted", "rejected" or "undecided".
        status: The verdict, or "needs another look" if either provision has changed since the decision. A
            rejection then stays in force, but an acceptance does not.
        note: The reviewer's note, which may be empty.
        time: The time of the decision, in ISO 8601 and UTC.
    """

    directive: str
    directive_provision: str
    national_act: str
    national_provision: str | None
    verdict: Verdict
    status: str
    note: str
    time: str


def review(
    directive: str,
    act: str,
    directive_provision: str,
    national_provision: str | None = None,
    *,
    verdict: str | None = None,
    note: str | None = None,
    seen: str | None = None,
    expected: Mapping[str, str] | None = None,
    graph: PathArgument = DEFAULT_GRAPH_DIRECTORY,
) -> Review:
    """Accept, reject or annotate a match. Accepting a match that nomokg did not find adds it.

    Args:
        directive: The key or IRI of the directive.
        act: The key or IRI of the national act.
        directive_provision: The label, path or IRI of the directive's provision.
        national_provision: The label, path or IRI of the national provision. A note does not require one.
        verdict: "accepted", "rejected", or "undecided" to withdraw a verdict. None keeps the current verdict.
        note: A text of at most 10,000 characters that replaces the current note. None keeps the current note.
        seen: The fingerprint of the texts that the reviewer saw, from `compute_pair_fingerprint`.
        expected: The "verdict" and the "note" that the reviewer saw. Any other saved value is not replaced.
        graph: The graph directory.

    Returns:
        The saved decision.

    Raises:
        UsageError: `verdict` and `note` are both None, or either is invalid.
        ConflictError: A saved value differs from `expected`.
        InputError: An act or a provision is not in the graph, or the texts no longer match `seen`.
    """
    new_verdict = parse_verdict(verdict, note, national_provision)
    note = note and sanitize_note(note, "note")
    with open_snapshot(graph) as snapshot:
        pair = resolve_act_pair(snapshot, directive, act)
        check_fingerprints(seen, [compute_pair_fingerprint(snapshot, pair)])
        with open_decision_transaction(snapshot.directory):
            decision = _get_current_decision(snapshot, pair, directive_provision, national_provision or "")
            check_conflicts(expected, verdict=(decision.verdict, new_verdict), note=(decision.note, note))
            decision = update_decision(decision, pair, new_verdict, note)
            saved_review = _to_review(snapshot, decision)
            append_decision(snapshot.directory, decision)
        logger.info("Saved the verdict %s for %s", decision.verdict, decision.match_key)
        return saved_review


def reviews(*, gold: PathArgument | None = None, graph: PathArgument = DEFAULT_GRAPH_DIRECTORY) -> list[Review]:
    """List the review decisions of a graph.

    Args:
        gold: A new or empty directory for `train_transposition`. It gets the accepted matches of the provisions
            whose matches are all decided.
        graph: The graph directory.

    Returns:
        The latest decision on each match, grouped by directive and act.

    Raises:
        InputError: There is no graph or its decision log is corrupt; or `gold` is set, and it is not empty or there
            is no such match.
    """
    with open_snapshot(graph) as snapshot:
        decisions = read_decisions(snapshot)
        if gold is not None:
            write_gold(snapshot, decisions, gold)
        return [_to_review(snapshot, decision) for decision in decisions]


def resolve_act_pair(snapshot: Snapshot, directive: str, act: str) -> ActPair:
    """Return the pair that two keys or IRIs identify, without its correlations."""
    manifest, iri_factory, _ = snapshot.act_index
    source, national = (find_act_entries(name, manifest)[0] for name in (directive, act))
    pair = ActPair.from_snapshot(snapshot, iri_factory.rebase_iri(source.iri), iri_factory.rebase_iri(national.iri))
    is_directive = source.is_directive or source.is_local
    if not (pair and is_directive) or national.is_directive or source.iri == national.iri:
        raise InputError(f"{directive} and {act}: expected a directive and then a national act")
    return pair


def compute_pair_fingerprint(snapshot: Snapshot, pair: ActPair) -> str:
    """Return a digest that changes when a build changes either text of `pair`."""
    entries = snapshot.act_index.entries_by_iri
    return compute_digest(*(entries[text.iri][text.act.language].record_name for text in (pair.directive, pair.act)))


def check_fingerprints(seen: str | None, fingerprints: Collection[str]) -> None:
    """Raise `InputError` if `seen`, a space-separated list of fingerprints, lacks one of the current ones."""
    if seen and not set(seen.split()).issuperset(fingerprints):
        raise InputError("a build has changed these acts since they were shown; review them again")


def parse_verdict(verdict: str | None, note: str | None, national: str | None) -> Verdict | None:
    if verdict is None:
        if note is None:
            raise UsageError("specify a verdict, a note or both")
        return None
    parsed = next((name for name in VERDICTS if name == verdict.strip().lower()), None)
    if not parsed:
        raise UsageError(f"unknown verdict {verdict!r}; use {', '.join(VERDICTS)}")
    if not (national or "").strip() and parsed != "undecided":
        raise UsageError("name the national provision to accept or reject")
    return parsed


def sanitize_note(note: str, parameter_name: str) -> str:
    note = _INVALID_CHARACTERS.sub(" ", note.replace("\r\n", "\n")).strip()
    if len(note) > MAX_NOTE_LENGTH:
        raise UsageError(f"{parameter_name} must have at most {MAX_NOTE_LENGTH:,} characters, got {len(note):,}")
    return note


def _get_current_decision(snapshot: Snapshot, pair: ActPair, source: str, national: str) -> Decision:
    """Return the decision on two provisions, even if a build has since removed them, or else an empty decision."""
    acts = pair.directive.act.iri, pair.act.act.iri
    decisions = {item.match_key[2:]: item for item in read_decisions(snapshot) if item.match_key[:2] == acts}
    try:
        paths = pair.directive.resolve_path(source), national and pair.act.resolve_path(national)
    except InputError:
        for paths, decision in decisions.items():
            if (source, national) in (paths, (decision.directive.label, decision.national.label)):
                return decision
        raise
    return decisions.get(paths) or create_decision(pair, *paths)


def update_decision(decision: Decision, pair: ActPair, verdict: Verdict | None, note: str | None) -> Decision:
    """Return `decision` with the current time, and with each of `verdict` and `note` that is not None."""
    if verdict in ("accepted", "rejected"):
        # A new verdict applies to the current texts, and requires that both provisions still exist.
        paths = pair.directive.resolve_path(decision.directive.path), pair.act.resolve_path(decision.national.path)
        decision = replace(create_decision(pair, *paths), note=decision.note)
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    return replace(
        decision, verdict=verdict or decision.verdict, note=decision.note if note is None else note, time=now
    )


def create_decision(pair: ActPair, directive_path: str, national_path: str) -> Decision:
    directive = ReviewedProvision.from_act_text(pair.directive, directive_path)
    return Decision("undecided", "", "", directive, ReviewedProvision.from_act_text(pair.act, national_path))


def _to_review(snapshot: Snapshot, decision: Decision) -> Review:
    source, national = decision.directive, decision.national
    status = OUTDATED_STATUS if decision.is_outdated(snapshot) else decision.verdict
    provisions = source.key, source.label, national.key, national.label or None
    return Review(*provisions, decision.verdict, status, decision.note, decision.time)
