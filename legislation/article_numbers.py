"""Parser for article numbers as written in headings and citations: 4a, 29Α, 1er, 21-octies, "πρώτο"."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from legislation.language import Language

# Latin suffixes that number the provisions inserted by amendments: bis, ter, undecies, sexies-decies, vicies.
_LATIN_UNIT_SUFFIXES = "quater|quinquies|sexies|septies|octies|no[nv]ies"
LATIN_SUFFIX = (
    rf"(?:(?:(?:un|duo|ter|quin|sex|{_LATIN_UNIT_SUFFIXES})-?)?(?:de|(?:de)?vi|tri)cies|bis|ter|{_LATIN_UNIT_SUFFIXES})"
)
SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_ROMAN_DIGIT_VALUES = {"I": 1, "V": 5, "X": 10}
_PLAIN_DIGITS = str.maketrans(SUPERSCRIPT_DIGITS, "0123456789")
# The number of an inserted article, as in 5¹, 5.¹ and 5^1.
_RAISED_NUMBER = re.compile(rf"\.?(?:\^|(?<![{SUPERSCRIPT_DIGITS}])(?=[{SUPERSCRIPT_DIGITS}]))")


class ArticleNumber(NamedTuple):
    """A parsed article number. `name` is the spelling used in IRIs; `value` is the number without its suffix."""

    name: str
    value: int
    is_spelled_out: bool = False


class ArticleNumberParser:
    """Parses the article numbers of one language from folded text."""

    def __init__(self, language: Language) -> None:
        grammar = language.structure
        self._ordinal_values = {language.fold_text(word): value for word, value in language.ordinals.items()}
        self._ordinal_word = re.compile("|".join(sorted(self._ordinal_values, key=len, reverse=True)) or "(?!)")
        self._ordinal_indicator = re.compile(language.fold_pattern(grammar.get("number_ending", "(?!)")))
        ordinal = rf"(?:{self._ordinal_word.pattern}){language.fold_pattern(grammar.get('ordinal_ending', ''))}"
        self._ordinals_are_digits = "ordinals_are_digits" in grammar
        self._has_significant_zero = "significant_zero" in grammar
        self._code_prefix = re.compile(rf"{language.fold_pattern(grammar.get('code_prefix', '(?!)'))}(?=\d)")
        letter_pattern = rf"|[IVX]{{1,6}}(?:{self._ordinal_indicator.pattern})?|[A-H]" if "lettered" in grammar else ""
        suffix = language.fold_pattern(grammar["suffix"].replace("{latin}", LATIN_SUFFIX))
        suffix = suffix.replace("{RAISED}", rf"(?:[{SUPERSCRIPT_DIGITS}]{{1,2}}|\^\d\d?)")
        self.pattern = (
            rf"(?:\d{{1,4}}(?:{self._ordinal_indicator.pattern}|{suffix})?"
            rf"|{ordinal}(?: {ordinal}){{0,2}}{letter_pattern})(?![^\W{SUPERSCRIPT_DIGITS}])"
        )
        has_ordinal_words = max(self._ordinal_values.values(), default=0) > 1
        self.ordinal_pattern = rf"{ordinal}(?: {ordinal}){{0,2}}" if has_ordinal_words else "(?!)"
        self.fullmatch = re.compile(self.pattern).fullmatch

    def parse_number(self, folded_text: str) -> ArticleNumber:
        """Parse `folded_text`, which must start with a digit or a code's prefix letter, or match `pattern`."""
        if prefix := self._code_prefix.match(folded_text):
            number = self.parse_number(folded_text[prefix.end() :])
            return ArticleNumber(re.sub(r"\W", "", prefix[0]) + number.name, number.value)
        if digits := re.match(r"\d+", folded_text):
            suffix = folded_text[digits.end() :]
            suffix = "" if self._ordinal_indicator.fullmatch(suffix) else _normalize_suffix(suffix)
            if self._has_significant_zero and re.fullmatch(r"0[1-9]", digits[0]):
                # Article 01 is inserted before Article 1.
                return ArticleNumber(digits[0] + suffix, 0)
            return ArticleNumber(f"{int(digits[0])}{suffix}", int(digits[0]))
        ordinal_words = self._ordinal_word.findall(folded_text)
        if not ordinal_words:
            letters = self._ordinal_indicator.sub("", folded_text)
            return ArticleNumber(letters, _parse_letter_numeral(letters), is_spelled_out=True)
        value = sum(self._ordinal_values[word] for word in ordinal_words)
        # "Article premier" is Article 1, but a Greek law can contain both Article "πρώτο" and Article "1".
        if self._ordinals_are_digits or max(self._ordinal_values.values()) == 1:
            return ArticleNumber(str(value), value)
        return ArticleNumber("-".join(ordinal_words), value, is_spelled_out=True)


def _normalize_suffix(suffix: str) -> str:
    """Return the spelling of an article number's `suffix` in IRIs.

    >>> [_normalize_suffix(suffix) for suffix in (" BIS", "/A", ".°-A", ".¹²", "^1", ".2")]
    ['BIS', 'A', 'A', '-12', '-1', '.2']
    """
    suffix = _RAISED_NUMBER.sub("-", suffix).translate(_PLAIN_DIGITS)
    return re.sub(r"[ '/°]|[-.](?!\d)", "", suffix)


def _parse_letter_numeral(letters: str) -> int:
    """Return the value of a Roman numeral, or the 1-based index of a letter in the alphabet."""
    values = [_ROMAN_DIGIT_VALUES.get(letter, ord(letter) - ord("A") + 1) for letter in letters]
    return sum(-value if value < next_value else value for value, next_value in pairwise([*values, 0]))


get_article_number_parser = cache(ArticleNumberParser)
