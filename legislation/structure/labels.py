"""Parses the printed number of a provision into a `label` for display and a `name` for IRIs."""

import re
from functools import cache
from typing import NamedTuple

from legislation.article_numbers import LATIN_SUFFIX, SUPERSCRIPT_DIGITS, get_article_number_parser
from legislation.language import Language

NUMERAL = (
    r"(?:\d{1,3}[A-Za-z]{0,3}|[IVXLΙΧ]{1,6}(?:er|re|[a-z])?|ΣΤ|[Α-Ω]{1,2}|[A-Z])[΄’'´]?"
    rf"(?:[ -]?(?i:{LATIN_SUFFIX}))?"
)
# A reference to a footnote, after the number of an article.
NOTE_MARK = rf" ?[(⁽]?(?:[{SUPERSCRIPT_DIGITS}]{{1,3}}|\*{{1,3}})[)⁾]?"
# In a pattern: an escape sequence, a character class, a group's opening, or a letter that follows a letter.
_PATTERN_TOKEN = re.compile(r"\\.|\[[^]]*\]|\(\?[^:=!)]*|(?<=[^\W\d_])(?P<letter>[^\W\d_])")
_LEADING_ANNEX_NUMBER = re.compile(r"(?P<label>\d{1,2}|[IVX]{1,5})\.? ")
_PUNCTUATION = ' .:-–—−()[]«»‘“"°'
_NUMERAL_MARKS = "΄’'´"
_DIGITS = re.compile(rf"\d+(?:[ -]?(?i:{LATIN_SUFFIX})|[-.]\d+|[^\W\d]{{1,3}}\b| [^\W\d]\b)*")


class ProvisionNumber(NamedTuple):
    kind: str
    label: str
    name: str


def parse_article_number(printed_number: str, language: Language) -> ProvisionNumber:
    """Parse an article's number, with or without the keyword that precedes it.

    >>> from legislation.language import get_supported_language
    >>> parse_article_number("Art. 21-octies.", get_supported_language("it"))
    ProvisionNumber(kind='article', label='21-octies', name='21OCTIES')
    """
    number_parser = get_article_number_parser(language)
    if "{raised}" not in language.structure["suffix"]:
        printed_number = re.sub(NOTE_MARK, "", printed_number)
    if trailing_keyword := _compile_trailing_keyword(language).search(language.fold_text(printed_number)):
        printed_number = printed_number[: trailing_keyword.start("keyword")]
    keyword = _compile_article_keyword(language).match(language.fold_text(printed_number))
    if keyword and keyword["sole"]:
        return ProvisionNumber("article", "1", "1")
    number_text = printed_number[keyword.end() if keyword else 0 :].strip(_PUNCTUATION)
    folded_number = language.fold_text(number_text)
    if not (number_parser.fullmatch(folded_number) or _compile_compound_number(language).fullmatch(folded_number)):
        if not (digits := _DIGITS.search(number_text)):
            return ProvisionNumber("article", number_text, _normalize_label(number_text, language))
        number_text = digits[0]
    name = number_parser.parse_number(language.fold_text(number_text)).name
    return ProvisionNumber("article", name if name.isdigit() else number_text.rstrip(_NUMERAL_MARKS), name)


def parse_item_number(kind: str, printed_number: str) -> ProvisionNumber:
    """Parse the number of a paragraph, recital, point or note: "(1)", "1 bis.", "α΄", "ΠΑΡΑΓΡΑΦΟΣ 2"."""
    label = printed_number.strip(_PUNCTUATION + _NUMERAL_MARKS)
    if not label.isalnum():
        label = re.sub(r"^(?:[^\W\d]{6,}\.?|[^\W\d]{3,}\.) (?=\d)|[^\w.-]", "", label)
    return ProvisionNumber(kind, label, label.upper())


def parse_division_number(kind: str, printed_number: str, language: Language) -> ProvisionNumber | None:
    """Parse the number of a division, or return None if `printed_number` is a title.

    A keyword in `printed_number`, such as "Chapter", overrides `kind`.
    """
    matches = (pattern.match(printed_number) for pattern in _compile_division_numbers(language))
    if match := next(filter(None, matches), None):
        kind = next(name for name in language.structure["divisions"] if match[name])
    elif not (match := re.fullmatch(rf"(?:\w+\.? )?(?P<label>{NUMERAL})\W*", printed_number)):
        return None
    label = match["label"].rstrip(_NUMERAL_MARKS)
    return ProvisionNumber(kind, label, _normalize_label(label, language))


