"""Flag the points, sentences and conditions that only one of two provisions has: omissions and additions."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import groupby, pairwise

from similarity.exemptions import find_exemption_reason
from similarity.flags.alignment import DIRECTIVE, SentencePair, Side, get_other_side, order_by_side
from similarity.flags.cues import contains_cue
from similarity.flags.model import Flag
from similarity.flags.sentences import Sentence, Word
from similarity.shared_wording import Span

# Missing words mean little unless the act follows the directive's wording around them.
_MIN_SIMILARITY = 0.55
_MIN_COPY_SIMILARITY = 0.8
_LONG_PROVISION_WORD_COUNT = 150
_MIN_CONTAINED_WORD_COUNT = 7
_MIN_REWORDED_SIMILARITY = 0.35
_MAX_REWORDED_SHARE = 0.5
_MIN_SENTENCE_WORD_COUNT = 3
_MIN_PHRASE_WORD_COUNT = 5


def find_missing_text(
    side: Side,
    sentences: Sequence[Sentence],
    pairs: Sequence[SentencePair],
    aligned_words: Set[Word],
    unaligned_postings: Mapping[str, Set[Sentence]],
) -> Iterator[Flag]:
    """Flag the text of `side` that the other side lacks.

    Args:
        side: The directive for omissions, or the national text for additions.
        sentences: The sentences of `side`.
        pairs: The aligned sentences of the match.
        aligned_words: The words of `side` that are aligned in any match of its provision.
        unaligned_postings: For each stem, the sentences of the other side in which it is not aligned. Such a
            sentence may be a rewording of the text.
    """

    def is_missing(words: Sequence[Word]) -> bool:
        stems = [word.stem for word in words if word not in aligned_words]
        counts = Counter(sentence for stem in stems for sentence in unaligned_postings.get(stem, ()))
        found_count = len(words) - len(stems) + max(counts.values(), default=0)
        return found_count < _MAX_REWORDED_SHARE * len(words)

    # A long national provision that is mostly about other matters adds something to nearly every sentence.
    word_count = sum(len(sentence.words) for sentence in sentences)
    is_loose = side != DIRECTIVE and word_count > max(_LONG_PROVISION_WORD_COUNT, 2 * len(aligned_words))
    close_pairs = {}
    for pair in sorted(pairs, key=lambda pair: pair.similarity):
        if _is_close(pair, get_other_side(side), _MIN_COPY_SIMILARITY if is_loose else _MIN_SIMILARITY):
            close_pairs[pair.sentences[side]] = pair
    for pair in close_pairs.values():
        for gap_index in range(pair.anchor_count + 1) if _has_enough_anchors(pair, get_other_side(side)) else ():
            for _, run in groupby(pair.get_gap_words(side, gap_index), aligned_words.__contains__):
                words = list(run)
                if is_missing(words) and (span := _find_missing_phrase(pair, side, gap_index, words)):
                    yield _build_flag(side, pair, span, pair.get_context_span(get_other_side(side), gap_index))

    for pair, items in _iter_list_gaps(side, pairs):
        if is_missing(items):
            word = pair.get_anchor_words(get_other_side(side))[-1]
            yield _build_flag(side, pair, (items[0].start, items[-1].end), (word.start, word.end))

    reworded = {pair.sentences[side] for pair in pairs if pair.similarity >= _MIN_REWORDED_SIMILARITY}
    reworded.update(close_pairs)

    def is_missing_sentence(index: int) -> bool:
        sentence = sentences[index]
        is_long_enough = sentence.is_point or len(sentence.words) >= _MIN_SENTENCE_WORD_COUNT
        is_candidate = is_long_enough and sentence not in reworded and is_missing(sentence.words)
        is_lead_in = index == 0 and sentence.is_lead_in
        return is_candidate and not is_lead_in and _is_relevant(side, sentence)

    for is_run_missing, group in groupby(range(len(sentences)), is_missing_sentence):
        indices = list(group)
        neighbors = (sentences[index] for index in (indices[0] - 1, indices[-1] + 1) if 0 <= index < len(sentences))
        if is_run_missing and (neighbor := next(filter(None, map(close_pairs.get, neighbors)), None)):
            span = sentences[indices[0]].start, sentences[indices[-1]].end
            is_after_neighbor = neighbor.sentences[side].start < span[0]
            word = neighbor.get_anchor_words(get_other_side(side))[-1 if is_after_neighbor else 0]
            yield _build_flag(side, neighbor, span, (word.start, word.end))


def _is_close(pair: SentencePair, other_side: Side, min_similarity: float) -> bool:
    """Return whether the sentences are similar, apart from the text that `other_side` lacks."""
    containment = pair.anchor_count / max(len(pair.sentences[other_side].words), _MIN_CONTAINED_WORD_COUNT)
    return max(pair.similarity, containment) >= min_similarity or _is_truncated_copy(pair, other_side)


def _has_enough_anchors(pair: SentencePair, other_side: Side) -> bool:
    return pair.anchor_count >= _MIN_SENTENCE_WORD_COUNT or _is_truncated_copy(pair, other_side)


def _is_truncated_copy(pair: SentencePair, other_side: Side) -> bool:
    """Return whether `other_side` has a complete sentence, all of whose words are aligned."""
    sentence = pair.sentences[other_side]
    return pair.anchor_count == len(sentence.words) and not sentence.is_point and sentence.text.rstrip().endswith(".")


def _iter_list_gaps(side: Side, pairs: Sequence[SentencePair]) -> Iterator[tuple[SentencePair, Sequence[Word]]]:
    """Yield the words that one sentence of `side` has between two consecutive points of the other side."""
    other_side = get_other_side(side)
    ordered_pairs = sorted(pairs, key=lambda pair: pair.sentences[other_side].start)
    for first, second in pairwise(ordered_pairs):
        previous, following = first.sentences[other_side], second.sentences[other_side]
        is_consecutive = previous.is_point and following.is_point and 0 <= following.start - previous.end <= 1
        is_contiguous = not (first.get_gap_words(other_side, first.anchor_count) or second.get_gap_words(other_side, 0))
        if is_consecutive and is_contiguous and first.sentences[side] is second.sentences[side]:
            yield first, first.sentences[side].words[first.anchors[side][-1] + 1 : second.anchors[side][0]]


def _is_relevant(side: Side, sentence: Sentence) -> bool:
    """Return False for a national definition, and for an option or an exempt sentence of the directive."""
    if side != DIRECTIVE:
        return not contains_cue(sentence.text, sentence.language, "definition")
    is_option = any(cue.kind == "state_option" for cue in sentence.cues)
    return not (is_option or find_exemption_reason(sentence.text, sentence.language))


def _find_missing_phrase(pair: SentencePair, side: Side, gap_index: int, words: Sequence[Word]) -> Span | None:
    """Return the span of a condition, or of a long phrase that nothing replaces. `words` are a run in the gap."""
    other_side = get_other_side(side)
    other_words = pair.get_gap_words(other_side, gap_index)
    conditions, other_conditions = (
        [
            cue.start
            for cue in pair.sentences[item].cues
            if cue.kind == "condition" and pair.find_gap_index(item, cue.start) == gap_index
        ]
        for item in (side, other_side)
    )
    run_start = max((word.end for word in pair.sentences[side].words if word.end < words[0].start), default=0)
    condition_start = next((start for start in conditions if run_start <= start < words[-1].start), None)
    is_reworded = len(words) <= len(other_words) and gap_index < pair.anchor_count
    if condition_start is not None and len(conditions) > len(other_conditions) and not is_reworded:
        return condition_start, words[-1].end
    # The start of a sentence names its subject or legal basis, which each legislature words in its own way.
    if gap_index and len(words) >= _MIN_PHRASE_WORD_COUNT and not other_words:
        return words[0].start, words[-1].end
    return None


def _build_flag(side: Side, pair: SentencePair, span: Span, other_span: Span) -> Flag:
    quotation = pair.sentences[side].quote_span(span)
    if side == DIRECTIVE:
        return Flag("omission", span, other_span, f"{quotation} is only in the directive")
    return Flag("addition", *order_by_side(side, span, other_span), f"{quotation} is only in the act")
