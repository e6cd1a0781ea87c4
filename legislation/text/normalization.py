"""Text normalization for comparison. Folding maps each character to exactly one, so it preserves offsets."""

import re
import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

LATIN_HOMOGLYPHS = "ABEZHIKMNOPTYX"
GREEK_HOMOGLYPHS = "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ"

_CHARACTER_VARIANTS = {
    "-": "‐‑‒–—―−",
    "'": "‘’΄´ʹʹʼ′`᾽᾿",
    '"': "“”„",
    " ": "\t\u00a0\u2002\u2003\u2007\u2009\u202f",
    "°": "º˚",
    "Δ": "∆",
    "Μ": "µ",
}
_FOLDED_CODE_POINT_LIMIT = 0x2FFF
_PATTERN_TOKEN = re.compile(r"(\\.|\(\?P<\w+>|\(\?-?[a-z]+[:)])|[^\\(]+")
_WORD = re.compile(r"[^\W_]+")


@cache
def _build_folding_table(is_greek: bool) -> NDArray[np.uint32]:
    """Build the lookup table from each UTF-16 code unit to its folded form."""
    table = np.arange(0x10000, dtype=np.uint32)
    for code_point in range(_FOLDED_CODE_POINT_LIMIT):
        uppercase = unicodedata.normalize("NFD", chr(code_point))[0].upper()
        if len(uppercase) == 1 and uppercase.isalpha():
            table[code_point] = ord(uppercase)
    for canonical, variants in _CHARACTER_VARIANTS.items():
        table[[ord(variant) for variant in variants]] = ord(canonical)
    if is_greek:
        for latin, greek in zip(LATIN_HOMOGLYPHS, GREEK_HOMOGLYPHS, strict=True):
            table[table == ord(latin)] = ord(greek)
        table[ord("v")] = ord("Ν")
    return table


def fold_text(text: str, language: str = "") -> str:
    """Upper-case `text` and remove its accents. If `language` is "el", also map Latin homoglyphs to Greek.

    >>> fold_text("Δήμος Nάξoυ", "el") == "ΔΗΜΟΣ ΝΑΞΟΥ"
    True
    """
    # A NumPy table lookup over UTF-16 code units is ten times as fast as str.translate.
    code_units = np.frombuffer(text.encode("utf-16-le", "surrogatepass"), dtype="<u2")
    folded = _build_folding_table(language == "el").take(code_units).astype("<u2")
    return folded.tobytes().decode("utf-16-le", "surrogatepass")


def to_search_key(text: str) -> str:
    """Return a key for `text` that ignores case, accents, punctuation and spacing."""
    return " ".join(split_folded_words(unicodedata.normalize("NFC", text)))


def fold_pattern(pattern: str, language: str) -> str:
    """Fold the literal characters of the regular expression `pattern`, so that it matches folded text."""
    return _PATTERN_TOKEN.sub(lambda match: match[1] or fold_text(match[0], language), pattern)


def split_folded_words(text: str, language: str = "") -> list[str]:
    """Fold `text` and split it into words, discarding punctuation."""
    return _WORD.findall(fold_text(text, language))
