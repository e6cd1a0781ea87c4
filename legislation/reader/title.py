"""Finds an act's title."""

import re
from functools import cache

from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.reader.identity import HEADER_WINDOW_LENGTH, ActHeader, find_main_header
from legislation.structure import HEADING_MARK
from legislation.structure.assembly import group_lines
from legislation.structure.labels import build_division_number_pattern
from legislation.structure.lines import Line, join_lines, split_lines
from legislation.structure.prose import reflow_text, to_single_line

MAX_TITLE_LENGTH = 4000
# A title that is wrapped at the page width ends at the first line that ends with a full stop.
_WRAPPED_SENTENCE = re.compile(r"\n(?:[^\n]{20,130}[^\n.]\n){0,5}[^\n]{1,130}\.(?=\n)")


def split_title(
    text: str, header: ActHeader | None, language: Language, jurisdiction: Jurisdiction
) -> tuple[list[Line], str]:
    """Return the lines of the title and of any preface before it, and the remainder of `text`."""
    start, banner_end = (header.start, header.banner_end) if header else (0, 0)
    if not header and (heading_mark := re.search(rf"(?m)^{HEADING_MARK}", text[:HEADER_WINDOW_LENGTH])):
        is_title = heading_mark.start() < _find_title_end(text, 0, language, jurisdiction)
        start = banner_end = heading_mark.start() if is_title else 0
    first_line = re.compile(r"\s*[^\n]*").match(text, banner_end)
    line_end = first_line.end() if first_line else banner_end
    end = _find_title_end(text, banner_end, language, jurisdiction)
    if text.startswith(HEADING_MARK, banner_end) or end - banner_end > MAX_TITLE_LENGTH:
        end = min(end, line_end)
    if end - banner_end > MAX_TITLE_LENGTH or end == len(text):
        sentence = re.compile(r"(?s).{20,400}?[^\W\d]{4}[.»]+(?=\s)").match(text, banner_end)
        end = min(line_end, sentence.end()) if sentence else banner_end
        if header and (wrapped := _WRAPPED_SENTENCE.match(text, banner_end)):
            end = wrapped.end()
    if not header and re.match(r"\d{1,3}[.)] |[a-zά-ώ]", text[banner_end:]):
        # A copy that lacks its first page starts in the middle of the text.
        end = banner_end
    title_lines = [
        *split_lines(reflow_text(text[:start].rstrip(HEADING_MARK)), "preface"),
        Line(to_single_line(text[start:banner_end]), "title", is_heading=True),
        Line(to_single_line(text[banner_end:end])),
    ]
    return title_lines, text[end:].lstrip()


def mark_title(
    lines: list[Line], language: Language, jurisdiction: Jurisdiction
) -> tuple[ActHeader | None, list[Line]]:
    """Return the header in `lines` from markup, and the lines with the title marked."""
    first_index = next((index for index, line in enumerate(lines) if line.start_kind), len(lines))
    if not any(line.start_kind == "title" for line in lines):
        text = join_lines(lines[:first_index])
        header = find_main_header(text, language, jurisdiction)
        title_lines, remainder = split_title(text, header, language, jurisdiction)
        return header, [*title_lines, *split_lines(remainder, "preamble"), *lines[first_index:]]
    result = [line._replace(start_kind="preface") for line in lines[:first_index]]
    header, has_title = None, False
    for group in group_lines(lines[first_index:]):
        if group[0].start_kind == "title" and (text := join_lines(group).replace("\n", " ")):
            # A consolidated text prints its title twice.
            group = [Line(text, "preface")] if has_title else _split_title_lines(text, language, jurisdiction)
            header, has_title = header or find_main_header(text, language, jurisdiction), True
        result += group
    return header, result


def _split_title_lines(text: str, language: Language, jurisdiction: Jurisdiction) -> list[Line]:
    header = find_main_header(text, language, jurisdiction)
    banner_end = header.banner_end if header and not header.start else 0
    # Some converters include the enacting formula in the title.
    formula = re.search(language.structure["formula"], text) if banner_end else None
    end = formula.start() if formula and formula.start() > banner_end else len(text)
    banner = Line(text[:banner_end], "title", is_heading=True)
    return [banner, Line(text[banner_end:end].strip()), Line(text[end:], "preamble")]


def _find_title_end(text: str, start: int, language: Language, jurisdiction: Jurisdiction) -> int:
    terminator = _compile_title_terminator(language, jurisdiction).search(text, start, start + MAX_TITLE_LENGTH + 100)
    return terminator.start() if terminator else len(text)


@cache
def _compile_title_terminator(language: Language, jurisdiction: Jurisdiction) -> re.Pattern[str]:
    """Return the pattern for what can follow a title: the enacting formula, a division, or the first article."""
    keywords = language.structure
    first_number = rf"0?1|[^\W\d]{{4}}|(?:{keywords.get('code_prefix', '(?!)')})\d"
    article = rf"(?i:{keywords['article']}) ?(?:{first_number})|(?i:{keywords.get('sole_article', '(?!)')})"
    if "headings" in keywords:
        first_number = "|".join(["1", "I", *(word for word, value in language.ordinals.items() if value == 1)])
        forms = (form.replace("{number}", rf"(?:{first_number})(?![^\Wº])") for form in keywords["headings"])
        article = rf"(?i:{'|'.join(forms)}|{keywords.get('sole_article', '(?!)')})"
    article = r"1\.[ —]" if jurisdiction.article_pattern else article
    divisions = "|".join(keywords["divisions"].values()) or "(?!)"
    heading = rf"^(?:{HEADING_MARK})?(?=[^a-zά-ώ])(?:{article}|(?:{divisions}) \w)"
    if "division_number_first" in keywords:
        heading += rf"|^(?:{HEADING_MARK})?(?:{build_division_number_pattern(language)})\.? (?i:{divisions})(?!\w)"
    formula = f"{keywords['formula']}|^(?:{keywords.get('contents', '(?!)')})"
    formula += f"|{keywords.get('after_title', '(?!)')}"
    return re.compile(rf"(?:{HEADING_MARK})?(?:{formula})|{heading}", re.MULTILINE)
