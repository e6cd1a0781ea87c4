"""Converts the lines of a provision to its heading and its reflowed text."""

import re
from functools import cache

from legislation.language import Language
from legislation.structure import HEADING_MARK

MAX_HEADING_LENGTH = 300

_ITEM_MARKER = (
    r"(?:\(?(?:\d{1,3}|[^\W\d]{1,2}|[ivx]{3,5}|[α-ω]{3,4})[΄’]?\)"
    r"|\d{1,3}[.°]|(?:[α-ω]{1,2})\.(?! ?\d)|[-–—•|])"
)
_ITEM_MARKER_PATTERN = re.compile(_ITEM_MARKER)
_ITEM_START = re.compile(rf"[«“‘„]?(?:{_ITEM_MARKER}(?: |$)|\d{{1,2}}°(?!C)|\(?[a-zα-ω]{{1,2}}\)(?=[^\W\d]))")
# The full stop in "του ν." or "οι δήμοι α." does not end a sentence.
_TRAILING_ABBREVIATION = re.compile(r" (?:[α-ωΝ]|στ|υπ|παρ|αρ)\.$")
_TERMINATORS = tuple(".:;·!?—»”|")
_LEADING_PUNCTUATION = " .:-–—−"


def reflow_text(text: str) -> str:
    """Join the lines of `text` that were wrapped at the page width, and keep the line breaks between blocks."""
    fragments: list[str] = []
    previous_line = ""
    was_heading = False
    for line in text.split("\n"):
        is_heading = line.startswith(HEADING_MARK)
        if not (line := line.removeprefix(HEADING_MARK).strip()):
            continue
        if fragments:
            is_wrapped = not (is_heading or was_heading) and _is_continuation(previous_line, line)
            fragments.append(" " if is_wrapped else "\n")
        fragments.append(line)
        previous_line, was_heading = line, is_heading
    return "".join(fragments)


def to_single_line(text: str) -> str:
    """Return `text` without line breaks and leading punctuation."""
    return reflow_text(text).replace("\n", " ").lstrip(_LEADING_PUNCTUATION)


def _is_continuation(previous_line: str, line: str) -> bool:
    if _ITEM_MARKER_PATTERN.fullmatch(previous_line):
        return True
    if _ITEM_START.match(line) or line[0] in "“‘„":
        return False
    if not previous_line.endswith(_TERMINATORS) or _TRAILING_ABBREVIATION.search(previous_line[-6:]):
        return True
    return previous_line[-1] in ".»”" and (line[0].islower() or line[0].isdigit() or line[0] == "(")


def split_heading(text: str, language: Language, *, has_paragraphs: bool) -> tuple[str, str]:
    """Split `text`, which lies between an article's number and its first paragraph, into (heading, body)."""
    text = text.lstrip(_LEADING_PUNCTUATION + "\n").rstrip()
    if has_paragraphs and _is_heading(single_line := to_single_line(text), allow_full_stop=True):
        return single_line, ""
    first_line, _, rest = text.partition("\n")
    if run_in := _compile_run_in_heading(language).match(text):
        heading = to_single_line(run_in[1])
        if _is_heading(heading) and heading.split()[0] not in _get_non_heading_openers(language):
            return heading, text[run_in.end(1) :]
    is_short = len(first_line) < 60 and len(first_line.split()) < 6
    if rest and _is_heading(first_line, allow_full_stop=is_short) and not _starts_sentence(first_line, rest, language):
        return to_single_line(first_line), rest
    return "", text


def _is_heading(text: str, *, allow_full_stop: bool = False) -> bool:
    if not text or len(text) > MAX_HEADING_LENGTH or _ITEM_START.match(text) or text[0] in "«“‘„":
        return False
    if text.endswith("."):
        return allow_full_stop and len(text.split()) < 16
    return not text.endswith(tuple(":;,—"))


def _starts_sentence(first_line: str, rest: str, language: Language) -> bool:
    """Return whether `first_line` starts a sentence that continues in `rest`."""
    words = language.fold_text(first_line).split()
    return (rest[0].islower() and not _ITEM_START.match(rest)) or (
        words[-1] in language.folded_stop_words or first_line.split()[0] in _get_non_heading_openers(language)
    )


@cache
def _get_non_heading_openers(language: Language) -> frozenset[str]:
    return _get_sentence_openers(language).difference(language.structure.get("heading_nouns", "").split())


@cache
def _get_sentence_openers(language: Language) -> frozenset[str]:
    return frozenset(language.structure.get("sentence_openers", "").split())


@cache
def _compile_run_in_heading(language: Language) -> re.Pattern[str]:
    """Return the pattern for a heading followed directly by a sentence: "Έναρξη ισχύος Η ισχύς του νόμου"."""
    openers = "|".join(sorted(_get_sentence_openers(language))) or "(?!)"
    return re.compile(rf"([^:]{{3,{MAX_HEADING_LENGTH}}}?)(?<![.,«])\s(?:{openers})\s(?![Α-Ω]{{2}} )")
