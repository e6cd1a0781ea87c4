"""Repair of the errors that text extraction introduces into gazette text."""

import re
import unicodedata

from legislation.text.normalization import GREEK_HOMOGLYPHS, LATIN_HOMOGLYPHS

_GREEK = "Ά-ώ"
_ANY_GREEK = re.compile(f"[{_GREEK}]")
_GREEK_LOWERCASE = "ΐά-ώ"
# The increment and micro signs are substitutes for Greek letters, except in a unit such as "5 µm".
_SYMBOL = re.compile(r"[∆µ](?![A-Za-z]\b(?![Ά-ώ]))")
_LETTER_BY_SYMBOL = {"∆": "Δ", "µ": "μ"}
_HOMOGLYPH_TO_GREEK = str.maketrans(LATIN_HOMOGLYPHS + "ov", GREEK_HOMOGLYPHS + "ον")
_HOMOGLYPH = f"[{LATIN_HOMOGLYPHS}ov]"
# Matches only in words that already contain a Greek letter, so Latin-script text is unchanged.
_MIXED_SCRIPT_WORD = re.compile(
    rf"{_HOMOGLYPH}(?:(?<=[{_GREEK}].)|(?<![A-Za-z].)(?={_HOMOGLYPH}{{0,12}}[{_GREEK}]{{2}}|{_HOMOGLYPH}{{2,12}}[{_GREEK}]|[{_GREEK_LOWERCASE}]))"
    rf"{_HOMOGLYPH}*+(?![A-Za-z])"
)
_HYPHENATION = re.compile(rf"[-−?\ufffe](?<=[{_GREEK}].)(?:(?<![-−])(?=[{_GREEK}])|[ ]*\n\s*(?=[{_GREEK_LOWERCASE}]))")
_NON_PRINTING = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]"
    # A joiner is significant in emoji and in scripts such as Arabic.
    r"(?<![^\x00-\u058f\u1e00-\u25ff][\u200c\u200d])"
    r"(?:(?<=[\u00ad\ufffe])[ ]*\n?|(?<=\x1b)\[[\d;]*m)?"
)
_LEADING_ACCENT = re.compile(r"[΄´~](?<!\w.)(?<![^\d]\..)(?:([ΑΕΗΙΟΥΩ])(?=[α-ω])|([Ά-Ώ])(?=[α-ω]))")
# ISO 8859-7 and Windows-1253 differ in one letter, the first of "Άρθρο".
_MISDECODED_ALPHA = re.compile(r"[¶’](?<![^\s«(].)(?=[α-ω]{3})")
_ACCENTED_PART = re.compile(r"[α-ωϊϋ]*[άέήίόύώΐΰ](?P<later_vowel>[β-δζθκ-ξπ-τφ-ψ]*[αεηιουω])?")
_ACCENTED_END = re.compile(r"[άέήίόύώΐΰΆ-Ώ][α-ωϊϋ]*$")
_LATIN_1_HIGH = "À-þ¢¶¸¹º¼¾¿"
# Gazette fonts of 2000-2005 yield Windows-1253 bytes decoded as Latin-1. No Latin-script word has three consecutive
# accented letters.
_MOJIBAKE_WORD = re.compile(rf"[{_LATIN_1_HIGH}][{_LATIN_1_HIGH}]{{2,}}")
_MOJIBAKE_WINDOW_LENGTH = 300
_MOJIBAKE_LETTERS = re.compile(rf"(?<![a-np-z{_LATIN_1_HIGH}])[{_LATIN_1_HIGH}\x80-\x9f´¡]++(?![a-np-z])")
_LATIN_1_TO_GREEK = {
    code: letter for code in range(0x80, 0xFF) if (letter := bytes([code]).decode("cp1253", "ignore"))
} | {ord("¶"): "Ά"}
_GREEK_VOWEL = re.compile("[ΑΕΗΙΟΥΩΆ-Ώαεηιουωάέήίόύώ]")
# Starting the pattern with a character class makes the search several times as fast.
_NUMBERED_ACT = r"[.ό](?:(?<=\b[ΝνN]\.)|(?<=[Ππ]\.) ?[Δδ](?:\.|/τος)|(?<=[Νν]ό)μου?) ?"
# A spurious space inside a number of at most four digits: "Ν. 155 8/1985", "ν. 1558/19 85".
SPLIT_NUMBER = re.compile(
    rf"({_NUMBERED_ACT})(\d \d{{1,3}}(?=/\d\d)|\d\d \d\d?(?=/\d\d)|\d{{3}} \d(?=/\d\d)"
    r"|\d{1,4}/(?:[12] [09]\d\d|(?:19|20) \d\d|(?:19|20)\d \d)(?![\w/%]|[.,]\d| [ά-ώ]{4}))"
)


