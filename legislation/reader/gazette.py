"""Splits a gazette issue into its acts, and removes the masthead, page headers and colophon."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from legislation.formats.document import UNREAD_PAGE_MARKER
from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.reader.identity import ActHeader, find_headers
from legislation.text.quotations import QuotationIndex

_MASTHEAD_WINDOW_LENGTH = 500
_MAX_COLOPHON_LENGTH = 30_000
_MAX_CONTENTS_LENGTH = 12_000
_MAX_PAGE_LENGTH = 8000
_MIN_ACT_LENGTH = 200
_MIN_PROSE_LENGTH = 900
_LOWERCASE_WORD = re.compile(r"\b[a-zά-ώ]{4,}")
_MAX_SERIAL_STEP = 30
_MAX_TITLE_LENGTH = 2500


@dataclass(frozen=True)
class ActSegment:
    """The text of one act. The offsets in `header` are relative to `text`."""

    text: str
    header: ActHeader | None


@dataclass(frozen=True)
class GazetteIssue:
    """The acts of a text file. `removed_text` is the text that belongs to no act, such as page headers."""

    segments: list[ActSegment]
    date: datetime.date | None = None
    is_gazette: bool = False
    # Series, number and year, as in "Α 107/2014".
    name: str = ""
    removed_text: str = ""


def split_issue(text: str, language: Language, jurisdiction: Jurisdiction) -> GazetteIssue:
    """Split the text of an issue of the jurisdiction's gazette into its acts."""
    patterns = jurisdiction.gazette
    has_masthead = bool(re.search(patterns["masthead"], text[:_MASTHEAD_WINDOW_LENGTH]))
    masthead, text = _split_masthead(text, language, jurisdiction)
    dates = language.find_dates(masthead)
    removed_texts = [masthead]
    text = _remove_page_headers(text, jurisdiction, removed_texts)
    text, *fragments = re.split(f"({patterns.get('imprint', '(?!)')})[ ]?", text, flags=re.VERBOSE)
    text = re.sub(r" ?\n[ \n]+| \n", "\n", "".join([text, *fragments[1::2]])).rstrip()
    removed_texts += fragments[::2]
    text, colophon = _split_colophon(text, language, jurisdiction)
    headers = _find_act_headers(text, language, jurisdiction)
    segments = split_segments(text, headers, patterns["separator"], removed_texts)
    front_matter = text[: headers[0].start] if headers else text
    # PDF extraction can put the second column of the first page before the first column.
    article = _compile_first_article_pattern(language).search(front_matter)
    if segments and article and not _has_formula(front_matter, language):
        segments[0] = _insert_first_articles(segments[0], front_matter[article.start() :], language)
        front_matter = front_matter[: article.start()]
    if headers and _is_contents(front_matter, language, jurisdiction):
        removed_texts.append(front_matter)
    else:
        segments.insert(0, ActSegment(front_matter, None))
    date = dates[0] if dates else None
    name = _format_issue_name(removed_texts[0], date, jurisdiction)
    return GazetteIssue(
        segments,
        date,
        has_masthead or bool(masthead and dates) or bool(colophon),
        name,
        "\n".join([*removed_texts, colophon]),
    )


def _split_masthead(text: str, language: Language, jurisdiction: Jurisdiction) -> tuple[str, str]:
    """Return (masthead, remaining text). Extraction can put the masthead after the start of the first act."""
    block = re.match(jurisdiction.gazette["masthead_block"], text)
    if block and not any(header.number for header in find_headers(block[0], language, jurisdiction)):
        return block[0], text[block.end() :]
    match = re.search(jurisdiction.gazette.get("displaced_masthead", "(?!)"), text[:_MAX_PAGE_LENGTH])
    return (match[0], text[: match.start()] + text[match.end() :]) if match else ("", text)


def _is_contents(front_matter: str, language: Language, jurisdiction: Jurisdiction) -> bool:
    """Return whether the `front_matter` before an issue's first act is only its masthead or table of contents."""
    has_marker = len(front_matter) < _MAX_CONTENTS_LENGTH and re.search(jurisdiction.gazette["contents"], front_matter)
    return bool(has_marker or len(front_matter) < _MIN_ACT_LENGTH) and not _has_formula(front_matter, language)


def _insert_first_articles(segment: ActSegment, first_articles: str, language: Language) -> ActSegment:
    """Return `segment` with `first_articles` inserted after its enacting formula."""
    patterns = language.structure
    front_matter = re.split(rf"{patterns['article']} \w+\n|{patterns['closing']}", segment.text[:_MAX_TITLE_LENGTH])[0]
    formulas = re.finditer(rf"(?:{patterns['formula']})[^\n:]{{0,80}}:?", front_matter)
    offset = max((formula.end() for formula in formulas), default=len(segment.text))
    return replace(segment, text=f"{segment.text[:offset]}\n{first_articles.strip()}\n{segment.text[offset:].lstrip()}")


def _compile_first_article_pattern(language: Language) -> re.Pattern[str]:
    keyword = language.structure["article"]
    return re.compile(rf"(?m)(?:^|(?<=\d ))(?:# )?{keyword} (?:1|[^\W\d]{{4,5}})\s(?![a-zά-ώ])")


def split_segments(text: str, headers: list[ActHeader], separator: str, removed_texts: list[str]) -> list[ActSegment]:
    segments = []
    ends = [header.start for header in headers[1:]] + [len(text)]
    for header, end in zip(headers, ends, strict=False):
        if match := re.compile(separator).search(text, max(header.banner_end, end - 99), end):
            removed_texts.append(match[0])
        relative_header = replace(header, start=0, banner_end=header.banner_end - header.start)
        segments.append(ActSegment(text[header.start : match.start() if match else end], relative_header))
    return segments


