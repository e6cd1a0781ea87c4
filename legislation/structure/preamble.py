"""Splits the text before an act's articles into table of contents, preamble and enacting formula."""

import re
from functools import cache

from legislation.language import Language
from legislation.structure.lines import Line


def mark_preamble_parts(lines: list[Line], language: Language) -> list[Line]:
    """Mark the table of contents and the enacting formula in `lines`.

    `lines` start with the preamble or, in an act without articles, with the body.
    """
    contents, formula, enacting = (_compile_keywords(language, name) for name in ("contents", "formula", "enacting"))
    if lines[0].start_kind == "body":
        return _split_body(lines, enacting)
    result: list[Line] = []
    kind = ""
    for line in lines:
        if contents.match(line.text) and not line.number:
            line = line._replace(start_kind="contents")
        elif (
            kind == "contents" and not line.start_kind and (formula.match(line.text) or _is_table_end(result[-1], line))
        ):
            line = line._replace(start_kind="preamble")
        elif kind == "recital" and (match := enacting.search(line.text)) and match[0].isupper():
            if preceding_text := line.text[: match.start()].strip():
                result.append(line._replace(text=preceding_text))
            line = Line(line.text[match.start() :], "preamble", "" if preceding_text else line.number)
        kind = line.start_kind or kind
        result.append(line)
    return result


def _is_table_end(previous: Line, line: Line) -> bool:
    return previous.text.startswith("| ") and line.text[:1] != "|" and len(line.text) > 100


def _split_body(lines: list[Line], enacting: re.Pattern[str]) -> list[Line]:
    """Split `lines` into preamble and body after the `enacting` formula, such as "αποφασίζουμε:" in a decision."""
    for index, line in enumerate(lines):
        if match := enacting.search(line.text):
            body_lines = [Line(line.text[match.end() :].strip(), "body"), *lines[index + 1 :]]
            if not any(other.text for other in body_lines):
                break
            first_line, *other_lines = [*lines[:index], line._replace(text=line.text[: match.end()])]
            return [first_line._replace(start_kind="preamble"), *other_lines, *body_lines]
    return lines


@cache
def _compile_keywords(language: Language, name: str) -> re.Pattern[str]:
    return re.compile(language.structure.get(name, "(?!)"))
