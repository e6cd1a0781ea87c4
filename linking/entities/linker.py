"""Dispatches each mention to the linker for its type and the selected matcher."""

import datetime
from functools import cached_property

from legislation.model import Link, Mention
from linking.entities.greek.organizations import normalize_organization_name
from linking.entities.greek.persons import PersonLinker
from linking.entities.greek.places import PlaceLinker
from linking.entities.label_linker import LabelLinker, UnitLabelLinker, normalize_label
from linking.string_matching.measures import DEFAULT_MEASURES, LEVENSHTEIN, Measure, parse_matcher
from linking.targets.target_set import TargetSet
from linking.targets.vocabularies import PLACE_TYPES, UNTYPED

_MAX_MENTION_LENGTH = 400
# Distinct organizations with long names can differ by one word, and private persons by one letter.
_STRICT_MEASURES = {"organization": (Measure(LEVENSHTEIN, 0.95),), "person": (Measure(LEVENSHTEIN, 1.0),)}


class EntityLinker:
    """Links entity mentions to `targets`. Each index is built on first use, because target files can be large."""

    def __init__(self, targets: TargetSet, matcher: str) -> None:
        self._targets, self._matcher = targets, matcher
        self._place_measure = parse_matcher(matcher)
        self._label_linkers: dict[str, LabelLinker] = {}

    @cached_property
    def place_linker(self) -> PlaceLinker:
        return PlaceLinker(self._targets)

    @cached_property
    def _person_linker(self) -> PersonLinker:
        return PersonLinker(self._targets)

    @cached_property
    def _unit_label_linker(self) -> UnitLabelLinker | None:
        measure = self._place_measure
        return measure and UnitLabelLinker(self._targets, (*PLACE_TYPES, UNTYPED), measure)

    def link_mention(self, text: str, mention: Mention, date: datetime.date | None) -> tuple[Link, ...]:
        """Return the links of `mention` in `text`, as of `date`. Citations and other mention types get none."""
        start, end, kind = mention.start, mention.end, mention.type
        if kind not in ("gpe", "person", "organization", "landmark") or end - start > _MAX_MENTION_LENGTH:
            return ()
        if kind == "gpe" and self._unit_label_linker:
            return self._unit_label_linker.link_span(text, start, end)
        if kind == "gpe":
            return self.place_linker.link_span(text, start, end, date)
        uses_person_rules = kind == "person" and not self._place_measure
        links = self._person_linker.link_span(text, start, end, date) if uses_person_rules else ()
        return links or self._get_label_linker(kind).link_name(text[start:end])

    def _get_label_linker(self, kind: str) -> LabelLinker:
        if kind not in self._label_linkers:
            if measure := parse_matcher(self._matcher, kind):
                linker = LabelLinker(self._targets, (kind, UNTYPED), [measure], normalize_label)
            else:
                kinds = (UNTYPED,) if kind == "person" else (kind, UNTYPED)
                measures = _STRICT_MEASURES.get(kind, DEFAULT_MEASURES[:1])
                linker = LabelLinker(self._targets, kinds, measures, normalize_organization_name)
            self._label_linkers[kind] = linker
        return self._label_linkers[kind]
