"""Finds the candidates for article headings in plain text, and weights each by its layout."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from legislation.article_numbers import get_article_number_parser
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.structure import HEADING_MARK
from legislation.structure.heading_forms import match_headings
from legislation.structure.labels import NOTE_MARK, build_article_keyword_pattern, build_compound_number_pattern
from legislation.structure.numbering import GAP_FILLER_WEIGHT, Marker
from legislation.structure.quoted_headings import demote_quoted_headings
from legislation.text.letters import LOWER_CASE, UPPER_CASE
from legislation.text.quotations import QuotationIndex

_MARKED_WEIGHT, OWN_LINE_WEIGHT, _LINE_START_WEIGHT = 3.0, 2.0, 1.5
INLINE_WEIGHT, AMBIGUOUS_WEIGHT = 1.0, 0.3
# A heading after an unfinished sentence loses against an otherwise equal heading with the same number.
_UNFINISHED_SENTENCE_PENALTY = 0.1
_PREFIX_WINDOW_LENGTH = 8
_FORMULA_WINDOW_LENGTH = 60

_SENTENCE_CONTINUATION = re.compile(
    rf" ?(?:[,;)|]|(?!(?<=[.§] )\(1\))\(\w{{1,3}}\)(?! ?(?![Ά-Ω])[{UPPER_CASE}]|\n)|\.\d|[{LOWER_CASE}]{{2}}|[aà] )"
)
_BEFORE_INLINE = re.compile(r"(?:[.:»”)]|[A-ZΑ-Ω΄’']{2}|\d{3}) $")
# A heading at the top of a column can be joined to the hyphenated word that ends the previous column.
_BEFORE_FILLER = re.compile(r"(?: |[^\W\d]{2}[?−-]?)\Z")
_BEFORE_MISQUOTED = re.compile(r":\s[^\w\s#]\Z")


def find_heading_candidates(
    text: str, language: Language, jurisdiction: Jurisdiction, quotes: QuotationIndex
) -> Iterator[Marker]:
    """Yield a marker for each span of `text` that may be an article heading, in order."""
    return demote_quoted_headings(_find_markers(text, language, jurisdiction, quotes), quotes, text, language)


def _find_markers(
    text: str, language: Language, jurisdiction: Jurisdiction, quotes: QuotationIndex
) -> Iterator[Marker]:
    """Yield the headings, and with the weight 0 the cross-references."""
    matches: Iterable[re.Match[str]]
    if "headings" in language.structure and not jurisdiction.article_pattern:
        matches = match_headings(text, language, quotes)
    else:
        search_text = text if jurisdiction.article_pattern else language.fold_text(text)
        matches = _compile_article_pattern(language, jurisdiction).finditer(search_text)
    prefix_pattern = _compile_heading_prefix(language, jurisdiction)
    for match in matches:
        start, end = keyword_start, _ = match.span("heading" if "heading" in match.re.groupindex else 0)
        prefix = prefix_pattern.search(text, max(0, start - _PREFIX_WINDOW_LENGTH), start)
        start = prefix.start() if prefix else start
        printed_number = text[match.start("label") : match.end("label")] or "1"
        number = get_article_number_parser(language).parse_number(language.fold_text(printed_number))
        if prefix and prefix["quote"]:
            # A consolidated text encloses a replaced article in quotation marks.
            weight = GAP_FILLER_WEIGHT
        elif number.value == 1 and _follows_enacting_formula(text, start, language):
            weight = GAP_FILLER_WEIGHT
        elif (weight := _compute_layout_weight(text, start, end, keyword_start)) > 0:
            weight = _adjust_for_preceding_text(weight, text, start, end, number.value, language)
        label = number.name if number.name.isdigit() else printed_number.rstrip("΄’'")
        yield Marker(start, end, label, number.name, number.value, weight)


@cache
def _compile_article_pattern(language: Language, jurisdiction: Jurisdiction) -> re.Pattern[str]:
    if jurisdiction.article_pattern:
        return re.compile(rf"^(?:{HEADING_MARK})?{jurisdiction.article_pattern}", re.MULTILINE)
    number = f"{build_compound_number_pattern(language)}|{get_article_number_parser(language).pattern}"
    pattern = rf"{build_article_keyword_pattern(language)}\s?(?P<label>{number})"
    if sole_article := language.structure.get("sole_article"):
        pattern = f"(?:{pattern}|{language.fold_pattern(sole_article)})"
    return re.compile(rf"{pattern}(?:{NOTE_MARK})?(?:\.(?!\d)|[,|](?=\n))?(?:{NOTE_MARK})?")


@cache
def _compile_heading_prefix(language: Language, jurisdiction: Jurisdiction) -> re.Pattern[str]:
    """Return the pattern for the marks that directly precede a heading's keyword and belong to the heading."""
    amendment_mark = jurisdiction.consolidation.get("heading_prefix", "(?!)")
    accent = language.structure.get("detached_accent", "(?!)")
    return re.compile(rf"(?:{HEADING_MARK}(?P<quote>« ?)?)?(?:{amendment_mark}|{accent})?\Z")


