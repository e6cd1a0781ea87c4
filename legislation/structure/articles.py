"""Finds the article headings that belong to an act, excluding quoted and cited articles."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from legislation.jurisdiction import Jurisdiction
from legislation.language import Language
from legislation.structure import HEADING_MARK
from legislation.structure.chapter_numbers import qualify_by_chapter
from legislation.structure.contents import remove_contents_entries
from legislation.structure.headings import INLINE_WEIGHT, OWN_LINE_WEIGHT, find_heading_candidates
from legislation.structure.labels import is_compound_number
from legislation.structure.numbering import Marker, find_best_sequence
from legislation.text.quotations import QuotationIndex

_INSERTED_WEIGHT = 0.05
_MAX_CONTENTS_LENGTH = 5000
_RATIFICATION_WINDOW_LENGTH = 600
# An enacted code starts with a low number, even in a copy that lacks a page.
_MAX_FIRST_CODE_NUMBER = 10


def find_articles(
    text: str, language: Language, jurisdiction: Jurisdiction, quotes: QuotationIndex, boundary_offsets: Sequence[int]
) -> list[Marker]:
    """Return a marker for each article of the act, in order.

    `boundary_offsets` are the offsets at which a signature or an annex may start.
    """
    candidates = _remove_repeated_numbers(text, find_heading_candidates(text, language, jurisdiction, quotes))
    if "restarting_chapter" in language.structure:
        candidates = qualify_by_chapter(candidates, text, language, quotes)
    first_article = next((marker for marker in candidates if marker.weight >= INLINE_WEIGHT), None)
    if first_article and is_compound_number(first_article.name):
        boundaries = [offset for offset in boundary_offsets if offset > first_article.start]
        code_articles = _find_code_articles(remove_contents_entries(text, candidates), boundaries)
        if 2 * len(code_articles) > sum(m.weight >= INLINE_WEIGHT and m.name.isdigit() for m in candidates):
            return code_articles
    # A number with a prefix letter is quoted from a code.
    candidates = [
        _demote_inserted_article(marker)
        for marker in candidates
        if marker.name[0].isdigit() or not is_compound_number(marker.name)
    ]
    candidates = _start_at_ratification(remove_contents_entries(text, candidates), text, language)
    ratified_range = _find_ratified_range(text, candidates, language)
    candidates = [marker for marker in candidates if marker.start not in ratified_range]
    boundary_offsets = [offset for offset in boundary_offsets if offset not in ratified_range]
    strong_candidates = [marker for marker in candidates if marker.weight >= INLINE_WEIGHT]
    first_articles = [marker for marker in strong_candidates if marker.value == 1] or strong_candidates
    first_offset = first_articles[0].start if first_articles else len(text)
    boundaries = [offset for offset in boundary_offsets if offset > first_offset]
    numeric_candidates = [marker for marker in candidates if marker.name[0].isdigit()]
    word_candidates = [marker for marker in candidates if not marker.name[0].isdigit()]
    word_sequence = find_best_sequence(word_candidates, boundaries)
    sequence = _add_displaced_articles(
        find_best_sequence(numeric_candidates, boundaries), numeric_candidates, boundaries
    )
    if not word_sequence or (sequence and sequence[0].start < word_sequence[0].start):
        return sequence + [marker for marker in word_sequence if sequence and marker.start > sequence[-1].start]

    # "Άρθρο πρώτο" often enacts a code, whose numbered articles are cited as articles of the law.
    if not sequence or (sequence[0].value > _MAX_FIRST_CODE_NUMBER and len(sequence) < sequence[0].value):
        return word_sequence
    enacting_article = max((m for m in word_sequence if m.start < sequence[0].start), key=lambda m: m.start)
    if "ratification" not in language.structure or _is_ratifying(text[enacting_article.end :], language):
        return word_sequence
    return sorted(word_sequence + sequence, key=lambda marker: marker.start)


def _start_at_ratification(candidates: list[Marker], text: str, language: Language) -> list[Marker]:
    """Return `candidates` from an early first article that ratifies a text. Only contents entries precede it."""
    ends = [marker.start for marker in candidates[1:]] + [len(text)]
    for index, (marker, end) in enumerate(zip(candidates, ends, strict=False)):
        if marker.start - candidates[0].start > _MAX_CONTENTS_LENGTH:
            break
        if marker.value == 1 and marker.weight > 0 and _is_ratifying(text[marker.end : end], language):
            if marker.name[0].isdigit() or marker.name != candidates[0].name:
                break
            return [replace(marker, weight=max(marker.weight, OWN_LINE_WEIGHT)), *candidates[index + 1 :]]
    return candidates


def _find_ratified_range(text: str, candidates: list[Marker], language: Language) -> range:
    """Return the offsets of a text that article 1 ratifies, if the act's own numbering resumes after it."""
    markers = [marker for marker in candidates if marker.weight >= OWN_LINE_WEIGHT and marker.name.isdigit()]
    is_restarted = [marker.value for marker in markers[:2]] == [1, 1] and markers[0] is candidates[0]
    if is_restarted and _is_ratifying(text[markers[0].end : markers[1].start], language):
        for previous, marker in pairwise(markers[1:]):
            # The heading of article 2 is sometimes lost. A restart at 1 is another language or a protocol.
            if 1 < marker.value <= 3 and marker.value < previous.value:
                return range(markers[1].start, marker.start)
    return range(0)


