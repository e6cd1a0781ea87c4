"""Converts review decisions to triples. Notes are excluded, because the graph may be published."""

from collections.abc import Iterable

from kg.rdf.iri_factory import get_canonical_provision_iri
from kg.rdf.matches import add_unit
from kg.rdf.triples import TripleBuffer, format_literal
from kg.storage.act_text import get_amending_path
from kg.storage.decision_log import Decision
from kg.storage.snapshot import Snapshot

# The `nk:method` value of a match that a reviewer added.
REVIEW_METHOD = "review"


def serialize_decisions(snapshot: Snapshot, decisions: Iterable[Decision]) -> str:
    """Return `decisions` as N-Triples. If a provision has changed, only a rejection produces triples."""
    triples, decisions_by_match = TripleBuffer(), dict[str, Decision]()
    # A decision on an amending provision applies to its insertions. Their own decisions come later, and override it.
    for decision in sorted(decisions, key=lambda item: bool(get_amending_path(item.national.path))):
        directive_path, national_path = decision.directive.path, decision.national.path
        directive, act = (
            side.find_current_text(snapshot) if decision.verdict == "rejected" else side.find_unchanged_text(snapshot)
            for side in (decision.directive, decision.national)
        )
        if decision.verdict == "undecided" or not (directive and act and national_path):
            continue
        directive_iri, national_iri = directive.get_provision_iri(directive_path), act.get_provision_iri(national_path)
        manual_match = act.iri_factory.mint_iri(
            "match",
            get_canonical_provision_iri(directive.act, directive[directive_path].address),
            get_canonical_provision_iri(act.act, act[national_path].address),
            REVIEW_METHOD,
        )
        directive_matches = set(snapshot.find_subjects("nk:directive_provision", directive_iri)) - {manual_match}
        matches = directive_matches.intersection(snapshot.find_subjects("nk:national_provision", national_iri))
        for match in directive_matches:
            other_path = act.find_path(snapshot.get_value(match, "nk:national_provision")) or ""
            is_computed = snapshot.get_value(match, "nk:method") != REVIEW_METHOD
            if is_computed and get_amending_path(other_path) == national_path:
                decisions_by_match[match] = decision
        if decision.verdict == "accepted":
            triples.add_link(national_iri, "eli:transposes", directive_iri)
            for text, path in ((directive, directive_path), (act, national_path)):
                if get_amending_path(path):
                    add_unit(triples, text.iri_factory, text.act, text.insertions[path])
            if not matches:
                matches = {manual_match}
                triples.add_type(manual_match, "nk:Match")
                triples.add_link(manual_match, "nk:directive_provision", directive_iri)
                triples.add_link(manual_match, "nk:national_provision", national_iri)
                triples.add_triple(manual_match, "nk:method", format_literal(REVIEW_METHOD))
                triples.add_triple(manual_match, "nk:score", format_literal(1.0))
        decisions_by_match |= dict.fromkeys(matches, decision)
    for match, decision in sorted(decisions_by_match.items()):
        triples.add_triple(match, "nk:verdict", format_literal(decision.verdict))
    return str(triples)
