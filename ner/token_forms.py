"""Normalized forms and shapes of tokens, as defined by Angelidis, Chalkidis and Koubarakis (2018).

The functions take a sequence of tokens, because one pass over the joined tokens is several times faster.
"""

import re
import unicodedata
from collections.abc import Sequence

from legislation.text.normalization import LATIN_HOMOGLYPHS, fold_text

ENGLISH_WORD = "ENGLISH_WORD"

_DIGIT = re.compile(r"\d")
# "NOMOY" in Latin capitals is a mistyped Greek word, so at least one letter must have no Greek homoglyph.
_ENGLISH = re.compile(rf"(?=.*[^{LATIN_HOMOGLYPHS}ov.'’/])[A-Za-z][A-Za-z.'’/]+")
_LONG_RUN = re.compile(r"(.)(?<=\1{5})\1*")
_NUMBER = re.compile(r"[\d.,]*\d[\d.,]*")
_REMOVE_SEPARATORS = str.maketrans("", "", ".-−/")


class _ShapeTable(dict[int, str]):
    """A lazily populated `str.translate` table from a code point to its shape character."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        self[code] = "C" if char.isupper() else "c" if char.islower() else "d" if char.isdigit() else char
        return self[code]


_SHAPE_TABLE = _ShapeTable(zip(map(ord, "΄’´−–"), "'''--", strict=True))


def normalize_tokens(tokens: Sequence[str], language: str) -> list[str]:
    """Convert to upper case, remove accents and replace digits with `D`. In Greek, English words share one form.

    >>> normalize_tokens(["Νόμος", "1η", "Bank"], "el")
    ['ΝΟΜΟΣ', 'DΗ', 'ENGLISH_WORD']
    """
    words = _DIGIT.sub("D", fold_text(_join_tokens(tokens), language)).split("\n")[:-1]
    if language != "el":
        return words
    english_matches = map(_ENGLISH.fullmatch, tokens)
    return [ENGLISH_WORD if is_english else word for word, is_english in zip(words, english_matches, strict=True)]


def compute_shapes(tokens: Sequence[str]) -> list[str]:
    """Return the fine-grained shape of each token, with runs of one character truncated to four.

    >>> compute_shapes(["Π.δ./τος", "Αναπλ.", "123456"])
    ['C.c./ccc', 'Ccccc.', 'dddd']
    """
    return _LONG_RUN.sub("", _join_tokens(tokens).translate(_SHAPE_TABLE)).split("\n")[:-1]


def classify_shape(token: str) -> str:
    """Return one of the seven coarse shape classes. Model files store these class names."""
    letters = unicodedata.normalize("NFC", token).translate(_REMOVE_SEPARATORS)
    if letters.isalpha():
        if letters.isupper():
            return "upper"
        if letters.islower():
            return "lower"
        if letters[0].isupper() and letters[1:].islower():
            return "title"
    if _NUMBER.fullmatch(token):
        return "number"
    if token == "\n":
        return "line break"
    return "other" if any(map(str.isalnum, token)) else "mark"


def _join_tokens(tokens: Sequence[str]) -> str:
    return unicodedata.normalize("NFC", "\n".join([*tokens, ""]))
