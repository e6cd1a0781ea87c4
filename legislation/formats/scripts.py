"""Plain-text notation for superscripts and subscripts, which keeps them distinct from their base."""

import re
from typing import Literal

type ScriptPosition = Literal["superscript", "subscript"]

SUPERSCRIPT_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"
TO_BASELINE_DIGITS = str.maketrans(SUPERSCRIPT_DIGITS + SUBSCRIPT_DIGITS, "0123456789" * 2)

_BASELINE_CHARACTERS = "0123456789+-−–=()"
_TRANSLATIONS = {
    "superscript": str.maketrans(_BASELINE_CHARACTERS, SUPERSCRIPT_DIGITS + "⁺⁻⁻⁻⁼⁽⁾"),
    "subscript": str.maketrans(_BASELINE_CHARACTERS, SUBSCRIPT_DIGITS + "₊₋₋₋₌₍₎"),
}
_PREFIXES = {"superscript": "^", "subscript": "_"}
_NUMERIC = re.compile(r"[-+−–=()0-9]+")
# The suffix of an ordinal or an abbreviation, as in "1er" and "no". One other letter is a variable.
_RAISED_SUFFIX = re.compile(r"[^\W\d_]{2,}[)°]?|[aeosηοαOE][)°]?")
_ASTERISK_NOTE_MARK = re.compile(r"\(?\*+\d*\)?")
_PARENTHESIZED_NOTE_MARK = re.compile(
    rf"\( ?[{SUPERSCRIPT_DIGITS}]+ ?\)|⁽[{SUPERSCRIPT_DIGITS}]+⁾(?<!\S⁽.⁾)(?<!\S⁽..⁾)"
)


def format_script(text: str, position: ScriptPosition) -> str:
    """Return the notation for `text` at `position` in a formula.

    >>> format_script("-3", "superscript"), format_script("n + 1", "superscript"), format_script("den", "subscript")
    ('⁻³', '^(n + 1)', '_den')
    """
    text = " ".join(text.split())
    if not text or _NUMERIC.fullmatch(text):
        return text.translate(_TRANSLATIONS[position])
    return _PREFIXES[position] + (text if text.isalnum() else f"({text})")


def format_inline_script(text: str, position: ScriptPosition) -> str:
    """Return the notation for `text` at `position` in a sentence. Endings and punctuation stay on the baseline."""
    content = text.strip().rstrip(".,;: ")
    is_suffix = position == "superscript" and _RAISED_SUFFIX.fullmatch(content)
    has_value = any(map(str.isalnum, content)) or content in ("+", "-", "−")
    if is_suffix or not has_value or _ASTERISK_NOTE_MARK.fullmatch(content):
        return text
    return text.replace(content, format_script(content, position), 1)


def lower_note_marks(text: str) -> str:
    """Write the footnote marks "(¹)" and "⁽¹⁾" as "(1)". The parentheses already separate them from a number."""
    return _PARENTHESIZED_NOTE_MARK.sub(lambda mark: f"({mark[0][1:-1].translate(TO_BASELINE_DIGITS)})", text)
