"""Parses citations by short title, as in Ireland: "Finance Act 1997 (No. 22 of 1997)"."""

import re
from collections.abc import Iterator

from legislation.citations.model import Citation
from legislation.text.normalization import to_search_key
from ontology.identifiers import ActId

_MAX_TITLE_LENGTH = 250
_TITLE_SUFFIX = re.compile(
    r"\b(?P<word>Act|ACT|Regulations|REGULATIONS|Order|Rules) ?,? (?P<year>(?:1[6-9]|20)\d\d)"
    r"(?![\d/]| (?:to|and) \d{4})"
    r"(?: ?[,\]]? ?\( ?(?:(?P<si>S\. ?I\. ?)(?:No\.? ?)?|No\.? ?|(?=\d{1,3}/\d{4}))"
    r"(?P<number>\d{1,4})(?:(?: of | ?/ ?)(?P<numbered>\d{4}))?(?: ?\))?)?"
)
_NUMBER_WITHOUT_TITLE = re.compile(r"\((?:No\.? ?(\d{1,3}) of (\d{4}))\)")
_ACT_IN_TITLE = re.compile(r"\bAct,? \d{4} \((?!No\b)[A-Z]")
_TOKEN = re.compile(r"\((?:[^()]|\([^()]*\))*\)|[^\s(]+")
_CONNECTIVES = frozenset(["of", "and", "for", "on", "in", "to", "&", "na", "an"])
# Capitalised words that precede a title and are not part of it.
_WORD_BEFORE_TITLE = re.compile(
    r"(?:The|This|An?|In|For|Under|Where|Notwithstanding|Subject|See|Amendments?|Application|Repeals?|Acts?"
    r"|Parts?|Chapters?|Schedules?|Sections?|Tables?|Articles?|Regulations?|[IVX]+|\d\w*)[,.]?"
)


def find_short_title_citations(text: str, jurisdiction: str) -> Iterator[Citation]:
    """Yield the citations by short title. `text` must not be folded, because capitals show where a title starts."""
    for match in _TITLE_SUFFIX.finditer(text):
        start = _find_title_start(text, match.start())
        kind = "act" if match["word"].lower() == "act" else "si"
        name = to_search_key(text[start : match.end("year")])
        if match["number"]:
            numbered_kind = "si" if match["si"] else kind
            act = ActId(jurisdiction, numbered_kind, int(match["numbered"] or match["year"]), int(match["number"]))
            yield Citation(start, match.end(), "number", (act,), numbered_kind, name)
        elif start < match.start():
            yield Citation(start, match.end(), "title", (), kind, name)
    for match in _NUMBER_WITHOUT_TITLE.finditer(text):
        act = ActId(jurisdiction, "act", int(match[2]), int(match[1]))
        yield Citation(*match.span(), "number", (act,), "act")


def _find_title_start(text: str, end: int) -> int:
    min_start = max(0, end - _MAX_TITLE_LENGTH)
    tokens = list(_TOKEN.finditer(text, max(min_start, text.rfind("\n", min_start, end) + 1), end))
    words, start = [token[0] for token in tokens], end
    for index in reversed(range(len(words))):
        if _is_inner_word(words, index):
            continue
        unquoted = words[index].lstrip('“‘"')
        ends_clause = unquoted.endswith(tuple(";:”’—")) or (unquoted.endswith(".") and len(unquoted) > 4)
        if not unquoted[:1].isupper() or _WORD_BEFORE_TITLE.fullmatch(unquoted) or ends_clause:
            break
        start = tokens[index].end() - len(unquoted)
        if unquoted != words[index]:
            break
    return start


def _is_inner_word(words: list[str], index: int) -> bool:
    """Return whether `words[index]`, which cannot start a title, can occur at this position inside one."""
    word, previous_words = words[index], words[max(0, index - 2) : index]
    # "Houses of the Oireachtas Act", but not "Part 2 of the Finance Act".
    if word == "the":
        if previous_words[-1:] == ["Against"]:
            return True
        is_plural_of = previous_words[1:] == ["of"] and previous_words[0].endswith("s")
        return is_plural_of and not _WORD_BEFORE_TITLE.fullmatch(previous_words[0])
    # "Communications Regulation Act"
    if word == "Regulation" and index and words[index - 1].istitle():
        return not _WORD_BEFORE_TITLE.fullmatch(words[index - 1])
    # "Health Act 1947 (Restrictions) Regulations 2020"
    if _ACT_IN_TITLE.search(" ".join([*previous_words[-1:], *words[index : index + 3]])) and word[0] != "(":
        return word.startswith("Act") or word.isdigit()
    is_bracketed = word[0] == "(" and len(word) > 5 and not word[1].islower()
    return word in _CONNECTIVES or is_bracketed
