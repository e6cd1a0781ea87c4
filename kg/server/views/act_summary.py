"""The summary of an act that lists and headings show, and the lookup of an act by name."""

from dataclasses import dataclass
from difflib import get_close_matches

from starlette.exceptions import HTTPException

from kg.api.query_parameters import resolve_resources
from kg.server.views.display_names import format_act_name
from kg.server.views.page_request import PageRequest
from kg.server.views.resource_lookup import get_act_iri
from kg.storage.snapshot import Snapshot
from legislation.errors import InputError
from ontology.identifiers import LOCAL_KEY_PREFIX

_MAX_NAME_LENGTH = 48


@dataclass(frozen=True)
class ActSummary:
    """`has_ambiguous_key` is true if another act has the same key, so that this act's URL needs its IRI."""

    iri: str
    key: str
    name: str
    title: str
    language: str
    date: str
    has_text: bool
    is_directive: bool
    has_ambiguous_key: bool

    def build_url(self, request: PageRequest, view: str = "act", fragment: str = "", **params: object) -> str:
        return request.build_url(f"/{view}/{self.key}", fragment, iri=self.has_ambiguous_key and self.iri, **params)


class ActLookupError(HTTPException):
    """A name matches no act, or several. `candidates` are the acts to suggest."""

    def __init__(self, status_code: int, detail: str, candidates: list[ActSummary]) -> None:
        super().__init__(status_code, detail)
        self.candidates = candidates


def summarize_act(snapshot: Snapshot, iri: str, language: str = "") -> ActSummary:
    key = snapshot.get_value(iri, "eli:id_local")
    titles = {getattr(label, "language", ""): label.value for label in snapshot.get_objects(iri, "rdfs:label")}
    language = language if language in titles else min(titles, default="")
    title, entries = titles.get(language, ""), snapshot.act_index.entries_by_iri.get(iri, {})
    short_title = title if len(title) <= _MAX_NAME_LENGTH else title[:_MAX_NAME_LENGTH].rsplit(" ", 1)[0] + "…"
    return ActSummary(
        iri,
        key,
        short_title if key.startswith(LOCAL_KEY_PREFIX) and title else format_act_name(key),
        title,
        language,
        snapshot.get_value(iri, "eli:date_document"),
        has_text=bool(entries),
        is_directive=any(entry.is_directive for entry in entries.values()),
        has_ambiguous_key=len(snapshot.find_subjects_by_literal("eli:id_local", key)) > 1,
    )


def get_country_name(snapshot: Snapshot, act_iri: str) -> str:
    territory_iri = snapshot.get_value(act_iri, "eli:jurisdiction")
    return territory_iri and snapshot.get_value(territory_iri, "rdfs:label")


def find_acts_by_name(snapshot: Snapshot, name: str) -> list[str]:
    """Return the IRIs of the acts whose key, IRI, title or citation is `name`."""
    if key_matches := snapshot.find_subjects_by_literal("eli:id_local", name):
        return key_matches
    try:
        act_iris = [get_act_iri(snapshot, node.value) for node in resolve_resources(snapshot.store, "act", name)]
    except InputError:
        return []
    return [iri for iri in dict.fromkeys(act_iris) if snapshot.get_value(iri, "eli:id_local")]


def resolve_act(request: PageRequest, snapshot: Snapshot, name: str) -> ActSummary:
    iris = find_acts_by_name(snapshot, name)
    iris = [iri for iri in iris if iri == request.get_param("iri")] or iris
    acts = [summarize_act(snapshot, iri, request.get_param("language")) for iri in iris]
    if len(acts) == 1:
        return acts[0]
    if acts:
        raise ActLookupError(300, f"{name} matches {len(acts)} acts.", acts)
    entries_by_iri = snapshot.act_index.entries_by_iri
    iri_by_key = {entry.key.lower(): iri for iri, entries in entries_by_iri.items() for entry in entries.values()}
    similar_keys = get_close_matches(name.lower()[:60], iri_by_key, n=5, cutoff=0.75)
    message = f"The graph has no act {name[:200]!r}. Examples of keys are gr/law/2014/4261 and 32013L0036."
    raise ActLookupError(404, message, [summarize_act(snapshot, iri_by_key[key]) for key in similar_keys])
