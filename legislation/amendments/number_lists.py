"""Parses the numbers after a keyword such as "Articles": "4, 5(1)(a) and 7 to 9"."""

import re
from functools import cache

from legislation.amendments.lexicon import Lexicon
from legislation.amendments.model import Path, Step
from legislation.amendments.paths import create_step
from legislation.amendments.source_text import SourceText
from legislation.citations.keywords import get_keywords
from legislation.structure.enumerators import format_numeral, parse_enumerator

_MAX_RANGE_LENGTH = 200


class NumberListParser:
    """The parser of one language. Use `get_number_list_parser`, which caches it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        latin = lexicon.latin_suffix
        digits = rf"\d{{1,4}}(?:{lexicon.number_ending}(?!\w))?(?:[-.]\d{{1,3}}|{latin}|[^\W\d]{{1,3}}){{0,3}}"
        letters = rf"[^\W\d]{{1,5}}\d?(?:{latin})?"
        self._enclosed = re.compile(rf" ?(\((?:{digits}|{letters})'?\))| ((?:{digits}|{letters})'?\))")
        self._number = re.compile(
            rf" ?({lexicon.get_pattern('label')}|\((?:{digits}|{letters})'?\)"
            rf"|(?:{lexicon.get_pattern('number_prefix')})?{digits}(?![\w/])['°)]{{0,2}}"
            rf"|{letters}(?:'?\)|'(?!\w))|(?P<bare>(?:[IVXLΙΧ]{{1,6}}[^\W\d]{{0,2}}|[^\W\d])(?:{latin})?(?![\w'])))"
        )
        keywords = get_keywords(lexicon.language)
        self._range_start = re.compile(rf"(?: {keywords['from']}(?= \d))?")
        self._range_end = re.compile(rf"(?:,? {keywords['inclusive']}(?!\w))?")
        self._ordinal_word = re.compile(rf" ({lexicon.ordinal_article_number})(?!\w)")
        conjunction, range_word = lexicon.get_pattern("and"), f"(?:{lexicon.get_pattern('range')}|{keywords['to']})"
        self._separator = re.compile(rf"(?P<range>,? {range_word}(?= )| -(?= ))|,? {conjunction}(?= )| ?,")
        self._list_end = re.compile(
            rf"(?:, \S{{1,9}}(?: \w{{3,9}}\))?){{0,30}},? (?:{conjunction}|{range_word}) \S{{1,9}}\)"
        )

    def parse_numbers(self, source: SourceText, offset: int, kind: str) -> tuple[list[Path], int]:
        """Return a path for each unit of `kind` that is listed at `offset`, and the end offset of the list."""
        paths: list[Path] = []
        start, end, is_range, follows_comma = offset, offset, False, False
        while item := self._read_item(source, _skip_pattern(self._range_start, source, offset), kind):
            labels, item_end = item
            # "Point 24), a)" is one point, because a list would end with a conjunction.
            is_nested = follows_comma and paths[-1][-1].kind == "point" and labels[0].endswith(")")
            # In "paragraphe 5, 4°", only the number of a point has a degree sign.
            is_point = follows_comma and kind in ("article", "paragraph") and labels[0].endswith("°")
            is_point = is_point and "°" not in source.text[start:offset]
            if is_point or (is_nested and not self._list_end.match(source.folded, item_end)):
                paths[-1] += tuple(self._create_step("point", label) for label in labels)
                if is_point:
                    return paths, item_end
                offset, end, follows_comma = item_end + 1, item_end, source.text[item_end] == ","
                if follows_comma:
                    continue
                break
            path = self._build_path(labels, kind, paths[-1] if paths else ())
            if not path:
                break
            if is_range:
                paths[-1:] = _expand_range(paths[-1], path)
            else:
                paths.append(path)
            end = _skip_pattern(self._range_end, source, item_end) if is_range else item_end
            if not (separator := self._separator.match(source.folded, end)):
                break
            offset, is_range = separator.end(), bool(separator["range"])
            follows_comma = separator[0].endswith(",") and not labels[0].startswith("(")
        return paths, end

    def _read_item(self, source: SourceText, offset: int, kind: str) -> tuple[list[str], int] | None:
        """Return the printed numbers of an item such as "5(1)(a)", and its end offset."""
        match = self._ordinal_word.match(source.folded, offset) if kind == "article" else None
        if not match:
            if not (match := self._number.match(source.folded, offset)):
                return None
            # "2e alinéa" is an ordinal, and "a" or "η" is a word.
            word = self._lexicon.token.match(source.folded, match.start(1))
            is_capital = source.text[match.start(1)].isupper() and kind in ("annex", "division", "other")
            if match["bare"] and not is_capital and (word or kind != "point"):
                return None
            if word and not match["bare"] and word.end() >= match.end() and match.end() - match.start(1) > 1:
                is_ordinal = self._lexicon.token_types.get(str(word.lastgroup), ("date",))[0] in ("ordinal", "date")
                if is_ordinal and source.folded[offset - 1] == ",":
                    return None
        labels, end = [source.text[slice(*match.span(1))]], match.end()
        while (inner := self._enclosed.match(source.folded, end)) and (inner[1] or kind == "point"):
            labels.append(source.text[inner.start() : inner.end()].strip())
            end = inner.end()
        return labels, end

    def _build_path(self, labels: list[str], kind: str, previous: Path) -> Path:
        """Return the path for `labels`, or () if they cannot continue the list whose last item is `previous`."""
        is_numeric = _is_numeric(labels[0])
        prefix: Path = ()
        if previous[1:] and labels[0].startswith("("):
            # In "Article 1(2) and (3)", the second item replaces the last number of the same style.
            indexes = [index for index, step in enumerate(previous) if index and _is_numeric(step.name) == is_numeric]
            prefix = previous[: indexes[-1]] if indexes else previous
        elif previous and _is_numeric(previous[0].name or "1") != is_numeric:
            return ()
        steps = list(prefix)
        for label in labels:
            step_kind = kind if not steps else "paragraph" if steps[-1].kind == "article" else "point"
            steps.append(self._create_step(step_kind, label))
        return tuple(steps)

    def _create_step(self, kind: str, label: str) -> Step:
        step = create_step(kind, label, self._lexicon.language)
        if kind in self._lexicon.ordinal_units and step.name.isdigit() and not label.endswith(")"):
            return Step(kind, ordinal=int(step.name))
        # In Irish and British acts, "paragraph (a)" and "subparagraph (ii)" are points.
        is_point = kind in ("subparagraph", "sentence", "indent") or (kind == "paragraph" and not _is_numeric(label))
        return step._replace(kind="point") if is_point else step


def _skip_pattern(pattern: re.Pattern[str], source: SourceText, offset: int) -> int:
    match = pattern.match(source.folded, offset)
    return match.end() if match else offset


def _is_numeric(label: str) -> bool:
    return bool(re.match(r"\(?(?:\w\.? ?)?\d", label))


def _expand_range(first_path: Path, last_path: Path) -> list[Path]:
    """Return the paths from `first_path` to `last_path`, or one path with `last_name` if they cannot be listed."""
    parent, first, last = first_path[:-1], first_path[-1], last_path[-1]
    if first.ordinal:
        return [(*parent, first._replace(last_name=str(last.ordinal)))]
    ranges = [
        (start.style.split()[0], range(start.value, stop.value))
        for start in parse_enumerator(f"({first.label})")
        for stop in parse_enumerator(f"({last.label})")
        if start.style == stop.style and not start.is_inserted and not stop.is_inserted and start.value < stop.value
    ]
    if first.name.isdigit() and last.name.isdigit():
        ranges = [("digits", range(int(first.name), int(last.name)))]
    series, values = min(ranges, key=lambda item: len(item[1]), default=("", range(0)))
    if not 0 < len(values) <= _MAX_RANGE_LENGTH or last_path[:-1] != parent:
        return [(*parent, first._replace(last_name=last.name))]
    labels = [format_numeral(series, value) for value in values]
    steps = [Step(first.kind, label.upper(), label=label, includes_suffixed=True) for label in labels]
    return [*((*parent, step) for step in steps), last_path]


get_number_list_parser = cache(NumberListParser)