def _is_ratifying(article_text: str, language: Language) -> bool:
    """Return whether `article_text` ratifies a treaty or another text that has articles of its own."""
    pattern = re.compile(language.structure.get("ratification", "(?!)"))
    return bool(pattern.search(article_text, 0, _RATIFICATION_WINDOW_LENGTH))


def _add_displaced_articles(
    sequence: list[Marker], candidates: list[Marker], boundaries: Sequence[int]
) -> list[Marker]:
    """Add the articles on pages that were extracted out of order.

    These are the clear headings between two articles of `sequence`, if each has a number that `sequence` skips.
    """
    if not sequence:
        return sequence
    selected = set(sequence)
    missing_values = set(range(1, sequence[-1].value)).difference(marker.value for marker in sequence)
    end = next((offset for offset in boundaries if offset > sequence[-1].start), sequence[-1].start)
    markers = [
        m for m in candidates if sequence[0].start <= m.start < end and (m in selected or m.weight > INLINE_WEIGHT)
    ]
    displaced_markers = []
    for is_selected, group in groupby(markers, selected.__contains__):
        run = list(group)
        values = {marker.value for marker in run if marker.weight >= OWN_LINE_WEIGHT}
        if not is_selected and len(values) == len(run) and values <= missing_values:
            displaced_markers += run
            missing_values -= values
    return sorted(sequence + displaced_markers, key=lambda marker: marker.start)


def _find_code_articles(candidates: list[Marker], boundaries: Sequence[int]) -> list[Marker]:
    """Return the best sequence of the compound numbers in `candidates`, such as 1.2 or L. 111-1, ordered by rank."""
    markers = [marker for marker in candidates if is_compound_number(marker.name)]
    # The sections of a code can mix series of articles, so the prefix letter is not part of the order.
    sort_keys = [tuple((int(n), suffix) for n, suffix in re.findall(r"(\d+)([A-Z]*)", m.name)) for m in markers]
    strong_keys = sorted({key for key, marker in zip(sort_keys, markers, strict=True) if marker.weight > 0})
    ranks = {key: rank for rank, key in enumerate(strong_keys, 1)}
    ranked_markers = [
        replace(marker, value=ranks[key]) for key, marker in zip(sort_keys, markers, strict=True) if key in ranks
    ]
    # The ranks are consecutive, so a marker whose name has a suffix must not be charged for a gap.
    return find_best_sequence([replace(marker, name=f"#{marker.name}") for marker in ranked_markers], boundaries)


def _demote_inserted_article(marker: Marker) -> Marker:
    """Limit the weight of a heading such as 3a, because an amendment can quote many of them in a row."""
    is_inserted = marker.name[0].isdigit() and not marker.name.isdigit()
    return replace(marker, weight=min(marker.weight, _INSERTED_WEIGHT)) if is_inserted else marker


def _remove_repeated_numbers(text: str, markers: Iterable[Marker]) -> list[Marker]:
    """Keep the first of two markers where Irish Markdown repeats a section's number after its heading."""
    unique_markers: list[Marker] = []
    for marker in markers:
        if not (
            unique_markers
            and unique_markers[-1].name == marker.name
            and text.startswith(HEADING_MARK, unique_markers[-1].start)
            and text.find("\n", unique_markers[-1].end) + 1 == marker.start
        ):
            unique_markers.append(marker)
    return unique_markers