def _format_issue_name(masthead: str, date: datetime.date | None, jurisdiction: Jurisdiction) -> str:
    number = re.search(jurisdiction.gazette["number"], masthead)
    series = [letter for letter, word in jurisdiction.series.items() if re.search(word, masthead)]
    return " ".join([*series[:1], f"{number[1]}/{date.year}"]) if number and date else ""


def _find_act_headers(text: str, language: Language, jurisdiction: Jurisdiction) -> list[ActHeader]:
    """Return the headers that start an act, excluding quotations, table of contents entries and citations."""
    quotes = QuotationIndex(text)
    candidates = [
        header
        for header in find_headers(text, language, jurisdiction)
        if header.needs_serial or (_is_header_position(text, header) and (header.number or header.start not in quotes))
    ]
    candidates = list(_filter_by_serial(candidates))
    headers: list[ActHeader] = []
    for header, next_header in zip(candidates, [*candidates[1:], None], strict=False):
        act_text = text[header.banner_end : next_header.start if next_header else len(text)]
        is_contents_entry = next_header and len(act_text) < _MAX_TITLE_LENGTH and not _has_body(act_text, language)
        # A regulation repeats its number after the formula that adopts it.
        is_repeat = headers and re.search(r":\s*\Z", text[header.start - 3 : header.start])
        if not is_contents_entry and not is_repeat:
            headers.append(header)
    return headers


def _filter_by_serial(headers: list[ActHeader]) -> Iterator[ActHeader]:
    """Yield `headers`, except those that need a serial number and do not continue the sequence of serial numbers."""
    last_serial, kind = 0, None
    for header in headers:
        max_step = _MAX_SERIAL_STEP if header.protocol and header.type else 1
        if header.needs_serial and not 0 < (header.serial or 0) - last_serial <= max_step:
            continue
        last_serial = header.serial or last_serial
        # A header with only a serial number inherits the section heading, such as "ΑΠΟΦΑΣΕΙΣ", of the previous act.
        yield header if header.type else replace(header, type=kind)
        kind = None if header.number else header.type or kind


def _is_header_position(text: str, header: ActHeader) -> bool:
    preceding_text = text[max(0, header.start - 3) : header.start]
    first_word = text[header.start : header.start + 5]
    if re.search(r"[«“\"]\s?\Z|\w\Z", preceding_text):
        return False
    starts_line = preceding_text.rstrip("# -")[-1:] in "\n"
    if first_word.isupper():
        return True
    if first_word[0].islower():
        return starts_line and bool(header.number) and text[header.banner_end :][:1] == "\n"
    return starts_line or not re.search(r"[ά-ώ,] \Z", preceding_text)


def _has_formula(text: str, language: Language) -> bool:
    return bool(re.search(language.structure["formula"], text, re.MULTILINE))


def _has_body(text: str, language: Language) -> bool:
    is_contents = re.search(r"\.{4}|\.\s+\d{1,2}\s", text) and len(text) < 700
    return _has_formula(text, language) or (len(text) > 150 and not is_contents)


def _remove_page_headers(text: str, jurisdiction: Jurisdiction, removed_texts: list[str]) -> str:
    """Return `text` without page headers and page numbers, and append those to `removed_texts`."""
    pattern = re.compile(jurisdiction.gazette["page_header"])
    fragments, offset = [], 0
    # The pattern starts with an optional page number, so it is tried only near the gazette's name.
    for name in re.finditer(jurisdiction.gazette["name"], text):
        start = max(offset, name.start() - 40)
        if header := pattern.search(text, start, name.end() + 70):
            fragments.append(text[offset : header.start()])
            removed_texts.append(header[0])
            offset = header.end() + (text[header.end() : header.end() + 1] == " ")
    fragments.append(text[offset:])
    # The first page has no header, only a page number, which is one less than that of the second page.
    second_page_number = re.search(r"^\d{3,5}| \d{3,5}$", removed_texts[1]) if removed_texts[1:] else None
    if second_page_number and len(fragments[0]) < _MAX_PAGE_LENGTH:
        first_page_number = re.compile(rf"(?<![^\s])(?<!\. ){int(second_page_number[0]) - 1}(?![^\s])\s?")
        if len(numbers := first_page_number.findall(fragments[0])) == 1:
            fragments[0] = first_page_number.sub("", fragments[0])
            removed_texts += numbers
    return "".join(fragments)


def _split_colophon(text: str, language: Language, jurisdiction: Jurisdiction) -> tuple[str, str]:
    """Return (text, colophon). The colophon is the printer's notice after the last signature and article."""
    start = max(0, len(text) - _MAX_COLOPHON_LENGTH)
    patterns = language.structure
    legal_text = re.compile(rf"(?<![^\W\d])(?:{patterns['closing']}|^(?:# )?{patterns['article']} \d)", re.MULTILINE)
    start = max((match.end() for match in legal_text.finditer(text, start)), default=start)
    if not (match := re.compile(jurisdiction.gazette["colophon"]).search(text, start)):
        return text, ""
    # A scanned page after the colophon, or prose without any colophon keyword, still belongs to the act.
    fragments = re.split(f"({jurisdiction.gazette['printers_words']})", text[match.start() :])
    kept_texts, colophon_texts = [text[: match.start()].rstrip("| \n")], []
    for fragment in fragments:
        is_prose = len(fragment) > _MIN_PROSE_LENGTH and len(_LOWERCASE_WORD.findall(fragment)) > len(fragment) / 25
        kept_texts += [fragment.strip()] if is_prose else re.findall(rf"{UNREAD_PAGE_MARKER}\d+", fragment)
        colophon_texts.append("" if is_prose else fragment)
    return "\n".join(kept_texts), "".join(colophon_texts)