def parse_annex_number(heading: str, language: Language) -> ProvisionNumber:
    match = _compile_annex_number(language).match(heading) or _LEADING_ANNEX_NUMBER.match(heading)
    label = match["label"].rstrip(_NUMERAL_MARKS) if match else ""
    return ProvisionNumber("annex", label, label)


def build_division_pattern(language: Language) -> str:
    """Return a pattern for the division keywords, with a named group for each kind of division."""
    keywords = language.structure["divisions"].items()
    return "|".join(f"(?P<{kind}>{keyword})" for kind, keyword in keywords) or "(?!)"


def build_division_number_pattern(language: Language) -> str:
    """Return a pattern for the number of a division, in words or as a numeral."""
    return rf"(?:{language.structure.get('division_numbers', '(?!)')})\b|{NUMERAL}"


def build_article_keyword_pattern(language: Language) -> str:
    """Return a pattern for the folded word "Article", which may be letter-spaced: "A R T I C L E"."""
    keyword = language.fold_pattern(language.structure["article"])
    return _PATTERN_TOKEN.sub(lambda token: f"(?: ?{token[0]})" if token["letter"] else token[0], keyword)


def build_compound_number_pattern(language: Language) -> str:
    """Return a pattern for the folded number of an article in a code: 2.1, or L. 111-1 with a prefix letter.

    A dotted number must be followed by the end of the line or by punctuation, unlike the paragraph in "Article 2.1 of".
    """
    prefix = language.fold_pattern(language.structure.get("code_prefix", "(?!)"))
    separator = language.structure.get("number_separator", r"\.")
    latin_suffix = language.fold_pattern(LATIN_SUFFIX)
    # A language's heading forms start a line, so a title may follow the number directly.
    label_end = r"[A-Z]?(?!\w)" if "headings" in language.structure else rf"(?=\.?(?:\n|\Z| [-(]|{NOTE_MARK})|\. )"
    return (
        rf"{prefix}\d{{1,4}}(?:-\d{{1,3}}){{0,3}}(?:[ -]?{latin_suffix})?(?![^\W{SUPERSCRIPT_DIGITS}])"
        rf"|\d{{1,3}}(?:[A-Z](?=:))?(?:{separator}(?:\d\d?|[1-9]\d\d)){{1,3}}{label_end}"
    )


def is_compound_number(name: str) -> bool:
    """Return whether the article `name` is the result of a match of `build_compound_number_pattern`."""
    return bool(re.match(r"\d+(?:\.|[A-Z]?:)\d|[^\W\d]+\d", name))


@cache
def _compile_compound_number(language: Language) -> re.Pattern[str]:
    return re.compile(build_compound_number_pattern(language))


def _normalize_label(label: str, language: Language) -> str:
    return "-".join(re.findall(r"\w+", language.fold_text(label)))[:40]


@cache
def _compile_article_keyword(language: Language) -> re.Pattern[str]:
    sole_article = language.fold_pattern(language.structure.get("sole_article", "(?!)"))
    return re.compile(rf"\W*(?:(?P<sole>{sole_article})|{build_article_keyword_pattern(language)})")


@cache
def _compile_trailing_keyword(language: Language) -> re.Pattern[str]:
    """Return the pattern for a keyword after the number, as in "5. cikk" and "5 §"."""
    return re.compile(
        rf"\d\S{{0,4}}?(?: \w\w?)?(?P<keyword> ?{language.fold_pattern(language.structure['article'])})\W*\Z"
    )


@cache
def _compile_division_numbers(language: Language) -> list[re.Pattern[str]]:
    keywords, number = build_division_pattern(language), build_division_number_pattern(language)
    return [
        re.compile(rf"\W*(?i:{keywords}) (?P<label>{number})(?!\w)"),
        re.compile(rf"\W*(?P<label>{number})\.? (?i:{keywords})(?!\w)"),
    ]


@cache
def _compile_annex_number(language: Language) -> re.Pattern[str]:
    return re.compile(rf"\W*(?i:{language.structure['annex']})[ -](?:\w{{1,2}}\. ?)?(?P<label>{NUMERAL})(?!\w)")
