"""Splits a provision's text into plain segments and linked mentions."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kg.server.views.display_names import UNLINKED_PERSON, get_entity_kind
from kg.server.views.page_request import PageRequest
from kg.storage.snapshot import Snapshot


class TextSegment(NamedTuple):
    """`mention_type` and `url` are empty for plain text."""

    text: str
    mention_type: str = ""
    url: str = ""


def is_hidden_person(request: PageRequest, snapshot: Snapshot, iri: str) -> bool:
    """Return whether `iri` has no page because it is an unlinked person or a mention of one."""
    if request.settings.private_persons:
        return False
    is_person_mention = snapshot.get_value(iri, "nk:mention_type") == "person"
    entities = snapshot.get_values(iri, "nk:relevant_for") if is_person_mention else [iri]
    return not entities or any(get_entity_kind(snapshot, entity) == UNLINKED_PERSON for entity in entities)


def find_reference_targets(snapshot: Snapshot, references: list[str]) -> list[str]:
    """Return the resources that `references` refer to, omitting an act if one of its articles is among them."""
    targets = {iri for reference in references for iri in snapshot.get_values(reference, "nk:relevant_for")}
    if len(targets) > 1:
        targets -= {snapshot.get_value(iri, "nk:in_act") for iri in targets}
    return sorted(targets)


def get_reference_span(snapshot: Snapshot, reference: str) -> tuple[int, int]:
    return int(snapshot.get_value(reference, "nk:begins")), int(snapshot.get_value(reference, "nk:ends"))


def group_references_by_span(snapshot: Snapshot, provision_iri: str, language: str) -> dict[tuple[int, int], list[str]]:
    """A span has several references if its mention has links with different evidence."""
    references = defaultdict(list)
    for reference in snapshot.get_values(provision_iri, "nk:has_reference"):
        if any(getattr(label, "language", "") == language for label in snapshot.get_objects(reference, "rdfs:label")):
            references[get_reference_span(snapshot, reference)].append(reference)
    return references


def split_at_mentions(
    request: PageRequest, snapshot: Snapshot, provision_iri: str, text: str, language: str
) -> Iterator[TextSegment]:
    offset = 0
    for (start, end), references in sorted(group_references_by_span(snapshot, provision_iri, language).items()):
        # Links cannot nest, so a mention that overlaps the previous one is reduced to its remainder.
        if (start := max(start, offset)) >= end:
            continue
        mention_type = snapshot.get_value(references[0], "nk:mention_type")
        targets, url = find_reference_targets(snapshot, references), ""
        if targets and not (mention_type == "person" and is_hidden_person(request, snapshot, references[0])):
            iri = references[0] if len(targets) > 1 else _find_cited_subdivision(snapshot, references) or targets[0]
            url = request.build_resource_url(iri)
        yield TextSegment(text[offset:start])
        yield TextSegment(text[start:end], mention_type, url)
        offset = end
    yield TextSegment(text[offset:])


def _find_cited_subdivision(snapshot: Snapshot, references: list[str]) -> str:
    """Return the only paragraph or point that `references` cite if its text is in the graph, and otherwise ""."""
    iris = {iri for reference in references for iri in snapshot.get_values(reference, "nk:names_part")}
    return min(iris) if len(iris) == 1 and snapshot.get_value(min(iris), "nk:kind") else ""
