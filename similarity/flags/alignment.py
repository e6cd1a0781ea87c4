"""Align the sentences of two provisions in one language, and the content words of each pair of sentences."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import Literal

from similarity.flags.sentences import Sentence, Word
from similarity.shared_wording import Span

type Side = Literal[0, 1]
DIRECTIVE: Side = 0
NATIONAL: Side = 1
SIDES = DIRECTIVE, NATIONAL

_CANDIDATE_COUNT = 12
_MAX_POSTING_COUNT = 200
_MIN_ANCHOR_COUNT = 3
_MIN_CONTAINMENT = 0.5
_MIN_RUN_LENGTH = 4


def get_other_side(side: Side) -> Side:
    return NATIONAL if side == DIRECTIVE else DIRECTIVE


def order_by_side[T](side: Side, side_value: T, other_value: T) -> tuple[T, T]:
    """Return the directive's value and the national value, where `side_value` is that of `side`."""
    return (side_value, other_value) if side == DIRECTIVE else (other_value, side_value)


@dataclass(frozen=True, eq=False)
class SentencePair:
    """Two sentences with their anchors: the indices of the content words that they share, in order, for each side.

    Gap `k` is the text between the anchors `k - 1` and `k`. The first and the last gap extend to the sentence's ends.
    """

    sentences: tuple[Sentence, Sentence]
    anchors: tuple[Sequence[int], Sequence[int]]

    @property
    def anchor_count(self) -> int:
        return len(self.anchors[DIRECTIVE])

    @cached_property
    def similarity(self) -> float:
        """The Dice coefficient of the two sentences' content words."""
        return 2 * self.anchor_count / sum(len(sentence.words) for sentence in self.sentences)

    def get_anchor_words(self, side: Side) -> list[Word]:
        return [self.sentences[side].words[index] for index in self.anchors[side]]

    def find_gap_index(self, side: Side, offset: int) -> int:
        words = self.sentences[side].words
        return bisect_left(self.anchors[side], offset, key=lambda index: words[index].start)

    def get_gap_words(self, side: Side, gap_index: int) -> Sequence[Word]:
        anchors = self.anchors[side]
        first = anchors[gap_index - 1] + 1 if gap_index else 0
        return self.sentences[side].words[first : anchors[gap_index] if gap_index < len(anchors) else None]

    def get_gap_span(self, side: Side, gap_index: int) -> Span:
        sentence, anchors = self.sentences[side], self.anchors[side]
        start = sentence.words[anchors[gap_index - 1]].end if gap_index else sentence.start
        return start, sentence.words[anchors[gap_index]].start if gap_index < len(anchors) else sentence.end

    def get_context_span(self, side: Side, gap_index: int) -> Span:
        """Return the span of a gap with the anchors on either side of it."""
        words, anchors = self.sentences[side].words, self.anchors[side]
        start, end = self.get_gap_span(side, gap_index)
        return (
            words[anchors[gap_index - 1]].start if gap_index else start,
            words[anchors[gap_index]].end if gap_index < len(anchors) else end,
        )


@lru_cache(maxsize=1024)
def align_sentences(directive: tuple[Sentence, ...], national: tuple[Sentence, ...]) -> tuple[SentencePair, ...]:
    """Return the pairs of sentences with similar wording, in the directive's order.

    The most similar pairs are taken first, and each word is an anchor of at most one pair. A sentence can therefore
    be aligned with several points, and with clauses that the other text has in another order.
    """
    used_words: tuple[set[Word], set[Word]] = set(), set()
    candidates = [_align_words(sentences, used_words) for sentences in _iter_candidates(directive, national)]
    pairs = []
    for candidate in sorted(filter(None, candidates), key=lambda pair: (-pair.similarity, -pair.anchor_count)):
        while pair := _align_words(candidate.sentences, used_words):
            pairs.append(pair)
            for side in SIDES:
                used_words[side].update(pair.get_anchor_words(side))
    return tuple(sorted(pairs, key=lambda pair: pair.get_anchor_words(DIRECTIVE)[0].start))


def _iter_candidates(
    directive: Sequence[Sentence], national: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    postings = defaultdict(list)
    for sentence in national:
        for stem in dict.fromkeys(word.stem for word in sentence.words):
            postings[stem].append(sentence)
    for sentence in directive:
        stems = dict.fromkeys(word.stem for word in sentence.words)
        counts = Counter(other for stem in stems for other in postings[stem][:_MAX_POSTING_COUNT])
        scores = {other: count / (len(sentence.words) + len(other.words)) for other, count in counts.items()}
        for other in sorted(scores, key=scores.__getitem__, reverse=True)[:_CANDIDATE_COUNT]:
            yield sentence, other


def _align_words(sentences: tuple[Sentence, Sentence], used_words: tuple[set[Word], set[Word]]) -> SentencePair | None:
    """Align the words that are not in `used_words`. Return None if the sentences share too few."""
    # A used word is replaced by its side, which equals no item of the other sequence.
    left, right = (
        [side if word in used_words[side] else word.stem for word in sentences[side].words] for side in SIDES
    )
    blocks = SequenceMatcher(None, left, right, autojunk=False).get_matching_blocks()
    anchor_count = sum(block.size for block in blocks)
    shorter_length, longer_length = sorted((len(left), len(right)))
    is_contained = anchor_count >= max(_MIN_ANCHOR_COUNT, _MIN_CONTAINMENT * shorter_length)
    is_point = min(sentences, key=lambda sentence: len(sentence.words)).is_point
    is_short_copy = anchor_count >= _MIN_CONTAINMENT * longer_length or (
        anchor_count == shorter_length and (anchor_count > 1 or is_point)
    )
    if not (is_contained or is_short_copy or max(block.size for block in blocks) >= _MIN_RUN_LENGTH):
        return None
    directive_anchors, national_anchors = (
        [block[side] + offset for block in blocks for offset in range(block.size)] for side in SIDES
    )
    return SentencePair(sentences, (directive_anchors, national_anchors))
