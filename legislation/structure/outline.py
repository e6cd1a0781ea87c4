"""Finds where the provisions of a plain text start, without discarding any text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.structure import HEADING_MARK
from legislation.structure.articles import find_articles
from legislation.structure.labels import NUMERAL, build_division_number_pattern, build_division_pattern
from legislation.structure.lines import DIVISION_KINDS, Line, split_lines
from legislation.structure.numbering import Marker
from legislation.structure.paragraphs import RECITAL_STYLES, find_paragraphs, is_list_introduction, split_at_markers
from legislation.structure.preamble import mark_preamble_parts
from legislation.structure.prose import MAX_HEADING_LENGTH, reflow_text, split_heading, to_single_line
from legislation.structure.signature import parse_signature
from legislation.text.letters import LOWER_CASE
from legislation.text.quotations import QuotationIndex

# The maximum distance from the heading of a part or chapter to its first article.
_DIVISION_WINDOW_LENGTH = 900


class _Boundary(NamedTuple):
    """The offsets at which a provision starts (`start`) and its text starts, after the number (`body_start`)."""

    start: int
    body_start: int
    kind: str
    label: str = ""


def parse_outline(text: str, language: Language, jurisdiction: Jurisdiction) -> list[Line]:
    """Return the annotated lines of `text`, which starts after the act's title."""
    return _OutlineParser(text, language, jurisdiction).parse_lines()


class _OutlineParser:
    def __init__(self, text: str, language: Language, jurisdiction: Jurisdiction) -> None:
        self.text, self.language, self.jurisdiction = text, language, jurisdiction
        # The EU prints a heading below the number in every language.
        self._has_plain_notes = "headings" in language.structure and (
            jurisdiction.heading_above or ("heading_above" in language.structure and not jurisdiction.has_recitals)
        )
        self._has_heading_above = jurisdiction.heading_above or self._has_plain_notes

    def parse_lines(self) -> list[Line]:
        quotes = QuotationIndex(self.text)
        trailers = [boundary for boundary in self._find_signatures_and_annexes() if boundary.start not in quotes]
        trailer_offsets = [boundary.start for boundary in trailers]
        articles = find_articles(self.text, self.language, self.jurisdiction, quotes, trailer_offsets)
        boundaries = [_Boundary(0, 0, "preamble" if articles else "body")]
        for article in articles:
            boundary = self._locate_article(article, boundaries[-1].body_start)
            boundaries += [*self._find_divisions(boundaries[-1].body_start, boundary.start, quotes), boundary]
        for boundary in trailers:
            if boundary.start >= boundaries[-1].body_start and not boundary.kind == boundaries[-1].kind == "signature":
                boundaries.append(boundary)
        ends = [boundary.start for boundary in boundaries[1:]] + [len(self.text)]
        return [line for lines in map(self._parse_provision, boundaries, ends, strict=True) for line in lines]

    def _find_signatures_and_annexes(self) -> list[_Boundary]:
        return sorted(
            _Boundary(match.start(), match.start(), kind)
            for kind, pattern in _compile_trailer_patterns(self.language).items()
            for match in pattern.finditer(self.text)
        )

    def _locate_article(self, article: Marker, min_start: int) -> _Boundary:
        start = article.start
        if self._has_heading_above and start > min_start:
            note_start = self.text.rfind("\n", 0, start - 1) + 1
            rest_of_line = self.text[article.end : _find_line_end(self.text, article.end)].strip(" .")
            has_heading = self.text.startswith(HEADING_MARK, start) and rest_of_line
            if note_start > min_start and not has_heading and self._is_marginal_note(note_start, start):
                start = note_start
        return _Boundary(start, article.end, "article", article.label)

    def _is_marginal_note(self, start: int, end: int) -> bool:
        line = self.text[start:end].strip()
        previous = self.text[max(0, start - 2) : start]
        if self._has_plain_notes:
            if _compile_division_heading(self.language).match(line) or line.endswith("."):
                return False
            if not line.startswith(HEADING_MARK) and self.text[max(0, start - 2) : start - 1].islower():
                return False
            line = line.removeprefix(HEADING_MARK)
        return (
            len(line) < 200
            and line[0].isupper()
            and not line.isupper()
            and not re.search(r"\b(?:shall|may|is|are)\b|[:;,—]$", line)
            and not previous.endswith((",\n", "—\n"))
        )

    def _find_divisions(self, start: int, end: int, quotes: QuotationIndex) -> Iterator[_Boundary]:
        """Yield the headings of the parts and chapters that immediately precede the offset `end`."""
        pattern = _compile_division_heading(self.language)
        matches = pattern.finditer(self.text, max(start, end - _DIVISION_WINDOW_LENGTH), end)
        headings = [heading for heading in matches if heading.start() not in quotes]
        first_index = len(headings)
        while first_index and self._is_division_title(headings[first_index - 1], end):
            first_index -= 1
            end = headings[first_index].start()
        for heading in headings[first_index:]:
            yield _Boundary(heading.start(), heading.end(), "section")

    def _is_division_title(self, heading: re.Match[str], end: int) -> bool:
        title = self.text[heading.end() : end].strip()
        if heading[0].startswith(HEADING_MARK) or heading[0].split()[0].isupper():
            return not re.search(r"\n\(?\d+[.)] ", title)
        return len(title) < MAX_HEADING_LENGTH and not re.match(rf"[{LOWER_CASE}(,]", title)

    def _parse_provision(self, boundary: _Boundary, end: int) -> list[Line]:
        text = self.text[boundary.body_start : end]
        if boundary.kind == "article":
            return self._parse_article(boundary, text)
        if boundary.kind == "body" and boundary.start:
            return split_lines(reflow_text(text), "body")
        if boundary.kind in ("preamble", "body"):
            has_recitals = self.jurisdiction.has_recitals and boundary.kind == "preamble"
            recitals = find_paragraphs(text, RECITAL_STYLES, self.language) if has_recitals else []
            leading_text = reflow_text(text[: recitals[0].start] if recitals else text)
            lines = split_lines(leading_text, boundary.kind) + split_at_markers(text, recitals, "recital")
            return mark_preamble_parts(lines, self.language)
        if boundary.kind == "annex":
            first_line, _, rest = text.partition("\n")
            if len(first_line) >= MAX_HEADING_LENGTH:
                keyword = _compile_trailer_patterns(self.language)["annex"].match(text)
                first_line, rest = (keyword[0], text[keyword.end() :]) if keyword else ("", text)
            return [Line(to_single_line(first_line), "annex", is_heading=True), *split_lines(reflow_text(rest))]
        if boundary.kind in DIVISION_KINDS:
            number = to_single_line(self.text[boundary.start : boundary.body_start])
            return [Line(to_single_line(text), boundary.kind, number, is_heading=True)]
        return parse_signature(text, self.language)

    def _parse_article(self, boundary: _Boundary, text: str) -> list[Line]:
        prefix = number = self.text[boundary.start : boundary.body_start]
        heading = None
        if self._has_heading_above:
            heading, _, number = prefix.rpartition("\n")
            if number.startswith(HEADING_MARK):
                rest_of_line, _, text = text.partition("\n")
                heading += rest_of_line
                text = re.sub(rf"^{re.escape(boundary.label)} ?\.* ?[—–-]?", "", text)
        if ":" in boundary.label and ":" not in number:
            # The label includes the chapter, which is not printed with the article's number.
            number = re.sub(r"\d+(?: ?[a-z])?", boundary.label, number, count=1)
        text = text.lstrip(" .:-–—−")
        paragraphs = find_paragraphs(text, self.jurisdiction.paragraph_patterns, self.language)
        if paragraphs and is_list_introduction(text[: paragraphs[0].start], self.jurisdiction):
            paragraphs = []
        leading_text = text[: paragraphs[0].start] if paragraphs else text
        if heading is None:
            rest_of_line, _, rest = leading_text.partition("\n")
            if prefix.startswith(HEADING_MARK) and rest_of_line.strip() and (rest or paragraphs):
                heading, leading_text = rest_of_line, rest
            else:
                heading, leading_text = split_heading(leading_text, self.language, has_paragraphs=bool(paragraphs))
        return [
            Line(to_single_line(heading), "article", to_single_line(number).rstrip(" —–-"), is_heading=True),
            *split_lines(reflow_text(leading_text)),
            *split_at_markers(text, paragraphs, "paragraph"),
        ]


