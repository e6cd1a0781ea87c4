"""Load the correlations between a directive's provisions and national ones: matches, declarations and decisions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kg.storage.act_lookup import select_directive_language
from kg.storage.act_text import ActText, get_amending_path
from kg.storage.decision_log import Decision, read_decisions
from kg.storage.decision_triples import REVIEW_METHOD
from kg.storage.snapshot import Snapshot
from legislation.jurisdiction import get_jurisdiction
from legislation.model import Act

OUTDATED_STATUS = "needs another look"
# The statuses of a match that is neither rejected nor outdated, in order of decreasing certainty.
ACTIVE_STATUSES = ("accepted", "declared", "suggested")
_UNKNOWN_COUNTRY = "unknown"


@dataclass
class Correlation:
    """A directive provision and a national provision. `national_path` is empty for a note on the former alone.

    For an inserted provision, `amending_status` is the status from a decision on the provision that inserts it.
    """

    directive_path: str
    national_path: str
    score: float | None = None
    method: str = ""
    is_declared: bool = False
    decision: Decision | None = None
    is_outdated: bool = False
    amending_status: str = ""

    @property
    def status(self) -> str:
        """A rejection stays in force when a text changes, but an acceptance does not."""
        if self.decision and self.decision.verdict != "undecided":
            is_suspended = self.is_outdated and self.decision.verdict == "accepted"
            return OUTDATED_STATUS if is_suspended else self.decision.verdict
        if self.method and self.amending_status:
            return self.amending_status
        return "declared" if self.is_declared else "suggested" if self.method else "noted"


@dataclass
class ActPair:
    """A directive and a national act, each in the language in which the build compares them."""

    directive: ActText
    act: ActText
    is_compared: bool
    correlations: dict[tuple[str, str], Correlation] = field(default_factory=dict)

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, directive_iri: str, act_iri: str) -> ActPair | None:
        """Return the pair without correlations, or None if the graph lacks either text."""
        languages = snapshot.get_languages(directive_iri)
        shared_language = next((code for code in snapshot.get_languages(act_iri) if code in languages), "")
        if not (languages and (act := snapshot.get_act_text(act_iri, shared_language))):
            return None
        directive = snapshot.get_act_text(directive_iri, select_directive_language(languages, act.act.language))
        # In graphs from version 0.1.0, a match that a reviewer added also states `nk:compared_with`.
        is_compared = directive_iri in snapshot.get_values(act_iri, "nk:compared_with")
        is_compared &= not snapshot.is_decision_triple(act_iri, "nk:compared_with", directive_iri)
        return cls(directive, act, is_compared) if directive else None

    def get_or_create_correlation(self, directive_path: str, national_path: str) -> Correlation:
        return self.correlations.setdefault((directive_path, national_path), Correlation(directive_path, national_path))


def load_act_pairs(snapshot: Snapshot, directive_iri: str, act_iri: str = "") -> list[ActPair]:
    """Return a pair for each act that declares the directive or was compared with it, or only for `act_iri`."""
    links = _load_links(snapshot, directive_iri)
    rebase_iri = snapshot.act_index.iri_factory.rebase_iri
    decisions = defaultdict(list)
    for decision in read_decisions(snapshot):
        if rebase_iri(decision.directive.iri) == directive_iri:
            decisions[rebase_iri(decision.national.iri)].append(decision)

    pairs = []
    for iri in [act_iri] if act_iri else sorted({*links, *decisions, *find_paired_acts(snapshot, directive_iri)}):
        if not (pair := ActPair.from_snapshot(snapshot, directive_iri, iri)):
            continue
        for provision_iri, national_iri, method, score in links[iri]:
            if (path := pair.directive.find_path(provision_iri)) and (national := pair.act.find_path(national_iri)):
                correlation = pair.get_or_create_correlation(path, national)
                if not method:
                    correlation.is_declared = True
                elif score >= (correlation.score or 0):
                    correlation.method, correlation.score = method, score
        for decision in decisions[iri]:
            correlation = pair.get_or_create_correlation(decision.directive.path, decision.national.path)
            correlation.decision, correlation.is_outdated = decision, decision.is_outdated(snapshot)
        for (path, national), correlation in pair.correlations.items():
            amending = pair.correlations.get((path, get_amending_path(national)))
            if amending and amending.national_path and amending.decision and amending.decision.verdict != "undecided":
                correlation.amending_status = amending.status
        pairs.append(pair)
    return pairs


def group_by_country(pairs: Iterable[ActPair]) -> dict[str, list[ActPair]]:
    """Group `pairs` by the country code of the national act, in order of the countries' names."""
    groups = defaultdict(list)
    for pair in pairs:
        groups[get_country_code(pair.act.act)].append(pair)
    return {code: groups[code] for code in sorted(groups, key=get_country_label)}


def get_country_code(act: Act) -> str:
    return act.jurisdiction or _UNKNOWN_COUNTRY


def get_country_label(code: str) -> str:
    return "Unknown country" if code == _UNKNOWN_COUNTRY else get_jurisdiction(code).name


def find_paired_acts(snapshot: Snapshot, directive_iri: str) -> set[str]:
    """Return the IRIs of the acts that declare that they transpose the directive, or were compared with it."""
    original_iri = snapshot.get_value(directive_iri, "eli:consolidates") or directive_iri
    declaring_acts = snapshot.find_subjects("eli:transposes", original_iri)
    act_iris = (*declaring_acts, *snapshot.find_subjects("nk:compared_with", directive_iri))
    return {iri for iri in act_iris if iri in snapshot.act_index.entries_by_iri}


def _load_links(snapshot: Snapshot, directive_iri: str) -> dict[str, list[tuple[str, str, str, float]]]:
    """Map act IRIs to (directive provision, national provision, method, score). A declaration's method is empty."""
    texts = filter(None, (snapshot.get_act_text(directive_iri, code) for code in snapshot.get_languages(directive_iri)))
    citation_iris = {
        text.get_provision_iri(path): text.get_citation_iri(path)
        for text in texts
        for path in (*text.index_by_path, *text.insertions)
    }
    links = defaultdict(list)
    for provision_iri, citation_iri in citation_iris.items():
        for match in snapshot.find_subjects("nk:directive_provision", provision_iri):
            national_iri = snapshot.get_value(match, "nk:national_provision")
            if (method := snapshot.get_value(match, "nk:method")) != REVIEW_METHOD:
                score = float(snapshot.get_value(match, "nk:score"))
                links[snapshot.get_value(national_iri, "nk:in_act")].append(
                    (provision_iri, national_iri, method, score)
                )
        for national_iri in snapshot.find_subjects("eli:transposes", citation_iri):
            if not snapshot.is_decision_triple(national_iri, "eli:transposes", citation_iri):
                links[snapshot.get_value(national_iri, "nk:in_act")].append((provision_iri, national_iri, "", 0.0))
    return links