def repair_greek_mojibake(text: str) -> str:
    """Restore the spans of `text` in which Windows-1253 bytes were decoded as Latin-1.

    >>> repair_greek_mojibake("Ç êýñùóç ôùí ÓõìâÜóåùí à côté")
    'Η κύρωση των Συμβάσεων à côté'
    """
    spans: list[list[int]] = []
    for word in _MOJIBAKE_WORD.finditer(text):
        start, end = max(0, word.start() - _MOJIBAKE_WINDOW_LENGTH), word.end() + _MOJIBAKE_WINDOW_LENGTH
        if spans and start <= spans[-1][1]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    fragments, offset = [], 0
    for start, end in spans:
        span_text = text[start:end]
        # Fonts with other code pages would yield Greek letters but not Greek words, so check the vowel ratio.
        letters = "".join(_MOJIBAKE_WORD.findall(span_text)).translate(_LATIN_1_TO_GREEK)
        if len(set(letters)) > 2 and 3 * len(_GREEK_VOWEL.findall(letters)) >= len(letters):
            span_text = _MOJIBAKE_LETTERS.sub(_translate_mojibake, span_text)
        fragments += [text[offset:start], span_text]
        offset = end
    return "".join([*fragments, text[offset:]])


def _translate_mojibake(match: re.Match[str]) -> str:
    return match[0] if match[0] == "à" else match[0].translate(_LATIN_1_TO_GREEK)


def _resolve_hyphen(match: re.Match[str]) -> str:
    """Return "-" if the matched hyphen joins two words, or "" if it splits one word.

    A Greek word has one accent, so the hyphen of "κράτη−μέλη" is kept, even at the end of a line.
    """
    text, start, end = match.string, match.start(), match.end()
    if text[start - 1] == "ς":
        return "-"
    if not (right := _ACCENTED_PART.match(text, end)):
        return ""
    left = text[max(0, start - 25) : start]
    # The last syllable takes a second accent before an enclitic such as "του".
    is_separate_word = right["later_vowel"] or left.endswith("ών")
    return "-" if is_separate_word and _ACCENTED_END.search(left) else ""


def repair_text(text: str) -> str:
    """Compose accents, join words hyphenated at line ends, and restore Greek letters."""
    if text.isascii():
        return _NON_PRINTING.sub("", text)
    text = repair_greek_mojibake(unicodedata.normalize("NFC", text))
    if not _ANY_GREEK.search(text):
        return _NON_PRINTING.sub("", text)
    text = _SYMBOL.sub(lambda match: _LETTER_BY_SYMBOL[match[0]], text)
    text = _NON_PRINTING.sub("", _HYPHENATION.sub(_resolve_hyphen, text))
    text = _MIXED_SCRIPT_WORD.sub(lambda match: match[0].translate(_HOMOGLYPH_TO_GREEK), text)
    text = _LEADING_ACCENT.sub(lambda match: unicodedata.normalize("NFC", match[2] or match[1] + "\u0301"), text)
    text = SPLIT_NUMBER.sub(lambda match: match[1] + match[2].replace(" ", ""), text)
    return _MISDECODED_ALPHA.sub("Ά", text)
