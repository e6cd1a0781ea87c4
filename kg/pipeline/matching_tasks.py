"""The matching stage: builds the part for one pair of a directive and a national act."""

from kg.executors.protocol import SharedFiles
from kg.rdf.iri_factory import IriFactory
from kg.rdf.matches import add_candidates, add_matches
from kg.rdf.triples import TripleBuffer
from kg.storage.manifest import ActEntry
from kg.storage.parts import SerializedPart, serialize_part
from kg.storage.records import ActRecord
from ontology.identifiers import compute_digest
from similarity.matching import compare_provisions


def compute_pair_part_name(base_iri: str, directive: ActEntry, act: ActEntry, code_fingerprint: str) -> str:
    return f"pair-{compute_digest(directive.record_name, act.record_name, code_fingerprint, base_iri)}.nt"


def build_pair_part(
    base_iri: str, part_name: str, directive_content: bytes, act_content: bytes, _: SharedFiles
) -> SerializedPart:
    """Match the provisions of two acts, given as compressed records, and return the triples."""
    directive, act = (ActRecord.from_compressed(content).act for content in (directive_content, act_content))
    (matches, candidates), triples = compare_provisions(directive, act), TripleBuffer()
    add_matches(triples, IriFactory(base_iri), directive, act, matches)
    add_candidates(triples, IriFactory(base_iri), directive, act, candidates)
    return serialize_part(part_name, triples, len(matches))