def _find_line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


@cache
def _compile_trailer_patterns(language: Language) -> dict[str, re.Pattern[str]]:
    """Return the patterns for the provisions that follow the articles, by kind."""
    keywords = language.structure
    annex = (
        rf"(?:^(?:{HEADING_MARK})?|(?<=\. )(?=\w[A-ZΑ-Ω]))(?:{keywords['annex']})"
        rf"(?: (?:{NUMERAL})(?![a-zά-ώ]))?(?![^\n]{{0,3}}[{LOWER_CASE},]{{2}})"
        # A marked heading may be followed directly by its title: "FIRST SCHEDULE Council Directive".
        rf"|^{HEADING_MARK}(?:{keywords['annex']})(?= [A-ZΑ-Ω])"
    )
    # The lookbehinds reject most offsets before any alternative is tried.
    signature = rf"(?<![^\W\d])(?:{keywords['closing']})"
    patterns = {"signature": signature, "annex": rf"(?<!\S)(?:{annex})"}
    if "final_provisions" in keywords:
        patterns["body"] = rf"^(?:{HEADING_MARK})?(?:{keywords['final_provisions']})"
    return {kind: re.compile(pattern, re.MULTILINE) for kind, pattern in patterns.items()}


@cache
def _compile_division_heading(language: Language) -> re.Pattern[str]:
    keywords, number = build_division_pattern(language), build_division_number_pattern(language)
    pattern = rf"(?:^(?:{HEADING_MARK})?|(?<=[.:»Α-Ω] )(?=\w[A-ZΑ-Ω]))(?:{keywords}) (?:{number})(?![{LOWER_CASE}])"
    if "division_number_first" in language.structure:
        unnamed_keywords = "|".join(language.structure["divisions"].values())
        pattern += rf"|^(?:{HEADING_MARK})?(?:{number})\.? (?i:{unnamed_keywords})(?!\w)"
    return re.compile(pattern, re.MULTILINE)
