"""The annotation stage: builds the part for one act, and the part for the targets' regions and birthplaces."""

from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from kg.core.code_fingerprints import get_annotation_fingerprint
from kg.executors.protocol import SharedFiles
from kg.pipeline.annotator import Annotator
from kg.rdf.acts import add_act
from kg.rdf.citations import add_declarations
from kg.rdf.iri_factory import IriFactory
from kg.rdf.operations import add_commencement, add_operations
from kg.rdf.references import add_references
from kg.rdf.targets import add_regions_and_birthplaces, add_subjects
from kg.rdf.triples import TripleBuffer
from kg.storage.manifest import ActEntry
from kg.storage.parts import SerializedPart, serialize_part
from kg.storage.records import ActRecord
from legislation.model import MentionType
from linking.citations.amendment_targets import extract_operations
from linking.citations.catalog import ActLookupKey, CatalogEntry
from linking.targets.target_set import TargetSet
from ner.tagger import Tagger
from ontology.identifiers import compute_digest

# The acts of the graph that one act cites by title or date.
type CitedActs = dict[ActLookupKey, CatalogEntry]

_MENTION_TYPES = get_args(MentionType)
# Holds at most one annotator, because loading the targets and models is slow and they are large.
_annotator_cache: dict[AnnotationSettings, Annotator] = {}


@dataclass(frozen=True)
class AnnotationSettings:
    """The inputs of the annotation stage other than the act and the code."""

    base_iri: str
    matcher: str
    # The object names of the target files.
    target_names: tuple[str, ...]
    # (language code, object name) for each user model.
    model_names: tuple[tuple[str, str], ...]
    private_persons: bool

    def compute_act_part_name(self, act: ActEntry, cited_acts: CitedActs) -> str:
        model_name = dict(self.model_names).get(act.language, "")
        settings = (get_annotation_fingerprint(), self.base_iri, self.matcher, model_name, *self.target_names)
        settings += ("private persons",) if self.private_persons else ()
        citations = (f"{tuple(lookup_key)} {entry.key} {entry.iri}" for lookup_key, entry in cited_acts.items())
        digest = compute_digest(act.record_name, *act.transposes, *act.heading_warnings, *settings, *citations)
        return f"act-{digest}.nt"

    def compute_places_part_name(self) -> str:
        return f"places-{compute_digest(get_annotation_fingerprint(), *self.target_names)}.nt"


def build_act_part(
    settings: AnnotationSettings, entry: ActEntry, cited_acts: CitedActs, content: bytes, shared_files: SharedFiles
) -> SerializedPart:
    """Annotate the act whose compressed record is `content`, and return its triples."""
    record = ActRecord.from_compressed(content)
    act, iri_factory, triples = record.act, IriFactory(settings.base_iri), TripleBuffer()
    add_act(triples, iri_factory, act, record.source_name, record.checksum)
    add_declarations(triples, iri_factory, act, entry.transposes, entry.heading_warnings)

    annotator = _load_annotator(settings, shared_files)
    operations = extract_operations(act, cited_acts.get)
    # A user model may predict types that the ontology does not define.
    annotated_passages = [
        (passage, [mention for mention in mentions if mention.type in _MENTION_TYPES])
        for passage, mentions in annotator.annotate_act(act, cited_acts.get, operations)
    ]
    reference_count = add_references(
        triples, iri_factory, act, annotator.targets, annotated_passages, private_persons=settings.private_persons
    )
    add_subjects(triples, iri_factory, act, annotator.targets, annotated_passages)
    add_commencement(triples, iri_factory, act)
    add_operations(triples, iri_factory, act, operations)
    return serialize_part(settings.compute_act_part_name(entry, cited_acts), triples, reference_count)


def build_places_part(settings: AnnotationSettings, shared_files: SharedFiles) -> SerializedPart:
    triples = TripleBuffer()
    add_regions_and_birthplaces(triples, _load_annotator(settings, shared_files).targets)
    return serialize_part(settings.compute_places_part_name(), triples, 0)


def _load_annotator(settings: AnnotationSettings, shared_files: SharedFiles) -> Annotator:
    if not (annotator := _annotator_cache.get(settings)):
        targets = TargetSet(((Path(name), shared_files[name]) for name in settings.target_names), is_stored=True)
        taggers = {language: Tagger(shared_files[name], name) for language, name in settings.model_names}
        _annotator_cache.clear()
        annotator = _annotator_cache[settings] = Annotator(targets, settings.matcher, taggers)
    return annotator
