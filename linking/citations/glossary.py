"""Resolves the titles and short names that one act uses for other acts."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from legislation.citations.grammar import find_act_citations, fold_to_single_line
from legislation.citations.model import Citation
from legislation.language import Language
from legislation.model import Passage
from linking.citations import short_names
from linking.citations.catalog import ActLookupKey, CatalogEntry, create_lookup_keys
from linking.citations.cited_act import CitedAct
from linking.citations.publisher_links import find_link_destination

type ActFinder = Callable[[ActLookupKey], CatalogEntry | None]


class ActGlossary:
    """The names that an act uses for other acts.

    The constructor scans all `passages`, because a title or short name can be used before it is defined.
    """

    def __init__(
        self, passages: Sequence[Passage], language: Language, find_act: ActFinder, jurisdiction: str | None = None
    ) -> None:
        self._language, self._find_act = language, find_act
        self._acts_by_full_name: dict[str, CitedAct] = {}
        defining_passages = [
            (passage, find_act_citations(passage.text, language, jurisdiction))
            for passage in passages
            if passage.links or short_names.can_contain_definition(passage.text, language)
        ]
        acts_by_name = defaultdict(set)
        for passage, citations in defining_passages:
            for citation in citations:
                for cited_act in self.resolve_acts(citation, passage)[:1]:
                    if cited_act.iri and (citation.name or cited_act.method != "citation"):
                        acts_by_name[citation.name or cited_act.key].add(cited_act.replace_method("title"))
        self._acts_by_full_name = {name: acts.pop() for name, acts in acts_by_name.items() if len(acts) == 1}

        self._acts_by_short_name: dict[str, CitedAct] = {}
        for passage, citations in defining_passages:
            for name, cited_act in self._resolve_definitions(passage, citations):
                # A name with two different definitions stays unresolved until its first definition is reached.
                if self._acts_by_short_name.setdefault(name, cited_act) != cited_act:
                    self._acts_by_short_name[name] = CitedAct()
        self._short_names = list(self._acts_by_short_name)
        self._pattern = short_names.compile_name_pattern(self._short_names, language)

    def find_short_names(self, passage: Passage) -> Iterator[Citation]:
        """Yield a citation for each use of a defined short name in `passage`."""
        for match in self._pattern.finditer(fold_to_single_line(passage.text, self._language)) if self._pattern else ():
            yield Citation(*match.span(), "short", name=self._short_names[int(str(match.lastgroup)[1:])])

    def update_definitions(self, passage: Passage, citations: list[Citation]) -> None:
        """Apply the definitions in `passage`. An Irish Act can redefine "Principal Act" in each Part."""
        if self._acts_by_short_name:
            self._acts_by_short_name |= self._resolve_definitions(passage, citations)

    def resolve_acts(self, citation: Citation, passage: Passage) -> list[CitedAct]:
        """Return the acts that `citation` names, or an empty list if it has to be resolved from its context."""
        if citation.form in ("back", "self", "bare"):
            return []
        destination = find_link_destination(passage, citation.start, citation.end)
        if citation.form in ("short", "link") and destination:
            return [destination.to_cited_act()]
        if citation.form in ("short", "link"):
            return [self._acts_by_short_name[citation.name] if citation.form == "short" else CitedAct()]
        cited_acts = []
        lookup_keys = create_lookup_keys(citation, passage.text, self._language)
        for act, lookup_key in zip(citation.acts or [None], lookup_keys, strict=False):
            cited_act = CitedAct.from_act_id(act) if act else CitedAct(kind=citation.kind)
            # Hyperlinks are often generated automatically, so a printed number or date takes precedence.
            if destination and (act is None or citation.form == "name" or (lookup_key and destination.act == act)):
                cited_act = destination.to_cited_act()
            elif lookup_key and not lookup_key.title_stems and lookup_key.name in self._acts_by_full_name:
                cited_act = self._acts_by_full_name[lookup_key.name]
            elif lookup_key and (entry := self._find_act(lookup_key)):
                jurisdiction = cited_act.jurisdiction or entry.jurisdiction
                cited_act = CitedAct(entry.key, entry.iri, cited_act.kind, jurisdiction, "title")
            cited_acts.append(cited_act)
        return cited_acts or [CitedAct(kind=citation.kind)]

    def _resolve_definitions(self, passage: Passage, citations: list[Citation]) -> Iterator[tuple[str, CitedAct]]:
        for name, index in short_names.find_definitions(passage.text, citations, self._language):
            yield name, self.resolve_acts(citations[index], passage)[0].replace_method("short-name")
