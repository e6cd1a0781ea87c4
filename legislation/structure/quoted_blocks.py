"""Finds the text that an amendment quotes, where the markup does not identify it."""

import re
from collections.abc import Iterator

from legislation.structure.lines import Line

_OPENING_QUOTE = re.compile(r"[‘“«]")
# "’" before a letter is an apostrophe.
_CLOSING_QUOTE = re.compile(r"[”»]|’(?!\w)")
_TRAILING_QUOTE = re.compile(r"[”»’][ .;,]{0,3}(?: \w{1,3})?$")


def remove_quoted_structure(lines: list[Line]) -> Iterator[Line]:
    """Yield `lines`, with quoted articles, paragraphs and points converted to verbatim text.

    The closing quotation mark can be in a footnote, so a quotation also ends at the end of the point that contains it,
    or at the next article of the amending act.
    """
    quotation_depth: int | None = None
    current_article, previous_text = 0, ""
    last_index_by_number = {
        line.number: index for index, line in enumerate(lines) if line.start_kind == "article" and not line.depth
    }
    for index, line in enumerate(lines):
        text, parent_depth = line.printed_text, line.depth - (line.start_kind == "point")
        number = _parse_article_value(line.number) if line.start_kind == "article" else None
        is_last_occurrence = last_index_by_number.get(line.number) == index
        is_next_article = number == current_article + 1 and line.number[-1:].isdigit() and is_last_occurrence
        if quotation_depth is not None and _is_outside_quotation(line, quotation_depth, is_next_article):
            quotation_depth = None
        is_quoted_number = bool(_OPENING_QUOTE.match(line.number))
        introduction = ":" if is_quoted_number else previous_text
        if quotation_depth is None and current_article and _starts_quotation(text, introduction):
            quotation_depth = parent_depth
        previous_text = text or previous_text
        if quotation_depth is None and not is_quoted_number and not (line.depth and line.start_kind == "article"):
            current_article = current_article if number is None else number
            yield line
            continue
        if line.start_kind != "deleted":
            depth = parent_depth if quotation_depth is None else quotation_depth
            line = line.to_plain_text()._replace(is_verbatim=True, depth=depth)
        yield line
        if _TRAILING_QUOTE.search(text) and _count_unclosed_quotes(text) < 0:
            quotation_depth = None


def _starts_quotation(text: str, previous_text: str) -> bool:
    return bool(_OPENING_QUOTE.match(text)) and previous_text.endswith(":") and not _is_closed(text)


def _is_closed(text: str) -> bool:
    """Return whether the quotation ends within `text`, as that of a defined term or a one-block amendment does.

    The apostrophe in "Member States’ rights" does not end a quotation.
    """
    first_quote = _CLOSING_QUOTE.search(text)
    is_term = bool(first_quote and first_quote.start() < 80)
    return _count_unclosed_quotes(text) <= 0 and (is_term or bool(_TRAILING_QUOTE.search(text)))


def _is_outside_quotation(line: Line, quotation_depth: int, is_next_article: bool) -> bool:
    if line.start_kind == "signature" or is_next_article:
        return True
    return line.depth - (line.start_kind == "point") < quotation_depth


def _count_unclosed_quotes(text: str) -> int:
    return len(_OPENING_QUOTE.findall(text)) - len(_CLOSING_QUOTE.findall(text))


def _parse_article_value(number: str) -> int:
    """Return the integer in `number`, or 1 if it has no digits, as in "Article premier"."""
    digits = re.search(r"\d{1,5}", number)
    return int(digits[0]) if digits else 1
