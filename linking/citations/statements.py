"""Extracts the directives that a fixed statement declares as transposed, in any part of an act.

Many states prescribe the wording, and put it in a footnote, an annex or a closing note rather than in an article.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from legislation.citations.keywords import get_keywords
from legislation.citations.model import Citation
from legislation.citations.numbered_acts import find_numbered_citations
from legislation.citations.provision_parser import get_provision_parser
from legislation.language import Language
from legislation.model import Act
from legislation.text.quotations import QuotationIndex

# The maximum distance, in characters, from a statement to its first directive and between listed directives.
_FIRST_CITATION_WINDOW_LENGTH = 300
_LIST_WINDOW_LENGTH = 1200
_MAX_LIST_LENGTH = 30_000
_LEAD_WINDOW_LENGTH = 160
_NEGATION_WINDOW_LENGTH = 8
# A full stop after a short word or number is that of an abbreviation or an ordinal. The next character is captured.
_SENTENCE_END = re.compile(r"\. *\n|(?:(?<=[^\W\d]{6})|(?<=\d{4})|(?<=\))|(?<=/\w\w)|(?<=/\w{3}))\. +(\S)")
_ENUMERATOR = r"(?:[-*]|\(?\w{1,3}[.)°]|- \w{1,3}[.)])"
_ITEM_START = re.compile(rf"(?:(?:[;:]|[,.)]\s*\n)\s*(?:{_ENUMERATOR} ?)?|\n\s*{_ENUMERATOR} ?)\Z")
# The reader can drop the superscript of "1)". Drafting rules reserve the first footnote for the transposed acts.
_FOOTNOTE_MARK = re.compile(r" ?[\[^(]{0,2}(\d\d?)|\)")
_DIGITS_BY_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def find_stated_directives(act: Act, language: Language) -> Iterator[str]:
    """Yield the key of each directive that a statement in `act` declares. Keys can repeat."""
    if "statement" in language.transposition:
        provisions = (provision for provision in act.with_points_inline() if provision.kind != "contents")
        lines = (f"{item.number} {item.heading}".strip() + f"\n{item.text}" for item in provisions)
        yield from _get_parser(language).find_directives("\n".join(lines))


class _StatementParser:
    def __init__(self, language: Language) -> None:
        self._language, keywords = language, get_keywords(language)

        def get_cue(name: str) -> str:
            return language.fold_pattern(language.transposition.get(name, "(?!)"))

        self._statement = re.compile(rf"(?<!\w){get_cue('statement')}|(?P<heading>{get_cue('list_heading')})", re.M)
        self._footnote_statement = re.compile(get_cue("footnote_statement"))
        self._negation = re.compile(rf"(?<!\w){get_cue('negation')}(?!\w)")
        self._statement_end = re.compile(get_cue("statement_end"))
        self._changing = re.compile(get_cue("changing"))
        self._title_suffix = re.compile(get_cue("title_suffix"))
        # In these languages, the title of a directive precedes its number.
        self._is_title_first = "title_suffix" in language.transposition
        self._lead = re.compile(rf"(?<!\w)(?:(?:{keywords['determiner']}|{keywords['filler']})\s+){{0,6}}\Z")
        self._conjunction = re.compile(rf"(?:,|(?<!\w){keywords['and']})\s*\Z")
        self._item_conjunction = re.compile(rf"(?<=[;,)])\s+{keywords['and']}(?=\s)")
        self._new_item = re.compile(rf"(?:(?<!\w){get_cue('repeated_statement')}|\d\.?\),?)\s*\Z")

    def find_directives(self, text: str) -> Iterator[str]:
        folded, quotes = self._language.fold_text(text), QuotationIndex(text)
        statements = [match for match in self._statement.finditer(folded) if match.start() not in quotes]
        for statement, next_statement in zip(statements, [*statements[1:], None], strict=False):
            if self._negation.search(folded, statement.start(), statement.end() + _NEGATION_WINDOW_LENGTH):
                continue
            end = next_statement.start() if next_statement else len(text)
            yield from self._parse_list(text[statement.end() : end], is_list=bool(statement["heading"]))
        reference = self._footnote_statement.search(folded)
        if reference and reference.start() not in quotes:
            remainder = text[reference.end() :].translate(_DIGITS_BY_SUPERSCRIPT)
            if mark := _FOOTNOTE_MARK.match(remainder):
                yield from self._parse_footnote(remainder[mark.end() :], int(mark[1] or 1))

    def _parse_footnote(self, text: str, number: int) -> Iterator[str]:
        """Yield the directives of the last footnote in `text` that has `number`, up to the next footnote."""
        for label in list(re.finditer(rf"(?m)^[\[^]{{0,2}}{number}[)\]]\s", text))[-1:]:
            footnote = re.split(r"\n[\[^]{0,2}\d+\w?[)\]]", text[label.end() :], maxsplit=1)[0]
            yield from self._parse_list(footnote, is_list=True)

    def _parse_list(self, text: str, *, is_list: bool) -> Iterator[str]:
        """Yield the directives listed at the start of `text`, except those that the title of a listed one cites.

        The list ends with its sentence, unless `is_list` is true or a colon introduces it.
        """
        text = text[:_MAX_LIST_LENGTH]
        folded = self._language.fold_text(text)
        if statement_end := self._statement_end.search(folded):
            text, folded = text[: statement_end.start()], folded[: statement_end.start()]
        phrases = list(get_provision_parser(self._language).find_article_phrases(folded.replace("\n", " ")))
        starts = [phrase.start for phrase in phrases]
        position, is_first, is_in_title = 0, True, False
        for citation in find_numbered_citations(text, self._language):
            gap = folded[position : citation.start]
            max_length = _FIRST_CITATION_WINDOW_LENGTH if is_first and not self._is_title_first else _LIST_WINDOW_LENGTH
            is_list = is_list or (is_first and bool(re.search(r":\s*\n", gap)))
            if len(gap) > max_length or (not is_list and _has_sentence_end(text, position, citation.start)):
                return
            separator = self._remove_lead(gap)
            # "Articles 5 and 14 of" can precede a listed directive too.
            index = bisect_left(starts, citation.start) - 1
            if (
                index >= 0
                and position <= starts[index]
                and phrases[index].end >= position + len(separator.rstrip(" ,"))
            ):
                separator = self._remove_lead(folded[position : starts[index]])
            starts_item = self._starts_item(separator)
            is_in_title = not starts_item and (is_in_title or bool(self._changing.search(gap)))
            if self._is_title_first:
                is_listed = not self._title_suffix.match(folded, citation.end)
            else:
                is_listed = not is_in_title and (is_first or starts_item or bool(self._conjunction.search(separator)))
            if is_listed:
                yield from _list_directive_keys(citation)
            position, is_first = citation.end, False

    def _remove_lead(self, gap: str) -> str:
        """Return `gap` without the final words that belong to the next citation, such as "the Council"."""
        lead = self._lead.search(gap, max(0, len(gap) - _LEAD_WINDOW_LENGTH))
        return gap[: lead.start()] if lead else gap

    def _starts_item(self, separator: str) -> bool:
        suffix = self._item_conjunction.sub("", separator[-_LEAD_WINDOW_LENGTH:])
        return bool(_ITEM_START.search(suffix) or self._new_item.search(suffix))


_get_parser = cache(_StatementParser)


def _has_sentence_end(text: str, start: int, end: int) -> bool:
    """Return whether a sentence ends between the offsets `start` and `end`. A citation at `end` can start the next."""
    matches = _SENTENCE_END.finditer(text, start, end + 1)
    return any(not match[1] or match[1].isupper() for match in matches)


def _list_directive_keys(citation: Citation) -> list[str]:
    return [act.key for act in citation.acts if act.type == "dir"]
