"""Infers from the text the structure that an act's markup omits."""

import re

from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.structure.assembly import group_lines
from legislation.structure.lines import Line, join_lines
from legislation.structure.paragraphs import RECITAL_STYLES, is_list_introduction, mark_numbered_lines
from legislation.structure.preamble import mark_preamble_parts


def infer_missing_structure(lines: list[Line], language: Language, jurisdiction: Jurisdiction) -> list[Line]:
    """Return `lines` with paragraphs, recitals and the signature marked. Publishers often mark only articles."""
    kinds = {line.start_kind for line in lines}
    result: list[Line] = []
    for group in group_lines(lines):
        if group[0].start_kind == "article":
            result += _mark_paragraphs(group, language, jurisdiction)
        elif group[0].start_kind == "preamble" and "recital" not in kinds:
            result += _mark_preamble(group, language, jurisdiction)
        elif group[0].start_kind == "body" and "article" not in kinds:
            result += mark_preamble_parts(group, language) if "preamble" not in kinds else group
        else:
            result += group
    return result if "signature" in kinds else _mark_signature(result, language)


def _mark_paragraphs(group: list[Line], language: Language, jurisdiction: Jurisdiction) -> list[Line]:
    heading_lines = [group[0]._replace(text="")]
    body_lines = [group[0]._replace(start_kind="", number=""), *group[1:]] if group[0].text else group[1:]
    marked_lines = mark_numbered_lines(body_lines, jurisdiction.paragraph_patterns, "paragraph", language)
    first_index = next((index for index, line in enumerate(marked_lines) if line.start_kind == "paragraph"), 0)
    is_inferred = first_index and not body_lines[first_index].start_kind
    is_list = is_inferred and is_list_introduction(join_lines(body_lines[:first_index]), jurisdiction)
    return heading_lines + (body_lines if is_list else marked_lines)


def _mark_preamble(group: list[Line], language: Language, jurisdiction: Jurisdiction) -> list[Line]:
    lines = [Line(line.printed_text, is_verbatim=line.is_verbatim or line.depth > 1) for line in group]
    if jurisdiction.has_recitals:
        lines = mark_numbered_lines(lines, RECITAL_STYLES, "recital", language)
    return mark_preamble_parts([Line(start_kind="preamble"), *lines], language)


def _mark_signature(lines: list[Line], language: Language) -> list[Line]:
    """Mark the line on which the signature starts. Only the last article is searched."""
    start = max((index for index, line in enumerate(lines) if line.start_kind == "article"), default=0)
    signature_pattern = re.compile(language.structure["closing"])
    for index, line in enumerate(lines[start:], start):
        if line.start_kind in ("annex", "note"):
            break
        if not (line.start_kind or line.is_verbatim or line.depth) and signature_pattern.match(line.text):
            return [*lines[:index], line._replace(start_kind="signature"), *lines[index + 1 :]]
    return lines
