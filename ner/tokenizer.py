"""The tagger's tokenizer. Tokens are words, numbers such as 458/10.2.2011, and single punctuation characters."""

import re
import unicodedata
from functools import cache

# Combining accents and the vowel signs of Indic scripts belong to their word.
_COMBINING = "".join(char for char in map(chr, range(0x300, 0xF00)) if unicodedata.category(char)[0] == "M")
_LETTER = r"[^\W\d_]"
_WORD_PART = rf"\w[\w{_COMBINING}]*+"
# An abbreviation's final period is a separate token, so "ν." and "ν ." give the same tokens.
_ABBREVIATION = rf"{_LETTER}{{1,4}}+(?:\.{_LETTER}{{1,4}}+(?=\.)|\.{_LETTER}\b){{1,12}}+"
_WORD = rf"{_WORD_PART}(?:[/\-−–.,](?:(?<=/)|(?<=\d.)(?=\d)){_WORD_PART})*+[΄’'´]?"
# The punctuation that remains in a text whose commas, brackets and quotation marks were removed.
_RETAINED_PUNCTUATION = r"[-−–.:&§€%•]"


@cache
def compile_token_pattern(punctuated: bool) -> re.Pattern[str]:
    """Return a pattern that matches each token as group 1. Unless `punctuated`, it skips most punctuation.

    >>> compile_token_pattern(False).findall("ο Ο.Τ.Α., (ν. 3852/2010)")
    ['ο', 'Ο.Τ.Α', '.', 'ν', '.', '3852/2010']
    """
    punctuation = r"\S" if punctuated else _RETAINED_PUNCTUATION
    return re.compile(rf"({_ABBREVIATION}|{_WORD}|{punctuation})")
