"""Find the wording that two texts have in common."""

from itertools import pairwise

from legislation.language import Language
from similarity.stems import TOKEN_PATTERN, get_stemmer

type Span = tuple[int, int]


def find_shared_wording(left: str, right: str, language: Language) -> tuple[list[Span], list[Span]]:
    """Return the spans of `left` and of `right` whose stems also occur consecutively in the other text.

    A span contains at least two words that are not stop words.
    """
    left_stems, right_stems = _extract_stem_spans(left, language), _extract_stem_spans(right, language)
    return _find_shared_spans(left_stems, right_stems), _find_shared_spans(right_stems, left_stems)


def _extract_stem_spans(text: str, language: Language) -> list[tuple[str, Span]]:
    stem_word = get_stemmer(language)
    return [(stem, match.span()) for match in TOKEN_PATTERN.finditer(text) if (stem := stem_word(match[0].lower()))]


def _find_shared_spans(stems: list[tuple[str, Span]], other_stems: list[tuple[str, Span]]) -> list[Span]:
    other_bigrams = {(first, second) for (first, _), (second, _) in pairwise(other_stems)}
    spans: list[Span] = []
    for (first, (start, _)), (second, (_, end)) in pairwise(stems):
        if (first, second) in other_bigrams:
            spans.append((spans.pop()[0] if spans and spans[-1][1] > start else start, end))
    return spans