def _compute_layout_weight(text: str, start: int, end: int, keyword_start: int) -> float:
    """Return how strongly the layout indicates a heading at `text[start:end]`, or 0 for a cross-reference."""
    starts_line = start == 0 or text[start - 1] == "\n"
    ends_line = text[end : end + 1] in "\n"
    if starts_line and text.startswith(HEADING_MARK, start):
        return _MARKED_WEIGHT
    if text[keyword_start].islower():
        return AMBIGUOUS_WEIGHT if starts_line and ends_line else 0
    preceding_text = text[max(0, start - 4) : start]
    if continuation := _SENTENCE_CONTINUATION.match(text, end):
        # The first line of an article can be lost, but a cross-reference is not printed in capitals.
        is_heading = text[start:end].isupper() and continuation[0][-1].isalpha() and preceding_text.endswith(". ")
        return GAP_FILLER_WEIGHT if is_heading else 0
    if starts_line:
        return OWN_LINE_WEIGHT if ends_line else _LINE_START_WEIGHT
    if _BEFORE_INLINE.search(preceding_text) or preceding_text.endswith("."):
        return INLINE_WEIGHT
    follows_long_word = re.search(r"\w{5} $", text[max(0, start - 6) : start])
    return AMBIGUOUS_WEIGHT if follows_long_word else GAP_FILLER_WEIGHT if _BEFORE_FILLER.search(preceding_text) else 0


def _follows_enacting_formula(text: str, start: int, language: Language) -> bool:
    """Return whether only a misprinted opening quotation mark separates the enacting formula from `start`."""
    if not _BEFORE_MISQUOTED.search(text, max(0, start - _PREFIX_WINDOW_LENGTH), start):
        return False
    formula = language.structure.get("enacting", "(?!)")
    return bool(re.search(rf"(?:{formula})\W+\Z", text[max(0, start - _FORMULA_WINDOW_LENGTH) : start]))


def _adjust_for_preceding_text(weight: float, text: str, start: int, end: int, value: int, language: Language) -> float:
    preceding_text = text[max(0, start - 20) : start]
    # "as follows: Article 7" belongs to another act.
    if value > 1 and preceding_text[-2:-1] == ":":
        return GAP_FILLER_WEIGHT
    if not (preceding_text.endswith("\n") and preceding_text[-2:-1].islower() and text[end - 1] == "."):
        return weight
    # A sentence can wrap before its last words: "the period set in", "Article 3.".
    is_reference = language.fold_text(preceding_text.split()[-1]) in language.folded_stop_words
    return GAP_FILLER_WEIGHT if is_reference else weight - _UNFINISHED_SENTENCE_PENALTY
