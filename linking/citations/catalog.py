"""An index of the acts in a graph, used to resolve citations that give only a title or a date."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from legislation.citations.model import Citation
from legislation.citations.named_acts import normalize_protocol_number
from legislation.citations.national_acts import format_title_key
from legislation.jurisdiction import Jurisdiction, get_jurisdiction
from legislation.language import Language, get_official_language
from legislation.model import Act
from legislation.reader.identity import find_main_header
from legislation.text.normalization import fold_text, split_folded_words, to_search_key
from ontology.identifiers import ActId

_MAX_TITLE_STEM_COUNT = 12
_MIN_TITLE_OVERLAP = 0.7
_TITLE_WINDOW_LENGTH = 200


class CatalogEntry(NamedTuple):
    """An act, with the `names` that citations use and the `title_stems` that distinguish acts with the same name."""

    key: str
    iri: str
    jurisdiction: str | None
    names: tuple[str, ...]
    title_stems: str = ""


class ActLookupKey(NamedTuple):
    """The name that a citation uses for an act, and the stems of the first words of the title that it quotes."""

    name: str
    title_stems: str = ""


def derive_lookup_names(act: Act) -> tuple[list[str], str]:
    """Return the `names` and `title_stems` of the `CatalogEntry` for `act`."""
    key, country_code = act.consolidates or act.key, (act.jurisdiction or "").lower()
    if "forms" in (jurisdiction := get_jurisdiction(act.jurisdiction)).citation_styles:
        return _derive_national_names(act, key, jurisdiction)
    if jurisdiction.has_shared_keys:
        title = re.sub(r"^Version consolidée[^:]*:", "", act.title)
        return [key], _extract_title_stems(re.split(r"\b\d{4}\b(?! ?:)", title, maxsplit=1)[-1])
    if act.jurisdiction == "EU" and act.type == "dec":
        return _list_printed_keys(act), ""
    if "title" in jurisdiction.citation_styles:
        return [to_search_key(re.sub(r"^(?:S\. ?I\. No\.? ?[\d/]+(?: of \d+)?\W*)?(?:The )?", "", act.title))], ""
    if jurisdiction.dated_citation_patterns and act.date and act.type == "decision" and act.number:
        protocol = normalize_protocol_number(fold_text(act.number, jurisdiction.languages[0]))
        # A decision that is signed in December is often published in January.
        years = [act.date.year, *[act.date.year - 1] * (act.date.month == 1)]
        return [f"{country_code}/decision/{year}/{protocol}" for year in years], ""
    is_cited_by_date = jurisdiction.dated_citation_patterns and not act.is_identified and act.type
    return ([f"{country_code}/{act.type}/{act.date}"] if is_cited_by_date else []), ""


def _derive_national_names(act: Act, key: str, jurisdiction: Jurisdiction) -> tuple[list[str], str]:
    """Return the `key` of `act` with its short titles, or with the type and date that start its title."""
    if not jurisdiction.has_shared_keys:
        matches = filter(None, (re.search(pattern, act.title) for pattern in jurisdiction.short_title_patterns))
        return [key, *(format_title_key(jurisdiction, title) for m in matches for title in m.groups() if title)], ""
    header = find_main_header(act.title, get_official_language(act.language), jurisdiction)
    if not (header and header.type and header.year):
        return [key], ""
    dated_key = ActId(jurisdiction.code or "", header.type, header.year, day=header.day).key
    # The subject follows the year, and in Belgium the word for the type.
    subject = re.split(r"\b\d{4}\b(?:\. ?[-–—] \w+(?: royal| besluit)?)?", act.title, maxsplit=1)[-1]
    return [dated_key], _extract_title_stems(subject)


def _list_printed_keys(act: Act) -> list[str]:
    """Return the key under which the EU decision `act` is cited, if that is not its CELEX number."""
    header = find_main_header(act.title, get_official_language(act.language), get_jurisdiction("EU"))
    return [f"eu/dec/{header.name}"] if header and header.name and not act.consolidates else []


def create_lookup_keys(citation: Citation, text: str, language: Language) -> list[ActLookupKey | None]:
    """Return a lookup key for each act in `citation`, or None for an act that its key already identifies."""
    if citation.form in ("title", "date"):
        return [ActLookupKey(citation.name)]
    suffix = text[citation.end : citation.end + _TITLE_WINDOW_LENGTH]
    has_title = re.match(rf" {language.folded_citations.get('title_opener', '(?!)')}", language.fold_text(suffix))
    # Without its subject, a Belgian or Polish citation could match another act of the same date.
    styles = get_jurisdiction(citation.acts[0].jurisdiction).citation_styles if citation.acts else []
    if {"date", "forms"} <= {*styles}:
        has_title = re.match(r" [^\d(]", suffix)
    title_stems = _extract_title_stems(suffix) if has_title and len(citation.acts) == 1 else ""
    return [ActLookupKey(act.key, title_stems) if _needs_lookup(act) else None for act in citation.acts]


def _needs_lookup(act: ActId) -> bool:
    """Return whether `act`, as it is cited, does not determine its IRI."""
    if act.number and "forms" in (jurisdiction := get_jurisdiction(act.jurisdiction)).citation_styles:
        return not jurisdiction.build_act_iri(act)
    return bool(act.day or (act.name and act.year))


class ActCatalog:
    """Catalog entries, indexed by name."""

    def __init__(self, entries: Iterable[CatalogEntry]) -> None:
        self._entries_by_name: dict[str, dict[str, CatalogEntry]] = defaultdict(dict)
        for entry in entries:
            for name in entry.names:
                self._entries_by_name[name][entry.iri] = entry

    def find_act(self, lookup_key: ActLookupKey) -> CatalogEntry | None:
        """Return the entry that best matches `lookup_key`, or None if there is no match or a tie."""
        scored_entries = [
            (_compute_title_overlap(lookup_key.title_stems, entry.title_stems), entry)
            for entry in self._entries_by_name.get(lookup_key.name, {}).values()
        ]
        ranked = sorted((item for item in scored_entries if item[0] >= _MIN_TITLE_OVERLAP), reverse=True)
        is_unique = len(ranked) == 1 or (ranked and ranked[0][0] > ranked[1][0])
        return ranked[0][1] if is_unique else None


def _extract_title_stems(text: str) -> str:
    """Return the stems of the significant words in `text`, separated by spaces.

    Introductory words are omitted, because a citation can use "relative à" where the title has "concernant".
    """
    words = split_folded_words(text)
    stems = (word[:6] for word in words if (len(word) > 3 or word.isdigit()) and word != "MODIFIEE")
    return " ".join([stem for stem in stems if stem not in ("CONCER", "RELATI", "PORTAN")][:_MAX_TITLE_STEM_COUNT])


def _compute_title_overlap(cited_stems: str, title_stems: str) -> float:
    """Return the fraction of the leading `title_stems` that occur among the leading `cited_stems`.

    Only the common length is compared: the cited words continue past a short title and can truncate a long one.
    """
    cited, title = cited_stems.split(), title_stems.split()
    length = min(len(cited), len(title))
    return sum(stem in cited[: length + 2] for stem in title[:length]) / length if length else 1.0
