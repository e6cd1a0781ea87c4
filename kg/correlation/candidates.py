"""Load the best candidates of a directive's provision that has no match."""

from collections.abc import Sequence
from typing import NamedTuple

from kg.correlation.act_pairs import ActPair
from kg.storage.act_text import ActText, get_amending_path
from kg.storage.snapshot import Snapshot
from similarity.matching import MAX_CANDIDATE_COUNT


class Candidate(NamedTuple):
    """A national provision whose score is too low for a match."""

    act: ActText
    path: str
    score: float


def load_candidates(snapshot: Snapshot, pairs: Sequence[ActPair], directive_path: str) -> list[Candidate]:
    """Return the best candidates in the acts of `pairs`, without those that a reviewer has decided on."""
    pairs_by_iri, candidates = {pair.act.iri: pair for pair in pairs}, []
    for iri in snapshot.find_subjects("nk:candidate_for", pairs[0].directive.get_provision_iri(directive_path)):
        national_iri = snapshot.get_value(iri, "nk:candidate_provision")
        pair = pairs_by_iri.get(snapshot.get_value(national_iri, "nk:in_act"))
        if pair and (path := pair.act.find_path(national_iri)):
            keys = ((directive_path, path), (directive_path, get_amending_path(path) or path))
            if all(pair.correlations[key].status == "noted" for key in keys if key in pair.correlations):
                candidates.append(Candidate(pair.act, path, float(snapshot.get_value(iri, "nk:score"))))
    candidates.sort(key=lambda item: (-item.score, item.act.iri, item.act.get_index(item.path), item.path))
    return candidates[:MAX_CANDIDATE_COUNT]
