"""Finds article headings in the languages that have several forms of them: "§ 5", "5 §", "Artikel 5", "5. cikk"."""

import re
from functools import cache

from legislation.article_numbers import get_article_number_parser
from legislation.language import Language
from legislation.structure import HEADING_MARK
from legislation.structure.labels import build_compound_number_pattern
from legislation.text.letters import LOWER_CASE
from legislation.text.quotations import QuotationIndex

# Cross-references that look like headings can precede Article 1.
_MAX_FIRST_INDEX = 5
# A heading in this context is a cross-reference at the start of a wrapped line.
_CONTINUATION = re.compile(rf" ?(?:[,;)]|[{LOWER_CASE}]{{2}})")


def match_headings(text: str, language: Language, quotes: QuotationIndex) -> list[re.Match[str]]:
    """Return the matches, in the folded `text`, of the form in `structure.headings` that numbers the act's articles.

    That is the form with the first unquoted heading, preferring one that starts at 1. Later forms number what the
    articles contain, such as the sections of a law that Article 1 enacts. The group `heading` excludes leading marks.
    """
    folded_text = language.fold_text(text)
    ranked_matches = []
    for pattern in _compile_heading_forms(language):
        matches = list(pattern.finditer(folded_text))
        headings = [m for m in matches if m.start("heading") not in quotes and not _CONTINUATION.match(text, m.end())]
        if headings:
            starts_late = all(_parse_value(heading, language) > 1 for heading in headings[:_MAX_FIRST_INDEX])
            ranked_matches.append(((starts_late, headings[0].start()), matches))
    return min(ranked_matches, key=lambda entry: entry[0])[1] if ranked_matches else []


def _parse_value(match: re.Match[str], language: Language) -> int:
    return get_article_number_parser(language).parse_number(match["label"] or "1").value


@cache
def _compile_heading_forms(language: Language) -> list[re.Pattern[str]]:
    number = f"(?P<label>{build_compound_number_pattern(language)}|{get_article_number_parser(language).pattern})"
    forms = [language.fold_pattern(form).replace("{NUMBER}", number) for form in language.structure["headings"]]
    if sole_article := language.structure.get("sole_article"):
        forms[0] += f"|{language.fold_pattern(sole_article)}"
    prefix = rf"^(?:{HEADING_MARK})?(?:[\"'«»] ?)?"
    return [re.compile(rf"{prefix}(?P<heading>(?:{form})(?:\.(?!\d))?)", re.MULTILINE) for form in forms]
