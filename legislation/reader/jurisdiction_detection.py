"""Determines which jurisdiction enacted a text. The language alone never decides it."""

import re

from legislation.jurisdiction import UNKNOWN_JURISDICTION, Jurisdiction, load_jurisdictions
from legislation.language import Language
from legislation.language_jurisdictions import list_jurisdictions
from legislation.reader.identity import HEADER_WINDOW_LENGTH, find_main_header
from legislation.structure.headings import find_heading_candidates
from legislation.text.quotations import QuotationIndex

_MAX_MASTHEAD_LINE_LENGTH = 100
# The keywords are counted in this many characters at each end of a text.
_KEYWORD_WINDOW_LENGTH = 50_000
# An act can name another state, so the state with the most keywords needs this many times as many as the next.
_MIN_KEYWORD_RATIO = 2


def detect_jurisdiction(text: str, language: Language) -> Jurisdiction:
    """Detect the jurisdiction by a masthead, the first header or characteristic keywords, in that order.

    The keywords overrule a state's header if the text has only those of another state. A header whose form several
    states use does not count.
    """
    candidates = list_jurisdictions(language)
    for jurisdiction in candidates:
        if jurisdiction.gazette and re.search(jurisdiction.gazette["masthead"], text[:HEADER_WINDOW_LENGTH]):
            return jurisdiction
    headers = {j: header for j in candidates if (header := find_main_header(text, language, j))}
    distinctive = [
        j
        for j, header in headers.items()
        if not (header.is_shared or (j.has_recitals and _is_inside_act(text, header.start, language, j)))
    ]
    first = min(distinctive, key=lambda j: headers[j].start, default=None)
    sample = text[:_KEYWORD_WINDOW_LENGTH] + text[_KEYWORD_WINDOW_LENGTH:][-_KEYWORD_WINDOW_LENGTH:]
    if first and re.search(first.keyword_pattern, sample):
        return first
    counts = {j: len(re.findall(j.keyword_pattern, sample)) for j in candidates if j.keyword_pattern}
    best_count, second_count = sorted([0, 0, *counts.values()], reverse=True)[:2]
    if best_count >= max(1, _MIN_KEYWORD_RATIO * second_count):
        return max(counts, key=counts.__getitem__)
    return first or UNKNOWN_JURISDICTION


def _is_inside_act(text: str, offset: int, language: Language, jurisdiction: Jurisdiction) -> bool:
    """Return whether the title of an EU act at `offset` is only cited by a national act.

    That is so after an article and, where national preambles have no fixed formula, in or after a sentence.
    """
    preceding_text = text[:offset]
    if any(m.weight > 1 for m in find_heading_candidates(preceding_text, language, jurisdiction, QuotationIndex(""))):
        return True
    if not offset or "headings" not in language.structure:
        return False
    first_word = text[offset : offset + 40].split()[0]
    # Only a title that starts with the institution can start with a word such as "La".
    is_stop_word = language.fold_text(first_word) in language.folded_stop_words
    starts_sentence = is_stop_word and "eu_author" not in language.structure
    return starts_sentence or any(len(line) > _MAX_MASTHEAD_LINE_LENGTH for line in preceding_text.split("\n"))


def find_jurisdiction_by_country(country: str) -> Jurisdiction | None:
    """Return the jurisdiction for a `country` such as `it`, `LUX`, `GB-UKM` or `Spain`, or None if it is empty."""
    code, jurisdictions = country.upper().partition("-")[0], load_jurisdictions()
    if code in jurisdictions:
        return jurisdictions[code]
    matches = (j for j in jurisdictions.values() if code in (j.name.upper(), j.authority_code, *j.country_codes))
    return next(matches, UNKNOWN_JURISDICTION) if code else None
