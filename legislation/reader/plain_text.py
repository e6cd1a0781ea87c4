"""Splits a text that is not a gazette issue into its acts, and removes its running page headers."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.reader.gazette import ActSegment, GazetteIssue, split_segments
from legislation.reader.identity import ActHeader, find_headers, find_main_header, is_citation
from legislation.structure import HEADING_MARK
from legislation.structure.headings import find_heading_candidates
from legislation.text.quotations import QuotationIndex

_MAX_TITLE_LENGTH = 1200
# The maximum distance from the heading of an annex to the header of an act that the annex reprints.
_ANNEX_WINDOW_LENGTH = 300


def split_plain_text(text: str, language: Language, jurisdiction: Jurisdiction) -> GazetteIssue:
    """Split a text that is one act, or several acts that each start with a header and an enacting formula."""
    running_headers = []
    if pattern := jurisdiction.page_patterns.get("running_header"):
        text, *fragments = re.split(rf"(?m)(\n(?:{HEADING_MARK})?(?:{pattern})$)", text)
        text, running_headers = "".join([text, *fragments[1::2]]), fragments[::2]
    all_headers = find_headers(text, language, jurisdiction)
    main_header = find_main_header(text, language, jurisdiction)
    opening = re.compile(jurisdiction.act_start_pattern or "(?!)")
    headers = [header for header in all_headers if opening.match(text, header.start)]
    if main_header and headers in ([], [main_header]):
        later_headers = [header for header in all_headers if header.start > main_header.start]
        headers = [main_header, *_find_appended_acts(text, main_header, later_headers, language, jurisdiction)]
    if headers in ([], [main_header]):
        return GazetteIssue([ActSegment(text, main_header)], removed_text="".join(running_headers))
    removed_text = "".join([text[: headers[0].start], *running_headers])
    return GazetteIssue(split_segments(text, headers, "(?!)", []), removed_text=removed_text)


def _find_appended_acts(
    text: str, first_header: ActHeader, headers: list[ActHeader], language: Language, jurisdiction: Jurisdiction
) -> Iterator[ActHeader]:
    """Yield the `headers` that follow the articles of an act, and precede an enacting formula and a new Article 1."""
    formula = re.compile(language.structure["formula"], re.MULTILINE)
    annex = re.compile(rf"^(?:{HEADING_MARK})?(?:{language.structure['annex']})", re.MULTILINE)
    previous, articles = first_header, None
    for header in headers:
        title_end = formula.search(text, header.start, header.start + _MAX_TITLE_LENGTH)
        if (
            not title_end
            or _get_number(header) == _get_number(previous)
            or is_citation(text, header, language)
            or annex.search(text, max(0, header.start - _ANNEX_WINDOW_LENGTH), header.start)
        ):
            continue
        if articles is None:
            quotes = QuotationIndex(text)
            articles = [m for m in find_heading_candidates(text, language, jurisdiction, quotes) if m.weight >= 1]
        index = bisect_left(articles, header.start, key=lambda marker: marker.start)
        if not 0 < index < len(articles) or header.start in quotes or text[header.start - 2] == ":":
            continue
        before, after = articles[index - 1], articles[index]
        if before.start > previous.start and after.value == 1 and after.start > title_end.start():
            previous = header
            yield header


def _get_number(header: ActHeader) -> tuple[object, ...]:
    return header.type, header.year, header.number, header.day
