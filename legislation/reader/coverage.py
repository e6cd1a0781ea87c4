"""Measures how many of a file's words, numbers and symbols are in the acts that were read from it."""

import re
from collections import Counter
from collections.abc import Iterable

from legislation.formats.document import UNREAD_PAGE_MARKER, Document
from legislation.formats.scripts import SUBSCRIPT_DIGITS, SUPERSCRIPT_DIGITS, TO_BASELINE_DIGITS
from legislation.model import Act, Coverage
from legislation.text.normalization import split_folded_words

# Digits and letters are counted separately, because the parser splits a number from a word that it adjoins.
# A number includes its decimal separators, and a superscript or subscript is a number of its own.
_TOKEN = re.compile(
    rf"\d+(?:[.,]\d+)*|[{SUPERSCRIPT_DIGITS}]+|[{SUBSCRIPT_DIGITS}]+|[^\W\d_{SUPERSCRIPT_DIGITS}{SUBSCRIPT_DIGITS}]+"
    r"|[€£$%‰§+±×÷*/=≠≈<>≤≥√∑⁺₊⁼₌]"
)
_TO_BASELINE = TO_BASELINE_DIGITS | str.maketrans("⁺₊⁼₌", "++==")


def measure_coverage(name: str, document: Document, removed_text: str, acts: Iterable[Act]) -> Coverage:
    """Compare the words, numbers and symbols of `document` with those of `acts`.

    `removed_text` is what was deliberately removed from the document's text, such as a gazette's masthead.
    """
    source = re.sub(rf"{UNREAD_PAGE_MARKER}\d+", "", document.source_text)
    removed_words = _count_words(removed_text)
    source_words = _count_words(source) - removed_words
    provisions = [provision for act in acts for provision in act.provisions]
    texts = [f"{p.number} {p.heading} {p.text}" for p in provisions]
    # Irish Markdown prints a section's number twice; the label accounts for the second occurrence.
    texts += [p.label for p in provisions if p.kind == "article"]
    lost_count = (source_words - _count_words(" ".join(texts))).total()
    removed_count = removed_words.total() + len(split_folded_words(document.boilerplate))
    kept_count = source_words.total() - lost_count
    return Coverage(name, document.format, source_words.total(), kept_count, removed_count, document.pages_without_text)


def _count_words(text: str) -> Counter[str]:
    counts = Counter[str]()
    # Most tokens occur many times, so each distinct token is split only once.
    for token, count in Counter(text.split()).items():
        if (stripped := token.rstrip(".,")).isalpha() or stripped.isdecimal():
            counts[stripped] += count
        else:
            for word in _TOKEN.findall(token):
                counts[word if word.isascii() or word.isalpha() else word.translate(_TO_BASELINE)] += count
    return counts
