"""Detects and describes the signs that a copy of an act is incomplete."""

import re
from collections.abc import Iterable, Iterator, Sequence

from legislation.model import Act, Provision
from legislation.text.messages import format_ranges, format_truncated_list

# The placeholder that a PDF extractor writes for a glyph that it cannot map to a character.
_UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
_MIN_UNKNOWN_GLYPH_COUNT = 20
_MAX_ARTICLE_NUMBER = 5000
_MAX_LINE_LENGTH = 500
_EXCERPT_LENGTH = 30
_MAX_FUNCTION_WORD_LENGTH = 5
# Below this ratio, the loss is more than the few words that parsing splits or joins.
MIN_KEPT_WORD_RATIO = 0.99


def describe_unread_pages(pages: Sequence[int]) -> Iterator[str]:
    if pages:
        page_list = f"page{'s' * (len(pages) > 1)} {format_ranges(pages)}"
        yield f"{page_list} not read: pictures or an unreadable font, which need OCR"


def describe_missing_articles(provisions: Iterable[Provision]) -> Iterator[str]:
    names = (p.address[0][1] for p in provisions if p.kind == "article")
    numbers = {int(match[0]) for name in names if (match := re.match(r"\d{1,9}", name))}
    last_number = min(max(numbers, default=0), _MAX_ARTICLE_NUMBER)
    if missing := [number for number in range(1, last_number) if number not in numbers]:
        yield f"article{'s' * (len(missing) > 1)} {format_ranges(missing)} not found"


def describe_empty_articles(provisions: Sequence[Provision]) -> Iterator[str]:
    non_empty_addresses = {p.address[0] for p in provisions if p.text or p.heading}
    if empty_labels := [p.label for p in provisions if p.kind == "article" and p.address[0] not in non_empty_addresses]:
        yield f"no text in article{'s' * (len(empty_labels) > 1)} {format_truncated_list(empty_labels, 10)}"


def describe_missing_line_breaks(text: str, provisions: Iterable[Provision]) -> Iterator[str]:
    if len(text) > _MAX_LINE_LENGTH and "\n" not in text and sum(p.kind == "article" for p in provisions) < 2:
        yield "the file has no line breaks, so its articles may not have been separated"


def describe_truncation(provisions: Sequence[Provision]) -> Iterator[str]:
    """Describe an act that has no signature and ends in the middle of a sentence."""
    last = next((p for p in reversed(provisions) if p.kind not in ("note", "deleted")), None)
    if not last or last.address[0][0] not in ("preamble", "recital", "article", "body"):
        return
    last_line = (last.text or last.heading).rpartition("\n")[2]
    *_, previous_word, last_word = ["", "", *last_line.rstrip(",-").split()]
    # A caption such as "Certified copy" has no full stop.
    is_caption = previous_word.istitle() and len(last_word) > _MAX_FUNCTION_WORD_LENGTH
    if last_word.isalpha() and last_word.islower() and not (is_caption or last_line.startswith("|")):
        yield f"the text ends in mid-sentence, without a signature: {last_line[-_EXCERPT_LENGTH:]!r}"


def describe_unknown_glyphs(provisions: Iterable[Provision]) -> Iterator[str]:
    glyph_count = sum(len(_UNKNOWN_GLYPH.findall(p.text)) for p in provisions if "(cid:" in p.text)
    if glyph_count >= _MIN_UNKNOWN_GLYPH_COUNT:
        yield f"{glyph_count:,} characters are codes such as (cid:3), not letters"


def collect_warnings(act: Act) -> list[str]:
    """Return the gaps of `act`, and a warning if less than `MIN_KEPT_WORD_RATIO` of its file's words were kept."""
    coverage = act.coverage
    if coverage and coverage.share_kept < MIN_KEPT_WORD_RATIO:
        return [*act.gaps, f"only {coverage.share_kept:.1%} of the file's words were kept"]
    return list(act.gaps)
