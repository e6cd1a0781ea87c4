"""Merging of a PDF's pages into one text, separating page headers, footers, page numbers and footnotes."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from legislation.formats.document import UNREAD_PAGE_MARKER, DocumentMetadata
from legislation.jurisdiction import load_jurisdictions
from legislation.structure.lines import Line
from legislation.text.repair import repair_text

# PDFium's marker for a hyphen at the end of a line, whether it is a soft hyphen or part of the word.
_LINE_END_HYPHEN = "\ufffe"
_EDGE_LINES = 2
_PAGE_NUMBER = re.compile(r"(?:(?i:page|σελίδα|pagina) )?[- ]*(\d{1,6})[- ]*(?:(?:/|of|sur|από|di) ?\d+)?")
_HARD_HYPHEN = re.compile(rf"{_LINE_END_HYPHEN}(?:(?<=\d.)|(?=\d)|(?<=[a-zà-ÿά-ώ].)(?=[A-ZÀ-ÝΑ-Ω]))")
_HYPHENATED_LATIN_WORD = re.compile(rf"\b([A-Za-zÀ-ÿ]+){_LINE_END_HYPHEN}([A-Za-zÀ-ÿ]+)")
# A superscript number is extracted as a separate line.
_NOTE_REFERENCE = re.compile(r"\(\n(\*?\d{1,3})\n?\)|\((\*?\d{1,3})\n\)")


@dataclass(frozen=True)
class MergedPages:
    text: str
    notes: list[Line]
    boilerplate: str
    pages_without_text: tuple[int, ...]
    metadata: DocumentMetadata


def merge_pages(page_texts: list[str], unread_pages: Collection[int]) -> MergedPages:
    """Merge `page_texts`. `unread_pages` holds the numbers of the pages whose content could not be extracted."""
    pages = [[" ".join(line.split()) for line in text.splitlines() if line.strip()] for text in page_texts]
    boilerplate: list[str] = []
    offset, repeated_keys = _detect_page_number_offset(pages), _find_repeated_line_keys(pages)
    body_lines, metadata = _extract_masthead(pages, boilerplate)
    notes, pages_without_text = [], []
    for number, page in enumerate(pages, 1):
        lines, footnotes = _split_footnotes(page, boilerplate)
        _remove_headers_and_footers(lines, None if offset is None else number + offset, repeated_keys, boilerplate)
        if number in unread_pages or not lines:
            pages_without_text.append(number)
        body_lines += [*lines, f"{UNREAD_PAGE_MARKER}{number}"] if number in unread_pages else lines
        notes += footnotes
    text = _restore_hard_hyphens("\n".join(body_lines))
    if notes:
        text = re.sub(rf"\s?(?:{_NOTE_REFERENCE.pattern})", "", text)
    return MergedPages(repair_text(text), notes, "\n".join(boilerplate), tuple(pages_without_text), metadata)


def _remove_headers_and_footers(
    lines: list[str], page_number: int | None, repeated_keys: set[str], boilerplate: list[str]
) -> None:
    """Move page headers, footers and the printed `page_number` from `lines` to `boilerplate`."""
    for end in (0, -1):
        for _ in range(min(_EDGE_LINES, len(lines))):
            number = _PAGE_NUMBER.fullmatch(lines[end])
            if (number and int(number[1]) == page_number) or _make_line_key(lines[end]) in repeated_keys:
                boilerplate.append(lines.pop(end))
    # After a hyphenated word, the page number is extracted as part of the last line.
    if lines and lines[-1].endswith(f"{_LINE_END_HYPHEN}{page_number}"):
        lines[-1] = lines[-1].removesuffix(str(page_number))


def _make_line_key(line: str) -> str:
    """Return a key for `line` that ignores numbers and word order, which vary between the headers of pages."""
    return " ".join(sorted(re.sub(r"\d+", " ", line).split())) if len(line) < 200 else ""


def _find_repeated_line_keys(pages: list[list[str]]) -> set[str]:
    """Return the keys of the lines that recur at the top or bottom of the pages."""
    edge_counts = Counter(
        key for lines in pages for key in {*map(_make_line_key, lines[:_EDGE_LINES] + lines[-_EDGE_LINES:])}
    )
    body_counts = Counter(_make_line_key(line) for lines in pages[:20] for line in lines[_EDGE_LINES:-_EDGE_LINES])
    # "Article 7" can start every page of a short act, but its key is one word and also occurs in the page body.
    return {
        key
        for key, count in edge_counts.items()
        if count > max(1, len(pages) / 2.5)
        and key.count(" ") >= 2
        and body_counts[key] < count / 2
        and (count > 2 or len(pages) == 2)
    }


def _detect_page_number_offset(pages: list[list[str]]) -> int | None:
    """Return the printed page number minus the 1-based page index, or None if there is no consistent offset."""
    offset_counts = Counter(
        offset
        for index, lines in enumerate(pages, 1)
        for offset in {
            int(word) - index
            for line in lines[:1] + lines[-1:]
            for word in {*line.split()[:2], *line.split()[-2:]}
            if word.isascii() and word.isdigit() and len(word) < 7
        }
    )
    most_common = offset_counts.most_common(1)
    return most_common[0][0] if most_common and most_common[0][1] > len(pages) / 2 - (len(pages) > 2) else None


def _extract_masthead(pages: list[list[str]], boilerplate: list[str]) -> tuple[list[str], DocumentMetadata]:
    """Remove a masthead that is drawn last on the first page, and return its lines and its metadata."""
    first_page = "\n".join(pages[0]) if pages else ""
    for code, jurisdiction in load_jurisdictions().items():
        patterns = jurisdiction.page_patterns
        if "drawn_last" in patterns and (match := re.search(patterns["drawn_last"], first_page)):
            pages[0] = (first_page[: match.start()] + first_page[match.end() :]).strip().split("\n")
            if match.groupdict().get("masthead"):
                return match["masthead"].split("\n"), DocumentMetadata(country=code)
            boilerplate.append(match[0])
        if "issue" in patterns and (match := re.search(patterns["issue"], first_page)):
            issue = f"{match['series']} {match['number']}/{match['year']}"
            return [], DocumentMetadata(country=code, gazette=issue)
    return [], DocumentMetadata()


def _split_footnotes(lines: list[str], boilerplate: list[str]) -> tuple[list[str], list[Line]]:
    """Split a page into body and footnotes at the Official Journal's page header, which is drawn between them."""
    text = "\n".join(lines)
    for jurisdiction in load_jurisdictions().values():
        if (pattern := jurisdiction.page_patterns.get("running_line")) and (match := re.search(pattern, text, re.M)):
            boilerplate.append(match[0])
            before, after = text[: match.start()], text[match.end() :].strip()
            if not _NOTE_REFERENCE.match(after):
                return list(filter(None, f"{before}{after}".split("\n"))), []
            _, *parts = _NOTE_REFERENCE.split(after)
            notes = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
            return before.splitlines(), [
                Line(" ".join(repair_text(note).split()), "note", number or alternative_number)
                for number, alternative_number, note in notes
            ]
    return lines, []


def _restore_hard_hyphens(text: str) -> str:
    """Keep a line-end hyphen in a word such as "Covid-19", or in a compound that is hyphenated elsewhere in `text`."""
    text = _HARD_HYPHEN.sub("-", text)
    if not re.search(rf"[a-zà-ÿ]{_LINE_END_HYPHEN}", text):
        return text
    compounds = {*re.findall(r"(?=\b(\w+-\w+))", text.lower())}
    return _HYPHENATED_LATIN_WORD.sub(
        lambda match: match[1] + "-" * (f"{match[1]}-{match[2]}".lower() in compounds) + match[2], text
    )
