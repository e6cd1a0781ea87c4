"""Selects the languages in which to parse a citation that is too short for language detection."""

import re

from legislation.language import Language, load_languages
from legislation.language_jurisdictions import get_act_type_keywords, list_jurisdictions


def list_candidate_languages(text: str) -> list[Language]:
    """Return the languages in which `text` may cite an act. This is much faster than compiling every parser."""
    return [language for language in load_languages().values() if _may_cite_act(text, language)]


def _may_cite_act(text: str, language: Language) -> bool:
    keywords: list[str] = []
    for jurisdiction in list_jurisdictions(language):
        if {"title", "forms"} & {*jurisdiction.citation_styles} or jurisdiction.dated_citation_patterns:
            return True
        keywords += get_act_type_keywords(jurisdiction, language).values()
        keywords += [entry[language.code] for entry in jurisdiction.named_acts.values() if language.code in entry]
    folded_text = language.fold_text(text)
    return any(re.search(rf"(?<!\w){language.fold_pattern(keyword)}", folded_text) for keyword in keywords)
