"""Finds the acts of a graph that amend an act, and loads their operations.

A graph stores no consolidated text. The operations of a pair of acts are cached by the names of their records, so a new
amending act invalidates nothing, and is parsed only for the acts that it changes.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from kg.storage.graph_directory import GraphDirectory
from kg.storage.records import ActRecord
from kg.storage.snapshot import Snapshot
from legislation.amendments.history import AmendingAct
from legislation.model import Act
from legislation.text.messages import format_truncated_list
from linking.citations.amendment_targets import find_operations_on

_AMENDING_ACTS_QUERY = """SELECT DISTINCT ?source WHERE {
  { ?operation nk:changes ?act ; nk:made_by ?source }
  UNION { ?source eli:amends ?act } UNION { ?source eli:repeals ?act }
  UNION { ?article nk:in_act ?act . ?source eli:repeals ?article }
}"""


class GraphAmendments(NamedTuple):
    """The amending acts that can be applied, and a warning for each kind of act that cannot."""

    acts: list[AmendingAct]
    warnings: list[str]


def get_original_iri(snapshot: Snapshot, act: Act) -> str:
    """Return the IRI that amendments refer to, which for a consolidated text is that of the original act."""
    return snapshot.act_index.iri_factory.rebase_iri(act.consolidates_iri or act.iri)


def find_amending_iris(snapshot: Snapshot, base: Act) -> list[str]:
    """Return the acts that amend or repeal any part of `base`, whether or not their text is in the graph."""
    iri = get_original_iri(snapshot, base)
    source_iris = {source for (source,) in snapshot.select_rows(_AMENDING_ACTS_QUERY, act=iri)} - {iri}
    # A consolidated text of an amending act repeats its instructions.
    return sorted(source for source in source_iris if snapshot.get_value(source, "eli:consolidates") not in source_iris)


def load_amendments(snapshot: Snapshot, base: Act) -> GraphAmendments:
    """Return the operations on `base` of every act in the graph. `base` must be in the graph."""
    entries_by_iri = snapshot.act_index.entries_by_iri
    base_entry = entries_by_iri[snapshot.act_index.iri_factory.rebase_iri(base.iri)][base.language]
    acts, missing_keys, unparsed_keys, earlier_keys = [], [], [], []
    for iri in find_amending_iris(snapshot, base):
        if not (entry := entries_by_iri.get(iri, {}).get(base.language)):
            missing_keys.append(snapshot.get_value(iri, "eli:id_local"))
        elif (amending := _load_amending_act(snapshot.directory, base_entry.record_name, entry.record_name)).operations:
            # A publisher's consolidated text probably contains an earlier act whose date of effect is unknown.
            is_earlier = base.version and amending.act.date and amending.act.date <= base.version
            operations = [operation for operation in amending.operations if operation.effect.date or not is_earlier]
            earlier_keys += [entry.key] if len(operations) < len(amending.operations) else []
            acts += [AmendingAct(amending.act, operations)] if operations else []
        else:
            unparsed_keys.append(entry.key)
    reasons = (
        (missing_keys, f"the graph lacks their text in the language {base.language!r}"),
        (unparsed_keys, "no instruction was found in their text"),
        (earlier_keys, f"they precede the version {base.key} and have no known date of effect"),
    )
    warnings = [
        f"amendments by {format_truncated_list(keys, 20)} were not applied, because {reason}"
        for keys, reason in reasons
        if keys
    ]
    return GraphAmendments(acts, warnings)


@lru_cache(maxsize=256)
def _load_amending_act(directory: GraphDirectory, base_record_name: str, record_name: str) -> AmendingAct:
    base, act = (ActRecord.from_json(directory.read_object(name)).act for name in (base_record_name, record_name))
    # The cache keeps the metadata of the amending act, and not its text.
    return AmendingAct(replace(act, provisions=()), find_operations_on(base, act))
